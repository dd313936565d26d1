// The plan. One block for each group of cells turns their counts into output positions, tiles for the second
// partition, and chunks for the finish.
#pragma once

#include "cuda/hybrid/buckets.cuh"
#include "cuda/hybrid/lsd.cuh"

namespace radixlab::hybrid {

// A cell's codes, if the map gives it a single one. The end cells also take the codes beyond the map.
template <class K, bool STABLE>
__device__ inline Bucket<K> cell_bucket(const Work<K, STABLE> &work, const CellMap<K, STABLE> &map,
                                        u32 cell) {
  const K code = map.by_code.range.low + cell;
  const bool open = (cell == 0 && code != 0) || (code == map.by_code.range.high && code != work.code.mask);
  const bool single = map.by_code.spread.exact() && !open;
  return {0, work.keys_in_cell(cell), single ? code : 0, single ? code : work.code.mask};
}

// Keys alone in cells of one value each: the counts are the result.
template <class K, bool STABLE>
__device__ inline bool counts_suffice(const Work<K, STABLE> &work, const CellMap<K, STABLE> &map) {
  if (STABLE || !map.by_code.spread.exact()) return false;
  const Bucket<K> first = cell_bucket(work, map, 0),
                  last = cell_bucket(work, map, map.by_code.range.high - map.by_code.range.low);
  return (first.constant() || !first.count) && (last.constant() || !last.count);
}

template <class K, bool STABLE>
__global__ void __launch_bounds__(MOST_DIGITS) plan(const __grid_constant__ Work<K, STABLE> work) {
  __shared__ BlockScanStorage<Count> storage[2];
  __shared__ BlockScanStorage<u32> tile_storage;
  wait_for_previous_kernel();
  const u32 group = blockIdx.x, me = threadIdx.x, cells = 1U << work.cell_bits, cell = group * cells + me;
  const CellMap<K, STABLE> map = work.decisions->map;
  const Count earlier = me < group ? work.progress->group_count[me] : 0;
  Bucket<K> mine = me < cells ? cell_bucket(work, map, cell) : Bucket<K>{};
  const Route route = work.decisions->route;
  if (route == Route::LSD && group == 0) plan_lsd(work);
  if (route != Route::CELLS) return;

  const Count begin = block_reduce(earlier, Sum{}, Count{0}, storage[0]);
  const u32 first_tile =
      block_reduce(static_cast<u32>(ceil_div(earlier, Count{work.tile})), Sum{}, 0U, tile_storage);
  Count count = 0;
  mine.begin = begin + block_exclusive_sum(mine.count, storage[1], count);
  if (me < cells) work.cell_cursor[cell] = mine.begin;
  if (me == 0) work.group_cursor[group] = begin;
  list_tiles(work.tiles + first_tile, work.tile, group, begin, count);

  const bool filled = counts_suffice(work, map);
  if (me == 0 && group == work.groups - 1) {
    work.progress->cell_tiles = first_tile + ceil_div(count, Count{work.tile});
    work.progress->idle_passes = filled ? ~0U : 0;
  }
  const bool all_constant = __syncthreads_and(mine.constant() || !mine.count);
  plan_buckets(work, mine, cells, all_constant, filled ? ONLY_COUNTED : work.cell_buffer(),
               work.large_capacity, 0);
}

} // namespace radixlab::hybrid
