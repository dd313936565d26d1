// Maps from keys to digits. Each keeps order: a greater key never gets a smaller result.
#pragma once

#include "cuda/hybrid/tuning.cuh"
#include "cuda/spread.cuh"
#include <cmath>

namespace radixlab::hybrid {

// A key's code is the unsigned number that it sorts by. Buffers always hold the keys themselves.
template <class K, bool STABLE> struct Coder {
  key_order order;
  u32 begin_bit;
  K mask;

  __device__ __forceinline__ K operator()(K key) const {
    return STABLE ? rank_of(order, key) >> begin_bit & mask : encode(order, key);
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

} // namespace radixlab::hybrid
