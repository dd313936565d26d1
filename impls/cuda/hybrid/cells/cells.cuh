// The route for whole keys alone that are evenly spread. It cuts their range into cells that each fit a
// block, moves every key to its cell in two partitions, and sorts the cells in place. Finding a key's cell
// takes one multiplication where the splitters search a tree, which more than pays for the histogram that it
// needs.
#pragma once

#include "cuda/device/histogram.cuh"
#include "cuda/hybrid/chunks.cuh"

namespace radixlab::hybrid::cells {

constexpr u32 MOST_CELLS = MOST_DIGITS * MOST_DIGITS;

// What the host fixes from the count and the card.
struct Layout {
  u32 cells;     // 0 if there are too many keys for this route
  u32 groups;    // of cells: the first partition's digits
  u32 cell_bits; // the second partition's
  u32 tile_threads, tile;
  ChunkBlocks ordinary, large;
  float by_value_load, most_load; // the policy's
};

Layout layout_for(const Problem &problem, const Policy &policy);

// What the survey's kernels leave in the scratch.
struct Counted {
  u32 *route;
  const void *map; // a CellMap for the job's keys
  Histogram counts;
  u32 *chunks; // two zeros, for counting the ordinary and the large ones
};

// With no cells it still takes their scratch, which a smaller count would need.
void add(Plan &plan, const Problem &problem, const Layout &layout, const Counted &counted);

} // namespace radixlab::hybrid::cells
