// Lets the blocks of a grid read or write an array once between them, 16 bytes a thread at a time.
#pragma once

#include "cuda/bits.cuh"

namespace radixlab {

template <class T> struct Vector {
  static constexpr u32 ITEMS = sizeof(uint4) / sizeof(T);
  T item[ITEMS];
};

// An array is a few items, then aligned vectors, then a few more items.
template <class T> struct VectorSpan {
  u32 head, tail;
  Count vectors;

  __device__ __forceinline__ VectorSpan(const T *items, Count count)
      : head(min(Count{-reinterpret_cast<std::uintptr_t>(items) % sizeof(uint4) / sizeof(T)}, count)),
        tail((count - head) % Vector<T>::ITEMS), vectors((count - head) / Vector<T>::ITEMS) {}

  // The index of the i-th item outside the vectors.
  __device__ __forceinline__ Count loose(u32 i) const {
    return i < head ? i : i + vectors * Vector<T>::ITEMS;
  }
};

// Calls function(key) for the share of one of so many blocks. It reads from the last key to the first, so
// that the next kernel finds the first keys in L2.
template <class T, class Function>
__device__ __forceinline__ void each_key(const T *keys, Count count, u32 reader, u32 readers,
                                         Function function) {
  constexpr u32 IN_FLIGHT = 4; // vectors a thread, which is enough to keep DRAM busy
  const VectorSpan<T> span(keys, count);
  if (reader == 0 && threadIdx.x < span.head + span.tail) function(keys[span.loose(threadIdx.x)]);
  const uint4 *const vectors = reinterpret_cast<const uint4 *>(keys + span.head);
  const u32 tile = IN_FLIGHT * blockDim.x;
  for (Count done = Count{reader} * tile + threadIdx.x; done < span.vectors; done += Count{readers} * tile) {
    const Count left = span.vectors - done;
    uint4 loaded[IN_FLIGHT];
#pragma unroll
    for (u32 i = 0; i < IN_FLIGHT; i++)
      loaded[i] = vectors[left - 1 - (i * blockDim.x < left ? i * blockDim.x : 0)];
#pragma unroll
    for (u32 i = 0; i < IN_FLIGHT; i++) {
      if (i * blockDim.x >= left) break;
      const auto vector = bit_cast<Vector<T>>(loaded[i]);
#pragma unroll
      for (u32 j = 0; j < Vector<T>::ITEMS; j++) function(vector.item[j]);
    }
  }
}

} // namespace radixlab
