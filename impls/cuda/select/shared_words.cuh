// A block's words in shared memory, and the ranks of some of them. A few of the words become splitters that
// cut the rest into buckets, and a word's rank is its bucket's start plus the lesser words in that bucket. So
// only the buckets that hold wanted ranks are ever put in order, and the time does not depend on the keys.
#pragma once

#include "cuda/select/odds.cuh"
#include "cuda/select/task.cuh"

namespace radixlab::selection {

template <class K> class SharedWords {
  using W = Word<K>;
  static constexpr u32 DEEPEST = 8, WORDS_PER_BUCKET = 8, BATCH = 4;

public:
  // A capacity is a multiple of the first, and at most the second.
  static constexpr u32 GRAIN = 128, MOST_WORDS = 1 << 15;

  static __host__ __device__ constexpr u32 shared_bytes(u32 capacity) {
    return capacity * (sizeof(W) + sizeof(u16) + sizeof(u8)) +
           most_buckets(capacity) * (sizeof(W) + sizeof(u32));
  }

  const u32 capacity;

  __device__ __forceinline__ explicit SharedWords(u32 capacity) : capacity(capacity) {}

  __device__ __forceinline__ W *words() const { return dynamic_shared<W>(); }

  // Loads `count` words that are spread evenly over the source, which may be all of them. Ends with a
  // barrier.
  __device__ __forceinline__ void draw(const Task<K> &task, const Source<K> &source, u32 count,
                                       u32 seed) const {
    const Strata strata(source.count, count, seed);
    for (u32 first = threadIdx.x; first < count; first += BATCH * blockDim.x) {
      K index[BATCH];
      W word[BATCH];
#pragma unroll
      for (u32 i = 0; i < BATCH; i++) {
        const u32 place = min(first + i * blockDim.x, count - 1);
        index[i] = count == source.count ? place : strata(place);
      }
      source.load(task, index, word);
#pragma unroll
      for (u32 i = 0; i < BATCH; i++)
        if (first + i * blockDim.x < count) words()[first + i * blockDim.x] = word[i];
    }
    __syncthreads();
  }

  // Groups the first `count` words by bucket, for about `wanted` of them to be ranked. Ends with a barrier.
  __device__ __forceinline__ void group(u32 count, u32 wanted, u32 seed) const {
    // Ranking B splitters takes B^2 comparisons, and the wanted words 2 wanted count / B.
    const u32 balanced = (bit_width(count) + bit_width(max(max(wanted, count / 16), WARP) - 1) + 1) / 3;
    const u32 depth = min(min(balanced, DEEPEST), bit_width(count / (2 * WORDS_PER_BUCKET)));
    plant_tree(count, depth, seed);
    count_buckets(count, depth);
    if (warp_index() == 0) scan_buckets(1 << depth);
    __syncthreads();
    for (u32 i = threadIdx.x; i < count; i += blockDim.x) order()[atomicAdd(&ends()[bucket_of()[i]], 1)] = i;
    __syncthreads();
  }

  // Comes after group(). Calls function(rank, word) in some thread for each of the ranks, of which there are
  // some.
  template <class Function>
  __device__ __forceinline__ void each_ranked(Ranks<u32> ranks, Function function) const {
    const u32 end = bucket_at(ranks.end - 1).end;
    for (u32 place = bucket_at(ranks.begin).begin + threadIdx.x; place < end; place += blockDim.x) {
      const W mine = words()[order()[place]];
      const Ranks<u32> bucket = bucket_at(place);
      u32 rank = bucket.begin;
#pragma unroll 4
      for (u32 other = bucket.begin; other < bucket.end; other++) rank += words()[order()[other]] < mine;
      if (ranks.begin <= rank && rank < ranks.end) function(rank, mine);
    }
  }

private:
  static __host__ __device__ constexpr u32 most_buckets(u32 capacity) {
    return capacity / WORDS_PER_BUCKET < 1 << DEEPEST ? capacity / WORDS_PER_BUCKET : 1 << DEEPEST;
  }

  // The splitters as a binary tree, in which node n has children 2n and 2n + 1.
  __device__ __forceinline__ W *tree() const { return words() + capacity; }
  // The words' indices, bucket by bucket.
  __device__ __forceinline__ u16 *order() const {
    return reinterpret_cast<u16 *>(tree() + most_buckets(capacity));
  }
  __device__ __forceinline__ u8 *bucket_of() const { return reinterpret_cast<u8 *>(order() + capacity); }
  // Each bucket's size, then its start, and in the end its end.
  __device__ __forceinline__ u32 *ends() const { return reinterpret_cast<u32 *>(bucket_of() + capacity); }

  __device__ __forceinline__ Ranks<u32> bucket_at(u32 place) const {
    const u32 bucket = bucket_of()[order()[place]];
    return {bucket ? ends()[bucket - 1] : 0, ends()[bucket]};
  }

  __device__ __forceinline__ void plant_tree(u32 count, u32 depth, u32 seed) const {
    static_assert(sizeof(W) <= WORDS_PER_BUCKET * sizeof(u16), "the splitters wait in order()");
    W *splitter = reinterpret_cast<W *>(order());
    const u32 buckets = 1 << depth, splitters = buckets - 1;
    for (u32 i = threadIdx.x; i < buckets; i += blockDim.x) {
      const u32 begin = i * count >> depth, end = (i + 1) * count >> depth;
      splitter[i] = words()[begin + __umulhi(scramble(seed - i), end - begin)];
      ends()[i] = 0;
    }
    __syncthreads();
    // A team of lanes ranks each splitter. A block's size is a power of two, so whole warps take each turn.
    const u32 team_bits = min(max(bit_width(blockDim.x >> depth), 1U) - 1, 5U), team = 1 << team_bits;
    for (u32 i = threadIdx.x >> team_bits; i < buckets; i += blockDim.x >> team_bits) {
      const W mine = splitter[i];
      u32 rank = 0;
#pragma unroll 4
      for (u32 other = threadIdx.x % team; other < splitters; other += team) rank += splitter[other] < mine;
      for (u32 distance = team / 2; distance; distance /= 2)
        rank += __shfl_xor_sync(ALL_LANES, rank, distance);
      if (i < splitters && threadIdx.x % team == 0) tree()[(buckets + rank + 1) >> __ffs(rank + 1)] = mine;
    }
    __syncthreads();
  }

  __device__ __forceinline__ void count_buckets(u32 count, u32 depth) const {
    for (u32 first = threadIdx.x; first < count; first += 2 * blockDim.x) {
      // Two searches at once hide each other's waits.
      const u32 second = first + blockDim.x;
      const W one = words()[first], other = words()[min(second, count - 1)];
      u32 node = 1, other_node = 1;
#pragma unroll 1
      for (u32 level = 0; level < depth; level++) {
        node = 2 * node + (tree()[node] < one);
        other_node = 2 * other_node + (tree()[other_node] < other);
      }
      enter(first, node - (1 << depth));
      if (second < count) enter(second, other_node - (1 << depth));
    }
    __syncthreads();
  }

  __device__ __forceinline__ void enter(u32 index, u32 bucket) const {
    bucket_of()[index] = bucket;
    atomicAdd(&ends()[bucket], 1);
  }

  __device__ __forceinline__ void scan_buckets(u32 buckets) const {
    const u32 each = ceil_div(buckets, WARP), begin = lane_index() * each, end = min(begin + each, buckets);
    u32 sum = 0;
#pragma unroll 1
    for (u32 i = begin; i < end; i++) sum += ends()[i];
    u32 start = warp_inclusive_sum(sum) - sum;
#pragma unroll 1
    for (u32 i = begin; i < end; i++) {
      const u32 size = ends()[i];
      ends()[i] = start, start += size;
    }
  }
};

} // namespace radixlab::selection
