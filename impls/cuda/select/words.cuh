// What a selection compares. A word is a key's code joined to its position in the segment, so no two words
// tie, and their order is that of the stable sort.
#pragma once

#include "cuda/arrays.cuh"

namespace radixlab::selection {

// K is u32 if the keys and the positions both fit that, and otherwise u64.
template <class K> struct alignas(2 * sizeof(K)) Word {
  K position, code;

  static constexpr K ONES = ~K{0};

  static __device__ __forceinline__ Word least() { return {0, 0}; }
  // No key has this position. It stands for a rank that the segment does not have.
  static __device__ __forceinline__ Word absent() { return {ONES, ONES}; }

  __device__ __forceinline__ bool exists() const { return position != ONES; }
  __device__ __forceinline__ bool operator<(const Word &other) const { return joined() < other.joined(); }

private:
  __device__ __forceinline__ auto joined() const {
    using Joined = std::conditional_t<sizeof(K) == sizeof(u32), u64, __uint128_t>;
    return Joined{code} << BITS<K> | position;
  }
};

// item[index % COUNT], without the local memory that such an index would cost.
template <u32 COUNT, class K> __device__ __forceinline__ K pick(const K *item, u32 index) {
  if constexpr (COUNT == 1) {
    return item[0];
  } else {
    const K lower = pick<COUNT / 2>(item, index), upper = pick<COUNT / 2>(item + COUNT / 2, index);
    return index & COUNT / 2 ? upper : lower;
  }
}

// Words in global memory, laid out so that the sort can take them: a word of 8 bytes is a key, and one of 16
// is a key and a value.
template <class K> struct List {
  u64 *at;
  u64 *positions; // only for words of 16 bytes

  __device__ __forceinline__ List from(Count index) const {
    return {at + index, sizeof(K) == sizeof(u64) ? positions + index : nullptr};
  }

  __device__ __forceinline__ Word<K> operator[](Count index) const {
    const u64 stored = at[index];
    if constexpr (sizeof(K) == sizeof(u64))
      return {positions[index], stored};
    else
      return {static_cast<K>(stored), static_cast<K>(stored >> 32)};
  }

  __device__ __forceinline__ void set(Count index, Word<K> word) const {
    if constexpr (sizeof(K) == sizeof(u64))
      at[index] = word.code, positions[index] = word.position;
    else
      at[index] = u64{word.code} << 32 | word.position;
  }
};

// The ranks from `begin` to `end` - 1.
template <class K> struct Ranks {
  K begin, end;

  __host__ __device__ __forceinline__ K count() const { return end - begin; }
  // The same words' ranks, once so many lesser ones are left out.
  __device__ __forceinline__ Ranks without(K below) const { return {begin - below, end - below}; }
};

} // namespace radixlab::selection
