// Fits hybrid to a count and a card. Nothing here depends on the keys.
#pragma once

#include "cuda/hybrid/finish.cuh"
#include "cuda/hybrid/scratch.cuh"
#include "cuda/hybrid/splitters.cuh"

namespace radixlab::hybrid {

// The layout, and what only the launches need.
struct Setup : Layout {
  enum Path { TINY, ONE_BLOCK, SURVEYED } path;
  u32 tile_threads, chunk_threads, large_threads;
  bool roomy; // whether chunks are for Roomy blocks
};

constexpr u32 digits_for(u32 threads) { return std::min(threads / 2, MOST_DIGITS); }

constexpr u32 ceil_log2(Count x) {
  u32 bits = 0;
  while (Count{1} << bits < x) bits++;
  return bits;
}

// For evenly spread keys.
inline Count cells_needed(Count count, u32 capacity) {
  return static_cast<Count>(static_cast<double>(count) / (capacity - CELL_DEVIATIONS * std::sqrt(capacity))) +
         1;
}

// The largest block up to `threads` whose shared memory the card has; 0 if there is none.
template <class Bytes> u32 fit_threads(u32 threads, const Card &card, Bytes bytes) {
  while (threads >= WARP && bytes(threads) + STATIC_SHARED > card.shared_per_block) threads /= 2;
  return threads >= WARP ? threads : 0;
}

template <class S> u32 fit_tile_threads(u32 block, const Card &card) {
  return fit_threads(block, card, [](u32 t) { return SplitLevel<S>::shared_bytes(t, digits_for(t)); });
}

// The finish has up to twice the threads of a partition.
template <class S> u32 large_chunk_threads(u32 block, const Card &card) {
  return fit_threads(std::min(2 * block, MOST_THREADS), card, Finish<Roomy<S>>::shared_bytes);
}

// Small blocks overlap each other's loads best, but a larger one is quicker than another pass over the keys.
template <class S> void choose_chunks(Setup &setup, u32 smallest, u32 block, u32 large, u32 most_cells) {
  setup.roomy = false;
  const auto fits = [&](u32 threads, u32 items, u32 cells) {
    setup.chunk_threads = threads;
    setup.capacity = threads * items;
    return cells_needed(setup.count, setup.capacity) <= cells;
  };
  const u32 usual = std::min(block, large), small = std::max(std::min(smallest, large), WARP);
  for (const u32 threads : {small, usual})
    if (fits(threads, S::CHUNK_ITEMS, setup.digits / ONE_PASS_SPARE)) return;
  for (const u32 threads : {small, usual, large})
    if (fits(threads, S::CHUNK_ITEMS, most_cells)) return;
  setup.roomy = fits(large, Roomy<S>::CHUNK_ITEMS, most_cells);
  if (!setup.roomy)
    fits(usual, S::CHUNK_ITEMS, most_cells); // every cell spills, and the splitters make the chunks
}

// As many cells as leave room to spare, in one or two partitions with about as many digits each.
inline void choose_cells(Setup &setup, u32 most_cells) {
  const Count needed = cells_needed(setup.count, setup.capacity);
  // Whole multiples, so that evenly filled cells merge back into full chunks.
  Count spare = std::max<Count>(std::min<Count>(CHEAP_CELLS / needed, CHEAP_SPARE), DEAR_SPARE);
  spare = std::max<Count>(std::min(spare, std::min(most_cells, MOST_SPARE_CELLS) / needed), 1);
  const u32 cells =
      needed * ONE_PASS_SPARE <= setup.digits ? setup.digits : std::min<Count>(needed * spare, most_cells);
  const u32 digit_bits = ceil_log2(setup.digits);
  setup.cell_bits = cells <= setup.digits ? digit_bits : std::min((ceil_log2(cells) + 1) / 2, digit_bits);
  setup.groups = std::min(ceil_div(cells, 1U << setup.cell_bits), most_cells >> setup.cell_bits);
  setup.cells = setup.groups << setup.cell_bits;
}

template <class S> void choose_lsd(Setup &setup, u32 bits) {
  const bool forced = S::ONLY_LSD || bits <= ALWAYS_LSD_BITS;
  // Where the keys decide the route, it has to end in the caller's buffer like the others.
  const u32 passes = round_up(ceil_div(bits, ceil_log2(setup.digits)), forced ? 1U : 2U);
  setup.lsd = {passes, ceil_div(bits, passes), forced};
}

// For an array beyond one block. Chunks have no fewer threads than `smallest`, if the card allows.
template <class S>
Setup with_passes(Setup setup, u32 bits, u32 digits, u32 smallest, u32 block, const Card &card) {
  const u32 large = large_chunk_threads<S>(block, card);
  const Count count = setup.count;
  setup.digits = digits;
  const u32 most_cells = std::min<u32>(setup.digits * setup.digits,
                                       (card.shared_per_block - HISTOGRAM_STATIC_SHARED) / sizeof(u32));
  choose_chunks<S>(setup, smallest, block, large, most_cells);
  choose_cells(setup, most_cells);
  // A small array would notice the launch more than the odd cell that spills.
  setup.large_threads =
      cells_needed(count, setup.capacity) * CHEAP_SPARE > setup.digits ? large : setup.chunk_threads;
  setup.large_capacity = std::max(setup.large_threads * S::CHUNK_ITEMS, setup.capacity);

  // A small array is cut finer, so that it still reaches every multiprocessor.
  const Count share = ceil_div(count, 2 * Count{card.multiprocessors});
  const Count items = ceil_div(share, Count{setup.tile_threads});
  setup.tile = setup.tile_threads * std::clamp<Count>(items, SMALLEST_TILE_ITEMS, S::TILE_ITEMS);
  setup.whole_tiles = ceil_div(count, Count{setup.tile});
  setup.chunk_limit =
      std::clamp<Count>(share + share / 4, setup.capacity / SMALLEST_CHUNK_SHARE, setup.capacity);
  setup.order_checkers = std::clamp<Count>(count / (WIDE_THREADS * KEYS_PER_READER), 1,
                                           std::min(card.multiprocessors, WIDE_THREADS));
  if (bits <= LSD_BITS && (S::STABLE || (count > LSD_KEYS_FROM && count <= LSD_KEYS_TO)))
    choose_lsd<S>(setup, bits);
  return setup;
}

// Returns false if the card has too little shared memory for any shape.
template <class S> bool choose_setup(Setup &setup, Count count, u32 bits, u32 block, const Card &card) {
  setup = {};
  setup.count = count;
  setup.tile_threads = fit_tile_threads<S>(block, card);
  const u32 large = large_chunk_threads<S>(block, card);
  if (!setup.tile_threads || !large) return false;
  if (count <= Count{large} * S::CHUNK_ITEMS) {
    setup.path = count <= Count{large} * Tiny<S>::CHUNK_ITEMS ? Setup::TINY : Setup::ONE_BLOCK;
    const u32 items = setup.path == Setup::TINY ? Tiny<S>::CHUNK_ITEMS : S::CHUNK_ITEMS;
    setup.chunk_threads = round_up(ceil_div<u32>(count, items), WARP);
    return true;
  }

  // Larger chunks need shorter lists, and fewer digits less look-back. Few sorts have to resort to either.
  setup.path = Setup::SURVEYED;
  const u32 digits = digits_for(setup.tile_threads);
  const auto lean = [&](u32 most_digits, u32 smallest) {
    setup = with_passes<S>(setup, bits, most_digits, smallest, block, card);
    return scratch_bytes_for<S>(setup) <= scratch_promised<S>(count);
  };
  if (!lean(digits, block / 2) && !lean(digits, block) && !lean(std::max(digits / 2, FEWEST_DIGITS), block))
    lean(digits, block / 2); // a small block cannot keep the promise at all
  return true;
}

} // namespace radixlab::hybrid
