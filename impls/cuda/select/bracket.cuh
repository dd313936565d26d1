// A round of selection: a sample gives a bracket, which is two words that should have the wanted ranks
// between them, and one read counts the words below the bracket and keeps those inside.
#pragma once

#include "cuda/select/block_least.cuh"
#include "cuda/select/shared_words.cuh"

namespace radixlab::selection {

template <class K> struct Bracket {
  static constexpr u32 KEEP_ALL = ~0U;

  Word<K> low, high; // both included
  // Where too many words lie inside, only those whose hash is at most this are kept, as a larger sample.
  u32 keep_to;
  u32 seed;

  static __device__ __forceinline__ Bracket everything() {
    return {Word<K>::least(), Word<K>::absent(), KEEP_ALL, 0};
  }
};

// What a read found.
template <class K> struct Tally {
  K below, inside;
  K kept; // including those that found no room

  __device__ __forceinline__ bool holds(Ranks<K> ranks) const {
    return below <= ranks.begin && ranks.end - below <= inside;
  }
  __device__ __forceinline__ bool kept_all(Count room) const { return kept == inside && kept <= room; }
};

template <class K>
__device__ __forceinline__ SampleRanks around(Odds odds, K count, Ranks<K> ranks, u32 samples) {
  return odds.around(static_cast<float>(count), static_cast<float>(ranks.begin),
                     static_cast<float>(ranks.end), samples);
}

// The bracket between the chosen samples of `count` words, for a read that has room for `room` words.
template <class K>
__device__ __forceinline__ Bracket<K> between(Word<K> low, Word<K> high, K count, SampleRanks chosen,
                                              u32 samples, Count room, u32 seed) {
  constexpr float CROWDED = 0.9F, SAMPLE_FILL = 0.75F; // as parts of the room
  const float fill = Odds::between(static_cast<float>(count), chosen, samples) / static_cast<float>(room);
  const bool keep_all = count <= room || fill <= CROWDED;
  return {low, high, keep_all ? Bracket<K>::KEEP_ALL : static_cast<u32>(0x1p32F * SAMPLE_FILL / fill), seed};
}

// The block narrows `known` to the ranks among its `count` words, of which it holds so many samples. Ends
// with a barrier.
template <class K>
__device__ __forceinline__ Bracket<K> narrow(const Bracket<K> &known, K count, Ranks<K> ranks,
                                             const SharedWords<K> &shared, u32 samples, Count room,
                                             Odds odds) {
  __shared__ Word<K> limit[2];
  const SampleRanks chosen = around(odds, count, ranks, samples);
  if (threadIdx.x == 0) limit[0] = known.low, limit[1] = known.high;
  if (samples) shared.group(samples, 2, odds.seed);
#pragma unroll 1
  for (u32 side = 0; side < 2; side++) {
    const u32 rank = side ? chosen.high : chosen.low;
    if (rank < samples) shared.each_ranked({rank, rank + 1}, [&](u32, Word<K> word) { limit[side] = word; });
  }
  __syncthreads();
  return between(limit[0], limit[1], count, chosen, samples, room, odds.seed);
}

// Whether the bracket needs only one of the least samples, as that of a top-k does, and so many threads can
// find it.
__host__ __device__ inline bool is_top(SampleRanks chosen, u32 samples, u32 threads) {
  return chosen.low < 0 && static_cast<u32>(chosen.high) < samples &&
         5 * static_cast<u32>(chosen.high + 1) < 2 * threads;
}

// A quicker way to such a bracket, which draws its own samples from a segment's keys. Ends with a barrier.
template <class K>
__device__ __forceinline__ Bracket<K> bracket_top(const Deal<K> &deal, char *keys, K count,
                                                  SampleRanks chosen, u32 samples, Count room, u32 seed) {
  __shared__ Word<K> limit;
  const Strata strata(count, samples, seed);
  const Ranked<K> mine = BlockLeast<K, HELD<K> / 2>(deal, chosen.high + 1).find(keys, samples, strata);
  if (mine.rank == static_cast<u32>(chosen.high))
    limit = {static_cast<K>(strata(mine.word.position)), mine.word.code};
  __syncthreads();
  return between(Word<K>::least(), limit, count, chosen, samples, room, seed);
}

} // namespace radixlab::selection
