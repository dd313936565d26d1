// Small operations on the bits of a word.
#pragma once

#include "cuda/platform.cuh"
#include <cstring>

namespace radixlab {

__device__ __forceinline__ u32 bit_width(u32 x) { return 32 - __clz(x); }
__device__ __forceinline__ u32 bit_width(u64 x) { return 64 - __clzll(x); }

template <class To, class From> __device__ __forceinline__ To bit_cast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// A hash: neighbouring numbers give unrelated results.
__host__ __device__ __forceinline__ u32 scramble(u32 x) {
  x = (x + 1) * 0x9e3779b9;
  x = (x ^ x >> 15) * 0x2c1b3c6d;
  return (x ^ x >> 12) * 0x297a2d39;
}

} // namespace radixlab
