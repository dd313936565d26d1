// The splitter route, for any keys. A level cuts each of its groups into even buckets: a sample gives the
// splitters, and every tile of the group is grouped by bucket on its own. No key leaves its tile then, so
// nothing is counted first and no block waits for another. The next level, or the finish, gathers a bucket's
// pieces from the tiles as it reads them.
//
// A group is the whole array, a bucket of the level before, or a long segment that enters at this level. An
// array that has just outgrown one level gets a wide one, with up to four times the buckets.
// This file has what the route's kernels tell each other.
#pragma once

#include "cuda/block/tile_splitters.cuh"
#include "cuda/device/pieces.cuh"
#include "cuda/hybrid/routes.cuh"
#include "cuda/spread.cuh"

namespace radixlab::hybrid::splitters {

constexpr u32 MOST_LEVELS = 10; // enough for MOST_KEYS with the smallest blocks

// Places in a level's two lists, or how many of them there are.
struct Slots {
  u32 tiles, buckets;
};

// A splitter as the sample gives it. Its position costs the tile that holds it some time, and counts only if
// the sample before it has the same code.
struct Sampled {
  u64 code, code_before;
  Count position;
};

struct Bucket {
  Count group_begin;
  u32 first_tile, tiles; // of its group; an unused slot has no tiles
  u32 digit;             // its number within the group
  Slots family;          // where the group's share of the next level's lists starts
  Bounds<u64> bounds;    // on its codes; unknown if they are the wrong way round
};

// One block's share of a group.
struct Tile {
  static constexpr u32 ENTERS = ~0U;

  Count position;    // within the group
  Count group_begin; // the tile is written at group_begin + position
  u32 count;         // 0 in an unused slot
  u32 first_bucket, buckets;
  // It is gathered from these pieces of a bucket of the level before, less `skip` keys at their start.
  u32 digit; // ENTERS if it is one run of the input instead
  Count source_begin;
  u32 source_tile, first_piece, last_piece, skip;
};

constexpr u32 TIES_MAY_DIFFER = 1U << 31; // see Coder

struct Progress {
  u64 any_key;
  u32 differences; // the low bits in which some key differs from that one, and TIES_MAY_DIFFER
  Slots used[MOST_LEVELS];
  u32 entering[MOST_LEVELS];

  __device__ __forceinline__ void reset(u64 first_key) {
    *this = {};
    any_key = first_key;
  }
};

// How segments that no block holds join the route. Each enters at the latest level that can still cut it into
// buckets for the finish, so its own length decides how often its keys move.
struct Entrance {
  Progress *progress;
  u32 levels;
  Count longest[MOST_LEVELS];
  Extent *list[MOST_LEVELS];

  __device__ __forceinline__ void add(Extent segment) const {
    u32 level = levels - 1;
    while (level && segment.count > longest[level]) level--;
    list[level][atomicAdd(&progress->entering[level], 1)] = segment;
  }
};

// For listed segments. The steps between these two fill the entrance's lists.
Entrance open(Plan &plan, const Problem &problem);
void add_levels(Plan &plan, const Problem &problem, const Entrance &entrance);

struct Level {
  Progress *progress;
  u32 number;
  LiveCount count; // of all keys
  u32 tile;        // keys in one
  Slots slots;     // at most
  bool all_used;
  bool drifts; // whether its tiles get those in place of positions: see DriftKind
  // 2 where 32-bit indices wait in the 64-bit result. A group's then start where its wide ones will, so that
  // they overwrite no other segment's.
  u32 value_stretch;
  StartTable starts;
  Sampled *splitters; // one a bucket
  u32 *sizes;         // of the buckets, in a last level whose finish has blocks of two sizes
  // The first level of one array has no lists, as its tiles and buckets follow from their numbers.
  Bucket *buckets;
  Tile *tiles;

  __device__ __forceinline__ Slots used() const { return all_used ? slots : progress->used[number]; }

  __device__ __forceinline__ void add_keys(u32 slot, u32 keys) const {
    if (sizes && keys) atomicAdd(&sizes[slot], keys);
  }

  // For the first level of one array. Past the last key, a tile is empty.
  __device__ __forceinline__ Tile tile_of_array(u32 slot) const {
    Tile of_array = {};
    const Count position = Count{slot} * tile;
    of_array.position = position, of_array.buckets = slots.buckets;
    of_array.count = uniform(static_cast<u32>(min(max(count.get(), position) - position, Count{tile})));
    return of_array;
  }

  __device__ __forceinline__ Bucket bucket(u32 slot) const {
    if (buckets) return buckets[slot];
    const u32 live_tiles = count.at ? ceil_div(count.get(), Count{tile}) : slots.tiles;
    const bool inner = slot && slot + 1 < slots.buckets;
    const Bounds<u64> bounds =
        inner ? Bounds<u64>{splitters[slot].code, splitters[slot + 1].code} : Bounds<u64>{1, 0};
    return {0, 0, live_tiles, slot, {}, bounds};
  }

  __device__ __forceinline__ Pieces pieces(const Bucket &bucket) const {
    return {starts, bucket.digit, bucket.first_tile, bucket.tiles};
  }
};

// Sample i lies at a random place in the i-th of equal parts of a group. So keys that are partly in order
// give buckets that are more even than chance, and no pattern in them gives worse ones.
struct Sampling {
  static constexpr u32 FRACTION_BITS = 16;
  Count step; // between two samples, in fixed point
  u32 salt;

  static __host__ __device__ Sampling over(Count keys, u32 samples, u32 salt) {
    return {(keys << FRACTION_BITS) / samples, salt};
  }
  __device__ __forceinline__ Count position(u32 i) const {
    return (i * step + __umul64hi(Count{scramble(i + salt)} << 32, step)) >> FRACTION_BITS;
  }
  __device__ __forceinline__ double keys_per_sample() const {
    return static_cast<double>(step) / (1 << FRACTION_BITS);
  }
};

// The slots that a group's buckets need in the next level. Each bucket's first slot follows from where it
// starts in the group, at the price of one unused slot a bucket. So neighbours, whose pieces share cache
// lines, run one after the other.
__host__ __device__ inline u32 family_slots(Count keys, u32 buckets, Count keys_per_slot) {
  return static_cast<u32>(keys / keys_per_slot) + buckets;
}

} // namespace radixlab::hybrid::splitters
