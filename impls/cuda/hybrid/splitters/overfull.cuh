// For a bucket that no block can hold, which takes an unlucky sample: one block merge-sorts it in global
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

// The keys go back and forth between their place in the result and their pieces in the spare buffers.
template <class S>
__device__ __forceinline__ void sort_overfull(const Move<S> &move, const Level &level, u32 slot) {
  const Bucket bucket = level.bucket(slot);
  const Pieces pieces = level.pieces(bucket);
  const Pieces::Sums sums = pieces.add_up();
  const Count begin = bucket.group_begin + sums.lower;
  const auto each_key = [&](auto function) {
    pieces.walk(sums.before_warp, [&](u32 tile, Piece piece, Count before) {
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
  };
  const auto copy = [](const PairsOf<S> &to, Count to_at, const PairsOf<S> &from, Count from_at) {
    to.keys.set(to_at, from.keys[from_at]);
    if (S::STABLE) to.values.set(to_at, from.values[from_at]);
  };
  const auto code_at = [&](Count place) { return move.code(move.to.keys[begin + place]); };
  for (Count width = 1;; width *= 2) {
    each_key([&](Count place, Count offset) { copy(move.to, begin + place, move.from, offset); });
    if (width >= sums.keys) return;
    each_key([&](Count place, Count offset) {
      copy(move.from, offset, move.to, begin + merged_from(sums.keys, width, place, code_at));
    });
  }
}

} // namespace radixlab::hybrid::splitters
