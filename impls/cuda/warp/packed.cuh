// Keeps a small number for each of a thread's items, several to a register.
#pragma once

#include "cuda/ptx.cuh"

namespace radixlab {

// BITS is 8 or 16.
template <u32 ITEMS, u32 BITS> struct Packed {
  static constexpr u32 EACH = 32 / BITS;
  u32 word[ceil_div(ITEMS, EACH)];

  // Items must be set in order, from item 0.
  __device__ __forceinline__ void set(u32 item, u32 number) {
    word[item / EACH] = opaque(item % EACH ? word[item / EACH] + (number << item % EACH * BITS) : number);
  }

  __device__ __forceinline__ u32 operator[](u32 item) const {
    return __byte_perm(word[item / EACH], 0, BITS == 8 ? 0x4440 + item % 4 : 0x4410 + item % 2 * 0x22);
  }
};

} // namespace radixlab
