// Hands out consecutive pieces of a sort's scratch.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab {

// From address 0 it only measures.
struct Carver {
  std::uintptr_t at;

  template <class T> void take(T *&piece, size_t count) {
    piece = reinterpret_cast<T *>(at); // NOLINT(performance-no-int-to-ptr): may be a mere offset
    at += round_up<size_t>(count * sizeof(T), SCRATCH_ALIGNMENT);
  }
};

} // namespace radixlab
