// What hybrid's kernels tell each other. The host never reads any of it: every decision that depends on the
// keys is made on the GPU, and a kernel with nothing to do returns at once.
#pragma once

#include "cuda/device/tickets.cuh"
#include "cuda/hybrid/maps.cuh"
#include <algorithm>

namespace radixlab::hybrid {

enum class Route : u32 {
  SORTED,    // nothing to do
  REVERSED,  // put the keys in reverse order
  CELLS,     // histogram, plan, one or two partitions, splitters for cells that spill, finish
  SPLITTERS, // splitters from the start, finish
  LSD        // stable passes from the lowest digit up
};

// A range for one block of the finish, which leaves it sorted in the caller's buffer.
struct Chunk {
  enum Task : u32 {
    SORT,
    COPY, // it is in order already
    FILL  // every key equals the first
  };
  u64 word;

  static __host__ __device__ Chunk of(Task task, u32 buffer, Count begin, u32 count) {
    return {begin << 19 | u64{count} << 3 | buffer << 2 | task};
  }
  __device__ Task task() const { return static_cast<Task>(word & 3); }
  __device__ u32 buffer() const { return word >> 2 & 1; }
  __device__ u32 count() const { return word >> 3 & 0xffff; }
  __device__ Count begin() const { return word >> 19; }
};

// Lists of chunks: 0 for ordinary blocks, 1 for large ones, and the rest for short segments.
constexpr u32 CHUNK_LISTS = 6;

// A range too large for one block, which one more level of splitters will cut.
template <class K> struct Range {
  Count begin, count;
  Count first_word; // of the look-back
  K low, high;      // no code lies outside
  u32 first_tile, first_slot, buckets;
  bool settled; // its counts were enough, so it is not scattered
};

// One block's share of a group of cells or of a range.
struct Tile {
  Count begin;
  u32 count;
  u32 owner; // the group or range
  u32 index; // among its owner's tiles

  static __device__ Tile of_array(Count keys, u32 size, u32 number) {
    const Count begin = Count{number} * size;
    return {begin, static_cast<u32>(min(keys - begin, Count{size})), 0, number};
  }
};

// Every pass has its own round of the look-back, so one clearing serves all. The splitters' come last.
constexpr u32 FIRST_SPLIT_ROUND = 2;

struct Level {
  u32 ranges, tiles, slots;
  Count words;
  Phase choose, count, plan, scatter;
};

// Zeroed before a sort.
template <class K> struct Progress {
  u32 chunks[CHUNK_LISTS];
  u32 cell_tiles;
  u32 idle_passes; // a bit for each partition that would move nothing
  u32 next_tile[MOST_PASSES];
  Level level[LEVELS<K> + 1];
  Count group_count[MOST_DIGITS];
};

template <class K, bool STABLE> struct Decisions {
  Route proposed; // by the sample
  Route route;    // once the order of all keys is known
  CellMap<K, STABLE> map;
};

// What the host fixes from the count and the card alone.
struct Layout {
  Count count;
  u32 tile;           // keys in a partition's tile
  u32 whole_tiles;    // in the array, the last of which may be short
  u32 digits;         // the most that a partition takes
  u32 capacity;       // the most keys in an ordinary chunk
  u32 large_capacity; // and in one for a large block
  u32 chunk_limit;    // neighbours merge into a chunk up to here
  u32 cells;
  u32 groups;    // of cells: the first partition's digits, or 1 if there is only the second
  u32 cell_bits; // the second partition's
  u32 order_checkers;
  struct {
    u32 passes; // 0 if the route is closed
    u32 digit_bits;
    bool forced; // whatever the keys hold
  } lsd;

  // Of the histogram, which the LSD route shares.
  u32 counters() const { return std::max(cells, lsd.passes << lsd.digit_bits); }
  __host__ __device__ u32 cell_passes() const { return groups == 1 ? 1 : 2; }
};

// Every kernel's argument. It does not depend on the values' type, so kernels that ignore them are shared.
template <class K, bool STABLE> struct Work : Layout {
  Coder<K, STABLE> code;
  bool whole_floats;
  K *keys[2]; // the caller's buffer, and the second
  void *values[2];

  // The scratch, starting with what is zeroed.
  Progress<K> *progress;
  u32 *cell_count, *cell_carry; // 32-bit atomics are twice as quick, and most arrays need no more
  u64 *look_back;
  size_t zeroed_bytes;
  Decisions<K, STABLE> *decisions;
  u32 *order_seen;
  Count *group_cursor, *cell_cursor;
  Tile *tiles;
  Range<K> *ranges[2]; // of even and odd levels
  K *splitters;
  Count *bucket_cursor;
  Chunk *chunks[CHUNK_LISTS];

  // Where the partitions leave the cells.
  __device__ u32 cell_buffer() const { return cell_passes() % 2; }

  __device__ void add_to_cell(u32 cell, u32 keys) const {
    if (count <= ~0U)
      atomicAdd(&cell_count[cell], keys);
    else if (atomicAdd(&cell_count[cell], keys) > ~keys)
      atomicAdd(&cell_carry[cell], 1);
  }
  __device__ Count keys_in_cell(u32 cell) const { return Count{cell_carry[cell]} << 32 | cell_count[cell]; }
};

template <class S> using WorkOf = Work<typename S::Key, S::STABLE>;

template <class S> using PairsOf = Pairs<typename S::Key, typename S::Value>;

// Buffer 0 or 1, from a position on.
template <class S>
__device__ __forceinline__ PairsOf<S> buffer(const WorkOf<S> &work, u32 which, Count begin = 0) {
  auto *values = static_cast<typename S::Value *>(which ? work.values[1] : work.values[0]);
  return {(which ? work.keys[1] : work.keys[0]) + begin, S::PAIRS ? values + begin : values};
}

template <class S, bool KEEPS_DIGITS>
using PartitionOf = TilePartition<typename S::Key, typename S::Value, S::TILE_ITEMS, S::STABLE, KEEPS_DIGITS>;

} // namespace radixlab::hybrid
