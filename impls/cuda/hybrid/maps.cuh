// Maps from keys to digits. Each keeps order: a greater key never gets a smaller result.
#pragma once

#include "cuda/hybrid/tuning.cuh"
#include <cmath>
#include <cstring>

namespace radixlab::hybrid {

__device__ __forceinline__ u32 bit_width(u32 x) { return 32 - __clz(x); }
__device__ __forceinline__ u32 bit_width(u64 x) { return 64 - __clzll(x); }

template <class To, class From> __device__ __forceinline__ To bit_cast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// A key's code is the unsigned number that it sorts by. Buffers always hold the keys themselves.
template <class K, bool STABLE> struct Coder {
  key_order order;
  u32 begin_bit;
  K mask;

  __device__ __forceinline__ K operator()(K key) const {
    return STABLE ? rank_of(order, key) >> begin_bit & mask : encode(order, key);
  }
};

template <class W> struct Bounds { W low, high; };

// Cuts a range into equal parts; if there are enough parts, each number is its own.
template <class K> struct Spread {
  K origin;
  u32 shift, scale;

  static __device__ __forceinline__ Spread over(Bounds<K> range, u32 parts) {
    const K span = range.high - range.low;
    // No scale is quite 1, but the largest takes 1 off.
    if (span < parts) return {range.low - 1, 0, ~0U};
    // Rounding must never push the last number into a part past the end.
    constexpr float JUST_UNDER_2_32 = 4294963200.0F;
    const u32 shift = max(bit_width(span), 32U) - 32;
    const float width = static_cast<float>(static_cast<u32>(span >> shift)) + 1;
    return {range.low, shift,
            static_cast<u32>(__fdividef(static_cast<float>(parts), width) * JUST_UNDER_2_32)};
  }

  __device__ __forceinline__ bool exact() const { return scale == ~0U; }

  __device__ __forceinline__ u32 operator()(K number) const {
    return __umulhi(sizeof(K) == 4 ? number - origin : (number - origin) >> shift, scale);
  }
};

// Cells of equal width in the codes. The first and last also take what lies beyond them.
template <class K, bool STABLE> struct CodeCells {
  Coder<K, STABLE> code;
  Bounds<K> range;
  Spread<K> spread;

  __device__ __forceinline__ u32 operator()(K key) const {
    return spread(min(max(code(key), range.low), range.high));
  }
};

// Cells of equal width in a float's value. Measurements are smooth there, and crowd into a few exponents.
template <class K> struct RealCells {
  using Real = std::conditional_t<sizeof(K) == 4, float, double>;
  Real origin, scale; // scale is negative in a descending sort
  float last;

  // NaNs become huge numbers of their sign, which land in the end cells.
  static __device__ __forceinline__ Real value_of(K key) {
    constexpr u32 SIGN = 1U << 31, HUGE_TOP = sizeof(K) == 4 ? 0x7f000000 : 0x7fe00000;
    const u32 top = key >> (BITS<K> - 32), tame = min(top & ~SIGN, HUGE_TOP) | (top & SIGN);
    return bit_cast<Real>(static_cast<K>(sizeof(K) == 4 ? tame : u64{tame} << 32 | static_cast<u32>(key)));
  }

  __device__ __forceinline__ u32 operator()(K key) const {
    constexpr float WHOLE = 1 << 23; // added to a small number, leaves it rounded in the low bits
    const float share = __saturatef(static_cast<float>((value_of(key) - origin) * scale));
    return bit_cast<u32>(fmaf(share, last, WHOLE)) & 0xffff;
  }
};

// The survey's choice between the two.
template <class K, bool STABLE> struct CellMap {
  CodeCells<K, STABLE> by_code;
  RealCells<K> by_value;
  bool real;

  // Decides once, outside the loops over keys.
  template <class Function> __device__ __forceinline__ void visit(Function function) const {
    if (real)
      function(RealCells<K>(by_value));
    else
      function(CodeCells<K, STABLE>(by_code));
  }
};

// Counts the splitters that a key's code reaches, by a binary search in shared memory.
template <class K, bool STABLE> struct SplitterTree {
  Coder<K, STABLE> code;
  const K *node;
  u32 depth;

  // Each level is stored together, so that lanes fall on different banks, and in bit-reversed order, so that
  // a step down the tree is one conditional add.
  static __device__ __forceinline__ u32 node_of(u32 splitter, u32 depth) {
    const u32 below = __ffs(splitter), level = depth - below;
    return (1U << level) + (level ? __brev(splitter >> below) >> (32 - level) : 0);
  }

  template <class Function> __device__ __forceinline__ void visit(Function function) const {
    function(*this);
  }

  // Four searches at once hide each other's waits.
  __device__ __forceinline__ void four(const K *key, u32 (&digit)[4]) const {
    K sought[4];
    u32 path[4]; // in bytes
#pragma unroll
    for (u32 i = 0; i < 4; i++) sought[i] = code(key[i]), path[i] = 0;
#pragma unroll
    for (u32 level = 0; 1U << level < MOST_DIGITS; level++) {
      if (1U << level >= FEWEST_DIGITS && level >= depth) break;
      const char *row = reinterpret_cast<const char *>(node + (1U << level));
#pragma unroll
      for (u32 i = 0; i < 4; i++)
        if (sought[i] >= *reinterpret_cast<const K *>(row + path[i])) path[i] += sizeof(K) << level;
    }
#pragma unroll
    for (u32 i = 0; i < 4; i++) digit[i] = __brev(path[i]) >> ((sizeof(K) == 4 ? 30 : 29) - depth);
  }
};

template <class Reader, class K>
__device__ __forceinline__ void read_four(const Reader &reader, const K *key, u32 (&digit)[4]) {
#pragma unroll
  for (u32 i = 0; i < 4; i++) digit[i] = reader(key[i]);
}

template <class K, bool STABLE>
__device__ __forceinline__ void read_four(const SplitterTree<K, STABLE> &tree, const K *key,
                                          u32 (&digit)[4]) {
  tree.four(key, digit);
}

} // namespace radixlab::hybrid
