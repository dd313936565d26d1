// The kinds of sort that hybrid is compiled for, and every constant that shapes them.
#pragma once

#include "cuda/block/tile_rank.cuh"
#include <algorithm>

namespace radixlab::hybrid {

// A thread's, where a multiprocessor runs 1,024 threads.
constexpr u32 MOST_REGISTERS = 64;

// Whole keys of 4 or 8 bytes alone need no stability. Everything else is a stable kind.
template <class K, bool IS_STABLE> struct KeyKind {
  using Key = K;
  static constexpr bool STABLE = IS_STABLE;
  static constexpr bool MAY_BE_NARROW = STABLE && sizeof(K) == 4;

  // Keys that a thread holds in a chunk: as many as its registers take. Odd, so that threads reading
  // neighbouring runs of shared memory fall on different banks.
  static constexpr u32 CHUNK_ITEMS = sizeof(K) == 4 && !STABLE ? 23 : 17;
  // 48 leave room for a fifth block of 256 threads.
  static constexpr u32 CHUNK_REGISTERS = sizeof(K) == 4 && !STABLE ? 48 : MOST_REGISTERS;
};

// Only the kernels that move tiles are compiled for each width of values.
template <class K, class V, bool IS_STABLE> struct Kind : KeyKind<K, IS_STABLE> {
  using Keys = KeyKind<K, IS_STABLE>;
  using Value = V;
  static constexpr bool PAIRS = HAS_VALUES<V>;
  static constexpr size_t VALUE_BYTES = PAIRS ? sizeof(V) : 0;

  // Keys and values take turns in a partition's shared memory. 128 bytes a thread leave it within 64
  // registers, and two blocks of 512 threads on a multiprocessor. Smaller tiles write shorter runs.
  static constexpr u32 TILE_ITEMS = 128 / std::max(sizeof(K), VALUE_BYTES);
  // The splitters hold a tile's keys and values at once, in up to 36 registers.
  static constexpr u32 SPLIT_ITEMS = std::min<u32>(144 / (sizeof(K) + VALUE_BYTES) / 4 * 4, 32);
};

// A key's drift is its input position minus its new index. No key leaves its tile, so 16 bits hold that. In
// an argsort of one array, the first of several levels writes drifts in place of positions.
template <class K, u32 ITEMS = Kind<K, u32, true>::SPLIT_ITEMS> struct DriftKind : Kind<K, i16, true> {
  static constexpr u32 SPLIT_ITEMS = ITEMS;
  static_assert(ITEMS * MOST_THREADS <= 1 << 15);
};
// Drifts take no registers, so a large array of short keys gets longer tiles. 28 keys a thread are slower, as
// are 16 of 8 bytes, probably because they leave the loads too little L1 cache.
using LongDriftKind = DriftKind<u32, 24>;
constexpr size_t LONG_DRIFT_FROM = EMULATED ? 1 << 15 : 1 << 24;

// A small array is sorted sooner with few keys a thread, in a chunk and in a tile.
constexpr u32 SMALL_CHUNK_ITEMS = 9, SMALL_TILE_ITEMS = 8;
// 19 eight-byte keys a thread are 6% slower than 17, but then the cells reach 2^30 of them.
constexpr u32 ROOMY_CHUNK_ITEMS = 19;

// ---- Every route. The emulator's small blocks bring each within reach of 10^5 keys.

constexpr size_t MOST_KEYS = size_t{1} << 36; // keeps the numbers of tiles and buckets within 31 bits
constexpr u32 DEFAULT_THREADS = EMULATED ? 64 : 512;
// For the kernels that run one block on a multiprocessor.
constexpr u32 WIDE_THREADS = EMULATED ? 128 : MOST_THREADS;
constexpr u32 COPY_THREADS = EMULATED ? 64 : 256;
// A tile has a digit for every two threads, up to this many. More make its runs too short for DRAM.
constexpr u32 MOST_DIGITS = MOST_TILE_DIGITS;
// A small array is cut into this many tiles a multiprocessor, down to this many keys a thread.
constexpr u32 TILES_PER_MULTIPROCESSOR = 2;
constexpr u32 SMALLEST_TILE_ITEMS = 4;
// A block's first load is its entry in a list, so the block this far before it brings that into L2.
constexpr u32 ENTRIES_AHEAD = 512;
// A list whose length only the GPU knows gets this many times the blocks that the card holds. More blocks
// balance the work better, but cost a microsecond a wave when the list is empty.
constexpr u32 LIST_WAVES = 8;

// With count_at, arrays this many times smaller than the capacity get kernels of their own size. Below the
// second number, in bytes of keys and values, the splitters take much the same time for either size.
constexpr size_t SPARSE_CAPACITY = 4;
constexpr size_t OWN_SPLITTERS_FROM_BYTES = EMULATED ? 1 << 14 : 2 << 20;

// No kernel declares more static shared memory than this, and the histograms less.
constexpr u32 STATIC_SHARED = 10 * 1024, HISTOGRAM_STATIC_SHARED = 1024;
// What a block of one warp needs in every kernel.
constexpr u32 LEAST_SHARED = STATIC_SHARED + 7 * 1024;

// ---- Counting

// One pass beats the ranks beyond this many keys.
constexpr size_t ONE_PASS_FROM = EMULATED ? 1 << 7 : 1 << 11;
// Two passes always beat the splitters, and three do up to this many keys. Four would save the GPU a few
// microseconds on the smallest arrays, but their eight launches cost the host more than that.
constexpr size_t THREE_PASSES_TO = EMULATED ? 1 << 11 : 1 << 18;
// The most tiles in a pass of two kernels, where every block reads the counts of all of them.
constexpr u32 MOST_FEW_TILES = 192;

// ---- Splitters

// A bucket's room is its block's capacity over its mean size. A single level needs enough that no bucket is
// likely to exceed it, and takes more while threads are to spare. After more levels, the few that do go to
// blocks of twice the size.
constexpr double ONE_LEVEL_ROOM = 2.1;
constexpr double AMPLE_ROOM = 3.2;
constexpr double BUCKET_ROOM = 1.3;
// An array of up to so many keys would notice the wait for those larger blocks, and gets more room instead.
constexpr double MIDDLE_ROOM = 1.6;
constexpr size_t MIDDLE_ROOM_TO = EMULATED ? 1 << 16 : 3 << 22;
// A group's room is the most buckets that it can have, over its mean need.
constexpr double GROUP_ROOM = 1.42;
// The block that plans a group has threads for the sample of one this many times the mean size.
constexpr double PLAN_ROOM = 3;
// A single level takes enough samples that a bucket exceeds its room with a chance of e to minus this.
constexpr double OVERFULL_RARITY = 11;
constexpr u32 FEWEST_SAMPLES_PER_BUCKET = 12;
constexpr u32 MOST_SAMPLES_PER_BUCKET = EMULATED ? 16 : 48;
constexpr u32 SAMPLES_PER_GROUP = 16; // in a first level whose groups have ample room
constexpr u32 SAMPLE_ITEMS = 9;       // a thread, in the block that sorts a group's sample
constexpr u32 SMALLEST_BUCKET = EMULATED ? 64 : 384;
// Every segment that enters has a column in the table of starts, which may have an entry for every so many of
// its keys. That keeps the scratch within its bound on cards with small blocks.
constexpr u32 KEYS_PER_START = 64;
// So many lowest bits that never vary are worth leaving out of the finish, which then has to move the keys
// too.
constexpr u32 TRIMMED_BITS_FROM = 4;
// An argsort that wants only indices gets a second buffer of keys up to this size, which the bound on the
// scratch allows. Parts of so small an array would each leave the card half empty.
constexpr size_t MOST_INTERIM_BYTES = EMULATED ? 1 << 16 : 16 << 20;
// Enough for MOST_KEYS with the smallest blocks.
constexpr u32 MOST_LEVELS = 10;
// DRAM delivers whole runs faster than pieces, so in a large array the finish asks L2 for the keys this far
// on.
constexpr u32 KEYS_AHEAD = EMULATED ? 1 << 12 : 550000;
constexpr u32 AHEAD_FROM = EMULATED ? 1 << 16 : 1 << 25;

// ---- The survey, the tally and the cells

// The sizes from which their launches cost less than they may save. A stable kind can gain only from keys
// that are in order.
constexpr size_t SURVEY_FROM = EMULATED ? 1 << 15 : 3 << 20;
constexpr size_t STABLE_SURVEY_FROM = EMULATED ? 1 << 15 : 1 << 25;
// For 8-byte keys the splitters are as quick as the cells up to here.
constexpr size_t WIDE_CELLS_FROM = EMULATED ? 1 << 15 : 1 << 25;
// However few the keys are, a tally takes some 14 microseconds, and 40 with 65,536 slots.
constexpr size_t ONE_BYTE_TALLY_FROM = EMULATED ? 1 << 11 : 1 << 19;
constexpr size_t TWO_BYTE_TALLY_FROM = EMULATED ? 1 << 14 : 1 << 21;
// The counters of the tally and the cells have 32 bits.
constexpr size_t MOST_COUNTED_KEYS = ~0U;
// The survey samples 4,096 keys. Up to 2^30 keys, their collisions tell a typical cell's size within a tenth.
constexpr u32 SURVEY_ITEMS = 4;
constexpr u32 SURVEY_SAMPLES = WIDE_THREADS * SURVEY_ITEMS;
// The keys that it takes to give a thread of a histogram its own share of work.
constexpr u32 KEYS_PER_READER = 16;

// The tally has a slot for every key of 16 bits. For wider keys it has this many times the slots that the
// sample spans, which may be up to this part of those that fit.
constexpr u32 MOST_TALLY_WINDOW = 1 << 16, TALLY_SPARE = 3;
constexpr float TALLY_SPAN = 0.8F;
// A block of the fill takes a group of slots at a time, four to a thread.
constexpr u32 FILL_THREADS = 256, TALLY_GROUP_BITS = 10;
constexpr u32 FILL_BLOCKS_PER_MULTIPROCESSOR = 8;
constexpr u32 FILL_BYTES_PER_BLOCK = 4096; // at least

// The sample misses the extremes by about a 4,000th of the range, so the cells reach a 512th further.
constexpr u32 RANGE_MARGIN = 512;
// A cell's load is its keys over an ordinary block's capacity. Floats try cells by value beyond the first of
// these for a typical key, and the splitters replace the cells beyond the second.
constexpr float BY_VALUE_LOAD = 0.5F, MOST_LOAD = 1.3F;
// A cell's samples must exceed a large block's by this many standard deviations to rule the cells out.
constexpr float SPILL_DEVIATIONS = 3.2F;
// Evenly spread keys leave a cell this many standard deviations short of filling a block.
constexpr double CELL_DEVIATIONS = 4.5;
// Spare cells absorb uneven keys, and neighbours merge again for the finish. They are nearly free while few.
constexpr u32 CHEAP_CELLS = 8192, CHEAP_SPARE = 8, DEAR_SPARE = 3;
constexpr u32 MOST_SPARE_CELLS = 40 * 1024; // beyond, the first partition pays more than they save

// ---- Segments

// A warp sorts a pack of segments with 8, 16 or 32 keys a lane. Beyond that it would run out of registers.
constexpr u32 SMALL_PACK = 256, MIDDLE_PACK = 512, LARGE_PACK = 1024;
constexpr u32 PACK_THREADS = EMULATED ? 64 : 128;
// What a full pack of each size costs a key, for choosing the one that equal rows fill best.
constexpr float PACK_COSTS[] = {1, 1.13F, 1.4F};
// Between these lengths, rows that are not a power of two need a merge less in the middle pack.
constexpr u32 UNEVEN_ROWS_FROM = 8, UNEVEN_ROWS_TO = 64;
// With offsets, longer segments go to blocks of these many 32nds of the largest.
constexpr u32 BLOCK_CLASSES[] = {3, 4, 8, 16, 32};
// A warp walks through the offsets of about this many keys, so that its last pack, which is not full, costs
// little. The limits on segments fill its lanes, and bound its work where lengths are far from the mean.
constexpr u32 KEYS_PER_WALK = 8 * SMALL_PACK, SHORTEST_WALK = WARP, LONGEST_WALK = 256;

} // namespace radixlab::hybrid
