// cub::DeviceSegmentedSort, which groups segments by length and gives each a warp or a block.
#include "segments.cuh"
#include <cub/device/device_segmented_sort.cuh>

cudaError_t radixlab::peers::cub_segmented(radixlab_job &job) {
  return with_native_types<for_segments>(job, [&](auto key, auto value, auto descending) {
    return on_double_buffers<decltype(key), decltype(value)>(job, [&](auto &...buffers) {
      using Sort = cub::DeviceSegmentedSort;
      const int count = static_cast<int>(job.count), segments = segment_count(job);
      const auto begins = segment_begins(job), ends = segment_ends(job);
      const auto stream = static_cast<cudaStream_t>(job.stream);
      constexpr bool PAIRS = sizeof...(buffers) == 2, DESCENDING = decltype(descending)::value;
      if constexpr (PAIRS && DESCENDING)
        return Sort::StableSortPairsDescending(job.scratch, job.scratch_bytes, buffers..., count, segments,
                                               begins, ends, stream);
      else if constexpr (PAIRS)
        return Sort::StableSortPairs(job.scratch, job.scratch_bytes, buffers..., count, segments, begins,
                                     ends, stream);
      else if constexpr (DESCENDING)
        return Sort::StableSortKeysDescending(job.scratch, job.scratch_bytes, buffers..., count, segments,
                                              begins, ends, stream);
      else
        return Sort::StableSortKeys(job.scratch, job.scratch_bytes, buffers..., count, segments, begins, ends,
                                    stream);
    });
  });
}
