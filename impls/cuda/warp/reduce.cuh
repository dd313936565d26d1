// Sums and reductions across one warp, for u32 and u64. All 32 lanes must call them together.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab {

__device__ __forceinline__ u32 lane_index() { return threadIdx.x % WARP; }
__device__ __forceinline__ u32 warp_index() { return threadIdx.x / WARP; }
__device__ __forceinline__ u32 lanes_below() { return (1U << lane_index()) - 1; }

struct Sum {
  template <class T> __device__ T operator()(T a, T b) const { return a + b; }
};
struct Min {
  template <class T> __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
struct Max {
  template <class T> __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
struct Or {
  template <class T> __device__ T operator()(T a, T b) const { return a | b; }
};

// Every lane gets the result.
template <class T, class Combine> __device__ __forceinline__ T warp_reduce(T value, Combine combine) {
#pragma unroll
  for (int distance = WARP / 2; distance; distance /= 2)
    value = combine(value, __shfl_xor_sync(ALL_LANES, value, distance));
  return value;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 // one instruction for 32 bits
__device__ __forceinline__ u32 warp_reduce(u32 value, Sum) { return __reduce_add_sync(ALL_LANES, value); }
__device__ __forceinline__ u32 warp_reduce(u32 value, Min) { return __reduce_min_sync(ALL_LANES, value); }
__device__ __forceinline__ u32 warp_reduce(u32 value, Max) { return __reduce_max_sync(ALL_LANES, value); }
__device__ __forceinline__ u32 warp_reduce(u32 value, Or) { return __reduce_or_sync(ALL_LANES, value); }
#endif

// For a value that the whole warp shares: the compiler then keeps it out of the threads' registers.
__device__ __forceinline__ u32 uniform(u32 value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  value = warp_reduce(value, Or{});
#endif
  return value;
}

__device__ __forceinline__ u64 uniform(u64 value) {
  return u64{uniform(static_cast<u32>(value >> 32))} << 32 | uniform(static_cast<u32>(value));
}

// The sum over this lane and those below it.
template <class T> __device__ __forceinline__ T warp_inclusive_sum(T value) {
#pragma unroll
  for (u32 distance = 1; distance < WARP; distance *= 2) {
    const T below = __shfl_up_sync(ALL_LANES, value, distance);
    if (lane_index() >= distance) value += below;
  }
  return value;
}

} // namespace radixlab
