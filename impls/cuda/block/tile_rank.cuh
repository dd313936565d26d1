// Finds each key's place in a tile that is grouped by digit. The steps are clear(), count(), scan() and
// rank(), with a barrier between each two.
#pragma once

#include "cuda/block/rows.cuh"
#include "cuda/block/scan.cuh"
#include "cuda/warp/packed.cuh"
#include "cuda/warp/rank.cuh"

namespace radixlab {

constexpr u32 TILE_DIGIT_BITS = 8, MOST_TILE_DIGITS = 1 << TILE_DIGIT_BITS;
// A tile is clumped if one digit has more than this part of it: a warp's share, in a block of 512 threads.
constexpr u32 CLUMP_SHARE = EMULATED ? 8 : 16;

// Calls place(item, its place) for each item, also for some that do not exist, with places from counters that
// the block shares.
template <u32 ITEMS, bool FULL, class Digits, class Place>
__device__ __forceinline__ void rank_unstably(const Rows<ITEMS, FULL> &rows, const Digits &digit, u32 *next,
                                              u32 *spare, bool clumped, Place place) {
  constexpr u32 BATCH = 4; // atomics that a thread has in flight
  if (clumped)
    rows.template batches<1>([&](u32 i) { place(i, claim_together(next, digit[i], rows.has(i), spare)); });
  else
    rows.template batches<BATCH>([&](u32 batch) {
      u32 slot[BATCH];
#pragma unroll
      for (u32 i = 0; i < BATCH; i++)
        slot[i] = atomicAdd(rows.has(batch + i) ? &next[digit[batch + i]] : spare, 1);
#pragma unroll
      for (u32 i = 0; i < BATCH; i++) place(batch + i, slot[i]);
    });
}

// The block needs a thread for each digit.
template <u32 ITEMS> class TileRank {
  static constexpr u32 BATCH = 4; // digits that a thread finds at once

public:
  using Digits = Packed<ITEMS, 8>;

  // A stable ranking has a set of counters for each warp, and the other kind one for the block.
  static constexpr size_t shared_bytes(u32 threads, bool stable) {
    return size_t{stable ? threads / WARP : 1} * MOST_TILE_DIGITS * sizeof(u32);
  }

  __device__ __forceinline__ TileRank(u32 *counters, u32 digits, bool stable)
      : counters(counters), digits(digits), stable(stable) {}

  __device__ __forceinline__ u32 *own_counters() const {
    return counters + (stable ? warp_index() * MOST_TILE_DIGITS : 0);
  }

  // Clearing for a stable ranking serves the other kind too.
  __device__ __forceinline__ void clear() const {
    if (stable) {
#pragma unroll
      for (u32 i = 0; i < MOST_TILE_DIGITS / 4; i += WARP)
        reinterpret_cast<uint4 *>(own_counters())[i + lane_index()] = make_uint4(0, 0, 0, 0);
    } else if (threadIdx.x < digits) {
      counters[threadIdx.x] = 0;
    }
    if (threadIdx.x == 0) shared().clumped = 0;
  }

  // find(i, digit) gives the digits of items i to i + 3.
  template <bool FULL, class Find>
  __device__ __forceinline__ Digits count(const Rows<ITEMS, FULL> &rows, Find find) const {
    Digits all = {};
    u32 *const own = own_counters();
    rows.template batches<BATCH>([&](u32 i) {
      u32 digit[BATCH];
      find(i, digit);
#pragma unroll
      for (u32 j = 0; j < BATCH; j++) {
        atomicAdd(rows.has(i + j) ? &own[digit[j]] : spare_counter(), 1);
        all.set(i + j, digit[j]);
      }
    });
    return all;
  }

  // Thread d calls counted(keys of digit d) as early as it can, and gets the place of the first of them.
  template <class Counted> __device__ __forceinline__ u32 scan(u32 keys, Counted counted) const {
    const u32 sets = stable ? blockDim.x / WARP : 1;
    u32 *column = counters + threadIdx.x;
    u32 sum = 0;
    if (threadIdx.x < digits) {
#pragma unroll 8
      for (u32 set = 0; set < sets; set++) sum += column[set * MOST_TILE_DIGITS];
      counted(sum);
      if (!stable && sum > keys / CLUMP_SHARE) atomicOr(&shared().clumped, 1);
    }
    const u32 first = block_exclusive_sum(sum, shared().scan);
    if (threadIdx.x < digits) {
#pragma unroll 8
      for (u32 set = 0, at = first; set < sets; set++) {
        const u32 in_set = column[set * MOST_TILE_DIGITS];
        column[set * MOST_TILE_DIGITS] = at;
        at += in_set;
      }
    }
    return first;
  }

  // Calls place(item, its place) in order of the items, also for some that do not exist.
  template <bool FULL, class Place>
  __device__ __forceinline__ void rank(const Rows<ITEMS, FULL> &rows, const Digits &digit,
                                       Place place) const {
    u32 *const next = own_counters();
    // An absent item ranks after the real ones of its warp's last row, so it does no harm.
    if (stable)
      rows.template batches<1>([&](u32 i) { place(i, claim_slot<TILE_DIGIT_BITS>(next, digit[i])); });
    else
      rank_unstably(rows, digit, next, spare_counter(), shared().clumped, place);
  }

private:
  struct Shared {
    BlockScanStorage<u32> scan;
    u32 spare[WARP];
    u32 clumped;
  };

  u32 *counters;
  u32 digits;
  bool stable;

  static __device__ __forceinline__ Shared &shared() {
    __shared__ Shared storage;
    return storage;
  }
  // An item that does not exist counts here instead, which is cheaper than a branch.
  static __device__ __forceinline__ u32 *spare_counter() { return &shared().spare[lane_index()]; }
};

} // namespace radixlab
