// Sums and reductions across a block of whole warps, for u32 and u64. Every thread must call them.
// Each holds one barrier; the caller puts another between two uses of the same storage.
#pragma once

#include "cuda/warp/reduce.cuh"

namespace radixlab {

// In shared memory.
template <class T> struct BlockScanStorage { T of_warp[WARP]; };

// The sum over the threads before this one. Every thread gets the total.
template <class T>
__device__ __forceinline__ T block_exclusive_sum(T value, BlockScanStorage<T> &storage, T &total) {
  const T inclusive = warp_inclusive_sum(value);
  if (lane_index() == WARP - 1) storage.of_warp[warp_index()] = inclusive;
  __syncthreads();
  // Every warp adds up the warps' sums for itself, which is cheaper than a second barrier.
  const T sum = lane_index() < blockDim.x / WARP ? storage.of_warp[lane_index()] : T{0};
  total = warp_reduce(sum, Sum{});
  return warp_reduce(lane_index() < warp_index() ? sum : T{0}, Sum{}) + inclusive - value;
}

template <class T> __device__ __forceinline__ T block_exclusive_sum(T value, BlockScanStorage<T> &storage) {
  T total;
  return block_exclusive_sum(value, storage, total);
}

// Every thread gets the result. Combining with identity must change nothing.
template <class T, class Combine>
__device__ __forceinline__ T block_reduce(T value, Combine combine, T identity,
                                          BlockScanStorage<T> &storage) {
  value = warp_reduce(value, combine);
  if (lane_index() == 0) storage.of_warp[warp_index()] = value;
  __syncthreads();
  return warp_reduce(lane_index() < blockDim.x / WARP ? storage.of_warp[lane_index()] : identity, combine);
}

} // namespace radixlab
