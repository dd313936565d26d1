// Plans a level. A block takes one group, lists its tiles and buckets, and sorts a sample for its splitters.
#include "cuda/block/stable_sort.cuh"
#include "cuda/hybrid/splitters/steps.cuh"

namespace radixlab::hybrid::splitters {
namespace {

using SampleSort = BlockSort<u64, SAMPLE_ITEMS>;

// Integer division by way of the reciprocal, which is ten times quicker, and exact below 2^50.
__device__ __forceinline__ Count quotient(Count dividend, double reciprocal) {
  return static_cast<Count>((static_cast<double>(dividend) + 0.5) * reciprocal);
}

__device__ __forceinline__ Slots reserve(Slots &used, Slots wanted) {
  return {atomicAdd(&used.tiles, wanted.tiles), atomicAdd(&used.buckets, wanted.buckets)};
}

template <class S> class GroupPlan {
  using K = typename S::Key;
  static constexpr u32 ITEMS = SAMPLE_ITEMS;

public:
  __device__ __forceinline__ GroupPlan(const Level &level, const Planning &planning, Extent extent, u32 index)
      : level(level), planning(planning),
        extent(extent), own{static_cast<u32>(ceil_div(extent.count, Count{level.tile})),
                            static_cast<u32>(min(ceil_div(extent.count, planning.bucket_keys),
                                                 Count{planning.most_buckets}))},
        samples_per_bucket(min(blockDim.x * ITEMS / max(own.buckets, 1U), MOST_SAMPLES_PER_BUCKET)),
        samples(own.buckets * samples_per_bucket),
        sampling(Sampling::over(extent.count, max(samples, 1U), planning.salt + (index << 16))) {}

  // For segment `index`, which lies in one run. Equal rows take their slots as the buckets of one group
  // would.
  __device__ __forceinline__ void enter(u32 index) {
    __shared__ Slots reserved;
    if (planning.list && threadIdx.x == 0) reserved = reserve(level.progress->used[level.number], own);
    for (u32 i = threadIdx.x; i < samples; i += blockDim.x)
      sampled()[i] = extent.begin + sampling.position(i);
    __syncthreads();
    if (planning.list)
      first = reserved;
    else
      take_slots({}, index, {extent.begin, planning.row_length});
    list_tiles(Bucket{0, 0, 0, Tile::ENTERS, {}, {}});
  }

  // For a bucket of the level before.
  __device__ __forceinline__ void inherit(const Level &previous, const Bucket &source,
                                          const Pieces::Sums &sums) {
    take_slots(source.family, source.digit, {sums.lower, sums.keys});
    if (!extent.count) return;
    list_tiles(source);
    locate_tiles_and_samples(previous, source, sums.before_warp);
    __syncthreads();
  }

  // Comes after one of those two.
  __device__ __forceinline__ void choose_splitters(const KeysOf<S> &keys, const Coder<S> &code_of) const {
    __shared__ Slots family;
    const u32 me = threadIdx.x;
    const Rows<ITEMS> rows(samples);
    K code[ITEMS];
    keys.visit(0, [&](auto *typed) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        code[i] = as_loaded(typed[sampled()[rows.has(i) ? rows.first + i * WARP : 0]]);
    });
    if (me == 0)
      family = !planning.next_bucket_keys
                   ? Slots{}
                   : reserve(level.progress->used[level.number + 1],
                             family_slots(extent.count, own.buckets, level.tile, planning.next_bucket_keys));
    SampleSort::clear();
    code_of.unshift(code);
    const StableSort<K, u64, ITEMS> sorted(block_bounds(code), bit_width(samples - 1));
    rows.each([&](u32 i) { sampled()[rows.first + i * WARP] = code[i]; });
    sorted.sort(code, rows, samples, [&](K(&again)[ITEMS]) {
      rows.each([&](u32 i) { again[i] = sampled()[rows.first + i * WARP]; });
    });
    if (me >= own.buckets) return;
    const u32 sample = sorted.origin(me * samples_per_bucket);
    const u64 splitter = sampled()[sample];
    // Only a code that repeats needs its position, which costs the tile that holds it some time.
    const bool repeats = me && sampled()[sorted.origin(me * samples_per_bucket - 1)] == splitter;
    level.splitters[first.buckets + me] = {splitter, repeats ? sampling.position(sample) : 0};
    const bool inner = me && me + 1 < own.buckets;
    const Bounds<u64> bounds =
        inner ? Bounds<u64>{splitter, sampled()[sorted.origin((me + 1) * samples_per_bucket)]}
              : Bounds<u64>{1, 0};
    level.buckets[first.buckets + me] = {extent.begin, first.tiles, own.tiles, me, family, bounds};
  }

private:
  const Level &level;
  const Planning &planning;
  Extent extent;
  Slots own, first = {};
  u32 samples_per_bucket, samples;
  Sampling sampling;

