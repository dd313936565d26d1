// Fits the sort of segments to a job and a card. Nothing here depends on the keys or on the offsets.
#pragma once

#include "cuda/hybrid/segments/lists.cuh"
#include "cuda/hybrid/setup.cuh"

namespace radixlab::hybrid {

struct SegmentSetup : Setup {
  Classes classes;
  Layout sizing; // the scratch is laid out for this, which never shrinks as the count grows
  size_t scratch_bytes;

  bool splits(const Segments &segments) const { return segments.longest() >= classes.shortest_range; }
};

// The lists of the finish, and the first of those that only segments use.
constexpr u32 ORDINARY_LIST = 0, LARGE_LIST = 1, FIRST_SHORT_LIST = 2;

// Each class takes segments up to twice as long as the one before.
template <class S> Classes classes_for_offsets(const Setup &setup) {
  Classes classes = {{}, 0, SMALL_PACK + 1};
  u32 short_list = FIRST_SHORT_LIST;
  const auto add = [&](u32 longest, u32 list, u32 threads) {
    if (longest < classes.shortest_range) return;
    classes.of[classes.count++] = {static_cast<u32>(classes.shortest_range), longest, list, threads};
    classes.shortest_range = longest + 1;
  };
  for (const u32 pack : {MIDDLE_PACK, LARGE_PACK}) add(pack, short_list++, WARP);
  for (const u32 threads : {setup.chunk_threads / 4, setup.chunk_threads / 2})
    if (threads * S::CHUNK_ITEMS > LARGE_PACK * 3 / 2) add(threads * S::CHUNK_ITEMS, short_list++, threads);
  add(setup.capacity, ORDINARY_LIST, setup.chunk_threads);
  add(setup.large_capacity, LARGE_LIST, setup.large_threads);
  return classes;
}

// Equal rows get blocks of just their size. count_at may leave the last row shorter.
template <class S> Classes classes_for_rows(const Setup &setup, Count length) {
  if (length > setup.large_capacity)
    return {{{2, setup.capacity, ORDINARY_LIST, setup.chunk_threads}}, 1, setup.capacity + 1};
  const u32 longest = length;
  return {{{2, longest, FIRST_SHORT_LIST, round_up(ceil_div(longest, S::CHUNK_ITEMS), WARP)}}, 1, length + 1};
}

// A small array is cut finer, so that it still reaches every multiprocessor.
template <class S> void choose_grain(Layout &layout, Count count, u32 tile_threads, const Card &card) {
  const Count share = ceil_div(count, 2 * Count{card.multiprocessors});
  layout.count = count;
  layout.tile = tile_threads *
                std::clamp<Count>(ceil_div(share, Count{tile_threads}), SMALLEST_TILE_ITEMS, S::TILE_ITEMS);
  layout.whole_tiles = ceil_div(count, Count{layout.tile});
  layout.chunk_limit =
      std::clamp<Count>(share + share / 4, layout.capacity / SMALLEST_CHUNK_SHARE, layout.capacity);
}

constexpr size_t VERDICT_BYTES = round_up<size_t>(sizeof(Verdict), SCRATCH_ALIGNMENT);

// Fewer digits need less look-back. The bytes asked for stay at the promise, so that they never fall.
template <class S> void fit_scratch(SegmentSetup &setup) {
  const auto needed = [&] { return VERDICT_BYTES + scratch_bytes_for<S>(setup.sizing); };
  setup.scratch_bytes = std::min(needed(), scratch_promised<S>(setup.count));
  while (needed() > setup.scratch_bytes && setup.sizing.digits > FEWEST_DIGITS) setup.sizing.digits /= 2;
  setup.digits = setup.sizing.digits;
  setup.scratch_bytes = std::max(setup.scratch_bytes, needed());
}

// Returns false if the card has too little shared memory.
template <class S>
bool choose_segment_setup(SegmentSetup &setup, const Segments &segments, u32 block, const Card &card) {
  setup = {};
  setup.tile_threads = fit_tile_threads<S>(block, card);
  setup.large_threads = large_chunk_threads<S>(block, card);
  if (!setup.tile_threads || !setup.large_threads) return false;
  setup.chunk_threads = std::min(block, setup.large_threads);
  setup.capacity = setup.chunk_threads * S::CHUNK_ITEMS;
  setup.large_capacity = setup.large_threads * S::CHUNK_ITEMS;
  setup.digits = digits_for(setup.tile_threads);
  choose_grain<S>(setup, segments.keys, setup.tile_threads, card);
  setup.classes =
      segments.row_length ? classes_for_rows<S>(setup, segments.row_length) : classes_for_offsets<S>(setup);

  // No smaller array has more tiles or chunks than the first that fills the card with whole ones.
  const Count filling =
      2 * Count{card.multiprocessors} * std::max(setup.tile_threads * S::TILE_ITEMS, setup.capacity);
  setup.sizing = setup;
  const bool long_lists = !segments.row_length || setup.splits(segments);
  choose_grain<S>(setup.sizing, long_lists ? std::max(segments.keys, filling) : 0, setup.tile_threads, card);
  fit_scratch<S>(setup);
  return true;
}

} // namespace radixlab::hybrid
