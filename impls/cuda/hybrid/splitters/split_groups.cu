// The pass over the keys in a level whose tiles are in a list.
#include "cuda/hybrid/splitters/steps.cuh"
#include "cuda/hybrid/splitters/tile_split.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S, Output FOUND>
__global__ void __launch_bounds__(MOST_THREADS)
    split_groups(const __grid_constant__ Move<typename S::Keys> move,
                 const __grid_constant__ PairsOf<typename S::Keys> input,
                 const __grid_constant__ Level previous, const __grid_constant__ Level level, Gate gate) {
  __shared__ Tile tile; // read late as well, and by then L1 has lost it
  constexpr bool ONE_ARRAY = FOUND == Output::DRIFTS;
  const bool follows = ONE_ARRAY && level.follows_part;
  if (!follows) wait_for_previous_kernel();
  const u32 slot = blockIdx.x, tiles = level.used().tiles;
  const Tile entry = level.tiles[slot];
  // Entering tiles may set this meanwhile. That concerns only their own groups.
  bool ties_may_differ =
      S::STABLE && !S::PAIRS && load_relaxed(&level.progress->differences) & TIES_MAY_DIFFER;
  const u32 count = gate.closed() || slot >= tiles ? 0 : uniform(entry.count);
  if (!count) {
    if (follows && slot == 0) wait_for_previous_kernel(); // in case no block has keys
    return;
  }
  if (threadIdx.x == 0) tile = entry;
  TileSplit<S, ONE_ARRAY> block(count);
  const bool enters = !ONE_ARRAY && uniform(entry.digit) == Tile::ENTERS;
  if (enters)
    block.load(input, entry);
  else
    block.template gather<FOUND>(move.from, input.keys, previous, entry);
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

template <class S> auto kernel_for(Output found) {
  if constexpr (std::is_same_v<typename S::Value, u32>)
    if (found == Output::DRIFTS) return split_groups<S, Output::DRIFTS>;
  if constexpr (S::PAIRS)
    if (found == Output::POSITIONS) return split_groups<S, Output::POSITIONS>;
  return split_groups<S, Output::PAIRS>;
}

} // namespace

void enqueue_split_groups(Call &call, const Level &previous, const Level &level, u32 threads, Gate gate) {
  call.with_kind([&](auto kind) {
    using Keys = typename decltype(kind)::Keys;
    const PairsOf<Keys> to = level.output<Keys>(call, level.part);
    call.queue.add(kernel_for<decltype(kind)>(previous.leaves), level.slots.tiles, threads,
                   split_shared_bytes(call, threads),
                   call.move<Keys>(previous.output<Keys>(call, level.part), to, to.keys.at != nullptr),
                   call.pairs<Keys>(Buffer::INPUT), previous, level, gate);
  });
}

} // namespace radixlab::hybrid::splitters
