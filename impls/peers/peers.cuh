// The calls into CUB and Thrust. The files that make them take minutes to compile, so they include nothing
// of ours that changes often.
#pragma once

// A peer should not pay for profiler annotations.
#define CCCL_DISABLE_NVTX

#include "compiled.cuh"
#include <cstdint>
#include <cub/version.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <type_traits>

// The first releases with DeviceTopK, and with a DeviceBatchedTopK that takes long rows and sorts its output.
#define RADIXLAB_CUB_WITH_TOP_K 300200
#define RADIXLAB_CUB_WITH_BATCHED_TOP_K 300600

namespace radixlab::peers {

// Before release 2.7 (CUDA 12.8), Thrust cuts the count to an int on its way to CUB's radix sort.
constexpr bool THRUST_COUNTS_IN_INT = CUB_VERSION < 200700;

// cub-packed joins an 8-byte key to its segment in 128 bits, which CUB sorts from release 2.1 (CUDA 12.2) on.
constexpr bool CUB_SORTS_128_BITS = CUB_VERSION >= 200100;

// DeviceBatchedTopK's limit, and the length past which it is given a cluster of blocks, which needs sm_90.
constexpr int LONGEST_BATCHED_ROW = 1 << 21, LONGEST_ROW_OF_A_BLOCK = 4096;

inline size_t row_length(const radixlab_job &job) { return job.row_length ? job.row_length : job.count; }

// As in CUB, a call with null scratch only sets job.scratch_bytes. A job that it is not compiled for
// gives cudaErrorNotSupported.
cudaError_t cub_radix32(radixlab_job &job);
cudaError_t cub_radix64(radixlab_job &job);
cudaError_t cub_merge(radixlab_job &job);
cudaError_t cub_segmented(radixlab_job &job);
cudaError_t cub_segmented_radix(radixlab_job &job);
cudaError_t cub_packed(radixlab_job &job);
cudaError_t cub_top_k(radixlab_job &job);
cudaError_t cub_batched_top_k(radixlab_job &job);
cudaError_t thrust_cached(radixlab_job &job);

// Takes no scratch: it allocates.
cudaError_t thrust_plain(radixlab_job &job);

// Calls function(Value{}), where Value is nullptr_t for keys alone.
template <class Function> cudaError_t with_value_type(const radixlab_job &job, Function function) {
  if (job.value_type == RADIXLAB_VALUES_U32) return function(std::uint32_t{});
  if (job.value_type == RADIXLAB_VALUES_U64) return function(std::uint64_t{});
  return function(nullptr);
}

template <class Value>
constexpr radixlab_value_type VALUE_TYPE = std::is_null_pointer_v<Value> ? RADIXLAB_NO_VALUES
                                           : sizeof(Value) == 4          ? RADIXLAB_VALUES_U32
                                                                         : RADIXLAB_VALUES_U64;

template <Selection SELECTION, radixlab_key_type TYPE>
constexpr bool is_compiled(radixlab_value_type value, radixlab_order order) {
#ifdef RADIXLAB_COMPILE_CHECK // a build that only shows that the peers compile, in a fraction of the time
  if (TYPE != RADIXLAB_F32 && (TYPE != RADIXLAB_BF16 || value)) return false;
#endif
  return SELECTION({TYPE, value, order});
}

template <Selection SELECTION, radixlab_key_type TYPE, class Key, class Function>
cudaError_t with_key_type(const radixlab_job &job, Function function) {
  return with_value_type(job, [&](auto value) {
    constexpr radixlab_value_type VALUE = VALUE_TYPE<decltype(value)>;
    if constexpr (is_compiled<SELECTION, TYPE>(VALUE, RADIXLAB_ASCENDING))
      if (job.order == RADIXLAB_ASCENDING) return function(Key{}, value, std::false_type{});
    if constexpr (is_compiled<SELECTION, TYPE>(VALUE, RADIXLAB_DESCENDING))
      if (job.order == RADIXLAB_DESCENDING) return function(Key{}, value, std::true_type{});
    return cudaErrorNotSupported;
  });
}

// Calls function(Key{}, Value{}, descending) with the job's own C++ types. descending is a
// std::bool_constant.
template <Selection S, class Function>
cudaError_t with_native_types(const radixlab_job &job, Function function) {
  // clang-format off
  switch (job.key_type) {
  case RADIXLAB_U32:  return with_key_type<S, RADIXLAB_U32, std::uint32_t>(job, function);
  case RADIXLAB_I32:  return with_key_type<S, RADIXLAB_I32, std::int32_t>(job, function);
  case RADIXLAB_F32:  return with_key_type<S, RADIXLAB_F32, float>(job, function);
  case RADIXLAB_U64:  return with_key_type<S, RADIXLAB_U64, std::uint64_t>(job, function);
  case RADIXLAB_I64:  return with_key_type<S, RADIXLAB_I64, std::int64_t>(job, function);
  case RADIXLAB_F64:  return with_key_type<S, RADIXLAB_F64, double>(job, function);
  case RADIXLAB_U8:   return with_key_type<S, RADIXLAB_U8, std::uint8_t>(job, function);
  case RADIXLAB_I8:   return with_key_type<S, RADIXLAB_I8, std::int8_t>(job, function);
  case RADIXLAB_U16:  return with_key_type<S, RADIXLAB_U16, std::uint16_t>(job, function);
  case RADIXLAB_I16:  return with_key_type<S, RADIXLAB_I16, std::int16_t>(job, function);
  case RADIXLAB_F16:  return with_key_type<S, RADIXLAB_F16, __half>(job, function);
  case RADIXLAB_BF16: return with_key_type<S, RADIXLAB_BF16, __nv_bfloat16>(job, function);
  }
  // clang-format on
  return cudaErrorNotSupported;
}

} // namespace radixlab::peers
