// How a call with CUB's signature becomes a radixlab_job. Include <radixlab/cub.cuh>, and not this.
#pragma once

#if __cplusplus < 201703L
#error "<radixlab/cub.cuh> needs C++17"
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda_runtime.h>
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

// Hands out the caller's temporary storage, which may have any alignment. In a size query there is none, and
// it hands out addresses that are never used.
class Storage {
public:
  explicit Storage(void *memory) : start(memory ? reinterpret_cast<std::uintptr_t>(memory) : ALIGNMENT) {}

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

// The type of a job's offsets and indices.
inline radixlab_value_type position_type(const radixlab_job &job) {
  return job.count >> 32 ? RADIXLAB_VALUES_U64 : RADIXLAB_VALUES_U32;
}

template <class Function> cudaError_t with_position_type(const radixlab_job &job, Function function) {
  return position_type(job) == RADIXLAB_VALUES_U32 ? function(std::uint32_t{}) : function(std::uint64_t{});
}

inline void *take_positions(const radixlab_job &job, std::size_t count, Storage &storage) {
  return storage.take(count * radixlab_value_bytes(position_type(job)));
}

template <class T> T *writable(const void *memory) { return static_cast<T *>(const_cast<void *>(memory)); }

// CUB forbids an input that is also the output, but mostly gets it right, and programs rely on that. The
// sort then reads a copy.
template <class T> Arrays<T> separated(Arrays<T> arrays, std::size_t count, Storage &storage) {
  if (arrays.in && arrays.in == arrays.out && !arrays.selector && !std::is_empty_v<T>)
    arrays.in = static_cast<const T *>(storage.take(count * sizeof(T)));
  return arrays;
}

template <class T> cudaError_t copy_input(const radixlab_job &job, const T *to, const T *from) {
  if (to == from) return cudaSuccess;
  return cudaMemcpyAsync(writable<void>(to), from, job.count * sizeof(T), cudaMemcpyDefault,
                         static_cast<cudaStream_t>(job.stream));
}

template <class Begin, class End>
cudaError_t store(const radixlab_job &job, const Segments<Begin, End> &segments) {
  return with_position_type(job, [&](auto word) {
    using Word = decltype(word);
    return launch(store_segments<Begin, End, Word>, job.segment_count, job.stream, segments,
                  static_cast<std::int64_t>(job.count), writable<Word>(job.begins), writable<Word>(job.ends));
  });
}

// The sort carries the values itself, as words.
template <class Key, class Value>
radixlab_job carrying(radixlab_job job, const Arrays<Key> &keys, const Arrays<Value> &values) {
  job.value_type = std::is_empty_v<Value> ? RADIXLAB_NO_VALUES : word_type(sizeof(Value));
  if (!job.value_type) job.options = RADIXLAB_STABLE;
  if (keys.selector) {
    job.keys = writable<Key>(keys.in), job.keys_alt = keys.out;
    job.values = writable<Value>(values.in), job.values_alt = values.out;
  } else {
    job.options |= RADIXLAB_CONST_INPUT;
    job.keys_in = keys.in, job.keys = keys.out;
    job.values_in = values.in, job.values = values.out;
  }
  return job;
}

// The sort makes indices, for a gather of the values. An argsort's would count from each segment's start,
// so segments carry positions in the whole array.
template <class Key> radixlab_job indexing(radixlab_job job, const Arrays<Key> &keys, Storage &storage) {
  job.value_type = position_type(job);
  job.options = RADIXLAB_CONST_INPUT | (job.begins ? 0 : RADIXLAB_ARGSORT);
  job.keys_in = keys.in, job.keys = keys.out;
  if (job.begins) job.values_in = take_positions(job, job.count, storage);
  job.values = take_positions(job, job.count, storage);
  return job;
}

inline radixlab_status take_scratch(radixlab_job &job, Storage &storage) {
  const radixlab_status status = radixlab_scratch_bytes(nullptr, &job, &job.scratch_bytes);
  job.scratch = storage.take(job.scratch_bytes);
  return status;
}

template <class A, class B> bool overlap(const A *a, const B *b, std::size_t count) {
  const auto first = reinterpret_cast<std::uintptr_t>(a), second = reinterpret_cast<std::uintptr_t>(b);
  return first < second + count * sizeof(B) && second < first + count * sizeof(A);
}

// Runs an `indexing` job. The library checks its buffers, but never sees the values.
template <bool SEGMENTED, class Key, class Value>
cudaError_t sort_and_gather(radixlab_job &job, const Arrays<Key> &keys, const Arrays<Value> &values) {
  const std::size_t count = job.count;
  if (!values.in || !values.out) return error_of(radixlab_fail(RADIXLAB_INVALID, "the values are null"));
  if (overlap(values.out, values.in, count) || overlap(values.out, keys.in, count) ||
      overlap(values.out, keys.out, count) || overlap(keys.out, values.in, count))
    return error_of(radixlab_fail(RADIXLAB_INVALID, "the values overlap another buffer"));
  if constexpr (SEGMENTED) {
    return with_position_type(job, [&](auto word) {
      using Word = decltype(word);
      using Plain = Bytes<sizeof(Value), alignof(Value)>;
      Word *const sources = writable<Word>(job.values);
      cudaError_t error =
          launch(number_items<Word>, count, job.stream, writable<Word>(job.values_in), sources, count);
      if (!error) error = error_of(radixlab_sort(nullptr, &job));
      return error ? error
                   : launch(gather_segments<Plain, Word>, count, job.stream, writable<Plain>(values.in),
                            writable<Plain>(values.out), sources, count);
    });
  } else {
    radixlab_records records = radixlab_records_init(RADIXLAB_GPU, values.in, count, sizeof(Value));
    records.index_type = job.value_type;
    records.stream = job.stream;
    const radixlab_status status = radixlab_sort(nullptr, &job);
    return error_of(status ? status : radixlab_gather(&records, job.values, count, values.out));
  }
}

// Every call of the three classes.
template <class Key, class Value, class Count, class Parts = None>
cudaError_t sort(void *temporary, std::size_t &temporary_bytes, radixlab_order order, Arrays<Key> given_keys,
                 Arrays<Value> given_values, Count count, int begin_bit, int end_bit, cudaStream_t stream,
                 Parts segments = {}) {
  static_assert(std::is_integral_v<Count>, "radixlab: num_items is an integer");
  static_assert(std::is_trivially_copyable_v<Value>, "radixlab: a value must be trivially copyable");
  constexpr bool SEGMENTED = !std::is_same_v<Parts, None>;
  constexpr bool CAN_CARRY = std::is_empty_v<Value> || word_type(sizeof(Value)) != RADIXLAB_NO_VALUES;
  // A struct of two ints is a word only where it lies at a multiple of 8, and the size query cannot know.
  constexpr bool MAY_GATHER = !CAN_CARRY || std::alignment_of_v<Value> < sizeof(Value);

  radixlab_job job = radixlab_job_init(key_type<Key>(), static_cast<std::size_t>(count));
  job.memory = RADIXLAB_GPU_MEMORY;
  job.order = order;
  job.begin_bit = begin_bit, job.end_bit = end_bit;
  job.stream = stream;
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  if (!stream) job.stream = cudaStreamPerThread; // to the library, null is the legacy stream
#endif
  Storage storage(temporary);
  const Arrays<Key> keys = separated(given_keys, job.count, storage);
  const Arrays<Value> values = separated(given_values, job.count, storage);
  if constexpr (SEGMENTED) {
    job.segment_count = static_cast<std::size_t>(segments.count);
    job.offset_type = position_type(job);
    job.begins = take_positions(job, job.segment_count, storage);
    job.ends = take_positions(job, job.segment_count, storage);
  }

  Storage for_carried = storage, for_indexed = storage;
  radixlab_job carried = carrying(job, keys, values);
  radixlab_job indexed = MAY_GATHER ? indexing(job, keys, for_indexed) : job;
  radixlab_status status = CAN_CARRY ? take_scratch(carried, for_carried) : RADIXLAB_OK;
  if (MAY_GATHER && !status) status = take_scratch(indexed, for_indexed);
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

  cudaError_t error = copy_input(job, keys.in, given_keys.in);
  if (!error) error = copy_input(job, values.in, given_values.in);
  if constexpr (SEGMENTED)
    if (!error) error = store(job, segments);
  if (error) return error;

  const auto addresses =
      reinterpret_cast<std::uintptr_t>(values.in) | reinterpret_cast<std::uintptr_t>(values.out);
  const bool gathers = MAY_GATHER && (!CAN_CARRY || addresses % sizeof(Value));
  job = gathers ? indexed : carried;
  if constexpr (MAY_GATHER)
    if (gathers) error = sort_and_gather<SEGMENTED>(job, keys, values);
  if (!gathers) error = error_of(radixlab_sort(nullptr, &job));
  if (error || job.sorted_keys != keys.out) return error;
  if (keys.selector) *keys.selector ^= 1;
  if (values.selector) *values.selector ^= 1;
  return cudaSuccess;
}

} // namespace radixlab::cub_job
