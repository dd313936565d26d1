// How a tile finds room in the output for its keys of one digit. A thread a digit calls announce() as soon as
// the tile is counted, and start() as late as it can, so that the trip to L2 hides behind the ranking.
#pragma once

#include "cuda/hybrid/tuning.cuh"
#include "cuda/look_back.cuh"

namespace radixlab::hybrid {

// Tiles may land in any order, so one atomic is enough.
struct AnyOrderClaim {
  Count *cursors;

  __device__ __forceinline__ Count announce(u32 count) const {
    return count ? atomicAdd(&cursors[threadIdx.x], Count{count}) : 0;
  }
  __device__ __forceinline__ Count start(u32 /*count*/, Count receipt) const { return receipt; }
};

// Tiles land in order, by look-back.
struct InOrderClaim {
  const Count *starts; // of the digits
  u64 *words;          // of the first tile of the same owner; each tile has one a digit
  u32 digits, index, round;

  __device__ __forceinline__ LookBack chain() const { return {words + threadIdx.x, digits, round}; }

  __device__ __forceinline__ Count announce(u32 count) const {
    if (index)
      chain().publish_count(index, count);
    else
      chain().publish_sum(0, starts[threadIdx.x] + count);
    return 0;
  }

  __device__ __forceinline__ Count start(u32 count, Count /*receipt*/) const {
    if (!index) return starts[threadIdx.x];
    const Count before = chain().sum_before<LOOK_BACK_WINDOW>(index);
    chain().publish_sum(index, before + count);
    return before;
  }
};

// Every pass has its own round of the look-back, so one clearing serves all. The splitters' come last.
constexpr u32 FIRST_SPLIT_ROUND = 2;

template <bool STABLE>
__device__ __forceinline__ auto claim_for(Count *cursors, u64 *words, u32 digits, u32 index, u32 round) {
  if constexpr (STABLE)
    return InOrderClaim{cursors, words, digits, index, round};
  else
    return AnyOrderClaim{cursors};
}

} // namespace radixlab::hybrid
