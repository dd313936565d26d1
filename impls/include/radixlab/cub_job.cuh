// How a call with CUB's signature becomes a radixlab_job. Include <radixlab/cub.cuh>, and not this.
#pragma once

#if __cplusplus < 201703L
#error "<radixlab/cub.cuh> needs C++17"
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda_runtime.h>
#include <iterator>
#include <radixlab.h>
#include <radixlab/cub_kernels.cuh>
#include <type_traits>

struct __half;
struct __nv_bfloat16;

namespace radixlab::cub_job {

// Stands for the offsets of one array, and for the values of keys alone, as any empty type does:
// cub::NullType.
struct None {};

template <class Key> constexpr radixlab_key_type key_type() {
  constexpr bool is_half = std::is_same_v<Key, __half>, is_bfloat = std::is_same_v<Key, __nv_bfloat16>;
  static_assert(is_half || is_bfloat || (std::is_arithmetic_v<Key> && sizeof(Key) <= 8),
                "radixlab: a key is an integer of up to 64 bits, float, double, __half or __nv_bfloat16");
  constexpr bool is_signed = std::is_signed_v<Key>;
  if (is_half || is_bfloat) return is_half ? RADIXLAB_F16 : RADIXLAB_BF16;
  if (std::is_floating_point_v<Key> && sizeof(Key) > 2) return sizeof(Key) == 4 ? RADIXLAB_F32 : RADIXLAB_F64;
  static_assert(!std::is_floating_point_v<Key> || sizeof(Key) > 2,
                "radixlab: a 16-bit float key is __half or __nv_bfloat16");
  if (sizeof(Key) == 1) return is_signed ? RADIXLAB_I8 : RADIXLAB_U8;
  if (sizeof(Key) == 2) return is_signed ? RADIXLAB_I16 : RADIXLAB_U16;
  if (sizeof(Key) == 4) return is_signed ? RADIXLAB_I32 : RADIXLAB_U32;
  return is_signed ? RADIXLAB_I64 : RADIXLAB_U64;
}

constexpr radixlab_value_type word_type(std::size_t bytes) {
  return bytes == 4 ? RADIXLAB_VALUES_U32 : bytes == 8 ? RADIXLAB_VALUES_U64 : RADIXLAB_NO_VALUES;
}

// radixlab_last_error() has the reason in words.
inline cudaError_t error_of(radixlab_status status) {
  switch (status) {
  case RADIXLAB_OK:
    return cudaSuccess;
  case RADIXLAB_INVALID:
    return cudaErrorInvalidValue;
  case RADIXLAB_UNSUPPORTED:
    return cudaErrorNotSupported;
  case RADIXLAB_UNAVAILABLE:
    return cudaErrorNoDevice;
  case RADIXLAB_NO_MEMORY:
    return cudaErrorMemoryAllocation;
  case RADIXLAB_DEVICE_ERROR:
    break;
  }
  return cudaErrorUnknown;
}

// The keys or the values of a call: a const input and an output, or the two halves of a DoubleBuffer.
template <class T> struct Arrays {
  const T *in = nullptr;
  T *out = nullptr;
  int *selector = nullptr; // the DoubleBuffer's
};

inline constexpr Arrays<None> NO_VALUES = {};

template <template <class> class Buffer, class T> Arrays<T> halves(Buffer<T> &buffer) {
  return {buffer.Current(), buffer.Alternate(), &buffer.selector};
}

// A decomposer is the only argument of class type that is neither a DoubleBuffer nor stands for a number,
// a pointer or a stream.
template <class T, class = void>
constexpr bool IS_DECOMPOSER =
    std::is_class_v<T> && !std::is_convertible_v<T, int> && !std::is_convertible_v<T, const void *>;
template <class T> constexpr bool IS_DECOMPOSER<T, std::void_t<decltype(T::selector)>> = false;

// NULL has an integer type.
template <class... Arguments> constexpr bool HAS_STORAGE = false;
template <class First, class... Rest>
constexpr bool HAS_STORAGE<First, std::size_t &, Rest...> =
    std::is_convertible_v<First, void *> || std::is_integral_v<First>;

template <class... Arguments>
using IfRefused =
    std::enable_if_t<!HAS_STORAGE<Arguments...> || (IS_DECOMPOSER<std::decay_t<Arguments>> || ...), int>;

template <class... Arguments> cudaError_t refuse() {
  static_assert(HAS_STORAGE<Arguments...>,
                "radixlab: a call starts with d_temp_storage and a size_t temp_storage_bytes");
  static_assert(!HAS_STORAGE<Arguments...>, "radixlab: keys with a decomposer are not supported");
  return cudaErrorNotSupported;
}

template <class Begin, class End, class = void> constexpr bool CAN_COMPARE = false;
template <class Begin, class End>
constexpr bool
    CAN_COMPARE<Begin, End, std::void_t<decltype(std::declval<Begin>() + 1 == std::declval<End>())>> = true;

template <class Function> cudaError_t with_word(radixlab_value_type type, Function function) {
  return type == RADIXLAB_VALUES_U32 ? function(std::uint32_t{}) : function(std::uint64_t{});
}

// Moves the values as the finished argsort `job` says.
template <bool SEGMENTED, class Value>
cudaError_t gather(const radixlab_job &job, const Arrays<Value> &values) {
  if constexpr (SEGMENTED) {
    using Plain = Bytes<sizeof(Value), alignof(Value)>;
    return with_word(job.value_type, [&](auto index) {
      return with_word(job.offset_type, [&](auto offset) {
        using Index = decltype(index);
        using Offset = decltype(offset);
        return launch(gather_segments<Plain, Index, Offset>, job.count, job.stream,
                      reinterpret_cast<const Plain *>(values.in), reinterpret_cast<Plain *>(values.out),
                      static_cast<const Index *>(job.values), job.count,
                      static_cast<const Offset *>(job.offsets), job.segment_count);
      });
    });
  } else {
    radixlab_records records = radixlab_records_init(RADIXLAB_GPU, values.in, job.count, sizeof(Value));
    records.index_type = job.value_type;
    records.stream = job.stream;
    return error_of(radixlab_gather(&records, job.values, job.count, values.out));
  }
}

// The sort carries the values itself, as words.
template <class Key, class Value>
radixlab_job carrying(radixlab_job job, const Arrays<Key> &keys, const Arrays<Value> &values) {
  job.value_type = word_type(sizeof(Value));
  if (!job.value_type) job.options = RADIXLAB_STABLE;
  if (keys.selector) {
    job.keys = const_cast<Key *>(keys.in), job.keys_alt = keys.out;
    job.values = const_cast<Value *>(values.in), job.values_alt = values.out;
  } else {
    job.options |= RADIXLAB_CONST_INPUT;
    job.keys_in = keys.in, job.keys = keys.out;
    job.values_in = values.in, job.values = values.out;
  }
  return job;
}

// The sort makes indices, for a gather of the values.
template <class Key> radixlab_job indexing(radixlab_job job, const Arrays<Key> &keys) {
  job.value_type = job.count >> 32 ? RADIXLAB_VALUES_U64 : RADIXLAB_VALUES_U32;
  job.options = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT;
  job.keys_in = keys.in, job.keys = keys.out;
  return job;
}

// Hands out the caller's temporary storage, which may have any alignment.
class Storage {
public:
  explicit Storage(void *memory) : start(reinterpret_cast<std::uintptr_t>(memory)) {}

