// cub::DeviceSegmentedSort, which groups segments by length and gives each a warp or a block.
#include "segments.cuh"
#include <cub/device/device_segmented_sort.cuh>

// All 36 combinations take four minutes to compile, so peers.cu offers only the 12 that the presets draw on.
cudaError_t radixlab::peers::cub_segmented(radixlab_job &job) {
  return with_native_types(job, [&](auto key, auto value, auto descending) {
    if constexpr (descending || std::is_same_v<decltype(value), std::uint64_t>)
      return cudaErrorNotSupported;
    else
      return on_double_buffers<decltype(key), decltype(value)>(job, [&](auto &...buffers) {
        using Sort = cub::DeviceSegmentedSort;
        const int count = static_cast<int>(job.count), segments = segment_count(job);
        const auto begins = segment_starts(job), ends = begins + 1;
        const auto stream = static_cast<cudaStream_t>(job.stream);
        if constexpr (sizeof...(buffers) == 2)
          return Sort::StableSortPairs(job.scratch, job.scratch_bytes, buffers..., count, segments, begins,
                                       ends, stream);
        else
          return Sort::StableSortKeys(job.scratch, job.scratch_bytes, buffers..., count, segments, begins,
                                      ends, stream);
      });
  });
}
