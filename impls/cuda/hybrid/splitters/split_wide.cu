// The pass over the keys in a wide level, which has up to two buckets for every thread. That makes it half
// again as slow as split_array, but it saves a second level.
#include "cuda/block/wide_rank.cuh"
#include "cuda/hybrid/splitters/steps.cuh"
#include "cuda/hybrid/splitters/tile_parts.cuh"

namespace radixlab::hybrid::splitters {
namespace {

// The tree comes first in shared memory, then an unstable ranking's counters, then the stage. A stable
// ranking's counters borrow the stage.
template <class S> struct Parts {
  static constexpr u32 ITEMS = S::WIDE_ITEMS;
  using Splitters = TileSplitters<u32, WIDE_DIGIT_BITS>;
  using StableRanks = WideRank<ITEMS, true>;
  using OtherRanks = WideRank<ITEMS, false>;
  using Output = TileOutput<S, ITEMS>;

  u32 counters, stage; // in bytes

  __host__ __device__ constexpr explicit Parts(u32 threads)
      : counters(Splitters::shared_bytes(2 * threads)),
        stage(counters + (S::PAIRS ? 0 : OtherRanks::shared_bytes(threads))) {}

  static constexpr size_t shared_bytes(u32 threads) {
    return Parts(threads).stage + std::max(Output::shared_bytes(threads), StableRanks::shared_bytes(threads));
  }
};

// Blocks that loop over tiles, or that prefetch later ones, are no quicker.
template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    split_wide(Turn turn, const __grid_constant__ Move<typename S::Keys> move,
               const __grid_constant__ Level level) {
  using P = Parts<S>;
  const P parts(blockDim.x);
  const Tile tile = level.tile_of_array(blockIdx.x);
  if (turn.skipped() || !tile.count) return turn.wait();
  // Only the sample is still running, and the keys can load beside it.
  const auto rows = Rows<P::ITEMS>::even(tile.count);
  u32 key[P::ITEMS];
  move.from.keys.visit(tile.position, [&](auto *keys) { rows.load(key, keys); });
  const ValueArray &values = move.from.values;
  if (S::PAIRS && values.at) prefetch(values.address(tile.position), tile.count * values.bytes);
  turn.wait();

  const Splitter<u32> mine[2] = {splitter_of<u32>(level, tile, threadIdx.x),
                                 splitter_of<u32>(level, tile, threadIdx.x + blockDim.x)};
  const bool stable = ties_may_differ<S>(key, rows, move.code, *level.progress) || S::PAIRS;
  typename P::StableRanks stable_ranks(dynamic_shared<u32>() + parts.stage / sizeof(u32), tile.buckets,
                                       tile.count);
  typename P::OtherRanks other_ranks(dynamic_shared<u32>() + parts.counters / sizeof(u32), tile.buckets,
                                     tile.count);
  stable ? stable_ranks.clear() : other_ranks.clear();
  const typename P::Splitters splitters(dynamic_shared<u32>(), 2 * blockDim.x, mine, tile.buckets,
                                        tile.position, tile.count);

  Packed<3, 16> edge = {};
  const auto places_by = [&](auto &ranks) {
    ranks.count([&](u32 batch, u32(&bucket)[4]) {
      u32 code[4] = {key[batch], key[batch + 1], key[batch + 2], key[batch + 3]};
      move.code.unshift(code);
      splitters.four(code, rows.first + batch * WARP, bucket);
    });
    __syncthreads();
    edge = ranks.scan();
    return ranks.rank();
  };
  const auto place = stable ? places_by(stable_ranks) : places_by(other_ranks);

  typename S::Value value[P::ITEMS] = {}; // there were no registers for them before
  if constexpr (S::PAIRS) rows.load_values(value, values, tile.position, tile.position);
  const typename P::Output output(move.to, level, tile, parts.stage);
  if (S::STABLE) __syncthreads();
  rows.each([&](u32 i) { output.keys[place[i]] = key[i]; });
  if constexpr (S::PAIRS) rows.each([&](u32 i) { output.values[place[i]] = value[i]; });
  output.write(tile.count);
#pragma unroll
  for (u32 i = 0, bucket = 2 * threadIdx.x; i < 2; i++, bucket++) {
    if (bucket <= tile.buckets) *level.starts.at(bucket, blockIdx.x) = edge[i];
    if (bucket < tile.buckets) level.add_keys(bucket, edge[i + 1] - edge[i]);
  }
  wait_for_copies();
}

// Calls function(kind), for keys of up to 4 bytes.
template <class Function> auto with_short_kind(const Problem &problem, Function function) {
  return problem.with_kind([&](auto kind) {
    using S = decltype(kind);
    return function(Kind<u32, typename S::Value, S::STABLE>{});
  });
}

} // namespace

size_t wide_shared_bytes(const Problem &problem, u32 threads) {
  return with_short_kind(problem, [&](auto kind) { return Parts<decltype(kind)>::shared_bytes(threads); });
}

void add_split_wide(Plan &plan, const Problem &problem, const Stage &stage, u32 threads) {
  const size_t shared = wide_shared_bytes(problem, threads);
  with_short_kind(problem, [&](auto kind) {
    using S = decltype(kind);
    plan.add("split_wide: groups each tile by bucket, of which there are many", split_wide<S>,
             {stage.level.slots.tiles, threads, shared},
             problem.move<typename S::Keys>(problem.input, stage.output), stage.level);
  });
}

} // namespace radixlab::hybrid::splitters
