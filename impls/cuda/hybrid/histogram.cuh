// Phase 2. Settles the route, then counts the keys of every cell in one read. The counts serve both
// partitions. Reversed keys are turned around here instead.
#pragma once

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

template <class K, bool STABLE> __device__ inline void count_cells(const Work<K, STABLE> &work) {
  u32 *counters = dynamic_shared<u32>();
  for (u32 i = threadIdx.x; i < work.cells; i += blockDim.x) counters[i] = 0;
  __syncthreads();
  work.decisions->map.visit([&](auto cell_of) {
    each_key(work.keys[0], work.count, blockIdx.x, gridDim.x,
             [&](K key) { atomicAdd(&counters[cell_of(key)], 1); });
  });
  __syncthreads();
  for (u32 group = warp_index(); group < work.groups; group += blockDim.x / WARP) {
    u32 sum = 0;
    for (u32 cell = (group << work.cell_bits) + lane_index(); cell < (group + 1) << work.cell_bits;
         cell += WARP) {
      const u32 count = counters[cell];
      if (count && work.count <= ~0U)
        atomicAdd(&work.cell_count[cell], count);
      else if (count && atomicAdd(&work.cell_count[cell], count) > ~count)
        atomicAdd(&work.cell_carry[cell], 1);
      sum += count;
    }
    sum = warp_reduce(sum, Sum{});
    if (lane_index() == 0 && sum) atomicAdd(&work.progress->group_count[group], Count{sum});
  }
}

template <class K, bool STABLE>
__global__ void __launch_bounds__(WIDE_THREADS)
    histogram(const __grid_constant__ Work<K, STABLE> work, u32 value_bytes) {
  __shared__ BlockScanStorage<u32> storage;
  wait_for_previous_kernel();
  const Route proposed = work.decisions->proposed;
  const u32 steps = threadIdx.x < work.order_checkers ? work.order_seen[threadIdx.x] : 0;
  const Route route = route_for_steps<STABLE>(block_reduce(steps, Or{}, 0U, storage), proposed);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    work.decisions->route = route;
    if (route == Route::SPLITTERS) add_segment(work, 0, Bucket<K>{0, work.count, 0, work.code.mask});
  }
  if (route == Route::CELLS) count_cells(work);
  if (route == Route::REVERSED) {
    reverse(work.keys[0], work.count);
    if (STABLE && value_bytes == 4) reverse(static_cast<u32 *>(work.values[0]), work.count);
    if (STABLE && value_bytes == 8) reverse(static_cast<u64 *>(work.values[0]), work.count);
  }
}

} // namespace radixlab::hybrid
