// Launches kernels one behind the other, and stops at the first error.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab {

// With `early`, each kernel but the first may start while the one before it runs, and must begin with
// wait_for_previous_kernel().
class Queue {
public:
  Queue(cudaStream_t stream, bool early) : stream(stream), early(early) {}

  template <class Kernel, class... Arguments>
  void add(Kernel kernel, Count blocks, u32 threads, size_t shared, const Arguments &...arguments) {
    // The first kernel follows the caller's work, which gets no overlap.
    const Launch how = {static_cast<u32>(blocks), threads, shared, stream, started && early};
    if (!error) error = launch(kernel, how, arguments...);
    started = true;
  }

  cudaError_t error = cudaSuccess;

private:
  cudaStream_t stream;
  bool early, started = false;
};

} // namespace radixlab
