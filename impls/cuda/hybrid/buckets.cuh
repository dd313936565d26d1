// Decides what becomes of the buckets of one partition, a thread a bucket. Small neighbours merge into a
// chunk for the finish, a bucket of one value is done, and one too large for a block goes to the next level.
#pragma once

#include "cuda/block/scan.cuh"
#include "cuda/hybrid/work.cuh"

namespace radixlab::hybrid {

template <class K> struct Bucket {
  Count begin, count;
  K low, high;

  __device__ bool constant() const { return low == high; }
};

// Where the buckets' keys will be: in buffer 0 or 1, or nowhere, as their counts say it all.
constexpr u32 ONLY_COUNTED = 2;

template <class K, bool STABLE>
__device__ inline void add_range(const Work<K, STABLE> &work, u32 level, const Bucket<K> &bucket) {
  const u32 wanted =
      min(ceil_div(bucket.count * BUCKETS_PER_CHUNK, Count{work.capacity}), Count{work.digits});
  const u32 buckets = max(1U << bit_width(wanted - 1), FEWEST_DIGITS);
  const u32 tiles = ceil_div(bucket.count, Count{work.tile});
  Level &totals = work.progress->level[level];
  Range<K> range = {bucket.begin, bucket.count, 0, bucket.low, bucket.high, 0, 0, buckets, false};
  range.first_word = atomicAdd(&totals.words, Count{tiles} * buckets);
  range.first_tile = atomicAdd(&totals.tiles, tiles);
  range.first_slot = atomicAdd(&totals.slots, buckets);
  work.ranges[level % 2][atomicAdd(&totals.ranges, 1)] = range;
}

// The whole block lists the tiles of a group or range.
__device__ inline void list_tiles(Tile *tiles, u32 size, u32 owner, Count begin, Count count) {
  for (u32 i = threadIdx.x; Count{i} * size < count; i += blockDim.x) {
    const Count skip = Count{i} * size;
    tiles[i] = {begin + skip, static_cast<u32>(min(count - skip, Count{size})), owner, i};
  }
}

// Greedy merging: a run starts where the one before ended and takes buckets while they fit the limit.
// Returns the weight of the run that starts at this thread's bucket, or 0 if none does.
__device__ inline u32 merge_neighbours(u32 weight, u32 buckets, u32 limit) {
  __shared__ BlockScanStorage<u32> storage;
  __shared__ u32 before[MOST_DIGITS + 1], jump[MOST_DIGITS + 1], starts_run[MOST_DIGITS + 1];
  const u32 me = threadIdx.x, below = block_exclusive_sum(weight, storage);
  if (me < buckets) before[me + 1] = below + weight;
  __syncthreads();
  u32 end = min(me + 1, buckets);
  for (u32 step = MOST_DIGITS / 2; step; step /= 2)
    if (end + step <= buckets && before[end + step] - below <= limit) end += step;
  const u32 run = me < buckets ? before[end] - below : 0;

  // Following the ends from bucket 0 would be serial; doubling the jumps takes log steps.
  bool starts = me == 0;
  if (me < buckets) starts_run[me] = starts;
  for (u32 reach = 1; reach < buckets; reach *= 2) {
    if (me < buckets) jump[me] = end;
    __syncthreads();
    if (end < buckets) {
      if (starts) starts_run[end] = 1;
      end = jump[end];
    }
    __syncthreads();
    starts = me < buckets && starts_run[me];
  }
  return starts ? run : 0;
}

// A bucket of one value can need thousands of chunks, so its warp shares the writing.
template <class K, bool STABLE>
__device__ inline void add_settled_chunks(const Work<K, STABLE> &work, const Bucket<K> &mine, u32 chunks,
                                          u32 first, u32 where) {
  for (u32 lanes = __ballot_sync(ALL_LANES, chunks); lanes; lanes &= lanes - 1) {
    const u32 lane = __ffs(lanes) - 1;
    const Count begin = __shfl_sync(ALL_LANES, mine.begin, lane);
    const Count count = __shfl_sync(ALL_LANES, mine.count, lane);
    const K key = decode(work.code.order, __shfl_sync(ALL_LANES, mine.low, lane));
    Chunk *list = work.chunks[0] + __shfl_sync(ALL_LANES, first, lane);
    for (u32 i = lane_index(); Count{i} * work.capacity < count; i += WARP) {
      const Count skip = Count{i} * work.capacity;
      if (where == ONLY_COUNTED) work.keys[0][begin + skip] = key;
      list[i] = Chunk::of(STABLE ? Chunk::COPY : Chunk::FILL, where == 1, begin + skip,
                          min(count - skip, Count{work.capacity}));
    }
  }
}

// Every thread of the block calls this, those past the last bucket with an empty one.
template <class K, bool STABLE>
__device__ inline void plan_buckets(const Work<K, STABLE> &work, const Bucket<K> &mine, u32 buckets,
                                    bool all_constant, u32 where, u32 largest_chunk, u32 next_level) {
  __shared__ BlockScanStorage<u32> storage;
  __shared__ u32 first_chunk;
  // A small bucket of one value is not worth breaking a run of neighbours for.
  const bool settled = mine.constant() && mine.count > (all_constant ? 0 : work.chunk_limit / SETTLED_SHARE);
  const bool spills = !settled && mine.count > largest_chunk;
  const bool apart = settled || mine.count > work.capacity;

  const u32 run = merge_neighbours(apart ? work.capacity + 1 : mine.count, buckets, work.chunk_limit);
  const u32 settled_chunks = settled && where ? ceil_div(mine.count, Count{work.capacity}) : 0;
  const bool sorts = run && !apart;
  u32 total = 0;
  const u32 before = block_exclusive_sum(settled_chunks + sorts, storage, total);
  if (threadIdx.x == 0) first_chunk = atomicAdd(&work.progress->chunks[0], total);
  if (spills)
    add_range(work, next_level, mine);
  else if (apart && !settled)
    work.chunks[1][atomicAdd(&work.progress->chunks[1], 1)] =
        Chunk::of(Chunk::SORT, where, mine.begin, mine.count);
  __syncthreads();
  if (sorts) work.chunks[0][first_chunk + before] = Chunk::of(Chunk::SORT, where, mine.begin, run);
  add_settled_chunks(work, mine, settled_chunks, first_chunk + before, where);
}

} // namespace radixlab::hybrid
