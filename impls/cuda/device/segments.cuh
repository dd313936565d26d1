// Where a job's segments lie, if it lists them: by offsets, or by begins and ends.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab {

struct Extent {
  Count begin, count;
};

struct Segments {
  Count count;
  const void *begins, *ends;
  bool wide; // whether those have 64 bits

  // Contiguous offsets are begins whose ends lie one element further on.
  static Segments of(const radixlab_job &job) {
    const bool wide = job.offset_type == RADIXLAB_VALUES_U64;
    if (!job.offsets) return {job.segment_count, job.begins, job.ends, wide};
    return {job.segment_count, job.offsets,
            static_cast<const char *>(job.offsets) + radixlab_value_bytes(job.offset_type), wide};
  }

  bool contiguous() const {
    return reinterpret_cast<std::uintptr_t>(ends) - reinterpret_cast<std::uintptr_t>(begins) ==
           (wide ? sizeof(u64) : sizeof(u32));
  }

  // The part of a segment that lies before `limit`. It is empty unless its end is past its begin.
  __device__ __forceinline__ Extent at(Count index, Count limit) const {
    const Count begin = read(begins, index), end = min(read(ends, index), limit);
    return {begin, max(end, begin) - begin};
  }

private:
  __device__ __forceinline__ Count read(const void *numbers, Count index) const {
    return wide ? static_cast<const u64 *>(numbers)[index] : static_cast<const u32 *>(numbers)[index];
  }
};

} // namespace radixlab
