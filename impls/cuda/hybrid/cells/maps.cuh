// Maps from keys to cells. Each keeps order: a greater key never gets a smaller result.
#pragma once

#include "cuda/hybrid/kinds.cuh"
#include "cuda/spread.cuh"
#include <cmath>

namespace radixlab::hybrid::cells {

// The sample misses the extremes by about a 4,000th of the range, so the cells reach a 512th further.
constexpr u32 RANGE_MARGIN = 512;

// Cells of equal width in the codes. The first and last also take what lies beyond them.
template <class K> struct CodeCells {
  key_order order;
  Bounds<K> range;
  Spread<K> spread;

  static __device__ __forceinline__ CodeCells over(key_order order, Bounds<K> sampled, u32 cells) {
    const K margin = (sampled.high - sampled.low) / RANGE_MARGIN + 1;
    const Bounds<K> range = {sampled.low - min(margin, sampled.low),
                             sampled.high + min(margin, ~sampled.high)};
    return {order, range, Spread<K>::over(range, cells)};
  }

  __device__ __forceinline__ u32 operator()(K key) const {
    return spread(min(max(encode(order, key), range.low), range.high));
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

  // Returns false if the values are too large, or too close together, to compute with.
  __device__ __forceinline__ bool fit(K first_key, K last_key, u32 cells) {
    constexpr Real LARGE = sizeof(K) == 4 ? 1e30 : 1e300;
    const Real from = value_of(first_key), to = value_of(last_key);
    if (std::fabs(from) > LARGE || std::fabs(to) > LARGE || std::fabs(to - from) < 1 / LARGE) return false;
    const Real margin = (to - from) / RANGE_MARGIN;
    *this = {from - margin, 1 / (to - from + 2 * margin), static_cast<float>(cells - 1)};
    return true;
  }

  __device__ __forceinline__ u32 operator()(K key) const {
    constexpr float WHOLE = 1 << 23; // added to a small number, leaves it rounded in the low bits
    const float share = __saturatef(static_cast<float>((value_of(key) - origin) * scale));
    return bit_cast<u32>(fmaf(share, last, WHOLE)) & 0xffff;
  }
};

// The survey's choice between the two.
template <class K> struct CellMap {
  CodeCells<K> by_code;
  RealCells<K> by_value;
  bool real;

  // Decides once, outside the loops over keys.
  template <class Function> __device__ __forceinline__ void visit(Function function) const {
    if (real)
      function(RealCells<K>(by_value));
    else
      function(CodeCells<K>(by_code));
  }
};

} // namespace radixlab::hybrid::cells
