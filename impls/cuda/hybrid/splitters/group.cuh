// A block's view of one group of a level. It gives the group its slots, lists its tiles, and finds its
// samples.
#pragma once

#include "cuda/hybrid/splitters/steps.cuh"

namespace radixlab::hybrid::splitters {

// The output of the level before, for each part, and the input for keys that it did not write.
template <class S> struct Sources {
  PairsOf<S> of_part[MOST_PARTS];
  KeysOf<S> input;
};

// Integer division by way of the reciprocal, which is ten times quicker, and exact below 2^50.
__device__ __forceinline__ Count quotient(Count dividend, double reciprocal) {
  return static_cast<Count>((static_cast<double>(dividend) + 0.5) * reciprocal);
}

// LEAN is for an argsort that wants only indices, the one sort with parts or with levels that write no keys.
// Checking for those at run time slowed the other sorts at a few million keys.
template <bool LEAN> __device__ __forceinline__ u32 parts_of(const Level &level) {
  return LEAN ? level.parts.count : 1;
}

// The group's keys in one part of the array.
struct Share {
  Extent extent;
  Count before_warp[WARP]; // as in Pieces::Sums
  u32 first_tile, tiles;
  u32 family_tiles;

  static __device__ __forceinline__ Share &of(u32 part) {
    __shared__ Share of_part[MOST_PARTS];
    return of_part[part];
  }
};

// Finds the shares of a bucket of the level before. Returns where it starts within its group, and its keys.
// Ends with a barrier.
template <bool LEAN> __device__ __forceinline__ Extent add_up_shares(const Level &previous, u32 slot) {
  Extent all = {};
#pragma unroll 1
  for (u32 part = 0; part < parts_of<LEAN>(previous); part++) {
    const Bucket source = previous.bucket(slot, part);
    const Pieces::Sums sums = previous.pieces(source).add_up();
    if (lane_index() == 0) Share::of(part).before_warp[warp_index()] = sums.before_warp;
    if (threadIdx.x == 0) Share::of(part).extent = {source.group_begin + sums.lower, sums.keys};
    all.begin += sums.lower, all.count += sums.keys;
    __syncthreads();
  }
  return all;
}

template <class S, bool LEAN> class Group {
public:
  const Level &level;
  const Planning &planning;
  Count keys, segment_begin = 0;
  u32 buckets, first_bucket = 0;
  u32 samples_per_bucket, samples;
  Sampling sampling;

  // `sampled` gets each sample's address.
  __device__ __forceinline__ Group(const Level &level, const Planning &planning, Count keys, u32 index,
                                   u64 *sampled)
      : level(level), planning(planning), keys(keys),
        buckets(min(ceil_div(keys, planning.bucket_keys), Count{planning.most_buckets})),
        samples_per_bucket(min(blockDim.x * SAMPLE_ITEMS / max(buckets, 1U), MOST_SAMPLES_PER_BUCKET)),
        samples(buckets * samples_per_bucket),
        sampling(Sampling::over(keys, max(samples, 1U), planning.salt + (index << 16))), sampled(sampled) {}

  // For segment `index`, which lies in one run. Equal rows take their slots as the buckets of one group
  // would.
  __device__ __forceinline__ void enter(const KeysOf<S> &input, u32 index, Count begin) {
    __shared__ Slots reserved;
    const u32 tiles = ceil_div(keys, Count{level.tile});
    Slots &used = level.progress->used[level.number][0];
    if (planning.list && threadIdx.x == 0)
      reserved = {atomicAdd(&used.tiles, tiles), atomicAdd(&used.buckets, buckets)};
    for (u32 i = threadIdx.x; i < samples; i += blockDim.x)
      sampled[i] = address_of(input, begin + sampling.position(i));
    __syncthreads();
    const Extent row = {begin, planning.row_length};
    segment_begin = begin;
    first_bucket = planning.list ? reserved.buckets : take_buckets(0, index, row);
    const u32 first_tile = planning.list ? reserved.tiles : take_tiles(0, index, row, tiles);
    list_tiles({0, 0, 0, 0, Tile::ENTERS, {}, {}}, {begin, keys}, first_tile, tiles, 0);
    if (threadIdx.x == 0)
      Share::of(0).extent = {begin, keys}, Share::of(0).first_tile = first_tile, Share::of(0).tiles = tiles;
  }

  // For a bucket of the level before, after add_up_shares(). `lower` is where it starts in its group.
  __device__ __forceinline__ void inherit(const Sources<S> &sources, const Level &previous, u32 slot,
                                          Count lower) {
    Count position = 0;
#pragma unroll 1
    for (u32 part = 0; part < parts_of<LEAN>(level); part++) {
      const Bucket source = previous.bucket(slot, part);
      Share &share = Share::of(part);
      const Extent extent = share.extent;
      segment_begin = source.segment_begin;
      if (!part) first_bucket = take_buckets(source.family.buckets, source.digit, {lower, keys});
      const u32 tiles = ceil_div(extent.count, Count{level.tile});
      const u32 first_tile = take_tiles(part * level.slots.tiles + source.family.tiles, source.digit,
                                        {extent.begin - source.group_begin, extent.count}, tiles);
      if (threadIdx.x == 0) share.first_tile = first_tile, share.tiles = tiles;
      if (!tiles) continue;
      list_tiles(source, extent, first_tile, tiles, position);
      locate_tiles_and_samples(
          previous, source, first_tile, share.before_warp[warp_index()], position,
          [&](Count within) { return key_address(sources, part, previous, source, within); });
      position += extent.count;
    }
    __syncthreads();
  }

private:
  u64 *sampled;

  static __device__ __forceinline__ u64 address_of(const KeysOf<S> &keys, Count index) {
    return reinterpret_cast<std::uintptr_t>(keys.address(index));
  }

  // Of the key at this place within a source's group.
  static __device__ __forceinline__ u64 key_address(const Sources<S> &sources, u32 part,
                                                    const Level &previous, const Bucket &source,
                                                    Count within) {
    const PairsOf<S> &from = sources.of_part[part];
    if (!LEAN || from.keys.at) return address_of(from.keys, source.group_begin + within);
    return address_of(sources.input, source.segment_begin +
                                         from.values[source.group_begin * previous.value_stretch + within]);
  }

  // These two return the first slot of a family's member that has this range of its keys, and mark those of
  // its slots that stay unused.
  __device__ __forceinline__ u32 take_tiles(u32 family, u32 member, Extent range, u32 tiles) const {
    const u32 first = family + family_slots(range.begin, member, level.tile);
    const u32 end = family + family_slots(range.begin + range.count, member + 1, level.tile);
    for (u32 i = first + tiles + threadIdx.x; i < end; i += blockDim.x) level.tiles[i].count = 0;
    return first;
  }

  __device__ __forceinline__ u32 take_buckets(u32 family, u32 member, Extent range) const {
    const u32 first = family + family_slots(range.begin, member, planning.bucket_keys);
    const u32 end = family + family_slots(range.begin + range.count, member + 1, planning.bucket_keys);
    for (u32 i = first + buckets + threadIdx.x; i < end; i += blockDim.x)
      for (u32 part = 0; part < parts_of<LEAN>(level); part++) level.entry(i, part).tiles = 0;
    return first;
  }

  // All but which pieces they take. The earlier parts have `before` of the group's keys.
  __device__ __forceinline__ void list_tiles(const Bucket &source, Extent extent, u32 first, u32 tiles,
                                             Count before) const {
    for (u32 i = threadIdx.x; i < tiles; i += blockDim.x) {
      Tile &tile = level.tiles[first + i];
      const Count within = Count{i} * level.tile;
      tile.position = before + within, tile.group_begin = extent.begin - before,
      tile.segment_begin = segment_begin;
      tile.count = min(extent.count - within, Count{level.tile});
      tile.first_bucket = first_bucket, tile.buckets = buckets;
      tile.digit = source.digit, tile.source_begin = source.group_begin, tile.source_tile = source.first_tile;
      if (i + 1 == tiles) tile.last_piece = source.tiles - 1;
    }
  }

  // Each piece finds the samples that fall in it, and the tiles that start in it.
  template <class Address>
  __device__ __forceinline__ void locate_tiles_and_samples(const Level &previous, const Bucket &source,
                                                           u32 first_tile, Count before_warp, Count before,
                                                           Address address) const {
    const double per_tile = 1.0 / level.tile, per_sample = 1 / sampling.keys_per_sample();
    previous.pieces(source).walk(before_warp, [&](u32 number, Piece piece, Count within) {
      if (!piece.length) return;
      for (Count index = quotient(within + level.tile - 1, per_tile);
           index * level.tile < within + piece.length; index++) {
        Tile *tile = level.tiles + first_tile + index;
        tile->first_piece = number, tile->skip = index * level.tile - within;
        if (index) tile[-1].last_piece = number;
      }
      const Count begin = before + within, end = begin + piece.length;
      // No sample before this one can be at or past the piece's start.
      for (u32 i = static_cast<u32>(static_cast<double>(begin) * per_sample); i < samples; i++) {
        const Count position = sampling.position(i);
        if (position >= end) break;
        if (position >= begin)
          sampled[i] = address(Count{number} * previous.tile + piece.start + (position - begin));
      }
    });
  }
};

} // namespace radixlab::hybrid::splitters
