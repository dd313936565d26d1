// For a bucket that no block can hold, which takes an unlucky sample: one block sorts it in global
// memory. That is slow, but it needs no more memory and no further launch.
#pragma once

#include "cuda/hybrid/splitters/level.cuh"

namespace radixlab::hybrid::splitters {

// Where output `place` comes from when neighbouring runs of `width` keys are merged.
template <class CodeAt>
__device__ inline Count merged_from(Count count, Count width, Count place, CodeAt code_at) {
  const Count begin = place & -(2 * width), middle = min(begin + width, count),
              end = min(middle + width, count);
  // The first run is taken up to `a`, and the second up to `both - a`.
  const Count both = middle + place;
  Count a = max(both, begin + end) - end, limit = min(place, middle);
  while (a < limit) {
    const Count guess = (a + limit) / 2;
    if (code_at(guess) <= code_at(both - 1 - guess))
      a = guess + 1;
    else
      limit = guess;
  }
  const Count b = both - a;
  return a < middle && (b == end || code_at(a) <= code_at(b)) ? a : b;
}

// Calls function(place in the bucket, index in the spare buffers) for each key. Ends with a barrier.
template <class Function>
__device__ __forceinline__ void each_key_of(const Level &level, const Bucket &bucket,
                                            const Pieces::Sums &sums, Function function) {
  level.pieces(bucket).walk(sums.before_warp, [&](u32 tile, Piece piece, Count before) {
    for (u32 lanes = __ballot_sync(ALL_LANES, piece.length); lanes; lanes &= lanes - 1) {
      const u32 lane = __ffs(lanes) - 1, length = __shfl_sync(ALL_LANES, piece.length, lane);
      const Count place = __shfl_sync(ALL_LANES, before, lane);
      const Count offset =
          __shfl_sync(ALL_LANES, bucket.group_begin + Count{tile} * level.tile + piece.start, lane);
#pragma unroll 1
      for (u32 i = lane_index(); i < length; i += WARP) function(place + i, offset + i);
    }
  });
  __syncthreads();
}

// The keys go back and forth between their place in the result and their pieces in the spare buffers.
template <class S>
__device__ __forceinline__ void merge_overfull(const Move<S> &move, const Level &level, const Bucket &bucket,
                                               const Pieces::Sums &sums) {
  const Count begin = bucket.group_begin + sums.lower;
  const auto copy = [](const PairsOf<S> &to, Count to_at, const PairsOf<S> &from, Count from_at) {
    to.keys.set(to_at, from.keys[from_at]);
    if (S::STABLE) to.values.set(to_at, from.values[from_at]);
  };
  const auto code_at = [&](Count place) { return move.code(move.to.keys[begin + place]); };
  for (Count width = 1;; width *= 2) {
    each_key_of(level, bucket, sums,
                [&](Count place, Count offset) { copy(move.to, begin + place, move.from, offset); });
    if (width >= sums.keys) return;
    each_key_of(level, bucket, sums, [&](Count place, Count offset) {
      copy(move.from, offset, move.to, begin + merged_from(sums.keys, width, place, code_at));
    });
  }
}

// A bitonic network in which every comparator ascends, so that it takes any count. Calls order(i, j), with i
// below j, for each comparator.
template <class Order> __device__ __forceinline__ void run_network(Count count, Order order) {
  for (Count width = 1; width < count; width *= 2)
    for (Count step = width; step; step /= 2) {
#pragma unroll 1
      for (Count i = threadIdx.x; i < count; i += blockDim.x) {
        const Count j = i ^ (step == width ? 2 * width - 1 : step);
        if (i < j && j < count) order(i, j);
      }
      __syncthreads();
    }
}

// Where the result has no keys, they stay in the spare buffers, and the result's values hold their offsets
// there until those are sorted. Offsets rise with the keys' positions, so they break ties.
template <class S>
__device__ __forceinline__ void rank_overfull(const Move<S> &move, const Level &level, const Bucket &bucket,
                                              const Pieces::Sums &sums) {
  const ValueArray &result = move.to.values;
  const Count first = bucket.group_begin, begin = first + sums.lower;
  // Where segments overlap, another block may write there too.
  const auto offset = [&](Count i) {
    return min(Count{result[begin + i]}, level.count.capacity - 1 - first);
  };
  each_key_of(level, bucket, sums, [&](Count place, Count at) { result.set(begin + place, at - first); });
  run_network(sums.keys, [&](Count i, Count j) {
    const Count a = offset(i), b = offset(j);
    const auto code_a = move.code(move.from.keys[first + a]), code_b = move.code(move.from.keys[first + b]);
    if (code_b < code_a || (code_b == code_a && b < a)) result.set(begin + i, b), result.set(begin + j, a);
  });
#pragma unroll 1
  for (Count i = threadIdx.x; i < sums.keys; i += blockDim.x)
    result.set(begin + i, move.from.values[first + offset(i)]);
}

template <class S>
__device__ __forceinline__ void sort_overfull(const Move<S> &move, const Level &level, u32 slot) {
  const Bucket bucket = level.bucket(slot);
  const Pieces::Sums sums = level.pieces(bucket).add_up();
  if (S::STABLE && !move.writes_keys)
    rank_overfull(move, level, bucket, sums);
  else
    merge_overfull(move, level, bucket, sums);
}

} // namespace radixlab::hybrid::splitters
