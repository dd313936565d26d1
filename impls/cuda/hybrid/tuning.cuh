// The kinds of sort that hybrid is compiled for, and every constant that shapes them.
#pragma once

#include "cuda/block/partition.cuh"

namespace radixlab::hybrid {

// Whole keys alone need no stability; values or a partial bit range do.
template <class K, class V, bool IS_STABLE> struct Kind {
  using Key = K;
  using Value = V;
  static constexpr bool STABLE = IS_STABLE;
  static constexpr bool PAIRS = HAS_VALUES<V>;
  static constexpr u32 VALUE_BYTES = PAIRS ? sizeof(V) : 0;

  // Keys and values take turns in a partition's shared memory, so the wider of them sets its tile.
  static constexpr u32 WIDEST = VALUE_BYTES > sizeof(K) ? VALUE_BYTES : sizeof(K);
  // 128 bytes a thread leave it within 64 registers, and two blocks of 512 threads on a multiprocessor.
  // Smaller tiles write shorter runs, which costs more than further blocks gain.
  static constexpr u32 TILE_ITEMS = 128 / WIDEST;

  // Keys that a thread holds in the finish: as many as its registers take. Odd, so that threads reading
  // neighbouring runs of shared memory fall on different banks.
  static constexpr u32 CHUNK_ITEMS = sizeof(K) == 4 && !STABLE ? 23 : 17;
  // 48 leave room for a fifth block of 256 threads.
  static constexpr u32 CHUNK_REGISTERS = sizeof(K) == 4 && !STABLE ? 48 : 64;

  // What the finish sorts: the key itself, or its undecided bits joined to its position.
  using Word = std::conditional_t<STABLE, u64, K>;

  // A bit range of four-byte keys alone always takes the LSD route: the lists of the others and the look-back
  // together would exceed 5% of the data.
  static constexpr bool ONLY_LSD = STABLE && WIDEST == 4 && !PAIRS;
};

// Calls function(kind) with the kind of sort that a job of these keys needs.
template <class K, class Function> radixlab_status with_kind(const radixlab_job &job, Function function) {
  return with_value_word(job, [&](auto value) {
    using V = decltype(value);
    if constexpr (!HAS_VALUES<V>)
      if (!job_is_partial(&job)) return function(Kind<K, V, false>{});
    return function(Kind<K, V, true>{});
  });
}

template <class S, u32 ITEMS> struct WithChunkItems : S { static constexpr u32 CHUNK_ITEMS = ITEMS; };
// For the smallest arrays. With few keys a thread, a merge sort of uneven keys is over sooner.
template <class S> using Tiny = WithChunkItems<S, 7>;
// For the largest. 19 eight-byte keys a thread are 6% slower, but then two partitions reach 2^30 of them.
template <class S>
using Roomy = std::conditional_t<sizeof(typename S::Key) == 8 && !S::STABLE, WithChunkItems<S, 19>, S>;

constexpr size_t MOST_KEYS = size_t{1} << 36; // keeps the numbers of tiles and chunks within 31 bits

// The emulator's small blocks bring every path within reach of 10^5 keys.
constexpr u32 DEFAULT_THREADS = EMULATED ? 64 : 512;
// The survey and the histogram run one block on a multiprocessor, so it is as large as can be.
constexpr u32 WIDE_THREADS = EMULATED ? 128 : MOST_THREADS;

// A partition has a digit for every two threads, up to this many. More make its runs too short for DRAM.
constexpr u32 MOST_DIGITS = PARTITION_DIGITS;
constexpr u32 FEWEST_DIGITS = 16;

// The survey samples 4,096 keys. Up to 2^30 keys, their collisions tell a typical cell's size within a tenth.
constexpr u32 SURVEY_ITEMS = 4;
constexpr u32 SURVEY_SAMPLES = WIDE_THREADS * SURVEY_ITEMS;

// The sample misses the extremes by about a 4,000th of the range, so the cells reach a 512th further.
constexpr u32 RANGE_MARGIN = 512;
// Floats try cells by value if a typical key's cell by code fills more than this part of a block.
constexpr float BY_VALUE_LOAD = 0.5F;
// Splitters replace the cells if more than this part of the keys would be in cells that no block can hold.
constexpr float SPLITTER_SPILLS = 0.5F;
// The keys that it takes to give a thread of the histogram its own share of work.
constexpr u32 KEYS_PER_READER = 16;

// Evenly spread keys leave a cell this many standard deviations short of filling a block.
constexpr double CELL_DEVIATIONS = 4.5;
// Spare cells absorb uneven keys, and neighbours merge again for the finish. They are nearly free while few.
constexpr u32 CHEAP_CELLS = 8192;
constexpr u32 CHEAP_SPARE = 8;
constexpr u32 DEAR_SPARE = 3;
constexpr u32 MOST_SPARE_CELLS = 40 * 1024; // beyond, the first partition pays more than they save
// One partition is used while it leaves cells this much room.
constexpr u32 ONE_PASS_SPARE = 2;

// Below these sizes, tiles and chunks are not made smaller to spread a small array over the card.
constexpr u32 SMALLEST_TILE_ITEMS = 4;
constexpr u32 SMALLEST_CHUNK_SHARE = 8; // of a block's capacity

// Splitters aim at buckets of a quarter of a block, from this many samples each, so that few spill.
constexpr u32 BUCKETS_PER_CHUNK = 4;
constexpr u32 SAMPLES_PER_BUCKET = 16;
// A bucket of one value gets chunks of its own if it fills more than this part of one.
constexpr u32 SETTLED_SHARE = 4;
// After this many levels of bad luck, splitters cut the range evenly, by 4 bits or more, which must end.
constexpr u32 SAMPLED_LEVELS = EMULATED ? 3 : 8;
template <class K> constexpr u32 LEVELS = SAMPLED_LEVELS + BITS<K> / 4;

// A range of this few bits is quickest from the bottom, whatever the keys hold.
constexpr u32 ALWAYS_LSD_BITS = 24;
// For a stable sort of up to this many, that holds if the keys are skewed: if a typical key's cell is this
// many large blocks, or the key repeats for so much of an ordinary one, which the finish is slow to put in
// order.
constexpr u32 LSD_BITS = 32;
constexpr float LSD_OVERLOAD = 1.25F, LSD_REPEATS = 0.5F;
// Four-byte keys alone open that route only between these counts. Below, they would notice its launches, and
// above, the splitters' fixed costs no longer matter.
constexpr size_t LSD_KEYS_FROM = EMULATED ? 1 << 14 : 1 << 19, LSD_KEYS_TO = EMULATED ? 1 << 16 : 1 << 24;
// Splitters are quicker still if this share of the keys is frequent, as one level is all that those need.
constexpr float FREQUENT_SHARE = 0.4F;
constexpr u32 MOST_PASSES = LSD_BITS / 4; // with the fewest digits

// A block's first load is its entry in a list, so an earlier block brings that into L2.
constexpr u32 ENTRIES_AHEAD = 512;

// A warp sorts a pack of segments with 8, 16 or 32 keys a lane. Beyond that it would run out of registers.
constexpr u32 SMALL_PACK = 256, MIDDLE_PACK = 512, LARGE_PACK = 1024;
constexpr u32 PACK_THREADS = EMULATED ? 64 : 128;
// What a full pack of each size costs a key, for choosing the one that equal rows fill best.
constexpr float PACK_COSTS[] = {1, 1.13F, 1.4F};
// Between these lengths, rows that are not a power of two need a merge less in the middle pack.
constexpr u32 UNEVEN_ROWS_FROM = 8, UNEVEN_ROWS_TO = 64;
// A warp walks through the offsets of about this many keys, so that its last pack, which is not full, costs
// little. The limits on segments fill its lanes, and bound its work where lengths are far from the mean.
constexpr u32 KEYS_PER_WALK = 8 * SMALL_PACK, SHORTEST_WALK = WARP, LONGEST_WALK = 256;
// A list whose length only the GPU knows gets this many times the blocks that the card holds. More blocks
// balance the work better, but cost a microsecond a wave when the list is empty.
constexpr u32 LIST_WAVES = 4;
// Rows this long take the one-array sort in turn, whose partitions are quicker than two levels of splitters.
constexpr size_t LONE_ROW = EMULATED ? 1 << 16 : 1 << 23;

// No kernel declares more static shared memory than this, and the histogram less.
constexpr u32 STATIC_SHARED = 10 * 1024;
constexpr u32 HISTOGRAM_STATIC_SHARED = 1024;

// What the documentation promises for the scratch: this part of the data, and so many bytes.
constexpr size_t SCRATCH_SHARE = 20, SCRATCH_ALLOWANCE = 16 << 20;

} // namespace radixlab::hybrid
