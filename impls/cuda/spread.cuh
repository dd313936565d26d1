// Cuts a range of numbers into parts of equal width, at one multiplication a number.
#pragma once

#include "cuda/bits.cuh"

namespace radixlab {

// Both ends are included.
template <class W> struct Bounds { W low, high; };

// If there are enough parts, each number gets a part of its own, and the map is exact.
template <class K> struct Spread {
  K origin;
  u32 shift, scale;

  static __device__ __forceinline__ Spread over(Bounds<K> range, u32 parts) {
    const K span = range.high - range.low;
    // The largest scale, 2^32 - 1, maps x to x - 1, so start the origin one lower.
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

} // namespace radixlab
