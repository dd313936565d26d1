// The thresholds and block shapes for one kind of card. The defaults were measured on an H100.
#pragma once

#include "cuda/hybrid/kinds.cuh"
#include "cuda/select/policy.cuh"
#include <iterator>

namespace radixlab::hybrid {

struct Policy {
  const char *name, *example; // of the kind, and a card of that kind
  Card card;

  u32 threads = 512;               // in most blocks; a job may ask for others
  u32 wide_threads = MOST_THREADS; // where one block runs on a multiprocessor
  u32 copy_threads = 256;
  u32 keys_per_reader = 16; // give a thread of a histogram its own share of work
  // A small array is cut into this many tiles a multiprocessor, down to this many keys a thread.
  u32 tiles_per_multiprocessor = 2, smallest_tile_items = 4;
  // A list whose length only the GPU knows gets this many times the blocks that the card holds. More blocks
  // balance the work better, but cost a microsecond a wave when the list is empty.
  u32 list_waves = 8;
  // With count_at, arrays this many times smaller than the capacity get kernels of their own size. The
  // splitters gain by that from so many bytes of keys and values, and up to so many keys.
  Count sparse_capacity = 4, own_splitters_from_bytes = 2 << 20, own_splitters_to = 2 << 20;

  // ---- Counting
  Count one_pass_from = 1 << 11; // where one pass starts to beat the ranks
  // Two passes always beat the splitters. Three do up to the first count and, for keys of up to 4 bytes,
  // beyond the second. Four would save the GPU a few microseconds on the smallest arrays, but their eight
  // launches cost the host more than that.
  Count three_passes_to = 1 << 18, three_passes_from = 1 << 20;

  // ---- Splitters
  // A bucket's room is its block's capacity over its mean size. A single level needs enough that no bucket is
  // likely to exceed it, and takes more while threads are to spare. After a wide level or several, the few
  // that do go to blocks of twice the size.
  double one_level_room = 2.1, ample_room = 3.2, bucket_room = 1.35;
  double group_room = 1.42; // the most buckets that a group can have, over its mean need
  double sample_room = 3;   // a block has threads for the sample of a group this many times the mean size
  u32 fewest_samples_per_bucket = 12, most_samples_per_bucket = 48;
  u32 samples_per_group = 16;       // in a first level whose groups have ample room
  u32 wide_samples_per_bucket = 16; // at least
  u32 buckets_per_large = 32;       // about how many there are for each that needs a larger block
  u32 smallest_bucket = 384;
  Count long_drift_from = 1 << 24;
  // DRAM delivers whole runs faster than pieces, so in a large array the finish asks L2 for keys this far on.
  Count ahead_from = 1 << 25;
  u32 keys_ahead = 550000;

  // ---- The survey, the tally and the cells
  // The sizes from which their launches cost less than they may save. A stable kind can gain only from keys
  // that are in order, and for 8-byte keys the splitters are as quick as the cells for longer.
  Count survey_from = 7 << 19, stable_survey_from = 1 << 25, long_cells_from = 1 << 25;
  // However few the keys are, a tally takes some 14 microseconds, and 40 with 65,536 slots.
  Count one_byte_tally_from = 1 << 19, two_byte_tally_from = 1 << 21;
  u32 fill_blocks_per_multiprocessor = 8, least_fill_bytes = 4096;
  // A cell's load is its keys over an ordinary block's capacity. Floats try cells by value beyond the first
  // of these for a typical key, and the splitters replace the cells beyond the second.
  float by_value_load = 0.5F, most_load = 1.3F;
  // Spare cells absorb uneven keys, and neighbours merge again for the finish. They are nearly free while
  // few. Beyond the last number, the first partition pays more than they save.
  u32 cheap_cells = 8192, cheap_spare = 8, dear_spare = 3, most_spare_cells = 40 * 1024;

  // ---- Segments
  u32 pack_warps = 4; // in a block
  // What a full pack of each size costs a key, for choosing the one that equal rows fill best.
  float pack_costs[3] = {1, 1.13F, 1.4F};
  // Between these lengths, rows that are not a power of two need a merge less in the middle pack.
  u32 uneven_rows_from = 8, uneven_rows_to = 64;
  // Listed segments that no pack holds go to blocks of these many 32nds of the largest.
  u32 block_classes[5] = {3, 4, 8, 16, 32};
  // A warp walks through the segments of about this many keys, so that its last pack, which is not full,
  // costs little. The limit on segments bounds its work where lengths are far from the mean.
  u32 keys_per_walk = 8 * SMALL_PACK, longest_walk = 256;

