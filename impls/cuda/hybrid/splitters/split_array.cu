// The pass over the keys in the first level of one array, whose tiles need no list.
#include "cuda/hybrid/splitters/steps.cuh"
#include "cuda/hybrid/splitters/tile_split.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    split_array(Turn turn, const __grid_constant__ Move<typename S::Keys> move,
                const __grid_constant__ Level level) {
  // Only the sample is still running, and the keys can load beside it.
  const Tile tile = level.tile_of_array(blockIdx.x);
  if (turn.skipped() || !tile.count) return turn.wait();
  TileSplit<S> block(tile.count);
  block.load(move.from, tile);
  turn.wait();
  const auto splitter = splitter_of<typename S::Key>(level, tile, threadIdx.x);
  block.split(move, level, tile, blockIdx.x, splitter, block.ties_may_differ(move.code, *level.progress));
}

} // namespace

size_t long_drift_shared_bytes(u32 threads) { return TileSplit<LongDriftKind>::shared_bytes(threads); }

size_t split_shared_bytes(const Problem &problem, u32 threads) {
  return problem.with_kind([&](auto kind) { return TileSplit<decltype(kind)>::shared_bytes(threads); });
}

void add_split_array(Plan &plan, const Problem &problem, const Stage &stage, u32 threads) {
  const auto add = [&](auto kind) {
    using S = decltype(kind);
    plan.add("split_array: groups each tile by bucket", split_array<S>,
             {stage.level.slots.tiles, threads, TileSplit<S>::shared_bytes(threads)},
             problem.move<typename S::Keys>(problem.input, stage.output), stage.level);
  };
  if (!stage.level.drifts)
    problem.with_kind(add);
  else if (stage.level.tile > threads * DriftKind<u32>::SPLIT_ITEMS)
    add(LongDriftKind{});
  else
    problem.with_key([&](auto key) { add(DriftKind<decltype(key)>{}); });
}

} // namespace radixlab::hybrid::splitters
