// The host's entry to hybrid's kernels. Each key width is compiled in a file of its own, keys32.cu or
// keys64.cu.
#pragma once

#include "cuda/hybrid/tuning.cuh"

namespace radixlab::hybrid {

template <class K> struct OneArray {
  static radixlab_status scratch_bytes(const radixlab_job &job, const Card &card, size_t &bytes);
  static radixlab_status sort(radixlab_job &job, const Card &card);
  static radixlab_status describe(const radixlab_job &job, const Card &card, radixlab_shape &shape);
};

// For a job with rows or offsets.
template <class K> struct Segmented {
  static radixlab_status scratch_bytes(const radixlab_job &job, const Card &card, size_t &bytes);
  static radixlab_status sort(radixlab_job &job, const Card &card);
  static radixlab_status describe(const radixlab_job &job, const Card &card, radixlab_shape &shape);
};

} // namespace radixlab::hybrid
