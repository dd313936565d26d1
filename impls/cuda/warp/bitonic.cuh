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

// Merges sorted runs of `lanes` lanes in twos. `mirror` is the lane at the same distance across the seam.
template <u32 ITEMS> __device__ __forceinline__ void merge_lanes(u32 (&word)[ITEMS], u32 lanes, u32 mirror) {
  const auto keep = [](bool upper, u32 mine, u32 other) { return (other < mine) != upper ? other : mine; };
#pragma unroll
  for (u32 i = 0; i < ITEMS / 2; i++) {
    u32 &front = word[i], &back = word[ITEMS - 1 - i];
    const u32 other_back = __shfl_sync(ALL_LANES, back, mirror);
    const u32 other_front = __shfl_sync(ALL_LANES, front, mirror);
    front = keep(lane_index() > mirror, front, other_back);
    back = keep(lane_index() > mirror, back, other_front);
  }
#pragma unroll 1
  for (u32 stride = lanes / 2; stride; stride /= 2) {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      word[i] = keep(lane_index() & stride, word[i], __shfl_xor_sync(ALL_LANES, word[i], stride));
  }
  sort_bitonic_registers(word);
}

// Bit i of `walls` promises that all words from this lane's item i on are greater than all words before it,
// as they are at the very first. Short groups between walls need only the first few merges.
template <u32 ITEMS> __device__ __forceinline__ void warp_sort(u32 (&word)[ITEMS], u32 walls) {
  static_assert((ITEMS & (ITEMS - 1)) == 0);
  sort_registers(word);
  // Sets of lanes: those whose words may belong further left, and those that start a run with a wall in it.
  const u32 open = __ballot_sync(ALL_LANES, !(walls & 1));
  u32 walled = __ballot_sync(ALL_LANES, walls);
#pragma unroll 1
  for (u32 lanes = 1, shift = 0; lanes < WARP;) {
    const u32 even_runs = __ballot_sync(ALL_LANES, !(lane_index() & (2 * lanes - 1))),
              odd_runs = even_runs << lanes;
    if (open & (shift ? even_runs : odd_runs))
      merge_lanes(word, lanes, (((lane_index() + shift) ^ (2 * lanes - 1)) - shift) % WARP);
    if (shift) break;
    // If every run had a wall, one more merge of the same runs, across their other ends, finishes all groups.
    if ((even_runs | odd_runs) & ~walled)
      walled |= walled >> lanes, lanes *= 2;
    else
      shift = lanes;
  }
}

} // namespace radixlab
