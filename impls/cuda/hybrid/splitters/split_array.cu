// The pass over the keys in the first level of one array, whose tiles need no list.
#include "cuda/hybrid/splitters/steps.cuh"
#include "cuda/hybrid/splitters/tile_split.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    split_array(const __grid_constant__ Move<typename S::Keys> move, const __grid_constant__ Level level,
                Gate gate) {
  constexpr bool MAY_FOLLOW = TileSplit<S>::DRIFTS;
  const bool follows = MAY_FOLLOW && level.follows_part;
  // Unless a survey came first, only the sample is still running, and the keys can load beside it.
  if (gate.exists()) {
    if (!follows) wait_for_previous_kernel();
    if (gate.closed()) return wait_for_previous_kernel();
  }
  Tile tile = {};
  const Count before = Count{blockIdx.x} * level.tile,
              live = level.parts.keys_in(level.part, level.count.get());
  tile.position = level.parts.begin(level.part) + before, tile.buckets = level.slots.buckets;
  tile.count = uniform(static_cast<u32>(min(max(live, before) - before, Count{level.tile})));
  if (!tile.count) return wait_for_previous_kernel();
  TileSplit<S, MAY_FOLLOW> block(tile.count);
  block.load(move.from, tile);
  if (!follows) wait_for_previous_kernel();
  const auto splitter = block.own_splitter(level, tile);
  block.split(move, level, tile, blockIdx.x, splitter, block.ties_may_differ(move.code, *level.progress));
}

template <class S> void add_split(Call &call, const Level &level, u32 threads, Gate gate) {
  using Keys = typename S::Keys;
  const PairsOf<Keys> to = level.output<Keys>(call, level.part);
  call.queue.add(split_array<S>, level.slots.tiles, threads,
                 TileSplit<S>::shared_bytes(threads, digits_for(threads)),
                 call.move<Keys>(call.pairs<Keys>(Buffer::INPUT), to, to.keys.at != nullptr), level, gate);
}

} // namespace

size_t long_drift_shared_bytes(u32 threads) {
  return TileSplit<LongDriftKind>::shared_bytes(threads, digits_for(threads));
}

size_t split_shared_bytes(const Call &call, u32 threads) {
  return call.with_kind(
      [&](auto kind) { return TileSplit<decltype(kind)>::shared_bytes(threads, digits_for(threads)); });
}

void enqueue_split_array(Call &call, const Level &level, u32 threads, Gate gate) {
  if (level.leaves != Output::DRIFTS)
    call.with_kind([&](auto kind) { add_split<decltype(kind)>(call, level, threads, gate); });
  else if (level.tile > threads * DriftKind<u32>::SPLIT_ITEMS)
    add_split<LongDriftKind>(call, level, threads, gate);
  else
    call.with_key([&](auto key) { add_split<DriftKind<decltype(key)>>(call, level, threads, gate); });
}

radixlab_status describe_split(const Call &call, u32 threads, radixlab_shape &shape) {
  return call.with_kind([&](auto kind) {
    return describe_kernel(reinterpret_cast<const void *>(split_array<decltype(kind)>), threads,
                           split_shared_bytes(call, threads), shape);
  });
}

} // namespace radixlab::hybrid::splitters
