// The kinds of sort that hybrid is compiled for, and every constant that shapes them.
#pragma once

#include "cuda/keys.cuh"

namespace radixlab::hybrid {

// A count or position in the whole array. CUDA's 64-bit atomics take only this type.
using Count = unsigned long long;

// Whole keys alone need no stability; values or a partial bit range do.
template <class K, class V, bool IS_STABLE> struct Kind {
  using Key = K;
  using Value = V;
  static constexpr bool STABLE = IS_STABLE;
  static constexpr bool PAIRS = HAS_VALUES<V>;
  static constexpr u32 VALUE_BYTES = PAIRS ? sizeof(V) : 0;
  static constexpr u32 BYTES = sizeof(K) + VALUE_BYTES;

  // Keys that a thread holds in a partition: 128 bytes or so, which leaves it within 64 registers, and two
  // blocks of 512 threads on a multiprocessor. A multiple of 4, since digits are packed four to a register.
  static constexpr u32 TILE_ITEMS = BYTES == 4 ? (STABLE ? 24 : 32) : BYTES == 8 ? 16 : BYTES == 12 ? 12 : 8;

  // Keys that a thread holds in the finish. Odd, so that threads reading neighbouring runs of shared memory
  // fall on different banks. With 19, the largest block takes a cell of 2^30 four-byte keys.
  static constexpr u32 JOB_ITEMS = BYTES == 4 && !STABLE ? 19 : 17;

  // What the finish sorts: the key itself, or its undecided bits joined to its position.
  using Word = std::conditional_t<STABLE, u64, K>;
};

// The emulator's small blocks bring every path within reach of 10^5 keys.
constexpr u32 DEFAULT_THREADS = EMULATED ? 64 : 512;
constexpr u32 MOST_THREADS = 1024;
// The survey and the histogram run one block on a multiprocessor, so it is as large as can be.
constexpr u32 WIDE_THREADS = EMULATED ? 128 : MOST_THREADS;

// A partition has a digit for every two threads, up to this many. More would make its runs too short for
// DRAM.
constexpr u32 MOST_DIGITS = 256;
constexpr u32 FEWEST_DIGITS = 16;

// The survey's sample: 4,096 keys show a part of the range that is twice as dense as the rest.
constexpr u32 SURVEY_ITEMS = 4;
constexpr u32 SURVEY_KEYS_PER_BIN = 32;

// Evenly spread keys fill a cell to this share of a block, over five standard deviations short of spilling.
constexpr double CELL_FILL = 0.94;
// Spare cells absorb uneven keys, and neighbours merge again for the finish. They are nearly free while few.
constexpr u32 CHEAP_CELLS = 8192;
constexpr u32 CHEAP_SPARE = 8;
constexpr u32 DEAR_SPARE = 4;
// One partition is used while it leaves cells this much room.
constexpr u32 ONE_PASS_SPARE = 2;

// Below these sizes, tiles and jobs are not made smaller to spread a small array over the card.
constexpr u32 SMALLEST_TILE_ITEMS = 4;
constexpr u32 SMALLEST_JOB_SHARE = 8; // of a block's capacity

// Counting bins a thread in the finish. Three vectors of four are read without bank conflicts, and
// 1.5 keys a bin leave about one job in fifty with a bin too full for the networks.
constexpr u32 BIN_VECTORS = 3;
constexpr u32 BINS_PER_THREAD = 4 * BIN_VECTORS;
// How far two neighbouring threads' keys are merged in the finish: it completes any bin of one key more.
constexpr u32 WIDEST_SEAM = 8;

// Splitters aim at buckets of a quarter of a block, from this many samples each, so that few spill.
constexpr u32 BUCKETS_PER_JOB = 4;
constexpr u32 SAMPLES_PER_BUCKET = 16;
// After this many levels of bad luck, splitters cut the range evenly, by 4 bits or more, which must end.
constexpr u32 SAMPLED_LEVELS = EMULATED ? 3 : 8;
template <class K> constexpr u32 LEVELS = SAMPLED_LEVELS + BITS<K> / 4;

// A stable sort of this few bits is quickest from the bottom, whatever the keys hold.
constexpr u32 ALWAYS_LSD_BITS = 24;
// Up to this many, it is quickest from the bottom once one key in LSD_CROWDED is in a cell that spills.
constexpr u32 LSD_BITS = 32;
constexpr u32 LSD_CROWDED = 8;
constexpr u32 MOST_LSD_PASSES = LSD_BITS / 4;

// Atomics that a thread has in flight while it ranks.
constexpr u32 RANK_BATCH = 4;

// Tiles that a look-back reads at once: a new tile starts several times within one trip to L2.
constexpr u32 LOOK_BACK_BATCH = 4;

} // namespace radixlab::hybrid
