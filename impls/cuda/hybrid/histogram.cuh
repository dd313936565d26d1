// The histogram. Settles the route, then counts the keys of every cell in one read. The counts serve both
// partitions. Reversed keys are turned around here instead.
#pragma once

#include "cuda/hybrid/lsd.cuh"
#include "cuda/hybrid/survey.cuh"

namespace radixlab::hybrid {

template <class T> __device__ inline void reverse(T *items, Count count) {
  constexpr u32 ITEMS = 32 / sizeof(T);
  const u32 tile = ITEMS * blockDim.x;
  for (Count at = Count{blockIdx.x} * tile; at < count / 2; at += Count{gridDim.x} * tile) {
    const Rows<ITEMS> rows(min(count / 2 - at, Count{tile}));
    const Count mirror = count - 1 - at - rows.first;
    T front[ITEMS], back[ITEMS];
    rows.load(front, items + at);
    rows.each([&](u32 i) { back[i] = items[mirror - i * WARP]; });
    rows.store(items + at, back);
    rows.each([&](u32 i) { items[mirror - i * WARP] = front[i]; });
  }
}

// Calls count(counters) between clearing the block's counters and adding them to the array's.
template <class K, bool STABLE, class Function>
__device__ inline void count_in_shared(const Work<K, STABLE> &work, u32 groups, u32 cell_bits,
                                       Function count) {
  u32 *counters = dynamic_shared<u32>();
  for (u32 i = threadIdx.x; i < groups << cell_bits; i += blockDim.x) counters[i] = 0;
  __syncthreads();
  count(counters);
  __syncthreads();
  for (u32 group = warp_index(); group < groups; group += blockDim.x / WARP) {
    u32 sum = 0;
    for (u32 cell = (group << cell_bits) + lane_index(); cell < (group + 1) << cell_bits; cell += WARP) {
      if (counters[cell]) work.add_to_cell(cell, counters[cell]);
      sum += counters[cell];
    }
    sum = warp_reduce(sum, Sum{});
    if (lane_index() == 0 && sum) atomicAdd(&work.progress->group_count[group], Count{sum});
  }
}

template <class K, bool STABLE> __device__ inline Route settle_route(const Work<K, STABLE> &work) {
  __shared__ BlockScanStorage<u32> storage;
  if (work.lsd.forced) return Route::LSD;
  const Route proposed = work.decisions->proposed;
  const u32 steps = threadIdx.x < work.order_checkers ? work.order_seen[threadIdx.x] : 0;
  return route_for_steps<STABLE>(block_reduce(steps, Or{}, 0U, storage), proposed);
}

template <class K, bool STABLE>
__global__ void __launch_bounds__(WIDE_THREADS)
    histogram(const __grid_constant__ Work<K, STABLE> work, u32 value_bytes) {
  wait_for_previous_kernel();
  const Route route = settle_route(work);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    work.decisions->route = route;
    if (route == Route::SPLITTERS) add_range(work, 0, Bucket<K>{0, work.count, 0, work.code.mask});
  }
  if (route == Route::CELLS)
    count_in_shared(work, work.groups, work.cell_bits, [&](u32 *counters) {
      work.decisions->map.visit([&](auto cell_of) {
        each_key(work.keys[0], work.count, [&](K key) { atomicAdd(&counters[cell_of(key)], 1); });
      });
    });
  if (route == Route::LSD)
    count_in_shared(work, work.lsd.passes, work.lsd.digit_bits,
                    [&](u32 *counters) { count_lsd_digits(work, counters); });
  if (route == Route::REVERSED) {
    reverse(work.keys[0], work.count);
    if (STABLE && value_bytes == 4) reverse(static_cast<u32 *>(work.values[0]), work.count);
    if (STABLE && value_bytes == 8) reverse(static_cast<u64 *>(work.values[0]), work.count);
  }
}

} // namespace radixlab::hybrid
