// The survey. One block samples the keys, fits cells to their range and proposes a route.
// The others clear the scratch and, if the keys look ordered, find out whether they are.
#pragma once

#include "cuda/block/sort.cuh"
#include "cuda/device/each_key.cuh"
#include "cuda/hybrid/buckets.cuh"

namespace radixlab::hybrid {

// Independent positions: evenly spaced ones would never collide on keys that come in runs.
__device__ inline Count sample_position(u32 i, Count count, u32 salt) {
  const u32 high = scramble(i + (salt << 16));
  return __umul64hi(u64{high} << 32 | scramble(high), count);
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

// Each block tries 32 long steps, and reads its share of the keys only while they may still be in order.
template <class K, bool STABLE> __device__ inline void check_order(const Work<K, STABLE> &work, u32 checker) {
  constexpr u32 ITEMS = READ_BYTES / sizeof(K);
  __shared__ BlockScanStorage<u32> storage;
  const K *keys = work.keys[0];
  const Count last = work.count - 1, stride = last / WARP;
  u32 steps =
      step_between(work.code(keys[lane_index() * stride]), work.code(keys[(lane_index() + 1) * stride]));
  const u32 tile = ITEMS * blockDim.x;
  for (Count at = Count{checker} * tile; at < last; at += Count{work.order_checkers} * tile) {
    if (__syncthreads_or(route_for_steps<STABLE>(warp_reduce(steps, Or{}), Route::CELLS) == Route::CELLS))
      break;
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

template <class K, bool STABLE>
__device__ inline CodeCells<K, STABLE> fit_code_cells(const Work<K, STABLE> &work, Bounds<K> seen) {
  const K margin = (seen.high - seen.low) / RANGE_MARGIN + 1;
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
  if (std::fabs(first) > LARGE || std::fabs(last) > LARGE || std::fabs(last - first) < 1 / LARGE)
    return false;
  const Real margin = (last - first) / RANGE_MARGIN;
  cells = {first - margin, 1 / (last - first + 2 * margin), static_cast<float>(work.cells - 1)};
  return true;
}

// What the sample says of a map from keys to cells.
struct Crowding {
  float load;   // the size of a typical key's cell, in ordinary blocks
  float spills; // the share of keys in cells that are clearly too large
};

// Two 16-bit counters to a word.
constexpr size_t survey_shared_bytes(u32 cells) { return size_t{cells} * sizeof(u16); }

template <class K, bool STABLE, class Cells>
__device__ inline Crowding crowding(const Work<K, STABLE> &work, const K (&key)[SURVEY_ITEMS],
                                    Cells cell_of) {
  __shared__ BlockScanStorage<u32> storage[2];
  u32 *counters = dynamic_shared<u32>();
  for (const K sample : key) atomicAnd(&counters[cell_of(sample) / 2], 0);
  __syncthreads();
  for (const K sample : key) atomicAdd(&counters[cell_of(sample) / 2], 1U << cell_of(sample) % 2 * 16);
  __syncthreads();
  // Other samples in a sample's cell, of which a cell that just fills a block has `full` on average.
  const float full = static_cast<float>(work.capacity) * SURVEY_SAMPLES / static_cast<float>(work.count);
  u32 all_others = 0, spills = 0;
  for (const K sample : key) {
    const u32 others = dynamic_shared<u16>()[cell_of(sample)] - 1;
    all_others += others;
    spills += static_cast<float>(others) > full + 3 * sqrtf(full) + 2;
  }
  return {static_cast<float>(block_reduce(all_others, Sum{}, 0U, storage[0])) / (full * SURVEY_SAMPLES),
          static_cast<float>(block_reduce(spills, Sum{}, 0U, storage[1])) / SURVEY_SAMPLES};
}

template <class K, bool STABLE>
__device__ inline Route route_for_crowding(const Work<K, STABLE> &work, const K (&key)[SURVEY_ITEMS],
                                           Crowding cells) {
  if (!work.lsd.passes) return cells.spills > SPLITTER_SPILLS ? Route::SPLITTERS : Route::CELLS;
  // Keys alone come here only in arrays so small that large blocks and splitters cannot hide their latency.
  const u32 room = STABLE ? work.large_capacity : work.capacity;
  const bool overloaded = cells.load * work.capacity > LSD_OVERLOAD * room;
  if (!overloaded && (!STABLE || cells.load < LSD_OVERLOAD)) return Route::CELLS;
  // Hashed, keys crowd more than evenly only where they are equal.
  const Crowding equal =
      crowding(work, key, [&](K sample) { return __umulhi(scramble(work.code(sample)), work.cells); });
  if (equal.spills > FREQUENT_SHARE) return Route::SPLITTERS;
  const float even_load = static_cast<float>(work.count) / work.cells / work.capacity;
  return overloaded || equal.load - even_load > LSD_REPEATS ? Route::LSD : Route::CELLS;
}

template <class K, bool STABLE> __device__ inline void propose_route(const Work<K, STABLE> &work) {
  K key[SURVEY_ITEMS];
  Bounds<K> seen = {~K{0}, 0};
#pragma unroll
  for (u32 i = 0; i < SURVEY_ITEMS; i++)
    key[i] = work.keys[0][sample_position(threadIdx.x * SURVEY_ITEMS + i, work.count, 0)];
  for (const K sample : key) seen = {min(seen.low, work.code(sample)), max(seen.high, work.code(sample))};
  seen = block_bounds(seen);

  CellMap<K, STABLE> map = {fit_code_cells(work, seen), {}, false};
  // Cells of one value each cannot spill, however uneven they are.
  Crowding best = map.by_code.spread.exact() ? Crowding{} : crowding(work, key, map.by_code);
  if (best.load > BY_VALUE_LOAD && work.whole_floats && fit_real_cells(work, seen, map.by_value)) {
    const Crowding by_value = crowding(work, key, map.by_value);
    map.real = by_value.load < best.load;
    if (map.real) best = by_value;
  }
  const Route route = route_for_crowding(work, key, best);
  if (threadIdx.x == 0) work.decisions->map = map, work.decisions->proposed = route;
}

template <class K, bool STABLE>
__global__ void __launch_bounds__(WIDE_THREADS) survey(const __grid_constant__ Work<K, STABLE> work) {
  wait_for_previous_kernel();
  if (blockIdx.x == 0) return work.lsd.forced ? void() : propose_route(work);
  const u32 checker = blockIdx.x - 1;
  auto *zeroed = reinterpret_cast<uint4 *>(work.progress);
  const size_t stride = size_t{work.order_checkers} * WIDE_THREADS;
  for (size_t i = checker * WIDE_THREADS + threadIdx.x; i < work.zeroed_bytes / sizeof(uint4); i += stride)
    zeroed[i] = make_uint4(0, 0, 0, 0);
  if (!work.lsd.forced) check_order(work, checker);
}

} // namespace radixlab::hybrid
