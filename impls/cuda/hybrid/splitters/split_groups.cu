// The pass over the keys in a level whose tiles are in a list.
#include "cuda/hybrid/splitters/steps.cuh"
#include "cuda/hybrid/splitters/tile_split.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S, bool FROM_DRIFTS>
__global__ void __launch_bounds__(MOST_THREADS)
    split_groups(Turn turn, const __grid_constant__ Move<typename S::Keys> move,
                 const __grid_constant__ PairsOf<typename S::Keys> input,
                 const __grid_constant__ Level previous, const __grid_constant__ Level level) {
  __shared__ Tile tile; // read late as well, and by then L1 has lost it
  turn.wait();
  if (turn.skipped()) return;
  const u32 slot = blockIdx.x, tiles = level.used().tiles;
  const Tile entry = level.tiles[slot];
  // Entering tiles may set this meanwhile. That concerns only their own groups.
  bool ties_may_differ =
      S::STABLE && !S::PAIRS && load_relaxed(&level.progress->differences) & TIES_MAY_DIFFER;
  // A block's first two loads are its entry in the list and its pieces, so earlier blocks bring those into
  // L2.
  if (warp_index() == blockDim.x / WARP - 1 && slot + ENTRIES_AHEAD < gridDim.x) {
    prefetch_to_l2(level.tiles + min(slot + 2 * ENTRIES_AHEAD, gridDim.x - 1));
    const Tile later = level.tiles[slot + ENTRIES_AHEAD];
    if (slot + ENTRIES_AHEAD < tiles && later.count && later.digit != Tile::ENTERS)
      TileSplit<S>::pieces_of(previous, later).prefetch();
  }
  const u32 count = slot >= tiles ? 0 : uniform(entry.count);
  if (!count) return;
  if (threadIdx.x == 0) tile = entry;
  TileSplit<S> block(count);
  const bool enters = !FROM_DRIFTS && uniform(entry.digit) == Tile::ENTERS; // only one array has drifts
  if (enters)
    block.load(input, entry);
  else
    block.template gather<FROM_DRIFTS>(move.from, previous, entry);
  const auto splitter = splitter_of<typename S::Key>(level, entry, threadIdx.x);
  // Also the barrier that frees the gather's map, which lies where the counters will.
  ties_may_differ = __syncthreads_or(ties_may_differ);
  if (enters) ties_may_differ = block.ties_may_differ(move.code, *level.progress);
  block.split(move, level, tile, slot, splitter, ties_may_differ);
}

} // namespace

void add_split_groups(Plan &plan, const Problem &problem, const Stage &previous, const Stage &stage,
                      u32 threads) {
  problem.with_kind([&](auto kind) {
    using S = decltype(kind);
    using Keys = typename S::Keys;
    constexpr bool MAY_DRIFT = std::is_same_v<typename S::Value, u32>;
    plan.add("split_groups: gathers each tile of a group, and groups it by bucket",
             previous.level.drifts ? split_groups<S, MAY_DRIFT> : split_groups<S, false>,
             {stage.level.slots.tiles, threads, split_shared_bytes(problem, threads)},
             problem.move<Keys>(previous.output, stage.output), problem.pairs<Keys>(problem.input),
             previous.level, stage.level);
  });
}

} // namespace radixlab::hybrid::splitters
