// The two small kernels that <radixlab/cub.cuh> needs beside the library's sort.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda_runtime.h>

namespace radixlab::cub_job {

template <class Begin, class End> struct Segments {
  std::int64_t count;
  Begin begin;
  End end;
};
template <class Begin, class End> Segments(std::int64_t, Begin, End) -> Segments<Begin, End>;

constexpr unsigned THREADS = 256;

// Runs a kernel whose threads stride over `count` items.
template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), std::size_t count, void *stream, Arguments... arguments) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(static_cast<unsigned>(std::min<std::size_t>(count / THREADS + 1, 1 << 20)));
  config.blockDim = dim3(THREADS);
  config.stream = static_cast<cudaStream_t>(stream);
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

__device__ inline std::size_t first_item() { return std::size_t{blockIdx.x} * THREADS + threadIdx.x; }
__device__ inline std::size_t item_stride() { return std::size_t{gridDim.x} * THREADS; }

template <class Begin, class End>
__global__ void store_offsets(Segments<Begin, End> segments, std::uint64_t *offsets) {
  const std::size_t count = segments.count;
  for (std::size_t i = first_item(); i <= count; i += item_stride())
    offsets[i] = i < count ? std::uint64_t(segments.begin[i]) : std::uint64_t(segments.end[i - 1]);
}

// A value as plain bytes, since its own type need not be assignable.
template <std::size_t BYTES, std::size_t ALIGNMENT> struct alignas(ALIGNMENT) Bytes {
  unsigned char bytes[BYTES];
};

// An argsort's indices count from their segment's start, which each thread finds by bisection.
template <class Value, class Index, class Offset>
__global__ void gather_segments(const Value *in, Value *out, const Index *index, std::size_t count,
                                const Offset *offsets, std::size_t segments) {
  for (std::size_t i = first_item(); i < count; i += item_stride()) {
    if (i < offsets[0] || i >= offsets[segments]) continue;
    std::size_t low = 0, high = segments;
    while (high - low > 1) {
      const std::size_t middle = (low + high) / 2;
      (offsets[middle] <= i ? low : high) = middle;
    }
    const std::size_t source = std::size_t{offsets[low]} + index[i];
    if (source < count) out[i] = in[source]; // false only after invalid offsets
  }
}

} // namespace radixlab::cub_job
