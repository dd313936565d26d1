// How a tile reserves output for its keys of each digit. Thread d calls announce() for digit d as soon as the
// tile is counted, and start() as late as it can, so that the trip to L2 hides behind the ranking.
#pragma once

#include "cuda/device/look_back.cuh"

namespace radixlab {

// Tiles may land in any order, so one global atomic per digit is enough.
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
    // Most walks are short, so reading several tiles at once would only load L2.
    const Count before = chain().sum_before<1>(index);
    chain().publish_sum(index, before + count);
    return before;
  }
};

template <bool STABLE>
__device__ __forceinline__ auto claim_for(Count *cursors, u64 *words, u32 digits, u32 index, u32 round) {
  if constexpr (STABLE)
    return InOrderClaim{cursors, words, digits, index, round};
  else
    return AnyOrderClaim{cursors};
}

} // namespace radixlab
