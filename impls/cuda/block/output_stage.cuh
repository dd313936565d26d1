// Collects a block's output in shared memory, and writes it as one run. The stage starts at the same offset
// from a 16-byte boundary as the output does, so all but the ends move in whole vectors.
#pragma once

#include "cuda/ptx.cuh"

namespace radixlab {

template <class T> class OutputStage {
  static constexpr u32 VECTOR = sizeof(uint4) / sizeof(T);

public:
  static __host__ __device__ constexpr size_t shared_bytes(u32 items) {
    return (size_t{items} + VECTOR) * sizeof(T);
  }

  // It lies `offset` bytes into the block's dynamic shared memory.
  __device__ __forceinline__ OutputStage(u32 offset, T *output)
      : stage(reinterpret_cast<T *>(
            dynamic_shared<u8>() +
            opaque(offset + static_cast<u32>(reinterpret_cast<std::uintptr_t>(output) % sizeof(uint4))))),
        output(output) {}

  __device__ __forceinline__ T &operator[](u32 place) const { return stage[place]; }

  // Comes after finish_shared_writes() and a barrier, and wait_for_copies() comes after it.
  __device__ __forceinline__ void write(u32 count) const {
    const u32 head =
        min(static_cast<u32>(-reinterpret_cast<std::uintptr_t>(output) / sizeof(T) % VECTOR), count);
    const u32 body = (count - head) / VECTOR * VECTOR, me = threadIdx.x;
    copy_to_global(output + head, stage + head, body * sizeof(T));
    if (me < head) output[me] = stage[me];
    if (head + body + me < count) output[head + body + me] = stage[head + body + me];
  }

private:
  T *stage, *output;
};

} // namespace radixlab
