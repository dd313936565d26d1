// Prepares a level. A block takes one group, lists its tiles and buckets, and sorts a sample for its
// splitters.
#include "cuda/block/stable_sort.cuh"
#include "cuda/hybrid/splitters/group.cuh"

namespace radixlab::hybrid::splitters {
namespace {

using SampleSort = BlockSort<u64, SAMPLE_ITEMS>;

// Each sample's index, and later its code.
__device__ __forceinline__ u64 *sampled() {
  return dynamic_shared<u64>() + SampleSort::shared_bytes(blockDim.x) / sizeof(u64);
}

// Reserves the group's slots in the next level's lists.
__device__ __forceinline__ Slots reserve_family(const Group &group) {
  const Count keys = group.extent.count, bucket_keys = group.grouping.next_bucket_keys;
  if (!bucket_keys) return {};
  Slots &used = group.level.progress->used[group.level.number + 1];
  return {atomicAdd(&used.tiles, family_slots(keys, group.buckets, group.level.tile)),
          atomicAdd(&used.buckets, family_slots(keys, group.buckets, bucket_keys))};
}

// Comes after the group has found its samples.
template <class S>
__device__ __forceinline__ void choose_splitters(const Group &group, const KeysOf<S> &keys,
                                                 const Coder<S> &code_of) {
  using K = typename S::Key;
  constexpr u32 ITEMS = SAMPLE_ITEMS;
  __shared__ Slots family;
  const Level &level = group.level;
  const u32 me = threadIdx.x, samples = group.samples, step = group.samples_per_bucket;
  const Rows<ITEMS> rows(samples);
  K code[ITEMS];
  keys.visit(0, [&](auto *typed) {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      code[i] = as_loaded(typed[sampled()[rows.has(i) ? rows.first + i * WARP : 0]]);
  });
  if (me == 0) family = reserve_family(group);
  SampleSort::clear();
  code_of.unshift(code);
  StableSort<K, ITEMS> sorted(block_bounds(code), bit_width(samples - 1));
  rows.each([&](u32 i) { sampled()[rows.first + i * WARP] = code[i]; });
  sorted.sort(code, rows, samples, [&](const Rows<ITEMS> &rows, K(&again)[ITEMS]) {
    rows.each([&](u32 i) { again[i] = sampled()[rows.first + i * WARP]; });
  });
  if (me >= group.buckets) return;
  const u32 sample = sorted.origin(me * step), slot = group.first_bucket + me;
  const u64 splitter = sampled()[sample];
  level.splitters[slot] = {splitter, sampled()[sorted.origin(max(me * step, 1U) - 1)],
                           group.sampling.position(sample)};
  if (level.sizes) level.sizes[slot] = 0;
  const bool inner = me && me + 1 < group.buckets;
  const Bounds<u64> bounds =
      inner ? Bounds<u64>{splitter, sampled()[sorted.origin((me + 1) * step)]} : Bounds<u64>{1, 0};
  level.buckets[slot] = {group.extent.begin, group.first_tile, group.tiles, me, family, bounds};
}

// `written` is what the level before wrote.
template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    sample_groups(Turn turn, const KeysOf<S> input, const KeysOf<S> written,
                  const __grid_constant__ Coder<S> code_of, const __grid_constant__ Level previous,
                  const __grid_constant__ Level level, const __grid_constant__ Grouping grouping) {
  turn.wait();
  if (turn.skipped()) return;
  if (grouping.resets && blockIdx.x == 0 && threadIdx.x == 0) level.progress->reset(input[0]);
  const u32 inherited = level.number ? previous.used().buckets : 0;
  const u32 groups = inherited + (grouping.list ? level.progress->entering[level.number] : grouping.rows);
  for (u32 index = blockIdx.x; index < groups; index += gridDim.x) {
    __syncthreads(); // the last group's shared memory is free
    const bool enters = index >= inherited;
    Bucket source = {};
    Pieces::Sums sums = {};
    Extent extent = {};
    if (!enters) {
      source = previous.bucket(index);
      if (!source.tiles) continue;
      sums = previous.pieces(source).add_up();
      extent = {source.group_begin + sums.lower, sums.keys};
    } else if (grouping.list) {
      extent = grouping.list[index - inherited];
    } else {
      const Count begin = index * grouping.row_length;
      extent = {begin, min(max(level.count.get(), begin) - begin, grouping.row_length)};
    }
    Group group(level, grouping, extent, index, sampled());
    if (enters)
      group.enter(index);
    else
      group.inherit(previous, source, sums);
    if (extent.count) choose_splitters<S>(group, {enters ? input.at : written.at, input.bytes}, code_of);
  }
}

} // namespace

size_t grouping_shared_bytes(u32 threads) {
  return SampleSort::shared_bytes(threads) + size_t{threads} * SAMPLE_ITEMS * sizeof(u64);
}

void add_grouping(Plan &plan, const Problem &problem, const Stage &previous, const Level &level,
                  const Grouping &grouping, Grid grid) {
  problem.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    plan.add("sample_groups: lists each group's tiles, and takes its splitters from a sample",
             sample_groups<S>, grid, problem.pairs<S>(problem.input).keys,
             problem.pairs<S>(previous.output).keys, Coder<S>::of(problem.ordering), previous.level, level,
             grouping);
  });
}

} // namespace radixlab::hybrid::splitters
