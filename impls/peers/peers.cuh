// The calls into CUB and Thrust. The files that make them take minutes to compile, so they include nothing
// of ours that changes often.
#pragma once

// A peer should not pay for profiler annotations.
#define CCCL_DISABLE_NVTX

#include "radixlab.h"
#include <cstdint>
#include <cub/version.cuh>
#include <cuda_runtime.h>
#include <type_traits>

namespace radixlab::peers {

// Before release 2.7 (CUDA 12.8), Thrust cuts the count to an int on its way to CUB's radix sort.
constexpr bool THRUST_COUNTS_IN_INT = CUB_VERSION < 200700;

// cub-packed joins an 8-byte key to its segment in 128 bits, which CUB sorts from release 2.1 (CUDA 12.2) on.
constexpr bool CUB_SORTS_128_BITS = CUB_VERSION >= 200100;

// As in CUB, a call with null scratch only sets job.scratch_bytes.
cudaError_t cub_radix32(radixlab_job &job);
cudaError_t cub_radix64(radixlab_job &job);
cudaError_t cub_merge(radixlab_job &job);
cudaError_t cub_segmented(radixlab_job &job);
cudaError_t cub_segmented_radix(radixlab_job &job);
cudaError_t cub_packed(radixlab_job &job);
cudaError_t thrust_cached(radixlab_job &job);

// Takes no scratch: it allocates.
cudaError_t thrust_plain(radixlab_job &job);

// Calls function(Value{}), where Value is nullptr_t for keys alone.
template <class Function> cudaError_t with_value_type(const radixlab_job &job, Function function) {
  if (job.value_type == RADIXLAB_VALUES_U32) return function(std::uint32_t{});
  if (job.value_type == RADIXLAB_VALUES_U64) return function(std::uint64_t{});
  return function(nullptr);
}

// Calls function(Key{}, Value{}, descending) with the job's own C++ types, since CUB tunes by type.
// descending is a std::bool_constant.
template <class Function> cudaError_t with_native_types(const radixlab_job &job, Function function) {
  const auto with_key = [&](auto key) {
    return with_value_type(job, [&](auto value) {
      return job.order == RADIXLAB_DESCENDING ? function(key, value, std::true_type{})
                                              : function(key, value, std::false_type{});
    });
  };
#ifdef RADIXLAB_COMPILE_CHECK // a build that only shows that the peers compile, in a sixth of the time
  if (job.key_type == RADIXLAB_F32) return with_key(float{});
#else
  switch (job.key_type) {
  case RADIXLAB_U32:
    return with_key(std::uint32_t{});
  case RADIXLAB_I32:
    return with_key(std::int32_t{});
  case RADIXLAB_F32:
    return with_key(float{});
  case RADIXLAB_U64:
    return with_key(std::uint64_t{});
  case RADIXLAB_I64:
    return with_key(std::int64_t{});
  case RADIXLAB_F64:
    return with_key(double{});
  }
#endif
  return cudaErrorNotSupported;
}

} // namespace radixlab::peers
