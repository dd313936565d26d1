// A histogram of many slots, which each block counts in shared memory and then adds to the grid's.
#pragma once

#include "cuda/warp/reduce.cuh"

namespace radixlab {

// The counts start at zero. Those of whole groups of slots save their reader from adding all of them up.
struct Histogram {
  u32 *of_slot, *of_group;

  // The block's counters, in dynamic shared memory. Ends with a barrier.
  static __device__ __forceinline__ u32 *cleared_counters(u32 counters) {
    for (u32 i = threadIdx.x; i < ceil_div(counters, 4U); i += blockDim.x)
      dynamic_shared<uint4>()[i] = make_uint4(0, 0, 0, 0);
    __syncthreads();
    return dynamic_shared<u32>();
  }

  // Adds the block's count_of(slot) for every slot. Starts with a barrier.
  template <class CountOf>
  __device__ __forceinline__ void add(u32 slots, u32 group_bits, CountOf count_of) const {
    constexpr u32 MOST_RUN_BITS = 8;
    const u32 run = 1U << min(group_bits, MOST_RUN_BITS);
    __syncthreads();
    for (u32 first = warp_index() * run; first < slots; first += blockDim.x / WARP * run) {
      u32 sum = 0;
      for (u32 slot = first + lane_index(); slot < min(first + run, slots); slot += WARP) {
        const u32 keys = count_of(slot);
        if (keys) atomicAdd(&of_slot[slot], keys);
        sum += keys;
      }
      sum = warp_reduce(sum, Sum{});
      if (lane_index() == 0 && sum) atomicAdd(&of_group[first >> group_bits], sum);
    }
  }
};

} // namespace radixlab
