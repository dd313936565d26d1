// What the three CUB sorts of segments share.
#pragma once

#include "cub_radix.cuh"
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace radixlab::peers {

// Where segment i starts. One type serves rows and both widths of offsets, so that CUB is compiled once for
// all three. Rows cost it no memory traffic.
struct SegmentStart {
  const void *offsets;
  bool wide;
  int row_length;

  explicit SegmentStart(const radixlab_job &job)
      : offsets(job.offsets), wide(job.offset_type == RADIXLAB_VALUES_U64),
        row_length(static_cast<int>(job.row_length)) {}

  __host__ __device__ int operator()(int i) const {
    if (row_length) return i * row_length;
    if (wide) return static_cast<int>(static_cast<const std::uint64_t *>(offsets)[i]);
    return static_cast<const int *>(offsets)[i];
  }
};

inline auto segment_starts(const radixlab_job &job) {
  return thrust::make_transform_iterator(thrust::make_counting_iterator(0), SegmentStart(job));
}

inline int segment_count(const radixlab_job &job) {
  return static_cast<int>(job.row_length ? job.count / job.row_length : job.segment_count);
}

} // namespace radixlab::peers
