// What CUB's two selections share.
#pragma once

#include "peers.cuh"
#include <cuda/iterator>
#include <cuda/std/execution>
#include <cuda/stream>

namespace radixlab::peers {

// CUB always writes the keys, and a job may want only their positions.
template <class Key> struct WriteIfWanted {
  Key *keys;
  size_t start;
  __device__ void operator()(std::ptrdiff_t i, Key key) const {
    if (keys) keys[start + i] = key;
  }
};

template <class Key> __host__ __device__ auto selected_keys(Key *keys, size_t start) {
  return cuda::make_tabulate_output_iterator(WriteIfWanted<Key>{keys, start});
}

template <class... Requirements> auto environment(const radixlab_job &job, Requirements... requirements) {
  return cuda::std::execution::env{cuda::stream_ref{static_cast<cudaStream_t>(job.stream)},
                                   cuda::execution::require(requirements...)};
}

} // namespace radixlab::peers
