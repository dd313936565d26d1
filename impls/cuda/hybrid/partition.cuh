// Phases 4 and 5. The first partition moves keys to their group of cells, the second to their cell.
// An array with a single group needs only the second.
#pragma once

#include "cuda/hybrid/phases.cuh"
#include "cuda/hybrid/tile.cuh"

namespace radixlab::hybrid {

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    partition(const __grid_constant__ WorkOf<S> work, bool second) {
  wait_for_previous_kernel();
  const u32 tiles = second ? work.progress->cell_tiles : ceil_div(work.count, Count{work.tile});
  const bool filled = work.progress->filled;
  if (work.final_route() != Route::CELLS || filled) return;
  const u32 target = second ? work.cell_buffer() : 1;
  const u32 digits = second ? 1U << work.cell_bits : work.groups;

  const auto move_tile = [&](u32 number) {
    const Count begin = Count{number} * work.tile;
    const Tile tile =
        second ? work.tiles[number]
               : Tile{begin, static_cast<u32>(min(work.count - begin, Count{work.tile})), 0, number};
    prefetch_tile<S>(work, !target, tile.begin, work.count);
    Count *cursors = second ? work.cell_cursor + size_t{tile.owner} * digits : work.group_cursor;
    u64 *row = S::STABLE ? work.look_back + size_t{number} * digits : nullptr;
    work.decisions->map.visit([&](auto cell_of) {
      const Field<decltype(cell_of)> digit_of = {cell_of, second ? 0 : work.cell_bits,
                                                 second ? digits - 1 : MOST_DIGITS - 1};
      TilePartition<S, false>::run(Buffer<S>::of(work, !target, tile.begin), tile.count,
                                   Buffer<S>::of(work, target), digits, digit_of,
                                   claim_for<S::STABLE>(cursors, row, digits, tile.index, 1 + second));
    });
  };
  if constexpr (S::STABLE)
    take_numbers<true>(work.progress->next_tile[second], tiles, move_tile);
  else
    for (u32 number = blockIdx.x; number < tiles; number += gridDim.x) move_tile(number);
}

} // namespace radixlab::hybrid
