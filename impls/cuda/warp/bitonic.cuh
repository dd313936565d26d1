// A bitonic sort of 32-bit words in one warp's registers. Lane l holds positions l * ITEMS and up.
// With 32 bits, two words of one lane are ordered in two instructions; 64 bits would take six.
#pragma once

#include "cuda/warp/network.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

// Sorts a lane's words, given that they rise and then fall, or are a rotation of that.
template <u32 ITEMS> __device__ __forceinline__ void sort_bitonic_registers(u32 (&word)[ITEMS]) {
#pragma unroll
  for (u32 stride = ITEMS / 2; stride; stride /= 2) {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      if (i & stride) continue;
      const u32 a = word[i], b = word[i + stride];
      word[i] = min(a, b), word[i + stride] = max(a, b);
    }
  }
}

// Merges the sorted runs of `lanes` lanes in twos.
template <u32 ITEMS> __device__ __forceinline__ void merge_lanes(u32 (&word)[ITEMS], u32 lanes) {
  const auto keep = [](bool upper, u32 mine, u32 other) { return (other < mine) != upper ? other : mine; };
  // The first step meets the other run in reverse.
#pragma unroll
  for (u32 i = 0; i < ITEMS / 2; i++) {
    u32 &front = word[i], &back = word[ITEMS - 1 - i];
    const u32 other_back = __shfl_xor_sync(ALL_LANES, back, 2 * lanes - 1);
    const u32 other_front = __shfl_xor_sync(ALL_LANES, front, 2 * lanes - 1);
    front = keep(lane_index() & lanes, front, other_back);
    back = keep(lane_index() & lanes, back, other_front);
  }
#pragma unroll 1
  for (u32 stride = lanes / 2; stride; stride /= 2) {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      word[i] = keep(lane_index() & stride, word[i], __shfl_xor_sync(ALL_LANES, word[i], stride));
  }
  sort_bitonic_registers(word);
}

// `walls` has a bit for each lane whose words are known to follow those of all earlier lanes. Merges across
// walls are skipped, so that aligned short runs cost only their own network.
template <u32 ITEMS> __device__ __forceinline__ void warp_sort(u32 (&word)[ITEMS], u32 walls) {
  static_assert((ITEMS & (ITEMS - 1)) == 0);
  sort_registers(word);
#pragma unroll 1
  for (u32 lanes = 1; lanes < WARP; lanes *= 2) {
    const bool starts_upper_run = (lane_index() & (2 * lanes - 1)) == lanes;
    if (__ballot_sync(ALL_LANES, starts_upper_run) & ~walls) merge_lanes(word, lanes);
  }
}

} // namespace radixlab
