// The bound for sorts of at most 32 bits: passes from the lowest digit up, over the digits that vary.
// Their cost does not depend on the distribution, and skewed keys would cost more from the top.
#pragma once

#include "cuda/digit.cuh"
#include "cuda/hybrid/phases.cuh"
#include "cuda/hybrid/tile.cuh"

namespace radixlab::hybrid {

template <class S> using LsdPartition = TilePartition<S, true, false>;

struct LsdPlan {
  u32 passes, digit_bits;
  u32 threads, tile;
  bool forced; // by the host, so no survey has run
  u32 result;  // the buffer that the caller was promised
};

// The counts and the passes must cut a key alike, the sign of a zero included, so both come here.
template <class K, bool STABLE>
__device__ __forceinline__ DigitPlace lsd_field(const Work<K, STABLE> &work, u32 shift, u32 mask) {
  return {work.code.order, work.code.begin_bit + shift, mask & static_cast<u32>(work.code.mask >> shift)};
}

template <class S> __device__ inline void count_lsd_digits(const WorkOf<S> &work, LsdPlan plan, u32 share) {
  u32 *counters = dynamic_shared<u32>();
  const u32 digits = 1U << plan.digit_bits;
  for (u32 i = threadIdx.x; i < plan.passes * digits; i += blockDim.x) counters[i] = 0;
  __syncthreads();
  const auto count_passes = [&](u32 passes, u32 digit_bits) {
    each_key(work.keys[0], work.count, share, gridDim.x, [&](typename S::Key key) {
      const u32 code = lsd_field(work, 0, ~0U)(key);
      for (u32 pass = 0; pass < passes; pass++)
        atomicAdd(&counters[pass << digit_bits | (code >> pass * digit_bits & ((1U << digit_bits) - 1))], 1);
    });
  };
  if (plan.passes == 4 && plan.digit_bits == 8) // the usual case gets unrolled code
    count_passes(4, 8);
  else
    count_passes(plan.passes, plan.digit_bits);
  __syncthreads();
  for (u32 i = threadIdx.x; i < plan.passes * digits; i += blockDim.x)
    if (counters[i]) atomicAdd(&work.lsd_count[i], Count{counters[i]});
}

template <class S>
__global__ void __launch_bounds__(MOST_THREADS) lsd(const __grid_constant__ WorkOf<S> work, LsdPlan plan) {
  __shared__ BlockScanStorage<Count> storage;
  __shared__ Count starts[MOST_DIGITS];
  wait_for_previous_kernel();
  if (!plan.forced && work.final_route() != Route::LSD) return;
  auto &progress = *work.progress;
  const u32 digits = 1U << plan.digit_bits, tiles = ceil_div(work.count, Count{plan.tile});
  run_phase<true>(progress.lsd_count, gridDim.x, [&](u32 share) {
    // No other route of an unstable sort looks back, so nobody has cleared the words yet.
    if (!S::STABLE) clear(work.look_back, size_t{tiles} * digits * sizeof(u64), share, gridDim.x);
    count_lsd_digits<S>(work, plan, share);
  });

  u32 source = 0;
  for (u32 pass = 0; pass < plan.passes; pass++) {
    const Count count = threadIdx.x < digits ? work.lsd_count[pass * digits + threadIdx.x] : 0;
    if (__syncthreads_or(count == work.count)) continue;
    const Count start = block_exclusive_sum(count, storage);
    if (threadIdx.x < digits) starts[threadIdx.x] = start;
    const Cheap<DigitPlace> digit_of = {lsd_field(work, pass * plan.digit_bits, digits - 1)};
    run_phase<true>(progress.lsd_pass[pass], tiles, [&](u32 number) {
      /*LPF*/
      const InOrderClaim claim = {starts, work.look_back, digits, number, FIRST_LATE_ROUND + pass};
      LsdPartition<S>::run(parked(tile_task<S>(work, source, Tile::of_array(work.count, plan.tile, number),
                                               digits, digit_of, claim)));
    });
    source = !source;
  }
  if (source == plan.result) return;
  take_numbers<false>(progress.lsd_copy.next, tiles, [&](u32 number) {
    const Tile tile = Tile::of_array(work.count, plan.tile, number);
    copy(Rows<S::TILE_ITEMS>(tile.count), Buffer<S>::of(work, !source, tile.begin),
         Buffer<S>::of(work, source, tile.begin));
  });
}

} // namespace radixlab::hybrid
