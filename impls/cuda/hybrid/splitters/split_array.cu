// The pass over the keys in the first level of one array, whose tiles need no list.
#include "cuda/hybrid/splitters/steps.cuh"
#include "cuda/hybrid/splitters/tile_split.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    split_array(const __grid_constant__ Move<typename S::Keys> move, const __grid_constant__ Level level,
                Gate gate) {
  // Unless a survey came first, only the sample is still running, and the keys can load beside it.
  if (gate.exists()) {
    wait_for_previous_kernel();
    if (gate.closed()) return;
  }
  Tile tile = {};
  tile.position = Count{blockIdx.x} * level.tile, tile.buckets = level.slots.buckets;
  tile.count = uniform(
      static_cast<u32>(min(max(level.count.get(), tile.position) - tile.position, Count{level.tile})));
  if (!tile.count) return wait_for_previous_kernel();
  TileSplit<S> block(tile.count);
  block.load(move.from, tile);
  wait_for_previous_kernel();
  const auto splitter = block.own_splitter(level, tile);
  block.split(move, level, tile, blockIdx.x, splitter, block.ties_may_differ(move.code, *level.progress));
}

} // namespace

size_t split_shared_bytes(const Call &call, u32 threads) {
  return call.with_kind(
      [&](auto kind) { return TileSplit<decltype(kind)>::shared_bytes(threads, digits_for(threads)); });
}

void enqueue_split_array(Call &call, const Level &level, u32 threads, Gate gate) {
  call.with_kind([&](auto kind) {
    using S = decltype(kind);
    call.queue.add(split_array<S>, level.slots.tiles, threads, split_shared_bytes(call, threads),
                   call.move<typename S::Keys>(Buffer::INPUT, level.target), level, gate);
  });
}

radixlab_status describe_split(const Call &call, u32 threads, radixlab_shape &shape) {
  return call.with_kind([&](auto kind) {
    return describe_kernel(reinterpret_cast<const void *>(split_array<decltype(kind)>), threads,
                           split_shared_bytes(call, threads), shape);
  });
}

} // namespace radixlab::hybrid::splitters
