// A round of selection: a sample gives a bracket, which is two words that should have the wanted ranks
// between them, and one read counts the words below the bracket and keeps those inside.
#pragma once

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

// The block narrows `known` to the ranks among its `count` words, of which it holds so many samples. The next
// read has room for `room` words. Ends with a barrier.
template <class K>
__device__ __forceinline__ Bracket<K> narrow(const Bracket<K> &known, K count, Ranks<K> ranks,
                                             const SharedWords<K> &shared, u32 samples, Count room,
                                             Odds odds) {
  __shared__ Word<K> limit[2];
  const auto real = [](auto number) { return static_cast<float>(number); };
  const SampleRanks chosen = odds.around(real(count), real(ranks.begin), real(ranks.end), samples);
  if (threadIdx.x == 0) limit[0] = known.low, limit[1] = known.high;
  if (samples) shared.group(samples, 2, odds.seed);
#pragma unroll 1
  for (u32 side = 0; side < 2; side++) {
    const u32 rank = side ? chosen.high : chosen.low;
    if (rank < samples) shared.each_ranked({rank, rank + 1}, [&](u32, Word<K> word) { limit[side] = word; });
  }
  __syncthreads();

  constexpr float CROWDED = 0.9F, SAMPLE_FILL = 0.75F; // as parts of the room
  const float fill = Odds::between(real(count), chosen, samples) / real(room);
  const bool keep_all = count <= room || fill <= CROWDED;
  return {limit[0], limit[1],
          keep_all ? Bracket<K>::KEEP_ALL : static_cast<u32>(0x1p32F * SAMPLE_FILL / fill), odds.seed};
}

} // namespace radixlab::selection
