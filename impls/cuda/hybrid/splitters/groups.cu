// Plans a level. A block takes one group, lists its tiles and buckets, and sorts a sample for its splitters.
#include "cuda/block/stable_sort.cuh"
#include "cuda/hybrid/splitters/group.cuh"

namespace radixlab::hybrid::splitters {
namespace {

using SampleSort = BlockSort<u64, SAMPLE_ITEMS>;

// Each sample's address, and later its code.
__device__ __forceinline__ u64 *sampled() {
  return dynamic_shared<u64>() + SampleSort::shared_bytes(blockDim.x) / sizeof(u64);
}

// Reserves the group's slots in the next level's lists. Returns its first bucket slot there.
template <class S, bool LEAN> __device__ __forceinline__ u32 reserve_family(const Group<S, LEAN> &group) {
  const Level &level = group.level;
  const Count bucket_keys = group.planning.next_bucket_keys;
  Slots *used = level.progress->used[level.number + 1];
  for (u32 part = 0; part < parts_of<LEAN>(level); part++) {
    Share &share = Share::of(part);
    share.family_tiles = bucket_keys ? atomicAdd(&used[part].tiles,
                                                 family_slots(share.extent.count, group.buckets, level.tile))
                                     : 0;
  }
  return bucket_keys ? atomicAdd(&used[0].buckets, family_slots(group.keys, group.buckets, bucket_keys)) : 0;
}

// Comes after the group has found its samples. `keys` is any array of them, and only tells their width.
template <class S, bool LEAN>
__device__ __forceinline__ void choose_splitters(const Group<S, LEAN> &group, const KeysOf<S> &keys,
                                                 const Coder<S> &code_of) {
  using K = typename S::Key;
  constexpr u32 ITEMS = SAMPLE_ITEMS;
  __shared__ u32 family_buckets;
  const Level &level = group.level;
  const u32 me = threadIdx.x, samples = group.samples, step = group.samples_per_bucket;
  const Rows<ITEMS> rows(samples);
  K code[ITEMS];
  keys.visit(0, [&](auto *typed) {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      const u64 address = sampled()[rows.has(i) ? rows.first + i * WARP : 0];
      // NOLINTNEXTLINE(performance-no-int-to-ptr): samples lie in several buffers
      code[i] = as_loaded(*opaque(reinterpret_cast<decltype(typed)>(address)));
    }
  });
  if (me == 0) family_buckets = reserve_family(group);
  SampleSort::clear();
  code_of.unshift(code);
  const StableSort<K, u64, ITEMS> sorted(block_bounds(code), bit_width(samples - 1));
  rows.each([&](u32 i) { sampled()[rows.first + i * WARP] = code[i]; });
  sorted.sort(code, rows, samples, [&](K(&again)[ITEMS]) {
    rows.each([&](u32 i) { again[i] = sampled()[rows.first + i * WARP]; });
  });
  if (me >= group.buckets) return;
  const u32 sample = sorted.origin(me * step), slot = group.first_bucket + me;
  const u64 splitter = sampled()[sample];
  // Only a code that repeats needs its position, which costs the tile that holds it some time.
  const bool repeats = me && sampled()[sorted.origin(me * step - 1)] == splitter;
  level.splitters[slot] = {splitter, repeats ? group.sampling.position(sample) : 0};
  const bool inner = me && me + 1 < group.buckets;
  const Bounds<u64> bounds =
      inner ? Bounds<u64>{splitter, sampled()[sorted.origin((me + 1) * step)]} : Bounds<u64>{1, 0};
  for (u32 part = 0; part < parts_of<LEAN>(level); part++) {
    const Share &share = Share::of(part);
    level.entry(slot, part) = {share.extent.begin,
                               group.segment_begin,
                               share.first_tile,
                               share.tiles,
                               me,
                               {share.family_tiles, family_buckets},
                               bounds};
  }
}

template <bool LEAN> __device__ __forceinline__ bool is_used(const Level &level, u32 slot) {
  for (u32 part = 0; part < parts_of<LEAN>(level); part++)
    if (level.bucket(slot, part).tiles) return true;
  return false;
}

template <class S, bool LEAN>
__global__ void __launch_bounds__(MOST_THREADS)
    plan_groups(const __grid_constant__ Sources<S> sources, const __grid_constant__ Coder<S> code_of,
                const __grid_constant__ Level previous, const __grid_constant__ Level level,
                const __grid_constant__ Planning planning, Gate gate) {
  wait_for_previous_kernel();
  if (gate.closed()) return;
  if (planning.resets && blockIdx.x == 0 && threadIdx.x == 0) level.progress->reset(sources.input[0]);
  const u32 inherited = level.number ? previous.used().buckets : 0;
  const u32 groups = inherited + (planning.list ? level.progress->entering[level.number] : planning.rows);
  for (u32 index = blockIdx.x; index < groups; index += gridDim.x) {
    __syncthreads(); // the last group's shared memory is free
    const bool enters = index >= inherited;
    Extent extent = {};
    if (!enters) {
      if (!is_used<LEAN>(previous, index)) continue;
      extent = add_up_shares<LEAN>(previous, index);
    } else if (planning.list) {
      extent = planning.list[index - inherited];
    } else {
      const Count begin = index * planning.row_length, before = planning.keys_before + begin;
      extent = {begin, min(max(level.count.get(), before) - before, planning.row_length)};
    }
    Group<S, LEAN> group(level, planning, extent.count, index, sampled());
    if (enters)
      group.enter(sources.input, index, extent.begin);
    else
      group.inherit(sources, previous, index, extent.begin);
    if (extent.count) choose_splitters(group, sources.input, code_of);
  }
}

} // namespace

size_t plan_shared_bytes(u32 threads) {
  return SampleSort::shared_bytes(threads) + size_t{threads} * SAMPLE_ITEMS * sizeof(u64);
}

void enqueue_plan(Call &call, const Level &previous, const Level &level, const Planning &planning, u32 blocks,
                  u32 threads, Gate gate) {
  call.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    Sources<S> sources = {{}, call.pairs<S>(Buffer::INPUT).keys};
    for (u32 part = 0; part < previous.parts.count; part++)
      sources.of_part[part] = previous.output<S>(call, part);
    call.queue.add(call.only_indices() ? plan_groups<S, S::STABLE> : plan_groups<S, false>, blocks, threads,
                   plan_shared_bytes(threads), sources, Coder<S>::of(call.job), previous, level, planning,
                   gate);
  });
}

} // namespace radixlab::hybrid::splitters
