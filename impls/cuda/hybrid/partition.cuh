// The partitions. The first partition moves keys to their group of cells, the second to their cell.
// An array with a single group needs only the second. On the LSD route the same launches are its passes.
#pragma once

#include "cuda/device/claims.cuh"
#include "cuda/hybrid/lsd.cuh"

namespace radixlab::hybrid {

template <class S> using PassPartition = PartitionOf<S, false>;

// What one launch does. It is its own classifier.
template <class S> class Pass {
  using K = typename S::Key;

public:
  __device__ __forceinline__ Pass(const WorkOf<S> &work, u32 step)
      : work(work), step(step), route(work.decisions->route), idle(work.progress->idle_passes) {}

  __device__ __forceinline__ bool runs() const {
    if (route != (lsd() ? Route::LSD : Route::CELLS)) return false;
    return step < (lsd() ? work.lsd.passes : work.cell_passes()) && !(idle >> step & 1);
  }

  // The second partition follows the plan's list, as its tiles must not straddle two groups.
  __device__ __forceinline__ bool listed() const { return !lsd() && step == work.cell_passes() - 1; }
  __device__ __forceinline__ u32 source() const { return (step - __popc(idle & ((1U << step) - 1))) % 2; }

  __device__ __forceinline__ u32 digits() const {
    return lsd() ? 1U << work.lsd.digit_bits : listed() ? 1U << work.cell_bits : work.groups;
  }

  __device__ __forceinline__ Count *cursors(const Tile &tile) const {
    return lsd() || listed() ? work.cell_cursor + size_t{lsd() ? step : tile.owner} * digits()
                             : work.group_cursor;
  }

  template <class Function> __device__ __forceinline__ void visit(Function function) const {
    if constexpr (S::STABLE)
      if (lsd()) return lsd_field(work, step * work.lsd.digit_bits, digits() - 1).visit(function);
    const u32 shift = listed() ? 0 : work.cell_bits, mask = listed() ? digits() - 1 : MOST_DIGITS - 1;
    work.decisions->map.visit(
        [&](auto cell_of) { function([&](K key) { return cell_of(key) >> shift & mask; }); });
  }

private:
  __device__ __forceinline__ bool lsd() const { return S::ONLY_LSD || (S::STABLE && route == Route::LSD); }

  const WorkOf<S> &work;
  u32 step;
  Route route;
  u32 idle;
};

// A block a tile: blocks that loop over tiles take a tenth longer.
template <class S>
__global__ void __launch_bounds__(MOST_THREADS) partition(const __grid_constant__ WorkOf<S> work, u32 step) {
  wait_for_previous_kernel();
  const u32 listed_tiles = work.progress->cell_tiles;
  const Pass<S> pass(work, step);
  if (!pass.runs() || blockIdx.x >= (pass.listed() ? listed_tiles : work.whole_tiles)) return;
  const u32 number = S::STABLE ? take_ticket(work.progress->next_tile[step]) : blockIdx.x;
  const Tile tile = pass.listed() ? work.tiles[number] : Tile::of_array(work.count, work.tile, number);
  if (pass.listed()) prefetch_entry(work.tiles, number + ENTRIES_AHEAD, listed_tiles);

  u64 *words = S::STABLE ? work.look_back + size_t{number - tile.index} * pass.digits() : nullptr;
  const auto claim = claim_for<S::STABLE>(pass.cursors(tile), words, pass.digits(), tile.index, step);
  PassPartition<S>::run(buffer<S>(work, pass.source(), tile.begin), buffer<S>(work, !pass.source()),
                        tile.count, pass.digits(), pass, claim);
}

} // namespace radixlab::hybrid
