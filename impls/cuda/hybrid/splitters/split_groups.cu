// The pass over the keys in a level whose tiles are in a list.
#include "cuda/hybrid/splitters/steps.cuh"
#include "cuda/hybrid/splitters/tile_split.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    split_groups(const __grid_constant__ Move<typename S::Keys> move,
                 const __grid_constant__ PairsOf<typename S::Keys> input,
                 const __grid_constant__ Level previous, const __grid_constant__ Level level, Gate gate) {
  __shared__ Tile tile; // read late as well, and by then L1 has lost it
  wait_for_previous_kernel();
  const u32 slot = blockIdx.x, tiles = level.used().tiles;
  const Tile entry = level.tiles[slot];
  // Entering tiles may set this meanwhile. That concerns only their own groups.
  bool ties_may_differ =
      S::STABLE && !S::PAIRS && load_relaxed(&level.progress->differences) & TIES_MAY_DIFFER;
  if (gate.closed() || slot >= tiles) return;
  const u32 count = uniform(entry.count);
  if (!count) return;
  if (threadIdx.x == 0) tile = entry;
  TileSplit<S> block(count);
  const bool enters = uniform(entry.digit) == Tile::ENTERS;
  if (enters)
    block.load(input, entry);
  else
    block.gather(move.from, previous, entry);
  const auto splitter = block.own_splitter(level, entry);
  // Also the barrier that frees the gather's map, which lies where the counters will.
  ties_may_differ = __syncthreads_or(ties_may_differ);
  if (enters) ties_may_differ = block.ties_may_differ(move.code, *level.progress);
  // A block's first two loads are its entry in the list and its pieces, so earlier blocks bring those into
  // L2.
  if (warp_index() == blockDim.x / WARP - 1 && slot + ENTRIES_AHEAD < tiles) {
    prefetch_to_l2(level.tiles + min(slot + 2 * ENTRIES_AHEAD, tiles - 1));
    const Tile &later = level.tiles[slot + ENTRIES_AHEAD];
    if (later.count && later.digit != Tile::ENTERS) block.pieces_of(previous, later).prefetch();
  }
  block.split(move, level, tile, slot, splitter, ties_may_differ);
}

} // namespace

void enqueue_split_groups(Call &call, const Level &previous, const Level &level, u32 threads, Gate gate) {
  call.with_kind([&](auto kind) {
    using Keys = typename decltype(kind)::Keys;
    call.queue.add(split_groups<decltype(kind)>, level.slots.tiles, threads,
                   split_shared_bytes(call, threads), call.move<Keys>(previous.target, level.target),
                   call.pairs<Keys>(Buffer::INPUT), previous, level, gate);
  });
}

} // namespace radixlab::hybrid::splitters
