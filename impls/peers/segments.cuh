// What the three CUB sorts of segments share.
#pragma once

#include "cub_radix.cuh"
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace radixlab::peers {

// Where segment i begins or ends. One type serves rows and both widths of offsets, so that CUB is compiled
// once for all three. Rows cost it no memory traffic.
struct SegmentBound {
  const void *offsets;
  bool wide;
  int row_length;

  SegmentBound(const radixlab_job &job, const void *offsets)
      : offsets(offsets), wide(job.offset_type == RADIXLAB_VALUES_U64),
        row_length(static_cast<int>(job.row_length)) {}

  __host__ __device__ int operator()(int i) const {
    if (row_length) return i * row_length;
    const std::uint64_t offset = wide ? static_cast<const std::uint64_t *>(offsets)[i]
                                      : static_cast<const std::uint32_t *>(offsets)[i];
    return offset < INT32_MAX ? static_cast<int>(offset) : INT32_MAX; // an empty segment may begin anywhere
  }
};

inline auto segment_begins(const radixlab_job &job) {
  return thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                         SegmentBound(job, job.begins ? job.begins : job.offsets));
}

inline auto segment_ends(const radixlab_job &job) {
  return thrust::make_transform_iterator(thrust::make_counting_iterator(job.ends ? 0 : 1),
                                         SegmentBound(job, job.ends ? job.ends : job.offsets));
}

inline int segment_count(const radixlab_job &job) {
  return static_cast<int>(job.row_length ? job.count / job.row_length : job.segment_count);
}

} // namespace radixlab::peers
