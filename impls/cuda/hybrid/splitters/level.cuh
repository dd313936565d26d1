// The splitter route, for any keys. A level cuts each of its groups into even buckets: a sample gives the
// splitters, and every tile of the group is grouped by bucket on its own. No key leaves its tile then, so
// nothing is counted first and no block waits for another. The next level, or the finish, gathers a bucket's
// pieces from the tiles as it reads them.
//
// A group is the whole array, a bucket of the level before, or a long segment that enters at this level.
// This file has what the route's kernels tell each other.
#pragma once

#include "cuda/block/tile_splitters.cuh"
#include "cuda/device/pieces.cuh"
#include "cuda/hybrid/splitters/parts.cuh"
#include "cuda/spread.cuh"

namespace radixlab::hybrid::splitters {

// Places in a level's two lists, or how many of them there are.
struct Slots {
  u32 tiles, buckets;
};

struct Extent {
  Count begin, count;
};

// A bucket has one of these in each of the array's parts, for its keys in that part.
struct Bucket {
  Count group_begin, segment_begin;
  u32 first_tile, tiles; // of its group; an unused slot has no tiles in any part
  u32 digit;             // its number within the group
  Slots family;          // where the group's share of the next level's lists starts
  Bounds<u64> bounds;    // on its codes; unknown if they are the wrong way round
};

// One block's share of a group.
struct Tile {
  static constexpr u32 ENTERS = ~0U;

  Count position;    // within the group
  Count group_begin; // the tile is written at group_begin + position
  Count segment_begin;
  u32 count; // 0 in an unused slot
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
  u32 overflow;    // buckets too large for an ordinary block of the finish
  Slots used[MOST_LEVELS][MOST_PARTS]; // only the first part counts buckets
  u32 entering[MOST_LEVELS];

  __device__ __forceinline__ void reset(u64 first_key) {
    *this = {};
    any_key = first_key;
  }
};

// What a level leaves in its tiles.
enum class Output {
  PAIRS,    // keys, and their values if they have any
  DRIFTS,   // keys, and for each a 16-bit offset to its input position: see DriftKind
  POSITIONS // no keys, so the next level fetches them from the input
};

struct Level {
  Progress *progress;
  u32 number;
  LiveCount count; // of all keys
  u32 tile;        // keys in one
  Slots slots;     // at most, in each part
  bool all_used;
  Parts parts;
  u32 part;          // the one that a split works on
  bool follows_part; // the kernel before this one is another part's split
  Buffer target;     // for its tiles
  bool in_parts;     // whether its tiles go to Parts::interim() instead
  Output leaves;
  // 2 where 32-bit indices wait in the 64-bit result. A group's then start where its wide ones will, so that
  // they overwrite no other segment's.
  u32 value_stretch;
  StartTable starts;
  Splitter<u64> *splitters; // one a bucket
  // The first level of one array has no lists, as its tiles and buckets follow from their numbers.
  Bucket *buckets;
  Tile *tiles;

  // The level for one part's split kernel, in which that part's tiles count from 0.
  Level of_part(u32 which, bool follows) const {
    Level level = *this;
    level.part = which, level.follows_part = follows, level.all_used &= parts.count == 1;
    level.starts.entries += size_t{which} * slots.tiles;
    if (tiles) level.tiles += size_t{which} * slots.tiles;
    return level;
  }

  // The buffers that this level writes a part's tiles to.
  template <class S> PairsOf<S> output(const Call &call, u32 which) const {
    return in_parts
               ? parts.interim<S>(call, which, leaves == Output::DRIFTS ? sizeof(i16) : call.value_bytes())
               : call.pairs<S>(target);
  }

  __device__ __forceinline__ Slots used() const { return all_used ? slots : progress->used[number][part]; }

  __device__ __forceinline__ Bucket &entry(u32 slot, u32 which) const {
    return buckets[which * slots.buckets + slot];
  }

  __device__ __forceinline__ Bucket bucket(u32 slot, u32 which) const {
    if (buckets) return entry(slot, which);
    const bool full = !count.at && parts.count == 1, inner = slot && slot + 1 < slots.buckets;
    const u32 live_tiles = full ? slots.tiles : ceil_div(parts.keys_in(which, count.get()), Count{tile});
    const Bounds<u64> bounds =
        inner ? Bounds<u64>{splitters[slot].code, splitters[slot + 1].code} : Bounds<u64>{1, 0};
    return {parts.begin(which), 0, which * slots.tiles, live_tiles, slot, {}, bounds};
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
