// Phase 1. One block samples the keys, fits cells to their range and proposes a route.
// The others clear the scratch and, if the keys look ordered, find out whether they are.
#pragma once

#include "cuda/hybrid/block_sort.cuh"
#include "cuda/hybrid/buckets.cuh"

namespace radixlab::hybrid {

// One position in each of `samples` equal strides, jittered so that periodic keys do not fool it.
__device__ inline Count sample_position(u32 i, u32 samples, Count count, u32 salt) {
  u32 noise = (i + 1) * 0x9e3779b9 + salt * 0x85ebca6b;
  noise = (noise ^ noise >> 15) * 0x2c1b3c6d;
  noise = (noise ^ noise >> 12) * 0x297a2d39;
  return __umul64hi((u64{i} << 32 | noise) * (~0U / samples), count);
}

// What a key and the next one do.
enum Step : u32 { RISES = 1, FALLS = 2, TIES = 4 };

template <class K> __device__ __forceinline__ u32 step_between(K a, K b) {
  return a < b ? RISES : b < a ? FALLS : TIES;
}

// Reversing would turn tied keys around.
template <bool STABLE> __device__ __forceinline__ Route route_for_steps(u32 steps, Route otherwise) {
  if (!(steps & FALLS)) return Route::SORTED;
  return steps & (STABLE ? RISES | TIES : RISES) ? otherwise : Route::REVERSED;
}

// Each warp tries 32 long steps, and reads its share of the keys only while they may still be in order.
template <class K, bool STABLE> __device__ inline void check_order(const Work<K, STABLE> &work, u32 checker) {
  constexpr u32 ITEMS = 64 / sizeof(K);
  __shared__ BlockScanStorage<u32> storage;
  const K *keys = work.keys[0];
  const Count last = work.count - 1, stride = last / WARP;
  u32 steps =
      step_between(work.code(keys[lane_index() * stride]), work.code(keys[(lane_index() + 1) * stride]));
  const u32 tile = ITEMS * blockDim.x;
  for (Count at = Count{checker} * tile; at < last; at += Count{work.order_checkers} * tile) {
    if (route_for_steps<STABLE>(warp_reduce(steps, Or{}), Route::CELLS) == Route::CELLS) break;
    with_rows<ITEMS>(min(last - at, Count{tile}), [&](auto rows) {
      K key[ITEMS], next[ITEMS];
      rows.load(key, keys + at);
      rows.load(next, keys + at + 1);
      rows.each([&](u32 i) { steps |= step_between(work.code(key[i]), work.code(next[i])); });
    });
  }
  steps = block_reduce(steps, Or{}, 0U, storage);
  if (threadIdx.x == 0) work.order_seen[checker] = steps;
}

// The sample misses the extremes by about a 4,000th of the range, so the cells reach a 512th further.
template <class K, bool STABLE>
__device__ inline CodeCells<K, STABLE> fit_code_cells(const Work<K, STABLE> &work, Bounds<K> seen) {
  const K margin = (seen.high - seen.low) / 512 + 1;
  const K low = seen.low - min(margin, seen.low), high = seen.high + min(margin, work.code.mask - seen.high);
  return {work.code, {low, high}, Spread<K>::over({low, high}, work.cells)};
}

// Returns false if the values are too large, or too close together, to compute with.
template <class K, bool STABLE>
__device__ inline bool fit_real_cells(const Work<K, STABLE> &work, Bounds<K> seen, RealCells<K> &cells) {
  using Real = typename RealCells<K>::Real;
  constexpr Real LARGE = sizeof(K) == 4 ? 1e30 : 1e300;
  const Real first = RealCells<K>::value_of(decode(work.code.order, seen.low));
  const Real last = RealCells<K>::value_of(decode(work.code.order, seen.high));
  if (fabs(first) > LARGE || fabs(last) > LARGE || fabs(last - first) < 1 / LARGE) return false;
  const Real margin = (last - first) / 512;
  cells = {first - margin, 1 / (last - first + 2 * margin), static_cast<float>(work.cells - 1)};
  return true;
}

// How many of the sampled keys lie where cells will clearly spill.
template <class K, bool STABLE, class Cells>
__device__ inline u32 crowded_samples(const Work<K, STABLE> &work, const K (&key)[SURVEY_ITEMS],
                                      Cells cell_of) {
  __shared__ u32 in_bin[WIDE_THREADS * SURVEY_ITEMS / SURVEY_KEYS_PER_BIN];
  __shared__ BlockScanStorage<u32> storage;
  const u32 samples = WIDE_THREADS * SURVEY_ITEMS, bins = min(samples / SURVEY_KEYS_PER_BIN, work.cells);
  if (threadIdx.x < bins) in_bin[threadIdx.x] = 0;
  __syncthreads();
  for (const K sample : key) atomicAdd(&in_bin[cell_of(sample) * bins / work.cells], 1);
  __syncthreads();
  // In an array so large that every cell spills, cells still pay if they are about even.
  const float room = fmaxf(static_cast<float>(work.capacity) * work.cells / work.count, 1.0F);
  const float most = room * samples / bins;
  const u32 count = threadIdx.x < bins ? in_bin[threadIdx.x] : 0;
  return block_reduce(count > most + 3 * sqrtf(most) ? count : 0, Sum{}, 0U, storage);
}

template <class K, bool STABLE> __device__ inline void propose_route(const Work<K, STABLE> &work) {
  constexpr u32 SAMPLES = WIDE_THREADS * SURVEY_ITEMS;
  K key[SURVEY_ITEMS];
  Bounds<K> seen = {~K{0}, 0};
#pragma unroll
  for (u32 i = 0; i < SURVEY_ITEMS; i++)
    key[i] = work.keys[0][sample_position(threadIdx.x * SURVEY_ITEMS + i, SAMPLES, work.count, 0)];
  for (const K sample : key) seen = {min(seen.low, work.code(sample)), max(seen.high, work.code(sample))};
  seen = block_bounds(seen);

  CellMap<K, STABLE> map = {fit_code_cells(work, seen), {}, false};
  // Cells of one value each cannot spill, however uneven they are.
  u32 crowded = map.by_code.spread.exact() ? 0 : crowded_samples(work, key, map.by_code);
  if (crowded && work.whole_floats && fit_real_cells(work, seen, map.by_value)) {
    const u32 by_value = crowded_samples(work, key, map.by_value);
    map.real = by_value < crowded;
    crowded = min(crowded, by_value);
  }
  if (threadIdx.x) return;
  work.decisions->map = map;
  if (work.lsd_bits)
    work.decisions->proposed = crowded > SAMPLES / LSD_CROWDED ? Route::LSD : Route::CELLS;
  else
    work.decisions->proposed = crowded > SAMPLES / 2 ? Route::SPLITTERS : Route::CELLS;
}

template <class K, bool STABLE>
__global__ void __launch_bounds__(WIDE_THREADS) survey(const __grid_constant__ Work<K, STABLE> work) {
  wait_for_previous_kernel();
  if (blockIdx.x == 0) return propose_route(work);
  const u32 checker = blockIdx.x - 1;
  auto *zeroed = reinterpret_cast<uint4 *>(work.progress);
  for (size_t i = checker * WIDE_THREADS + threadIdx.x; i < work.zeroed_vectors;
       i += size_t{work.order_checkers} * WIDE_THREADS)
    zeroed[i] = make_uint4(0, 0, 0, 0);
  check_order(work, checker);
}

} // namespace radixlab::hybrid
