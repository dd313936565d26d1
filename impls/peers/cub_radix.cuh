// cub::DeviceRadixSort at its best: on DoubleBuffers, with the result left where it lands, or from a const
// input. Both run the same kernels.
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

// Calls sort(keys_in, keys), or sort(keys_in, keys, values_in, values).
template <class Key, class Value, class Sort> cudaError_t on_const_input(const radixlab_job &job, Sort sort) {
  const auto *keys_in = static_cast<const Key *>(job.keys_in);
  auto *keys = static_cast<Key *>(job.keys);
  if constexpr (std::is_null_pointer_v<Value>)
    return sort(keys_in, keys);
  else
    return sort(keys_in, keys, static_cast<const Value *>(job.values_in), static_cast<Value *>(job.values));
}

// CUB picks its tuning by the type of the count.
template <class Count, class Key, class Value, bool DESCENDING> cudaError_t cub_radix_of(radixlab_job &job) {
  const auto sort = [&](auto &&...buffers) {
    using Sort = cub::DeviceRadixSort;
    const auto count = static_cast<Count>(job.count);
    const auto stream = static_cast<cudaStream_t>(job.stream);
    const int begin = job.begin_bit, end = job.end_bit;
    constexpr bool PAIRS = !std::is_null_pointer_v<Value>;
    if constexpr (PAIRS && DESCENDING)
      return Sort::SortPairsDescending(job.scratch, job.scratch_bytes, buffers..., count, begin, end, stream);
    else if constexpr (PAIRS)
      return Sort::SortPairs(job.scratch, job.scratch_bytes, buffers..., count, begin, end, stream);
    else if constexpr (DESCENDING)
      return Sort::SortKeysDescending(job.scratch, job.scratch_bytes, buffers..., count, begin, end, stream);
    else
      return Sort::SortKeys(job.scratch, job.scratch_bytes, buffers..., count, begin, end, stream);
  };
  return job.options & RADIXLAB_CONST_INPUT ? on_const_input<Key, Value>(job, sort)
                                            : on_double_buffers<Key, Value>(job, sort);
}

template <class Count, Selection SELECTION> cudaError_t cub_radix(radixlab_job &job) {
  return with_native_types<SELECTION>(job, [&](auto key, auto value, auto descending) {
    return cub_radix_of<Count, decltype(key), decltype(value), descending>(job);
  });
}

} // namespace radixlab::peers
