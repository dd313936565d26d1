/* A 64-bit mixing function for fingerprints and shuffles, in C and CUDA. */
#ifndef RADIXLAB_HARNESS_MIX_H
#define RADIXLAB_HARNESS_MIX_H

#include <stdint.h>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__ inline
#else
#define HOST_DEVICE static inline
#endif

/* A step of SplitMix64 (Steele, Lea and Flood): a bijection in which every bit depends on every other. */
HOST_DEVICE uint64_t mix64(uint64_t x) {
  x += UINT64_C(0x9e3779b97f4a7c15);
  x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
  return x ^ x >> 31;
}

#endif
