// cub::DeviceMergeSort, the comparison sort to hold the radix sorts against. It tunes by a key's width
// alone, so it is compiled by width, and the comparison carries the type and the order.
#include "peers.cuh"

#include "key_order.h"
#include <cub/device/device_merge_sort.cuh>

namespace radixlab::peers {
namespace {

// Any integer, in either order and on any bit range, compares after one XOR and one AND, which are one
// instruction.
template <class Word> struct IntegerBefore {
  Word flip, range;
  __device__ bool operator()(Word a, Word b) const { return ((a ^ flip) & range) < ((b ^ flip) & range); }
};

// A float's own < is no order once there are NaNs, so floats compare as the signed integer of the same sign
// and magnitude, in which the two zeros tie. Flipping their signs makes the order descending.
template <class Word> struct FloatBefore {
  using Signed = std::make_signed_t<Word>;
  Word flip;
  __device__ Signed comparable(Word key) const {
    constexpr Word MAGNITUDE = static_cast<Word>(~Word{0}) >> 1;
    const Signed negative = static_cast<Signed>(key ^ flip) >> (8 * sizeof key - 1); // all ones, or 0
    return static_cast<Signed>((static_cast<Signed>(key & MAGNITUDE) ^ negative) - negative);
  }
  __device__ bool operator()(Word a, Word b) const { return comparable(a) < comparable(b); }
};

// With pointers that are not const, the copying calls run the same kernels as those in place.
template <class Word, class Value, class Comparison>
cudaError_t merge_sort(radixlab_job &job, Comparison before) {
  using Sort = cub::DeviceMergeSort;
  const auto count = static_cast<std::uint32_t>(job.count);
  const auto stream = static_cast<cudaStream_t>(job.stream);
  const bool copies = job.options & RADIXLAB_CONST_INPUT;
  auto *keys_in = static_cast<Word *>(const_cast<void *>(job.keys_in)), *keys = static_cast<Word *>(job.keys);
  if constexpr (std::is_null_pointer_v<Value>) {
    return copies ? Sort::SortKeysCopy(job.scratch, job.scratch_bytes, keys_in, keys, count, before, stream)
                  : Sort::StableSortKeys(job.scratch, job.scratch_bytes, keys, count, before, stream);
  } else {
    auto *values_in = static_cast<Value *>(const_cast<void *>(job.values_in));
    auto *values = static_cast<Value *>(job.values);
    return copies
               ? Sort::SortPairsCopy(job.scratch, job.scratch_bytes, keys_in, values_in, keys, values, count,
                                     before, stream)
               : Sort::StableSortPairs(job.scratch, job.scratch_bytes, keys, values, count, before, stream);
  }
}

// TYPE stands for all integers, or all floats, of its width.
template <radixlab_key_type TYPE, class Word, class Comparison>
cudaError_t sort_words(radixlab_job &job, Comparison before) {
  return with_value_type(job, [&](auto value) {
    if constexpr (is_compiled<for_cub, TYPE>(VALUE_TYPE<decltype(value)>, RADIXLAB_ASCENDING))
      return merge_sort<Word, decltype(value)>(job, before);
    else
      return cudaErrorNotSupported;
  });
}

template <radixlab_key_type TYPE, class Word> cudaError_t sort_integers(radixlab_job &job) {
  const int bits = job.end_bit - job.begin_bit;
  const std::uint64_t range = bits ? UINT64_MAX >> (64 - bits) << job.begin_bit : 0;
  const std::uint64_t flip = key_order_of(job.key_type, job.order).flip;
  return sort_words<TYPE, Word>(job, IntegerBefore<Word>{static_cast<Word>(flip), static_cast<Word>(range)});
}

template <radixlab_key_type TYPE, class Word> cudaError_t sort_floats(radixlab_job &job) {
  const std::uint64_t flip = job.order == RADIXLAB_DESCENDING ? word_sign_bit(sizeof(Word)) : 0;
  return sort_words<TYPE, Word>(job, FloatBefore<Word>{static_cast<Word>(flip)});
}

} // namespace

cudaError_t cub_merge(radixlab_job &job) {
  const key_traits key = key_traits_of(job.key_type);
  if (key.reads_as == KEY_FLOAT) {
    if (key.bytes == 2) return sort_floats<RADIXLAB_BF16, std::uint16_t>(job);
    if (key.bytes == 4) return sort_floats<RADIXLAB_F32, std::uint32_t>(job);
    if (key.bytes == 8) return sort_floats<RADIXLAB_F64, std::uint64_t>(job);
  } else {
    if (key.bytes == 1) return sort_integers<RADIXLAB_U8, std::uint8_t>(job);
    if (key.bytes == 2) return sort_integers<RADIXLAB_U16, std::uint16_t>(job);
    if (key.bytes == 4) return sort_integers<RADIXLAB_U32, std::uint32_t>(job);
    if (key.bytes == 8) return sort_integers<RADIXLAB_U64, std::uint64_t>(job);
  }
  return cudaErrorNotSupported;
}

} // namespace radixlab::peers
