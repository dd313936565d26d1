// Keys and values as kernels see them: unsigned words of 4 or 8 bytes, ordered through key_order.h.
#pragma once

#include "cuda/platform.cuh"
#include "key_order.h"
#include <type_traits>

namespace radixlab {

// The value type of a sort of keys alone.
struct NoValue {};
template <class V> constexpr bool HAS_VALUES = !std::is_same_v<V, NoValue>;
template <class K> constexpr u32 BITS = 8 * sizeof(K);

__host__ __device__ __forceinline__ u32 encode(key_order o, u32 key) { return key_encode32(o, key); }
__host__ __device__ __forceinline__ u64 encode(key_order o, u64 key) { return key_encode64(o, key); }
__host__ __device__ __forceinline__ u32 decode(key_order o, u32 code) { return key_decode32(o, code); }
__host__ __device__ __forceinline__ u64 decode(key_order o, u64 code) { return key_decode64(o, code); }
__host__ __device__ __forceinline__ u32 rank_of(key_order o, u32 key) { return key_rank32(o, key); }
__host__ __device__ __forceinline__ u64 rank_of(key_order o, u64 key) { return key_rank64(o, key); }

// Calls function(K{}, V{}) with the job's key word and value word.
template <class Function> radixlab_status with_words(const radixlab_job &job, Function function) {
  const auto with_key = [&](auto key) {
    if (job.value_type == RADIXLAB_VALUES_U32) return function(key, u32{});
    if (job.value_type == RADIXLAB_VALUES_U64) return function(key, u64{});
    return function(key, NoValue{});
  };
  return radixlab_key_bytes(job.key_type) == 4 ? with_key(u32{}) : with_key(u64{});
}

} // namespace radixlab