  selection::Policy select = {};

  // The largest block up to `most` threads whose shared memory the card has.
  template <class Bytes> u32 fit_threads(u32 most, Bytes bytes, u32 fixed = STATIC_SHARED) const {
    most = std::min(most, MOST_THREADS);
    while (most > WARP && bytes(most) + fixed > card.shared_per_block) most = round_up(most / 2, WARP);
    return most;
  }

  // About how many such blocks the card holds, at 64 registers a thread.
  u32 resident_blocks(u32 block, size_t shared) const {
    return card.multiprocessors *
           std::clamp<u32>(card.shared_per_block / (shared + CHUNK_STATIC_SHARED), 1, MOST_THREADS / block);
  }

  // Wide blocks that share one read of the keys.
  u32 readers(Count keys, u32 most) const {
    return std::clamp<Count>(keys / (Count{wide_threads} * keys_per_reader), 1, most);
  }

  u32 fine_tiles() const { return tiles_per_multiprocessor * card.multiprocessors; }

  // The keys of a tile, which are fewer where that spreads the array over so many tiles.
  u32 tile_keys(Count keys, u32 block, u32 most_items, u32 tiles) const {
    const Count items = ceil_div(keys, Count{tiles} * block);
    return block * std::clamp<Count>(items, std::min(smallest_tile_items, most_items), most_items);
  }

  // A bound on how many tiles that gives, for this count and any smaller one.
  Count most_tiles(Count keys, u32 block, u32 most_items) const {
    return std::max(keys / (Count{block} * most_items), std::min<Count>(keys / block, fine_tiles())) + 1;
  }
};

// Before sm_90 no kernel starts early, so each launch costs more. These were tuned on an H100, with the code
// for sm_80 and the row's shared memory.
constexpr Policy older_policy(const char *name, const char *example, Card card) {
  Policy older = {name, example, card};
  older.one_pass_from = 1 << 13, older.survey_from = 1 << 23;
  // The splitters of the smallest blocks need a wide level early.
  if (card.shared_per_block < 99 << 10) older.three_passes_from = older.three_passes_to;
  return older;
}

// Small blocks and thresholds bring every route within reach of 10^5 keys.
constexpr Policy emulator_policy() {
  Policy small = {"emulator", "emulator", {3, 227 << 10, 9, false}};
  small.threads = small.copy_threads = 64, small.wide_threads = 128, small.pack_warps = 2;
  small.one_pass_from = 1 << 7;
  small.three_passes_to = small.one_byte_tally_from = 1 << 11;
  small.own_splitters_from_bytes = small.two_byte_tally_from = 1 << 14;
  small.survey_from = small.stable_survey_from = small.long_cells_from = small.long_drift_from = 1 << 15;
  small.three_passes_from = 1 << 14, small.wide_samples_per_bucket = 12;
  small.ahead_from = 1 << 16, small.keys_ahead = 1 << 12;
  small.most_samples_per_bucket = 16, small.smallest_bucket = 64;
  small.select = selection::emulator_policy();
  return small;
}

// A GPU takes the first row whose shared memory it has, with its own figures in place of the row's `card`.
inline constexpr Policy POLICIES[] = {{"hopper", "h100", {132, 227 << 10, 9, true}},
                                      older_policy("163kib", "a100", {108, 163 << 10, 8, false}),
                                      older_policy("99kib", "rtx4090", {128, 99 << 10, 8, false}),
                                      older_policy("64kib", "t4", {40, 64 << 10, 7, false}),
                                      emulator_policy()};

constexpr Policy policy_for(const Card &card) {
  constexpr size_t SMALLEST = std::size(POLICIES) - 2;
  size_t row = EMULATED ? SMALLEST + 1 : 0;
  while (row < SMALLEST && card.shared_per_block < POLICIES[row].card.shared_per_block) row++;
  Policy policy = POLICIES[row];
  policy.card = card;
  return policy;
}

} // namespace radixlab::hybrid
