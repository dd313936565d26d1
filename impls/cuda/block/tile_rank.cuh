// Finds each key's place in a tile that is grouped by digit. The steps are clear(), count(), scan() and
// rank(), with a barrier between each two.
#pragma once

#include "cuda/block/rows.cuh"
#include "cuda/block/scan.cuh"
#include "cuda/warp/packed.cuh"
#include "cuda/warp/rank.cuh"

namespace radixlab {

constexpr u32 TILE_DIGIT_BITS = 8, MOST_TILE_DIGITS = 1 << TILE_DIGIT_BITS;

// The block needs a thread for each digit.
template <u32 ITEMS> class TileRank {
  // A tile is clumped if one digit has more than this part of it: a warp's share, in a block of 512 threads.
  static constexpr u32 CLUMP_SHARE = EMULATED ? 8 : 16;
  static constexpr u32 BATCH = 4; // digits, or atomics, that a thread has in flight

public:
  using Digits = Packed<ITEMS, 8>;

  // A stable ranking has a set of counters for each warp, and the other kind one for the block.
  static constexpr size_t shared_bytes(u32 threads, u32 digits, bool stable) {
    return (stable ? threads / WARP : 1) * size_t{digits} * sizeof(u32);
  }

  __device__ __forceinline__ TileRank(u32 *counters, u32 digits, bool stable)
      : counters(counters), digits(digits), stable(stable) {}

  // Clearing for a stable ranking serves the other kind too.
  __device__ __forceinline__ void clear() const {
    if (stable) {
      for (u32 d = lane_index(); d < digits; d += WARP) own_counters()[d] = 0;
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
      for (u32 set = 0; set < sets; set++) sum += column[set * digits];
      counted(sum);
      if (!stable && sum > keys / CLUMP_SHARE) atomicOr(&shared().clumped, 1);
    }
    const u32 first = block_exclusive_sum(sum, shared().scan);
    if (threadIdx.x < digits) {
#pragma unroll 8
      for (u32 set = 0, at = first; set < sets; set++) {
        const u32 in_set = column[set * digits];
        column[set * digits] = at;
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
    else if (shared().clumped)
      rows.template batches<1>([&](u32 i) { place(i, claim_together(next, digit[i], rows.has(i))); });
    else
      rows.template batches<BATCH>([&](u32 batch) {
        u32 slot[BATCH];
#pragma unroll
        for (u32 i = 0; i < BATCH; i++)
          slot[i] = atomicAdd(rows.has(batch + i) ? &next[digit[batch + i]] : spare_counter(), 1);
#pragma unroll
        for (u32 i = 0; i < BATCH; i++) place(batch + i, slot[i]);
      });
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
  __device__ __forceinline__ u32 *own_counters() const {
    return counters + (stable ? warp_index() * digits : 0);
  }

  // Atomics on one address take turns, so lane 0 does one for all the lanes that share its digit.
  static __device__ __forceinline__ u32 claim_together(u32 *next, u32 digit, bool exists) {
    const u32 common = __shfl_sync(ALL_LANES, digit, 0);
    const bool is_common = exists && digit == common;
    const u32 peers = __ballot_sync(ALL_LANES, is_common);
    const bool claims = exists && (!is_common || lane_index() == 0);
    const u32 own = atomicAdd(claims ? &next[digit] : spare_counter(), is_common ? __popc(peers) : 1);
    const u32 with_first = __shfl_sync(ALL_LANES, own, 0) + __popc(peers & lanes_below());
    return is_common ? with_first : own;
  }
};

} // namespace radixlab
