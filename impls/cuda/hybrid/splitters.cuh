// Cuts whatever is still too large for a block by splitters sampled from it, level after level.
// Splitters make even buckets of any distribution, and give a frequent key a bucket of its own.
#pragma once

#include "cuda/block/splitter_tree.cuh"
#include "cuda/device/claims.cuh"
#include "cuda/hybrid/survey.cuh"
#include <algorithm>

namespace radixlab::hybrid {

template <class S> class SplitLevel {
  using K = typename S::Key;
  using Tree = SplitterTree<K, Coder<K, S::STABLE>>;
  using Partition = PartitionOf<S, true>;
  // A block has two threads for each bucket.
  static constexpr u32 SAMPLE_ITEMS = SAMPLES_PER_BUCKET / 2 + 1;
  using SampleSort = BlockSort<K, SAMPLE_ITEMS>;

public:
  static constexpr size_t shared_bytes(u32 threads, u32 digits) {
    return std::max(SampleSort::shared_bytes(threads), Partition::shared_bytes(threads, digits));
  }

  __device__ __forceinline__ SplitLevel(const WorkOf<S> &work, u32 level, u32 source)
      : work(work), ranges(work.ranges[level % 2]), level(level), source(source) {}

  // Bucket b holds the codes from splitter b to just below splitter b + 1.
  __device__ __forceinline__ void choose(u32 number) const {
    const Range<K> range = ranges[number];
    const u32 me = threadIdx.x;
    const K span = range.high - range.low;
    const bool even = level >= SAMPLED_LEVELS || span < range.buckets;
    if (!even) sort_sample(range);
    list_tiles(work.tiles + range.first_tile, work.tile, number, range.begin, range.count);
    if (me >= range.buckets) return;

    K splitter = range.low;
    if (even) {
      splitter += min(me * (span / range.buckets + 1), span);
    } else if (me) {
      // A key that is picked twice is frequent: the code after it closes a bucket that holds it alone.
      const K *picked = SampleSort::stage() + me * SAMPLES_PER_BUCKET;
      splitter = *picked + (me > 1 && *picked == *(picked - SAMPLES_PER_BUCKET) && *picked < range.high);
    }
    work.splitters[range.first_slot + me] = splitter;
    work.bucket_cursor[range.first_slot + me] = 0;
  }

  __device__ __forceinline__ void count(u32 number) const {
    const Tile tile = work.tiles[number];
    const Range<K> &range = ranges[tile.owner];
    u32 *counters = dynamic_shared<u32>();
    with_rows<S::TILE_ITEMS>(tile.count, [&](auto rows) {
      K key[S::TILE_ITEMS];
      rows.load(key, buffer<S>(work, source, tile.begin).keys);
      const Tree tree = load_tree(range);
      if (threadIdx.x < MOST_DIGITS) counters[threadIdx.x] = 0;
      __syncthreads();
      count_digits(key, rows, tree, counters);
    });
    __syncthreads();
    const u32 count = threadIdx.x < MOST_DIGITS ? counters[threadIdx.x] : 0;
    if (count) atomicAdd(&work.bucket_cursor[range.first_slot + threadIdx.x], Count{count});
  }

  __device__ __forceinline__ void plan(u32 number) const {
    __shared__ BlockScanStorage<Count> storage;
    const Range<K> range = ranges[number];
    const u32 me = threadIdx.x, slot = range.first_slot + me;
    Bucket<K> mine = {};
    if (me < range.buckets)
      mine = {0, work.bucket_cursor[slot], work.splitters[slot],
              me + 1 < range.buckets ? work.splitters[slot + 1] - 1 : range.high};
    mine.begin = range.begin + block_exclusive_sum(mine.count, storage);
    if (me < range.buckets) work.bucket_cursor[slot] = mine.begin;

    const bool all_constant = __syncthreads_and(mine.constant() || !mine.count);
    const bool one_bucket = __syncthreads_or(mine.count == range.count);
    const u32 where = !all_constant ? !source : one_bucket ? source : S::STABLE ? !source : ONLY_COUNTED;
    if (me == 0) ranges[number].settled = where != !source;
    // Large blocks are for the odd bucket. Where most would need one, another level is quicker.
    const u32 largest_chunk =
        range.count / range.buckets > work.capacity ? work.capacity : work.large_capacity;
    plan_buckets(work, mine, range.buckets, all_constant, where, largest_chunk, level + 1);
  }

  __device__ __forceinline__ void scatter(u32 number) const {
    const Tile tile = work.tiles[number];
    const Range<K> &range = ranges[tile.owner];
    if (range.settled) return;
    u64 *words = S::STABLE ? work.look_back + range.first_word : nullptr;
    const auto claim = claim_for<S::STABLE>(work.bucket_cursor + range.first_slot, words, range.buckets,
                                            tile.index, FIRST_SPLIT_ROUND + level);
    Partition::run(buffer<S>(work, source, tile.begin), buffer<S>(work, !source), tile.count, range.buckets,
                   load_tree(range), claim);
  }

private:
  const WorkOf<S> &work;
  Range<K> *ranges;
  u32 level, source;

  __device__ __forceinline__ void sort_sample(const Range<K> &range) const {
    const u32 samples = range.buckets * SAMPLES_PER_BUCKET;
    const K *keys = buffer<S>(work, source, range.begin).keys;
    const auto rows = Rows<SAMPLE_ITEMS>::even(samples);
    K code[SAMPLE_ITEMS];
#pragma unroll
    for (u32 i = 0; i < SAMPLE_ITEMS; i++)
      code[i] =
          work.code(keys[rows.has(i) ? sample_position(rows.first + i * WARP, range.count, level + 1) : 0]);
    SampleSort::clear();
    SampleSort::sort(code, rows, samples, block_bounds(code));
  }

  // Usable after a barrier.
  __device__ __forceinline__ Tree load_tree(const Range<K> &range) const {
    __shared__ K node[MOST_DIGITS];
    const u32 depth = bit_width(range.buckets - 1);
    if (threadIdx.x && threadIdx.x < range.buckets)
      node[Tree::node_of(threadIdx.x, depth)] = work.splitters[range.first_slot + threadIdx.x];
    return {work.code, node, depth};
  }
};

template <class S>
__global__ void __launch_bounds__(MOST_THREADS) split(const __grid_constant__ WorkOf<S> work) {
  wait_for_previous_kernel();
  const Route route = work.decisions->route;
  if (route != Route::CELLS && route != Route::SPLITTERS) return;
  u32 source = route == Route::CELLS ? work.cell_buffer() : 0;
  for (u32 level = 0; work.progress->level[level].ranges; level++, source = !source) {
    Level &totals = work.progress->level[level];
    const SplitLevel<S> step(work, level, source);
    run_phase<false>(totals.choose, totals.ranges, [&](u32 number) { step.choose(number); });
    run_phase<false>(totals.count, totals.tiles, [&](u32 number) { step.count(number); });
    run_phase<false>(totals.plan, totals.ranges, [&](u32 number) { step.plan(number); });
    run_phase<S::STABLE>(totals.scatter, totals.tiles, [&](u32 number) { step.scatter(number); });
  }
}

} // namespace radixlab::hybrid
