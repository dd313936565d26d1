// The least and the greatest word that a block's threads hold.
#pragma once

#include "cuda/spread.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

// Holds one barrier, and another must come before its next use.
template <class W> __device__ __forceinline__ Bounds<W> block_bounds(Bounds<W> mine) {
  __shared__ Bounds<W> of_warp[WARP];
  mine = {warp_reduce(mine.low, Min{}), warp_reduce(mine.high, Max{})};
  if (lane_index() == 0) of_warp[warp_index()] = mine;
  __syncthreads();
  if (lane_index() < blockDim.x / WARP) mine = of_warp[lane_index()];
  return {warp_reduce(mine.low, Min{}), warp_reduce(mine.high, Max{})};
}

// Bounds on the block's words, which may be a little wide. Items that do not exist must repeat one that does.
template <class W, u32 ITEMS> __device__ __forceinline__ Bounds<W> block_bounds(const W (&word)[ITEMS]) {
  if constexpr (sizeof(W) == 8) {
    // The upper halves take a quarter of the instructions, and usually tell enough.
    constexpr u32 TELLING_SPAN = 32;
    u32 upper[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) upper[i] = word[i] >> 32;
    const Bounds<u32> rough = block_bounds(upper);
    if (rough.high - rough.low >= TELLING_SPAN) return {u64{rough.low} << 32, u64{rough.high} << 32 | ~0U};
  }
  Bounds<W> mine = {word[0], word[0]};
#pragma unroll
  for (u32 i = 1; i < ITEMS; i++) mine = {min(mine.low, word[i]), max(mine.high, word[i])};
  return block_bounds(mine);
}

} // namespace radixlab
