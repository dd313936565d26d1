// cub::DeviceRadixSort at its best: on DoubleBuffers, with the result left where it lands.
#pragma once

#include "peers.cuh"
#include <cub/device/device_radix_sort.cuh>

namespace radixlab::peers {

template <class T> cub::DoubleBuffer<T> double_buffer(void *current, void *alternate) {
  return {static_cast<T *>(current), static_cast<T *>(alternate)};
}

// Calls sort(keys), or sort(keys, values) unless Value is nullptr_t, and notes where the result has landed.
template <class Key, class Value, class Sort> cudaError_t on_double_buffers(radixlab_job &job, Sort sort) {
  auto keys = double_buffer<Key>(job.keys, job.keys_alt);
  cudaError_t error;
  if constexpr (std::is_null_pointer_v<Value>) {
    error = sort(keys);
  } else {
    auto values = double_buffer<Value>(job.values, job.values_alt);
    error = sort(keys, values);
    job.sorted_values = values.Current();
  }
  job.sorted_keys = keys.Current();
  return error;
}

// CUB picks its tuning by the type of the count.
template <class Count, class Key, class Value, bool DESCENDING> cudaError_t cub_radix_of(radixlab_job &job) {
  return on_double_buffers<Key, Value>(job, [&](auto &...buffers) {
    using Sort = cub::DeviceRadixSort;
    const auto count = static_cast<Count>(job.count);
    const auto stream = static_cast<cudaStream_t>(job.stream);
    const int begin = job.begin_bit, end = job.end_bit;
    constexpr bool PAIRS = sizeof...(buffers) == 2;
    if constexpr (PAIRS && DESCENDING)
      return Sort::SortPairsDescending(job.scratch, job.scratch_bytes, buffers..., count, begin, end, stream);
    else if constexpr (PAIRS)
      return Sort::SortPairs(job.scratch, job.scratch_bytes, buffers..., count, begin, end, stream);
    else if constexpr (DESCENDING)
      return Sort::SortKeysDescending(job.scratch, job.scratch_bytes, buffers..., count, begin, end, stream);
    else
      return Sort::SortKeys(job.scratch, job.scratch_bytes, buffers..., count, begin, end, stream);
  });
}

template <class Count> cudaError_t cub_radix(radixlab_job &job) {
  return with_native_types(job, [&](auto key, auto value, auto descending) {
    return cub_radix_of<Count, decltype(key), decltype(value), descending>(job);
  });
}

} // namespace radixlab::peers
