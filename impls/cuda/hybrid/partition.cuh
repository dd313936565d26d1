// Phases 4 and 5. The first partition moves keys to their group of cells, the second to their cell.
// An array with a single group needs only the second.
#pragma once

#include "cuda/hybrid/phases.cuh"
#include "cuda/hybrid/tile.cuh"

namespace radixlab::hybrid {

template <class S> using CellPartition = TilePartition<S, S::STABLE, false>;

// A block a tile: blocks that loop over tiles drift apart, and their runs no longer meet in L2.
template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    partition(const __grid_constant__ WorkOf<S> work, bool second) {
  wait_for_previous_kernel();
  const u32 tiles = second ? work.progress->cell_tiles : ceil_div(work.count, Count{work.tile});
  const bool filled = work.progress->filled;
  if (work.final_route() != Route::CELLS || filled || blockIdx.x >= tiles) return;
  /*BEGIN*/ const u32 number = S::STABLE ? take_number(work.progress->next_tile[second]) : blockIdx.x;
  const Tile tile = second ? work.tiles[number] : Tile::of_array(work.count, work.tile, number);
  if (second) prefetch_entry(work.tiles, number + ENTRIES_AHEAD, tiles);

  const u32 target = second ? work.cell_buffer() : 1;
  const u32 digits = second ? 1U << work.cell_bits : work.groups;
  Count *cursors = second ? work.cell_cursor + size_t{tile.owner} * digits : work.group_cursor;
  u64 *words = S::STABLE ? work.look_back + size_t{number - tile.index} * digits : nullptr;
  work.decisions->map.visit([&](auto cell_of) {
    const Cheap<CellDigit<decltype(cell_of)>> digit_of = {
        {cell_of, second ? 0 : work.cell_bits, second ? digits - 1 : MOST_DIGITS - 1}};
    const auto task = tile_task<S>(work, !target, tile, digits, digit_of,
                                   claim_for<S::STABLE>(cursors, words, digits, tile.index, second));
    CellPartition<S>::run(/*PARK1*/ (task));
  }); /*END*/
}

} // namespace radixlab::hybrid
