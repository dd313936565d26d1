// A block's view of one group of a level. It gives the group its slots, lists its tiles, and finds its
// samples.
#pragma once

#include "cuda/hybrid/splitters/steps.cuh"

namespace radixlab::hybrid::splitters {

// Integer division by way of the reciprocal, which is ten times quicker, and exact below 2^50.
__device__ __forceinline__ Count quotient(Count dividend, double reciprocal) {
  return static_cast<Count>((static_cast<double>(dividend) + 0.5) * reciprocal);
}

class Group {
public:
  const Level &level;
  const Grouping &grouping;
  Extent extent;
  u32 tiles, first_tile = 0;
  u32 buckets, first_bucket = 0;
  u32 samples_per_bucket, samples;
  Sampling sampling;

  // `sampled` gets each sample's index in the buffer that holds the group.
  __device__ __forceinline__ Group(const Level &level, const Grouping &grouping, Extent extent, u32 index,
                                   u64 *sampled)
      : level(level), grouping(grouping), extent(extent), tiles(ceil_div(extent.count, Count{level.tile})),
        buckets(min(ceil_div(extent.count, grouping.bucket_keys), Count{grouping.most_buckets})),
        samples_per_bucket(
            min(blockDim.x * SAMPLE_ITEMS / max(buckets, 1U), grouping.most_samples_per_bucket)),
        samples(buckets * samples_per_bucket),
        sampling(Sampling::over(extent.count, max(samples, 1U), grouping.salt + (index << 16))),
        sampled(sampled) {}

  // For segment `index`, which lies in one run. Equal rows take their slots as the buckets of one group
  // would.
  __device__ __forceinline__ void enter(u32 index) {
    __shared__ Slots reserved;
    Slots &used = level.progress->used[level.number];
    if (grouping.list && threadIdx.x == 0)
      reserved = {atomicAdd(&used.tiles, tiles), atomicAdd(&used.buckets, buckets)};
    for (u32 i = threadIdx.x; i < samples; i += blockDim.x) sampled[i] = extent.begin + sampling.position(i);
    __syncthreads();
    if (grouping.list)
      first_tile = reserved.tiles, first_bucket = reserved.buckets;
    else
      take_slots({}, index, {extent.begin, grouping.row_length});
    list_tiles({0, 0, 0, Tile::ENTERS, {}, {}});
  }

  // For a bucket of the level before.
  __device__ __forceinline__ void inherit(const Level &previous, const Bucket &source,
                                          const Pieces::Sums &sums) {
    take_slots(source.family, source.digit, {sums.lower, sums.keys});
    list_tiles(source);
    locate_tiles_and_samples(previous, source, sums.before_warp);
    __syncthreads();
  }

private:
  u64 *sampled;

  // For a family's member that has this range of its keys. Marks those of its slots that stay unused.
  __device__ __forceinline__ void take_slots(Slots family, u32 member, Extent range) {
    const Count end = range.begin + range.count;
    first_tile = family.tiles + family_slots(range.begin, member, level.tile);
    first_bucket = family.buckets + family_slots(range.begin, member, grouping.bucket_keys);
    const Slots next = {family.tiles + family_slots(end, member + 1, level.tile),
                        family.buckets + family_slots(end, member + 1, grouping.bucket_keys)};
    for (u32 i = first_tile + tiles + threadIdx.x; i < next.tiles; i += blockDim.x) level.tiles[i].count = 0;
    for (u32 i = first_bucket + buckets + threadIdx.x; i < next.buckets; i += blockDim.x)
      level.buckets[i].tiles = 0;
  }

  // All but which pieces they take.
  __device__ __forceinline__ void list_tiles(const Bucket &source) const {
    for (u32 i = threadIdx.x; i < tiles; i += blockDim.x) {
      Tile &tile = level.tiles[first_tile + i];
      const Count position = Count{i} * level.tile;
      tile.position = position, tile.group_begin = extent.begin;
      tile.count = min(extent.count - position, Count{level.tile});
      tile.first_bucket = first_bucket, tile.buckets = buckets;
      tile.digit = source.digit, tile.source_begin = source.group_begin, tile.source_tile = source.first_tile;
      if (i + 1 == tiles) tile.last_piece = source.tiles - 1;
    }
  }

  // Each piece finds the samples that fall in it, and the tiles that start in it.
  __device__ __forceinline__ void locate_tiles_and_samples(const Level &previous, const Bucket &source,
                                                           Count before_warp) const {
    const double per_tile = 1.0 / level.tile, per_sample = 1 / sampling.keys_per_sample();
    previous.pieces(source).walk(before_warp, [&](u32 number, Piece piece, Count begin) {
      if (!piece.length) return;
      const Count end = begin + piece.length;
      for (Count index = quotient(begin + level.tile - 1, per_tile); index * level.tile < end; index++) {
        Tile *tile = level.tiles + first_tile + index;
        tile->first_piece = number, tile->skip = index * level.tile - begin;
        if (index) tile[-1].last_piece = number;
      }
      // No sample before this one can be at or past the piece's start.
      for (u32 i = static_cast<u32>(static_cast<double>(begin) * per_sample); i < samples; i++) {
        const Count position = sampling.position(i);
        if (position >= end) break;
        if (position >= begin)
          sampled[i] = source.group_begin + Count{number} * previous.tile + piece.start + (position - begin);
      }
    });
  }
};

} // namespace radixlab::hybrid::splitters
