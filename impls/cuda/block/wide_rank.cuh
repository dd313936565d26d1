// As TileRank, but for up to two digits a thread. The steps are clear(), count(), scan() and rank(), with a
// barrier before scan().
#pragma once

#include "cuda/block/tile_rank.cuh"

namespace radixlab {

constexpr u32 WIDE_DIGIT_BITS = 10, MOST_WIDE_THREADS = 1 << (WIDE_DIGIT_BITS - 1);
constexpr u32 wide_digits_for(u32 threads) { return 2 * threads - 1; }

// Items that do not exist get the digit after the last. A stable ranking has 16-bit counters for each
// warp, and the other kind 32-bit ones for the block.
template <u32 ITEMS, bool STABLE> class WideRank {
public:
  using Digits = Packed<ITEMS, 16>;

  static __host__ __device__ constexpr size_t shared_bytes(u32 threads) {
    return size_t{STABLE ? threads / WARP : 2} * threads * sizeof(u32);
  }

  __device__ __forceinline__ WideRank(u32 *counters, u32 digits, u32 keys)
      : rows(Rows<ITEMS>::even(keys)), digits(digits), keys(keys), counters(counters),
        columns(round_up(digits / 2 + 1, 4U)) {}

  // Unless the ranking is stable, a barrier comes between this and count().
  __device__ __forceinline__ void clear() const {
    if constexpr (STABLE) {
#pragma unroll 1
      for (u32 i = lane_index(); i < columns / 4; i += WARP)
        reinterpret_cast<uint4 *>(own_counters())[i] = make_uint4(0, 0, 0, 0);
      __syncwarp();
    } else {
      counters[2 * threadIdx.x] = counters[2 * threadIdx.x + 1] = 0;
    }
  }

  // find(i, digit) gives the digits of items i to i + 3. Each batch is ranked at once, so that some warps
  // vote while others wait for shared memory.
  template <class Find> __device__ __forceinline__ void count(Find find) {
    each_batch([&](u32 batch) {
      u32 found[4];
      find(batch, found);
#pragma unroll
      for (u32 i = batch; i < batch + 4; i++) {
        const u32 mine = rows.has(i) ? found[i - batch] : digits;
        digit.set(i, mine);
        if constexpr (STABLE)
          within_warp.set(i, claim_slot<WIDE_DIGIT_BITS>(own_counters(), mine));
        else
          atomicAdd(&counters[mine], 1);
      }
    });
  }

  // Thread t gets where digit 2t starts, where it ends, and where the next ends. Ends with a barrier.
  __device__ __forceinline__ Packed<3, 16> scan() {
    __shared__ BlockScanStorage<u32> storage;
    const u32 me = threadIdx.x, warps = blockDim.x / WARP;
    u32 both = 0; // the keys of two digits, in 16 bits each
    if constexpr (!STABLE) {
      both = counters[2 * me] | counters[2 * me + 1] << 16;
    } else if (me < columns) {
#pragma unroll 8
      for (u32 warp = 0; warp < warps; warp++) both += counters[warp * columns + me];
    }
    const u32 even = both & 0xffff, odd = both >> 16, first = block_exclusive_sum(even + odd, storage);
    if constexpr (!STABLE) {
      counters[2 * me] = first, counters[2 * me + 1] = first + even;
    } else if (me < columns) {
#pragma unroll 8
      for (u32 warp = 0, at = first | (first + even) << 16; warp < warps; warp++) {
        const u32 in_warp = counters[warp * columns + me];
        counters[warp * columns + me] = at;
        at += in_warp;
      }
    }
    const u32 fuller = max(first < keys ? even : 0, first + even < keys ? odd : 0); // of keys that exist
    clumped = __syncthreads_or(!STABLE && fuller > keys / CLUMP_SHARE);
    return {{first | (first + even) << 16, first + even + odd}};
  }

  // Each item's place. A stable ranking's counters are free after the next barrier.
  __device__ __forceinline__ Digits rank() const {
    Digits places = {};
    if constexpr (STABLE) {
      each_batch([&](u32 batch) {
#pragma unroll
        for (u32 i = batch; i < batch + 4; i++) places.set(i, own_counters()[digit[i]] + within_warp[i]);
      });
    } else {
      __shared__ u32 spare[WARP];
      rank_unstably(rows, digit, counters, &spare[lane_index()], clumped,
                    [&](u32 i, u32 place) { places.set(i, place); });
    }
    return places;
  }

private:
  Rows<ITEMS> rows;
  u32 digits, keys;
  u32 *counters;
  u32 columns; // words in a warp's counters, which are whole vectors
  Digits digit = {}, within_warp = {};
  bool clumped = false;

  // All warps take as many rows, so that the compiler knows that their lanes stay together.
  template <class Function> __device__ __forceinline__ void each_batch(Function function) const {
#pragma unroll
    for (u32 batch = 0; batch < ITEMS; batch += 4) {
      if (batch * blockDim.x >= keys) break;
      function(batch);
    }
  }

  __device__ __forceinline__ u16 *own_counters() const {
    return reinterpret_cast<u16 *>(counters + warp_index() * columns);
  }
};

} // namespace radixlab
