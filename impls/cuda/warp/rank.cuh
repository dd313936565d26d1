// Ranking of one row of digits, one a lane. All 32 lanes must call these together.
#pragma once

#include "cuda/ptx.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

// The lanes whose digit, which is below 2^DIGIT_BITS, equals this lane's. One ballot a bit is faster than the
// match instruction, whose time grows with the number of different digits; in the emulator it is slower, so
// there only block 0 votes.
template <u32 DIGIT_BITS> __device__ __forceinline__ u32 lanes_with_digit(u32 digit) {
  if (EMULATED && blockIdx.x) return __match_any_sync(ALL_LANES, digit);
  // ptxas turns tests of single bits into one instruction that sets a predicate for each. For seven bits that
  // takes every predicate, and assembling may then fail. So the seventh test adds a bit that no digit has.
  const auto agreeing = [&](u32 bit) {
    return lanes_agreeing(digit, 1U << bit | (bit == 6 ? 1U << DIGIT_BITS : 0));
  };
  u32 lanes = agreeing(0);
#pragma unroll
  for (u32 bit = 1; bit < DIGIT_BITS; bit += 2) {
    const u32 low = agreeing(bit);
    lanes = bit + 1 < DIGIT_BITS ? and3(lanes, low, agreeing(bit + 1)) : lanes & low;
  }
  return lanes;
}

// Gives lanes with the same digit consecutive slots from next[digit], in lane order. The counters, in shared
// memory, are this warp's own, and the last of those lanes advances one: no atomic is involved.
template <u32 DIGIT_BITS, class Counter> __device__ __forceinline__ u32 claim_slot(Counter *next, u32 digit) {
  const u32 peers = lanes_with_digit<DIGIT_BITS>(digit);
  const u32 slot = next[digit] + __popc(peers & lanes_below());
  __syncwarp();
  if (!(peers & ~1U << lane_index())) next[digit] = slot + 1;
  __syncwarp();
  return slot;
}

// The same in any order, from counters that the block shares. Atomics on one address take turns, so lane 0
// does one for all the lanes that share its digit. The other lanes count in their `spare`.
__device__ __forceinline__ u32 claim_together(u32 *next, u32 digit, bool exists, u32 *spare) {
  const u32 common = __shfl_sync(ALL_LANES, digit, 0);
  const bool is_common = exists && digit == common;
  const u32 peers = __ballot_sync(ALL_LANES, is_common);
  const bool claims = exists && (!is_common || lane_index() == 0);
  const u32 own = atomicAdd(claims ? &next[digit] : spare, is_common ? __popc(peers) : 1);
  const u32 with_first = __shfl_sync(ALL_LANES, own, 0) + __popc(peers & lanes_below());
  return is_common ? with_first : own;
}

} // namespace radixlab
