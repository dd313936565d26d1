// Stable ranking of one row of digits, one a lane. All 32 lanes must call these together.
#pragma once

#include "cuda/ptx.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

// The lanes whose digit equals this lane's. One ballot a bit is faster than the match instruction, whose time
// grows with the number of different digits; in the emulator it is slower, so there only block 0 votes.
template <u32 DIGIT_BITS> __device__ __forceinline__ u32 lanes_with_digit(u32 digit) {
  if (EMULATED && blockIdx.x) return __match_any_sync(ALL_LANES, digit % (1 << DIGIT_BITS));
  u32 lanes = ALL_LANES;
#pragma unroll
  for (u32 bit = 0; bit < DIGIT_BITS; bit += 2) {
    const u32 low = lanes_agreeing(digit, 1U << bit);
    lanes = and3(lanes, low, bit + 1 < DIGIT_BITS ? lanes_agreeing(digit, 2U << bit) : ALL_LANES);
  }
  return lanes;
}

// Gives lanes with the same digit consecutive slots from next[digit], in lane order. The counters, in shared
// memory, are this warp's own, and the last of those lanes advances one: no atomic is involved.
template <u32 DIGIT_BITS> __device__ __forceinline__ u32 claim_slot(u32 *next, u32 digit) {
  const u32 peers = lanes_with_digit<DIGIT_BITS>(digit);
  const u32 slot = next[digit] + __popc(peers & lanes_below());
  __syncwarp();
  if (!(peers & ~1U << lane_index())) next[digit] = slot + 1;
  __syncwarp();
  return slot;
}

} // namespace radixlab
