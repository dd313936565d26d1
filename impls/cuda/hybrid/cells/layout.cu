// Fits the cells to a count and a card. Nothing here depends on the keys.
#include "cuda/hybrid/cells/partition.cuh"
#include <cmath>

namespace radixlab::hybrid::cells {
namespace {

// For evenly spread keys.
Count cells_needed(Count count, u32 capacity) {
  return static_cast<Count>(static_cast<double>(count) / (capacity - CELL_DEVIATIONS * std::sqrt(capacity))) +
         1;
}

// Small blocks overlap each other's loads best, but a larger one is quicker than another pass over the keys.
// Of the second size, a multiprocessor still holds three.
bool choose_blocks(Layout &layout, const Call &call, u32 most_cells) {
  const u32 block = call.job.block;
  layout.large = chunks::fit(call, 2 * block);
  for (const ChunkBlocks blocks :
       {chunks::fit(call, block / 2), chunks::fit(call, round_up(block * 5 / 8, WARP)),
        chunks::fit(call, block), layout.large, chunks::fit(call, 2 * block, true)}) {
    layout.ordinary = blocks;
    if (cells_needed(call.job.count, blocks.capacity()) > most_cells) continue;
    if (blocks.capacity() > layout.large.capacity()) layout.large = blocks;
    return true;
  }
  return false;
}

} // namespace

Layout layout_for(const Call &call) {
  Layout layout = {};
  const u32 items = call.with_key([&](auto key) {
    using K = decltype(key);
    layout.tile_threads =
        call.fit_threads(call.job.block, [](u32 t) { return Partition<K>::shared_bytes(t, digits_for(t)); });
    return KindOf<K>::TILE_ITEMS;
  });
  const Count count = call.job.count;
  const u32 digits = digits_for(layout.tile_threads);
  // A whole number of groups, whose counters fit one block.
  const u32 most_cells =
      std::min<u32>(digits, (call.card.shared_per_block - HISTOGRAM_STATIC_SHARED) / sizeof(u32) / digits) *
      digits;
  if (!choose_blocks(layout, call, most_cells)) return {};

  // As many cells as leave room to spare, in whole multiples, so that evenly filled cells merge back into
  // full chunks.
  const u32 capacity = layout.ordinary.capacity(), needed = cells_needed(count, capacity);
  const u32 wanted_spare = std::max(std::min(CHEAP_CELLS / needed, CHEAP_SPARE), DEAR_SPARE);
  const u32 cells =
      needed * std::max(std::min(wanted_spare, std::min(most_cells, MOST_SPARE_CELLS) / needed), 1U);
  layout.cell_bits = (ceil_log2(cells) + 1) / 2;
  layout.groups = ceil_div(cells, 1U << layout.cell_bits);
  layout.cells = layout.groups << layout.cell_bits;

  // A small array is cut finer, so that it still reaches every multiprocessor.
  layout.tile = call.tile_keys(layout.tile_threads, items, call.fine_tiles());
  return layout;
}

} // namespace radixlab::hybrid::cells
