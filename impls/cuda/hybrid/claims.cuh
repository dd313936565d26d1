// How a tile finds room in the output for its keys of one digit. A thread a digit calls announce() as soon as
// the tile is counted, and start() as late as it can, so that the trip to L2 hides behind the ranking.
#pragma once

#include "cuda/hybrid/tuning.cuh"
#include "cuda/ptx.cuh"

namespace radixlab::hybrid {

// Tiles may land in any order, so one atomic is enough.
struct AnyOrderClaim {
  Count *cursors;
  Count claimed;

  __device__ __forceinline__ void announce(u32 count) {
    claimed = count ? atomicAdd(&cursors[threadIdx.x], Count{count}) : 0;
  }
  __device__ __forceinline__ Count start(u32 /*count*/) const { return claimed; }
};

// Tiles land in order, by decoupled look-back: a tile adds up the counts of those before it until it meets
// one that knows its own end. Words carry their pass's number, so one clearing serves all passes.
struct InOrderClaim {
  const Count *starts; // of the digits
  u64 *row;            // this tile's words, which follow those of the tiles before it
  u32 digits, index, pass;

  static constexpr u32 NUMBER_SHIFT = 8, KNOWS_END = 1;

  __device__ __forceinline__ void publish(Count number, u32 knows_end) const {
    store_relaxed(&row[threadIdx.x], number << NUMBER_SHIFT | pass << 1 | knows_end);
  }

  __device__ __forceinline__ void announce(u32 count) const {
    if (index)
      publish(count, 0);
    else
      publish(starts[threadIdx.x] + count, KNOWS_END);
  }

  __device__ __forceinline__ Count start(u32 count) const {
    if (!index) return starts[threadIdx.x];
    Count sum = 0;
    for (u32 behind = 1;;) {
      u64 word[LOOK_BACK_BATCH];
#pragma unroll
      for (u32 i = 0; i < LOOK_BACK_BATCH; i++)
        word[i] = load_relaxed(row + threadIdx.x - size_t{min(behind + i, index)} * digits);
#pragma unroll
      for (u32 i = 0; i < LOOK_BACK_BATCH; i++, behind++) {
        if (static_cast<u8>(word[i]) >> 1 != pass) break;
        sum += word[i] >> NUMBER_SHIFT;
        if (word[i] & KNOWS_END) {
          publish(sum + count, KNOWS_END);
          return sum;
        }
      }
    }
  }
};

// Passes are numbered from 1, as 0 is a cleared word. The two partitions of cells come first.
constexpr u32 FIRST_LATE_PASS = 3;

template <bool STABLE>
__device__ __forceinline__ auto claim_for(Count *cursors, u64 *row, u32 digits, u32 index, u32 pass) {
  if constexpr (STABLE)
    return InOrderClaim{cursors, row, digits, index, pass};
  else
    return AnyOrderClaim{cursors, 0};
}

} // namespace radixlab::hybrid
