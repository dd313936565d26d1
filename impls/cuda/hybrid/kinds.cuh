// The kinds of sort that hybrid is compiled for, and the constants that size its kernels' arrays.
#pragma once

#include "cuda/block/tile_rank.cuh"
#include <algorithm>

namespace radixlab::hybrid {

// A thread's, where a multiprocessor runs 1,024 threads.
constexpr u32 MOST_REGISTERS = 64;
// No kernel declares more static shared memory than this. Those that sort a chunk or split a wide tile
// declare less, as do the histograms.
constexpr u32 STATIC_SHARED = 10 * 1024, CHUNK_STATIC_SHARED = 3 * 1024, HISTOGRAM_STATIC_SHARED = 1024;
// A tile has a digit for every two threads, up to this many. More make its runs too short for DRAM.
constexpr u32 MOST_DIGITS = MOST_TILE_DIGITS;
constexpr u32 digits_for(u32 threads) { return std::min(threads / 2, MOST_DIGITS); }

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
  // A wide level also keeps 16 bits for each key's bucket, and 16 for its rank.
  static constexpr u32 WIDE_ITEMS = PAIRS ? SPLIT_ITEMS : IS_STABLE ? 20 : 24;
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

// A small array is sorted sooner with few keys a thread, in a chunk and in a tile.
constexpr u32 SMALL_CHUNK_ITEMS = 9, SMALL_TILE_ITEMS = 8;
// 19 eight-byte keys a thread are 6% slower than 17, but then the cells reach 2^30 of them.
constexpr u32 ROOMY_CHUNK_ITEMS = 19;
// A warp sorts a pack of segments with 8, 16 or 32 keys a lane. Beyond that it would run out of registers.
constexpr u32 SMALL_PACK = 256, MIDDLE_PACK = 512, LARGE_PACK = 1024;

// A block's first load is its entry in a list, so the block this far before it brings that into L2.
constexpr u32 ENTRIES_AHEAD = 512;

} // namespace radixlab::hybrid
