// Finds a key's bucket: the number of splitters that its code reaches, by a binary search in shared memory.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab {

// It has up to 2^DEEPEST buckets.
template <class K, u32 DEEPEST = 8> struct SplitterTree {
  static constexpr u32 SHALLOWEST = DEEPEST - 4;

  const K *node;
  u32 depth;

  // Each level is stored together, so that lanes fall on different banks, and in bit-reversed order, so that
  // a step down the tree is one conditional add.
  static __device__ __forceinline__ u32 node_of(u32 splitter, u32 depth) {
    const u32 below = __ffs(splitter), level = depth - below;
    return (1U << level) + (level ? __brev(splitter >> below) >> (32 - level) : 0);
  }

  // Four searches at once hide each other's waits.
  __device__ __forceinline__ void four(const K (&code)[4], u32 (&bucket)[4]) const {
    u32 path[4] = {}; // in bytes
#pragma unroll
    for (u32 level = 0; level < DEEPEST; level++) {
      if (level >= SHALLOWEST && level >= depth) break;
      const char *row = reinterpret_cast<const char *>(node + (1U << level));
#pragma unroll
      for (u32 i = 0; i < 4; i++)
        if (code[i] >= *reinterpret_cast<const K *>(row + path[i])) path[i] += sizeof(K) << level;
    }
#pragma unroll
    for (u32 i = 0; i < 4; i++) bucket[i] = __brev(path[i]) >> ((sizeof(K) == 4 ? 30 : 29) - depth);
  }
};

} // namespace radixlab