  // Each sample's place in the buffer, and later its code.
  static __device__ __forceinline__ u64 *sampled() {
    return dynamic_shared<u64>() + SampleSort::shared_bytes(blockDim.x) / sizeof(u64);
  }

  // Takes the slots of a family's member that has this part of its keys, and marks those that stay unused.
  __device__ __forceinline__ void take_slots(Slots family, u32 member, Extent part) {
    const auto slots_before = [&](Count keys, u32 members) {
      const Slots within = family_slots(keys, members, level.tile, planning.bucket_keys);
      return Slots{family.tiles + within.tiles, family.buckets + within.buckets};
    };
    first = slots_before(part.begin, member);
    const Slots end = slots_before(part.begin + part.count, member + 1);
    for (u32 i = first.tiles + own.tiles + threadIdx.x; i < end.tiles; i += blockDim.x)
      level.tiles[i].count = 0;
    for (u32 i = first.buckets + own.buckets + threadIdx.x; i < end.buckets; i += blockDim.x)
      level.buckets[i].tiles = 0;
  }

  // All but which pieces they take.
  __device__ __forceinline__ void list_tiles(const Bucket &source) const {
    for (u32 i = threadIdx.x; i < own.tiles; i += blockDim.x) {
      Tile &tile = level.tiles[first.tiles + i];
      const Count position = Count{i} * level.tile;
      tile.group_begin = extent.begin, tile.position = position;
      tile.count = min(extent.count - position, Count{level.tile});
      tile.first_bucket = first.buckets, tile.buckets = own.buckets;
      tile.digit = source.digit, tile.source_begin = source.group_begin, tile.source_tile = source.first_tile;
      if (i + 1 == own.tiles) tile.last_piece = source.tiles - 1;
    }
  }

  // Each piece finds the samples that fall in it, and the tile that starts in it.
  __device__ __forceinline__ void locate_tiles_and_samples(const Level &previous, const Bucket &source,
                                                           Count before_warp) const {
    const double per_tile = 1.0 / level.tile, per_sample = 1 / sampling.keys_per_sample();
    previous.pieces(source).walk(before_warp, [&](u32 number, Piece piece, Count begin) {
      if (!piece.length) return;
      const Count end = begin + piece.length, index = quotient(end - 1, per_tile);
      if (index * level.tile >= begin) {
        Tile *tile = level.tiles + first.tiles + index;
        tile->first_piece = number, tile->skip = index * level.tile - begin;
        if (index) tile[-1].last_piece = number;
      }
      // No sample before this one can be at or past the piece's start.
      for (u32 i = static_cast<u32>(static_cast<double>(begin) * per_sample); i < samples; i++) {
        const Count position = sampling.position(i);
        if (position >= end) break;
        if (position >= begin)
          sampled()[i] =
              source.group_begin + Count{number} * previous.tile + piece.start + (position - begin);
      }
    });
  }
};

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    plan_groups(const __grid_constant__ Move<S> move, const KeysOf<S> input,
                const __grid_constant__ Level previous, const __grid_constant__ Level level,
                const __grid_constant__ Planning planning, Gate gate) {
  wait_for_previous_kernel();
  if (gate.closed()) return;
  if (planning.resets && blockIdx.x == 0 && threadIdx.x == 0) level.progress->reset(input[0]);
  const u32 inherited = level.number ? previous.used().buckets : 0;
  const u32 groups = inherited + (planning.list ? level.progress->entering[level.number] : planning.rows);
  for (u32 index = blockIdx.x; index < groups; index += gridDim.x) {
    __syncthreads(); // the last group's shared memory is free
    const bool enters = index >= inherited;
    const Bucket source = enters ? Bucket{} : previous.bucket(index);
    Pieces::Sums sums = {};
    Extent extent = {};
    if (!enters) {
      if (!source.tiles) continue;
      sums = previous.pieces(source).add_up();
      extent = {source.group_begin + sums.lower, sums.keys};
    } else if (planning.list) {
      extent = planning.list[index - inherited];
    } else {
      const Count begin = index * planning.row_length;
      extent = {begin, min(max(level.count.get(), begin) - begin, planning.row_length)};
    }
    GroupPlan<S> group(level, planning, extent, index);
    if (enters)
      group.enter(index);
    else
      group.inherit(previous, source, sums);
    if (extent.count) group.choose_splitters(enters ? input : move.from.keys, move.code);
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
    call.queue.add(plan_groups<S>, blocks, threads, plan_shared_bytes(threads),
                   call.move<S>(previous.target, level.target), call.pairs<S>(Buffer::INPUT).keys, previous,
                   level, planning, gate);
  });
}

} // namespace radixlab::hybrid::splitters
