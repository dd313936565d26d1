// One block selects from a source of any size. It runs rounds until the words that it keeps include the
// wanted ranks and fit in its shared memory, which nearly always takes one, and then ranks those words.
#pragma once

#include "cuda/select/sieve.cuh"

namespace radixlab::selection {

// The most ranks that a block with room for so many words can select at once, if its source does not fit.
__host__ __device__ constexpr u32 longest_slice(u32 capacity) { return capacity * 2 / 3; }

// Leaves the ranks' words in shared memory, among others. Ends with a barrier.
template <class K>
__device__ __forceinline__ Tally<K> collect(const Task<K> &task, const Source<K> &source, Ranks<K> ranks,
                                            const SharedWords<K> &shared, Odds odds) {
  __shared__ u32 kept;
  const bool fits = source.count <= shared.capacity;
  Bracket<K> bracket = Bracket<K>::everything();
  Tally<K> tally = {};
  for (bool afresh = true;; afresh = !tally.holds(ranks)) {
    odds.seed = scramble(odds.seed);
    // Words that were kept but are too many, or only some of those inside, are the next round's sample.
    u32 samples = min(tally.kept, K{shared.capacity});
    if (afresh) {
      samples = fits ? source.count : odds.samples(source.count, ranks.begin, ranks.end, shared.capacity);
      shared.draw(task, source, samples, odds.seed);
      bracket = Bracket<K>::everything(), tally = {0, source.count, samples};
      if (fits) return tally;
    }
    if (threadIdx.x == 0) kept = 0;
    bracket =
        narrow(bracket, tally.inside, ranks.without(tally.below), shared, samples, shared.capacity, odds);
    Sieve sieve(task, bracket, [&](bool wanted, Word<K> word) {
      if (!wanted) return;
      if (const u32 place = atomicAdd(&kept, 1); place < shared.capacity) shared.words()[place] = word;
    });
    sieve.read(source, 0, 1);
    tally = sieve.block_tally();
    tally.kept = kept;
    __syncthreads();
    if (tally.holds(ranks) && tally.kept_all(shared.capacity)) return tally;
  }
}

// Writes places `from` to `to` - 1 of a segment's result. The source lacks the segment's `skipped` least
// words, and has all that are wanted. Ends with a barrier.
template <class K>
__device__ __forceinline__ void block_select(const Task<K> &task, Count segment, Count length,
                                             const Source<K> &source, K skipped, Count from, Count to,
                                             u32 capacity, Odds odds) {
  const SharedWords<K> shared(capacity);
  Ranks<K> left = task.ranks(length, from, to).without(skipped);
  for (Count place = from + left.count() + threadIdx.x; place < to; place += blockDim.x)
    task.write(segment * task.k + place, Word<K>::absent(), nullptr);
  const K slice = source.count <= capacity ? capacity : longest_slice(capacity);
  for (Count place = segment * task.k + from; left.count(); odds.seed++) {
    const Ranks<K> ranks = {left.begin, left.begin + min(left.count(), slice)};
    const Tally<K> tally = collect(task, source, ranks, shared, odds);
    const u32 first = ranks.begin - tally.below, count = ranks.count();
    shared.group(tally.kept, count, odds.seed);
    shared.each_ranked({first, first + count},
                       [&](u32 rank, Word<K> word) { task.write(place + rank - first, word, source.keys); });
    __syncthreads();
    left.begin += count, place += count;
  }
}

} // namespace radixlab::selection
