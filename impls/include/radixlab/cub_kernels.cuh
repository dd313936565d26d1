// The small kernels that <radixlab/cub.cuh> needs beside the library's sort.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cuda_runtime.h>
#include <iterator>
#include <type_traits>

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

// CUB asks no more of an iterator over offsets than [], so it may have no value_type.
template <class Iterator, class = void> struct OffsetOf {
  using Type = std::decay_t<decltype(std::declval<Iterator &>()[0])>;
};
template <class Iterator>
struct OffsetOf<Iterator, std::void_t<typename std::iterator_traits<Iterator>::value_type>> {
  using Type = typename std::iterator_traits<Iterator>::value_type;
};

// The sort takes arrays of unsigned words, and CUB any two iterators, whose empty segments may lie anywhere.
template <class Begin, class End, class Word>
__global__ void store_segments(Segments<Begin, End> segments, std::int64_t count, Word *begins, Word *ends) {
  static_assert(std::is_integral_v<typename OffsetOf<Begin>::Type> &&
                    std::is_integral_v<typename OffsetOf<End>::Type>,
                "radixlab: offsets are integers");
  for (std::int64_t i = first_item(); i < segments.count; i += item_stride()) {
    const auto begin = static_cast<std::int64_t>(segments.begin[i]);
    const auto end = static_cast<std::int64_t>(segments.end[i]);
    const bool empty = end <= begin;
    // The call has returned by now, so only a failed kernel can tell the caller that nothing was sorted.
    if (!empty && (begin < 0 || end > count)) {
      printf("radixlab: segment %lld lies outside num_items\n", static_cast<long long>(i));
      __trap();
    }
    begins[i] = empty ? 0 : static_cast<Word>(begin);
    ends[i] = empty ? 0 : static_cast<Word>(end);
  }
}

// A value as plain bytes, since its own type need not be assignable.
template <std::size_t BYTES, std::size_t ALIGNMENT> struct alignas(ALIGNMENT) Bytes {
  unsigned char bytes[BYTES];
};

// The sort carries `positions` to `sources`, but only within the segments. Elsewhere this mark stays.
template <class Word> constexpr Word IN_NO_SEGMENT = ~Word{0};

template <class Word> __global__ void number_items(Word *positions, Word *sources, std::size_t count) {
  for (std::size_t i = first_item(); i < count; i += item_stride()) {
    positions[i] = static_cast<Word>(i);
    sources[i] = IN_NO_SEGMENT<Word>;
  }
}

template <class Value, class Word>
__global__ void gather_segments(const Value *in, Value *out, const Word *sources, std::size_t count) {
  for (std::size_t i = first_item(); i < count; i += item_stride())
    if (sources[i] < count) out[i] = in[sources[i]];
}

} // namespace radixlab::cub_job
