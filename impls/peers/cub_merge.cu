// cub::DeviceMergeSort, the comparison sort to hold the radix sorts against.
#include "peers.cuh"

#include "key_order.h"
#include <climits>
#include <cub/device/device_merge_sort.cuh>

namespace radixlab::peers {
namespace {

// Integers compare as they are. A float's own < is no order once there are NaNs, so floats compare as the
// signed integer of the same sign and magnitude, in which the two zeros tie. A select or a branch on NaN is
// no faster.
template <class Integer> __device__ Integer comparable(Integer key) { return key; }
template <class Signed> __device__ Signed from_sign_and_magnitude(Signed bits, Signed magnitude_bits) {
  const Signed negative = bits >> (8 * sizeof bits - 1); // all ones, or 0
  return (bits ^ (negative & magnitude_bits)) - negative;
}
__device__ int comparable(float key) { return from_sign_and_magnitude(__float_as_int(key), INT_MAX); }
__device__ long long comparable(double key) {
  return from_sign_and_magnitude(__double_as_longlong(key), LLONG_MAX);
}

template <bool DESCENDING> struct Before {
  template <class Key> __device__ bool operator()(Key a, Key b) const {
    return DESCENDING ? comparable(b) < comparable(a) : comparable(a) < comparable(b);
  }
};

// On a bit range, any integer key in either order compares after one XOR and one AND, which are one
// instruction.
template <class Word> struct BeforeInBits {
  Word flip, range;
  __device__ bool operator()(Word a, Word b) const { return ((a ^ flip) & range) < ((b ^ flip) & range); }
};

struct FloatBeforeInBits {
  key_order order;
  std::uint64_t range;
  __device__ std::uint64_t rank(std::uint32_t key) const { return key_rank32(order, key) & range; }
  __device__ std::uint64_t rank(std::uint64_t key) const { return key_rank64(order, key) & range; }
  template <class Word> __device__ bool operator()(Word a, Word b) const { return rank(a) < rank(b); }
};

template <class Key, class Value, class Comparison>
cudaError_t merge_sort(radixlab_job &job, Comparison before) {
  using Sort = cub::DeviceMergeSort;
  const auto count = static_cast<std::uint32_t>(job.count);
  const auto stream = static_cast<cudaStream_t>(job.stream);
  auto *keys = static_cast<Key *>(job.keys);
  if constexpr (std::is_null_pointer_v<Value>)
    return Sort::StableSortKeys(job.scratch, job.scratch_bytes, keys, count, before, stream);
  else
    return Sort::StableSortPairs(job.scratch, job.scratch_bytes, keys, static_cast<Value *>(job.values),
                                 count, before, stream);
}

template <class Word, class Value> cudaError_t merge_sort_by_bits(radixlab_job &job) {
  const key_order order = key_order_of(job.key_type, job.order);
  const Word range = ~Word{0} >> (8 * sizeof(Word) - (job.end_bit - job.begin_bit)) << job.begin_bit;
  if (order.negative) return merge_sort<Word, Value>(job, FloatBeforeInBits{order, range});
  return merge_sort<Word, Value>(job, BeforeInBits<Word>{static_cast<Word>(order.flip), range});
}

} // namespace

cudaError_t cub_merge(radixlab_job &job) {
  return with_native_types(job, [&](auto key, auto value, auto descending) {
    using Key = decltype(key);
    using Value = decltype(value);
    static_assert(sizeof(Key) == 4 || sizeof(Key) == 8);
    using Word = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
    if (job.end_bit - job.begin_bit < 8 * static_cast<int>(sizeof(Key)))
      return merge_sort_by_bits<Word, Value>(job);
    return merge_sort<Key, Value>(job, Before<descending>{});
  });
}

} // namespace radixlab::peers