  void *take(std::size_t bytes) {
    const std::uintptr_t at = (start + used + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    used += bytes + ALIGNMENT;
    return reinterpret_cast<void *>(at);
  }

  std::size_t bytes() const { return used; }

private:
  static constexpr std::size_t ALIGNMENT = 256;
  std::uintptr_t start;
  std::size_t used = 0;
};

// Sizes the job's scratch and takes it, with room for an argsort's indices.
inline radixlab_status place(radixlab_job &job, Storage &storage) {
  const radixlab_status status =
      radixlab_scratch_bytes(radixlab_default(RADIXLAB_GPU), &job, &job.scratch_bytes);
  if (job.options & RADIXLAB_ARGSORT)
    job.values = storage.take(job.count * radixlab_value_bytes(job.value_type));
  job.scratch = storage.take(job.scratch_bytes);
  return status;
}

// Whether the sort can read these offsets where they are. Any others are stored as 64-bit words first.
template <class Iterator>
constexpr bool READS_OFFSETS =
    std::is_pointer_v<Iterator> &&
        word_type(sizeof(typename std::iterator_traits<Iterator>::value_type)) != RADIXLAB_NO_VALUES;

// Returns where the offsets are to be stored, if they are.
template <class Begin, class End>
std::uint64_t *set_offsets(radixlab_job &job, const Segments<Begin, End> &segments, Storage &storage) {
  using Offset = typename std::iterator_traits<Begin>::value_type;
  static_assert(std::is_integral_v<Offset>, "radixlab: offsets are integers");
  job.segment_count = segments.count;
  if constexpr (READS_OFFSETS<Begin>) {
    job.offsets = segments.begin;
    job.offset_type = word_type(sizeof(Offset));
    return nullptr;
  } else {
    void *stored = storage.take((job.segment_count + 1) * sizeof(std::uint64_t));
    job.offsets = stored;
    job.offset_type = RADIXLAB_VALUES_U64;
    return static_cast<std::uint64_t *>(stored);
  }
}

// Every call of DeviceRadixSort and DeviceSegmentedSort.
template <class Key, class Value, class Count, class Parts = None>
cudaError_t sort(void *temporary, std::size_t &temporary_bytes, radixlab_order order, Arrays<Key> keys,
                 Arrays<Value> values, Count count, int begin_bit, int end_bit, cudaStream_t stream,
                 Parts segments = {}) {
  static_assert(std::is_integral_v<Count>, "radixlab: num_items is an integer");
  static_assert(std::is_trivially_copyable_v<Value>, "radixlab: a value must be trivially copyable");
  constexpr bool SEGMENTED = !std::is_same_v<Parts, None>;
  constexpr bool CAN_CARRY = std::is_empty_v<Value> || word_type(sizeof(Value)) != RADIXLAB_NO_VALUES;
  // A struct of two ints is a word only where it lies at a multiple of 8, and the size query cannot know.
  constexpr bool MAY_GATHER = !CAN_CARRY || std::alignment_of_v<Value> < sizeof(Value);

  radixlab_job job = radixlab_job_init(key_type<Key>(), static_cast<std::size_t>(count));
  job.order = order;
  job.begin_bit = begin_bit, job.end_bit = end_bit;
  job.stream = stream;
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  if (!stream) job.stream = cudaStreamPerThread; // to the library, null is the legacy stream
#endif
  Storage storage(temporary);
  [[maybe_unused]] std::uint64_t *stored_offsets = nullptr;
  if constexpr (SEGMENTED) stored_offsets = set_offsets(job, segments, storage);

  radixlab_job carried = carrying(job, keys, values), indexed = indexing(job, keys);
  Storage for_carried = storage, for_indexed = storage;
  radixlab_status status = CAN_CARRY ? place(carried, for_carried) : RADIXLAB_OK;
  if (MAY_GATHER && !status) status = place(indexed, for_indexed);
  if (status) return error_of(status);
  const std::size_t needed = std::max(for_carried.bytes(), for_indexed.bytes());
  if (!temporary) {
    temporary_bytes = needed;
    return cudaSuccess;
  }
  if (!job.count || (SEGMENTED && !job.segment_count)) return cudaSuccess;
  if (temporary_bytes < needed)
    return error_of(radixlab_fail(RADIXLAB_INVALID, "the temporary storage has %zu bytes, and %zu are needed",
                                  temporary_bytes, needed));

  if constexpr (SEGMENTED) {
    if (!(segments.begin + 1 == segments.end))
      return error_of(radixlab_fail(RADIXLAB_UNSUPPORTED,
                                    "segments must be contiguous: d_end_offsets is not d_begin_offsets + 1"));
    using Begin = decltype(segments.begin);
    using End = decltype(segments.end);
    if constexpr (!READS_OFFSETS<Begin>) {
      const cudaError_t error =
          launch(store_offsets<Begin, End>, job.segment_count, job.stream, segments, stored_offsets);
      if (error) return error;
    }
  }

  const auto addresses =
      reinterpret_cast<std::uintptr_t>(values.in) | reinterpret_cast<std::uintptr_t>(values.out);
  const bool gathers = MAY_GATHER && (!CAN_CARRY || addresses % sizeof(Value));
  job = gathers ? indexed : carried;
  if (const cudaError_t error = error_of(radixlab_sort(radixlab_default(RADIXLAB_GPU), &job))) return error;
  if constexpr (MAY_GATHER)
    if (const cudaError_t error = gathers ? gather<SEGMENTED>(job, values) : cudaSuccess) return error;
  if (job.sorted_keys != keys.out) return cudaSuccess;
  if (keys.selector) *keys.selector ^= 1;
  if (values.selector) *values.selector ^= 1;
  return cudaSuccess;
}

template <class Key, class Value, class Begin, class End>
cudaError_t sort_segments(void *temporary, std::size_t &temporary_bytes, radixlab_order order,
                          Arrays<Key> keys, Arrays<Value> values, std::int64_t count,
                          Segments<Begin, End> segments, cudaStream_t stream) {
  static_assert(CAN_COMPARE<Begin, End>,
                "radixlab: segments must be contiguous, so pass d_begin_offsets + 1 as d_end_offsets");
  return sort(temporary, temporary_bytes, order, keys, values, count, 0, RADIXLAB_ALL_BITS, stream, segments);
}

} // namespace radixlab::cub_job
