// One block finds the few least of some keys, with no sample and no second read. If so many threads' least
// words are within a bound, so are all the wanted words, and seldom many others.
#pragma once

#include "cuda/bits.cuh"
#include "cuda/ptx.cuh"
#include "cuda/select/task.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab::selection {

// A thread holds up to 32 registers of keys, in batches that it skips if there are fewer.
constexpr u32 HELD_BATCH = 8, MOST_HELD = 32;
template <class K> constexpr u32 HELD = MOST_HELD * sizeof(u32) / sizeof(K);

// How a block of some size reads keys.
template <class K> struct Deal {
  u32 key_bytes;
  typename Task<K>::Coder coder;
  K filler; // a key that none sorts after, for the places past the end
  // A thread's item i is key threadIdx.x ^ flips[i]: one of row i, which has a key for each thread. Each row
  // is shuffled, so that no pattern in the keys can give a few threads all the least.
  u32 flips[MOST_HELD];

  static Deal of(const hybrid::Ordering &ordering, u32 threads, u32 seed) {
    const auto coder = Task<K>::Coder::of(ordering);
    const u32 bytes = key_traits_of(ordering.key_type).bytes;
    const bool nans_first = coder.nans_last() && ordering.order == RADIXLAB_DESCENDING;
    const K last = nans_first ? coder.SIGN | coder.greatest : decode(coder.order, Word<K>::ONES);
    Deal deal = {bytes, coder, last >> (BITS<K> - 8 * bytes), {}};
    for (u32 i = 0; i < MOST_HELD; i++) deal.flips[i] = i * threads + (scramble(seed + i) >> 16) % threads;
    return deal;
  }
};

template <class K> struct Ranked {
  Word<K> word;
  u32 rank; // all ones in a thread that has no word
};

