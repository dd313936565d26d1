// cub::DeviceSegmentedRadixSort, which gives each segment a block, and launches once for each digit.
#include "segments.cuh"
#include <cub/device/device_segmented_radix_sort.cuh>

cudaError_t radixlab::peers::cub_segmented_radix(radixlab_job &job) {
  return with_native_types<for_segments>(job, [&](auto key, auto value, auto descending) {
    return on_double_buffers<decltype(key), decltype(value)>(job, [&](auto &...buffers) {
      using Sort = cub::DeviceSegmentedRadixSort;
      const int count = static_cast<int>(job.count), segments = segment_count(job);
      const int low = job.begin_bit, high = job.end_bit;
      const auto begins = segment_begins(job), ends = segment_ends(job);
      const auto stream = static_cast<cudaStream_t>(job.stream);
      constexpr bool PAIRS = sizeof...(buffers) == 2, DESCENDING = decltype(descending)::value;
      if constexpr (PAIRS && DESCENDING)
        return Sort::SortPairsDescending(job.scratch, job.scratch_bytes, buffers..., count, segments, begins,
                                         ends, low, high, stream);
      else if constexpr (PAIRS)
        return Sort::SortPairs(job.scratch, job.scratch_bytes, buffers..., count, segments, begins, ends, low,
                               high, stream);
      else if constexpr (DESCENDING)
        return Sort::SortKeysDescending(job.scratch, job.scratch_bytes, buffers..., count, segments, begins,
                                        ends, low, high, stream);
      else
        return Sort::SortKeys(job.scratch, job.scratch_bytes, buffers..., count, segments, begins, ends, low,
                              high, stream);
    });
  });
}
