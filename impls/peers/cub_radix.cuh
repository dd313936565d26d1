// cub::DeviceRadixSort at its best: on DoubleBuffers, with the result left where it lands.
#pragma once

#include "peers.cuh"
#include <cub/device/device_radix_sort.cuh>

namespace radixlab::peers {

template <class T> cub::DoubleBuffer<T> double_buffer(void *current, void *alternate) {
  return {static_cast<T *>(current), static_cast<T *>(alternate)};
}

// CUB picks its tuning by the type of the count.
template <class Count> cudaError_t cub_radix(radixlab_job &job) {
  return with_native_types(job, [&](auto key, auto value, auto descending) {
    using Sort = cub::DeviceRadixSort;
    using Value = decltype(value);
    const auto count = static_cast<Count>(job.count);
    const auto stream = static_cast<cudaStream_t>(job.stream);
    const int begin = job.begin_bit, end = job.end_bit;
    auto keys = double_buffer<decltype(key)>(job.keys, job.keys_alt);
    cudaError_t error;
    if constexpr (std::is_null_pointer_v<Value>) {
      if constexpr (descending)
        error = Sort::SortKeysDescending(job.scratch, job.scratch_bytes, keys, count, begin, end, stream);
      else
        error = Sort::SortKeys(job.scratch, job.scratch_bytes, keys, count, begin, end, stream);
    } else {
      auto values = double_buffer<Value>(job.values, job.values_alt);
      if constexpr (descending)
        error = Sort::SortPairsDescending(job.scratch, job.scratch_bytes, keys, values, count, begin, end,
                                          stream);
      else
        error = Sort::SortPairs(job.scratch, job.scratch_bytes, keys, values, count, begin, end, stream);
      job.sorted_values = values.Current();
    }
    job.sorted_keys = keys.Current();
    return error;
  });
}

} // namespace radixlab::peers
