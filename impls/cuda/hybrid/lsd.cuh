// The bound for sorts of at most 32 bits: passes from the lowest digit up, over the digits that vary.
// Their cost does not depend on the distribution, and skewed keys would cost more from the top.
// The route has no kernel of its own: the histogram, the plan and the partitions call these instead.
#pragma once

#include "cuda/block/scan.cuh"
#include "cuda/device/each_key.cuh"
#include "cuda/digit.cuh"
#include "cuda/hybrid/work.cuh"

namespace radixlab::hybrid {

// The counts and the passes must cut a key alike, so both come here.
template <class K, bool STABLE>
__device__ __forceinline__ DigitPlace lsd_field(const Work<K, STABLE> &work, u32 shift, u32 mask) {
  const u32 first_bit = min(work.code.begin_bit + shift, BITS<K> - 1); // a last pass may have no bits left
  return {work.code.order, first_bit, mask & static_cast<u32>(work.code.mask >> shift)};
}

// Each pass's digits are counted as if they were a group of cells.
template <class K, bool STABLE>
__device__ inline void count_lsd_digits(const Work<K, STABLE> &work, u32 *counters) {
  const auto count_passes = [&](auto code_of, u32 passes, u32 bits) {
    each_key(work.keys[0], work.count, [&](K key) {
      const u32 code = code_of(key);
      for (u32 pass = 0; pass < passes; pass++)
        atomicAdd(&counters[(pass << bits) + (code >> pass * bits & ((1U << bits) - 1))], 1);
    });
  };
  const DigitPlace whole = lsd_field(work, 0, ~0U);
  if (work.lsd.passes == 4 && work.lsd.digit_bits == 8) // the usual case gets unrolled code
    whole.visit([&](auto code_of) { count_passes(code_of, 4, 8); });
  else
    count_passes(whole, work.lsd.passes, work.lsd.digit_bits);
}

// One block finds where each digit starts, and which passes have to run.
template <class K, bool STABLE> __device__ inline void plan_lsd(const Work<K, STABLE> &work) {
  __shared__ BlockScanStorage<Count> storage;
  const u32 digits = 1U << work.lsd.digit_bits;
  u32 idle = 0;
  for (u32 pass = 0; pass < work.lsd.passes; pass++) {
    const u32 cell = pass * digits + threadIdx.x;
    const Count count = threadIdx.x < digits ? work.keys_in_cell(cell) : 0;
    const Count start = block_exclusive_sum(count, storage);
    if (threadIdx.x < digits) work.cell_cursor[cell] = start;
    if (__syncthreads_or(count == work.count)) idle |= 1U << pass;
  }
  // Passes drop out in twos, since the caller was told which buffer the keys end in.
  if (threadIdx.x == 0) work.progress->idle_passes = __popc(idle) % 2 ? idle & (idle - 1) : idle;
}

} // namespace radixlab::hybrid
