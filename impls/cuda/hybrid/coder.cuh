// How hybrid's kernels read a key. Its code is the unsigned number that it sorts by. Buffers always hold the
// keys themselves, so every bit survives.
#pragma once

#include "cuda/hybrid/kinds.cuh"

namespace radixlab::hybrid {

// The order that a job asks for.
struct Ordering {
  radixlab_key_type key_type;
  radixlab_order order;
  u32 begin_bit, end_bit;
  bool nans_last;

  static Ordering of(const radixlab_job &job) {
    return {job.key_type, job.order, static_cast<u32>(job.begin_bit), static_cast<u32>(job.end_bit),
            (job.options & RADIXLAB_NANS_LAST) != 0};
  }
};

// The bits in which some key of this thread differs from `other`.
template <class K, u32 ITEMS>
__device__ __forceinline__ K differing_bits(const K (&key)[ITEMS], const Rows<ITEMS> &rows, K other) {
  K bits = 0;
  if (rows.has(ITEMS - 1)) {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) bits |= key[i] ^ other;
  } else {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) bits |= rows.has(i) ? key[i] ^ other : 0;
  }
  return bits;
}

template <class S> struct Coder {
  using K = typename S::Key;
  static constexpr K SIGN = K{1} << (BITS<K> - 1), MAGNITUDE = SIGN - 1;

  key_order order;
  u32 begin_bit;
  bool narrow;
  K mask;
  K greatest; // floats of a greater magnitude are NaNs that tie; MAGNITUDE unless NaNs go last

  static Coder of(const Ordering &wanted) {
    const key_traits key = key_traits_of(wanted.key_type);
    const key_order order = key_order_of(wanted.key_type, wanted.order);
    const u32 padding = BITS<K> - 8 * key.bytes, bits = wanted.end_bit - wanted.begin_bit;
    // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): K is never narrower than the key
    return {{order.flip << padding, order.negative << padding},
            bits ? wanted.begin_bit + padding : 0,
            padding != 0,
            bits ? ~K{0} >> (BITS<K> - bits) : 0,
            wanted.nans_last ? static_cast<K>(key_infinity(key) << padding) : MAGNITUDE};
    // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
  }

  // A negative float's code has its bits flipped, so they tell the sign unless the range holds that already.
  __device__ __forceinline__ bool ignores_constant_bits() const {
    return !order.negative || mask << begin_bit & SIGN;
  }

  // The same order, for keys whose bits below this one never vary.
  __device__ __forceinline__ Coder from_bit(u32 bit) const {
    return {order, bit, narrow, mask >> (bit - begin_bit), greatest};
  }

  __host__ __device__ bool nans_last() const { return greatest != MAGNITUDE; }

  // The whole key in order, with both zeros the same, and all NaNs too if they go last.
  __device__ __forceinline__ K rank(K key) const { return rank_of(order, one_nan(key)); }

  __device__ __forceinline__ K operator()(K key) const {
    return S::STABLE ? rank(key) >> begin_bit & mask : encode(order, key);
  }

  // A number that compares as the code does, and is quicker to find: the range's bits stay where they are.
  __device__ __forceinline__ K unshifted(K key) const {
    return S::STABLE ? rank(key) & mask << begin_bit : encode(order, key);
  }

  // The same for several keys, in as few instructions as their type allows.
  template <u32 ITEMS> __device__ __forceinline__ void unshift(K (&key)[ITEMS]) const {
    const K range = S::STABLE ? mask << begin_bit : ~K{0};
    if (!order.negative) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) key[i] = (key[i] ^ static_cast<K>(order.flip)) & range;
      return;
    }
    if (S::STABLE && nans_last()) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) key[i] = one_nan(key[i]);
    }
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      key[i] = S::STABLE ? rank_of(order, key[i]) & range : encode(order, key[i]);
  }

  // Calls function(a quicker unshifted() for this job), so that a long run of keys is spared the other cases.
  template <class Function> __device__ __forceinline__ void specialised(Function function) const {
    const K range = mask << begin_bit;
    if (!order.negative) return function([&](K key) { return (key ^ static_cast<K>(order.flip)) & range; });
    if (nans_last()) return function([&](K key) { return unshifted(key); });
    function([&](K key) { return rank_of(order, key) & range; });
  }

  // Whether a key of this thread could tie with another and yet differ: in a bit outside the range, as a zero
  // of the other sign, or as another NaN. If none does, the keys sort alike as whole keys. `other` is any one
  // of them. Narrow keys always say yes, since as whole keys their codes would be wider.
  template <u32 ITEMS>
  __device__ __forceinline__ bool ties_may_differ(const K (&key)[ITEMS], const Rows<ITEMS> &rows,
                                                  K other) const {
    if (S::MAY_BE_NARROW && narrow) return true;
    const K differences = mask != ~K{0} ? differing_bits(key, rows, other) : 0;
    K from_minus_zero = ~K{0}, largest = 0;
    if (order.negative) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) from_minus_zero = min(from_minus_zero, key[i] ^ SIGN);
    }
    if (nans_last()) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) largest = max(largest, key[i] & MAGNITUDE);
    }
    return !from_minus_zero || largest > greatest || differences & ~(mask << begin_bit);
  }

private:
  __device__ __forceinline__ K one_nan(K key) const { return (key & MAGNITUDE) > greatest ? MAGNITUDE : key; }
};

template <class S> using KeysOf = KeyArray<typename S::Key, S::MAY_BE_NARROW>;
template <class S> using PairsOf = Pairs<typename S::Key, S::MAY_BE_NARROW>;

// What a kernel reads and writes, and in which order it puts it.
template <class S> struct Move : Transfer<typename S::Key, S::MAY_BE_NARROW> { Coder<S> code; };

} // namespace radixlab::hybrid