// The block's size is a power of two, and more than twice the number of words that are wanted.
template <class K, u32 ITEMS = HELD<K>> class BlockLeast {
  using W = Word<K>;
  static constexpr u32 BATCHES = ITEMS / HELD_BATCH;

public:
  static constexpr u32 shared_bytes(u32 threads) { return 2 * threads * sizeof(W); }

  __device__ __forceinline__ BlockLeast(const Deal<K> &deal, u32 wanted) : deal(deal), wanted(wanted) {}

  // Each of the wanted words goes to one thread, and so may some of the next. There is at least one key,
  // and key i is keys[index_of(i)].
  template <class Index> __device__ __forceinline__ Ranked<K> find(void *keys, K count, Index index_of) {
    for (K first = 0;; first += blockDim.x * ITEMS) {
      own = first + threadIdx.x, left = min(count - first, K{blockDim.x * ITEMS});
      load(keys, count, index_of);
      encode();
      const u32 carried = first ? wanted : 0;
      const Ranked<K> ranked = rank_within(find_bound(count, carried), carried);
      if (count - first == left) return ranked;
      if (ranked.rank < wanted) kept()[ranked.rank] = ranked.word;
    }
  }

private:
  const Deal<K> &deal;
  const u32 wanted;
  K own = 0;
  u32 left = 0; // the keys that the block now holds
  K code[BATCHES][HELD_BATCH] = {};

  static __device__ __forceinline__ W *kept() { return dynamic_shared<W>(); }
  template <class T> static __device__ __forceinline__ T *minima() {
    return reinterpret_cast<T *>(kept() + blockDim.x);
  }
  static __device__ __forceinline__ u32 &kept_count() {
    __shared__ u32 count;
    return count;
  }

  __device__ __forceinline__ K position(u32 item) const { return own ^ deal.flips[item]; }

  // Calls function(batch, its first item) for the batches that have keys.
  template <class Function> __device__ __forceinline__ void each_batch(Function function) {
#pragma unroll
    for (u32 i = 0; i < BATCHES; i++) {
      if (i && i * HELD_BATCH * blockDim.x >= left) return;
      function(code[i], i * HELD_BATCH);
    }
  }

  // Calls function(code, item) for every item of those.
  template <class Function> __device__ __forceinline__ void each(Function function) {
    each_batch([&](K(&batch)[HELD_BATCH], u32 first) {
#pragma unroll
      for (u32 i = 0; i < HELD_BATCH; i++) function(batch[i], first + i);
    });
  }

  // Nothing here uses a key, so all the loads overlap.
  template <class Index> __device__ __forceinline__ void load(void *keys, K count, Index index_of) {
    const K filler = opaque(deal.filler);
    with_width<K>(keys, deal.key_bytes, [&](auto *typed) {
      each([&](K &key, u32 item) {
        key = position(item) < count ? load_once(typed + index_of(position(item))) : filler;
      });
    });
  }

  __device__ __forceinline__ u32 padding() const { return BITS<K> - 8 * deal.key_bytes; }

  __device__ __forceinline__ void encode() {
    if (padding()) each([&](K &key, u32) { key <<= padding(); });
    deal.coder.specialised([&](auto unshift) { each([&](K &key, u32) { key = unshift(key); }); });
  }

  template <class T> struct Bound {
    T value;
    u32 minima; // within it, or all ones if there is no bound
  };

  // Tries 32 of the threads' minima, and takes the least that has enough within it. Holds barriers.
  template <class T> __device__ __forceinline__ Bound<T> bound_of(T least) const {
    __shared__ u32 within[WARP];
    const u32 warps = blockDim.x / WARP;
    minima<T>()[threadIdx.x] = least;
    if (threadIdx.x < WARP) within[threadIdx.x] = 0;
    __syncthreads();
    const T tried = minima<T>()[lane_index() * warps];
    u32 found = 0;
#pragma unroll 8
    for (u32 i = 0; i < WARP; i++) found += !(tried < minima<T>()[warp_index() * WARP + i]);
    atomicAdd(&within[lane_index()], found);
    __syncthreads();
    found = within[lane_index()];
    const u32 best = warp_reduce(found >= wanted ? found * WARP + lane_index() : ~0U, Min{});
    return {minima<T>()[best % WARP * warps], best == ~0U ? best : best / WARP};
  }

  // Compares codes alone, which is quicker, unless many of the minima tie.
  __device__ __forceinline__ W find_bound(K count, u32 carried) {
    if (threadIdx.x == 0) kept_count() = carried;
    K least = W::ONES;
    each([&](K mine, u32) { least = min(least, mine); });
    const Bound<K> by_code = bound_of(least);
    const W known =
        carried ? kept()[carried - 1] : W{count - 1, deal.coder.unshifted(deal.filler << padding())};
    if (by_code.minima <= wanted + blockDim.x / 4) return Min{}(known, W{W::ONES, by_code.value});
    K first = W::ONES;
    each([&](K mine, u32 item) { first = min(first, mine == least ? position(item) : W::ONES); });
    __syncthreads();
    const Bound<W> by_word = bound_of(W{first, least});
    return by_word.minima == ~0U ? known : Min{}(known, by_word.value);
  }

  __device__ __forceinline__ void keep_within(W bound) {
    u32 passed = 0;
    if (bound.position == W::ONES)
      each([&](K mine, u32 item) { passed |= mine <= bound.code ? 1U << item : 0; });
    else
      each([&](K mine, u32 item) { passed |= bound < W{position(item), mine} ? 0 : 1U << item; });
    if (!passed) return;
    u32 place = atomicAdd(&kept_count(), __popc(passed));
    for (; passed && place < blockDim.x; passed &= passed - 1) {
      const u32 item = __ffs(passed) - 1;
      K of_batch[BATCHES];
#pragma unroll
      for (u32 i = 0; i < BATCHES; i++) of_batch[i] = pick<HELD_BATCH>(code[i], item);
      kept()[place++] = {position(item), pick<BATCHES>(of_batch, item / HELD_BATCH)};
    }
  }

  // If more words pass than there are threads, those that were kept give a tighter bound. Ends with a
  // barrier.
  __device__ __forceinline__ Ranked<K> rank_within(W bound, u32 carried) {
    for (;;) {
      keep_within(bound);
      __syncthreads();
      const u32 passed = kept_count(), words = min(passed, blockDim.x);
      Ranked<K> mine = {W::absent(), ~0U};
      if (threadIdx.x < words) {
        mine = {kept()[threadIdx.x], 0};
#pragma unroll 8
        for (u32 i = 0; i < words; i++) mine.rank += kept()[i] < mine.word;
      }
      __syncthreads();
      if (passed == words) return mine;
      if (mine.rank == wanted - 1) minima<W>()[0] = mine.word, kept_count() = carried;
      __syncthreads();
      bound = minima<W>()[0];
    }
  }
};

} // namespace radixlab::selection
