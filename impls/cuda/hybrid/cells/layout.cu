// Fits the cells to a count and a card. Nothing here depends on the keys.
#include "cuda/hybrid/cells/partition.cuh"
#include <cmath>

namespace radixlab::hybrid::cells {
namespace {

// Evenly spread keys leave a cell this many standard deviations short of filling a block.
constexpr double CELL_DEVIATIONS = 4.5;

Count cells_needed(Count count, u32 capacity) {
  return static_cast<Count>(static_cast<double>(count) / (capacity - CELL_DEVIATIONS * std::sqrt(capacity))) +
         1;
}

// Small blocks overlap each other's loads best, but a larger one is quicker than another pass over the keys.
// Of the second size, a multiprocessor still holds three.
bool choose_blocks(Layout &layout, const Problem &problem, const Policy &policy, u32 most_cells) {
  const auto fit = [&](u32 threads, bool roomy = false) {
    return chunks::fit(problem, policy, threads, roomy);
  };
  const u32 block = policy.threads;
  layout.large = fit(2 * block);
  for (const ChunkBlocks blocks :
       {fit(block / 2), fit(round_up(block * 5 / 8, WARP)), fit(block), layout.large, fit(2 * block, true)}) {
    layout.ordinary = blocks;
    if (cells_needed(problem.count(), blocks.capacity()) > most_cells) continue;
    if (blocks.capacity() > layout.large.capacity()) layout.large = blocks;
    return true;
  }
  return false;
}

} // namespace

Layout layout_for(const Problem &problem, const Policy &policy) {
  Layout layout = {};
  layout.by_value_load = policy.by_value_load, layout.most_load = policy.most_load;
  const u32 items = problem.with_key([&](auto key) {
    using K = decltype(key);
    layout.tile_threads =
        policy.fit_threads(policy.threads, [](u32 t) { return Partition<K>::shared_bytes(t); });
    return KindOf<K>::TILE_ITEMS;
  });
  const Count count = problem.count();
  const u32 digits = digits_for(layout.tile_threads);
  // A whole number of groups, whose counters fit one block.
  const u32 most_cells =
      std::min<u32>(digits, (policy.card.shared_per_block - HISTOGRAM_STATIC_SHARED) / sizeof(u32) / digits) *
      digits;
  if (!choose_blocks(layout, problem, policy, most_cells)) return {};

  // As many cells as leave room to spare, in whole multiples, so that evenly filled cells merge back into
  // full chunks.
  const u32 capacity = layout.ordinary.capacity(), needed = cells_needed(count, capacity);
  const u32 wanted_spare =
      std::max(std::min(policy.cheap_cells / needed, policy.cheap_spare), policy.dear_spare);
  const u32 cells =
      needed * std::max(std::min(wanted_spare, std::min(most_cells, policy.most_spare_cells) / needed), 1U);
  layout.cell_bits = (ceil_log2(cells) + 1) / 2;
  layout.groups = ceil_div(cells, 1U << layout.cell_bits);
  layout.cells = layout.groups << layout.cell_bits;

  // A small array is cut finer, so that it still reaches every multiprocessor.
  layout.tile = policy.tile_keys(count, layout.tile_threads, items, policy.fine_tiles());
  return layout;
}

} // namespace radixlab::hybrid::cells
