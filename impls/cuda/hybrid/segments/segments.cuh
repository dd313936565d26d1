// Where a job's segments lie, whether it gives rows or offsets.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab::hybrid {

struct Segments {
  Count count; // of segments
  Count keys;
  Count row_length;
  const void *offsets, *count_at;
  bool wide; // whether those two have 64 bits

  static Segments of(const radixlab_job &job) {
    return {job.row_length ? job.count / job.row_length : job.segment_count,
            job.count,
            job.row_length,
            job.offsets,
            job.count_at,
            job.offset_type == RADIXLAB_VALUES_U64};
  }

  __device__ __forceinline__ Count offset(Count index) const { return read(offsets, index); }

  // No key from here on is sorted.
  __device__ __forceinline__ Count limit() const { return count_at ? min(read(count_at, 0), keys) : keys; }

private:
  __device__ __forceinline__ Count read(const void *numbers, Count index) const {
    return wide ? static_cast<const u64 *>(numbers)[index] : static_cast<const u32 *>(numbers)[index];
  }
};

} // namespace radixlab::hybrid
