// The digit that one pass of a least-significant-first sort looks at.
#pragma once

#include "cuda/keys.cuh"

namespace radixlab {

struct DigitPlace {
  key_order order;
  u32 shift, mask;

  template <class K> __device__ __forceinline__ u32 operator()(K key) const {
    return static_cast<u32>(rank_of(order, key) >> shift) & mask;
  }

  // An integer's digit takes two instructions and a float's six. Calls function with the cheapest reader that
  // is right, so that the choice is made outside the loops over keys.
  template <class Function> __device__ __forceinline__ void visit(Function function) const {
    if (order.negative) return function(*this);
    const u32 flip = static_cast<u32>(order.flip >> shift), by = shift, keep = mask;
    function([=](auto key) { return (static_cast<u32>(key >> by) ^ flip) & keep; });
  }

  // A key with the highest digit. A tile padded with these keeps them behind its real keys.
  template <class K> __device__ __forceinline__ K padding() const { return decode(order, ~K{0}); }
};

inline u32 pass_count(const radixlab_job &job, u32 digit_bits) {
  return ceil_div<u32>(job.end_bit - job.begin_bit, digit_bits);
}

// The last pass may have fewer bits than the others.
inline DigitPlace digit_place(const radixlab_job &job, u32 digit_bits, u32 pass) {
  const u32 shift = job.begin_bit + pass * digit_bits, left = job.end_bit - shift;
  return {key_order_of(job.key_type, job.order), shift, (1U << (left < digit_bits ? left : digit_bits)) - 1};
}

// What one pass reads and writes.
template <class K, class V> struct PassBuffers {
  const K *keys;
  const V *values;
  K *keys_out;
  V *values_out;
  u64 count;
};

// Reads the result so far, and makes the other two buffers the result.
template <class K, class V> PassBuffers<K, V> next_pass_buffers(radixlab_job &job) {
  const void *keys = job.sorted_keys, *values = job.sorted_values;
  job_swap_result(&job);
  return {static_cast<const K *>(keys), static_cast<const V *>(values), static_cast<K *>(job.sorted_keys),
          static_cast<V *>(job.sorted_values), job.count};
}

} // namespace radixlab
