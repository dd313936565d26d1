// CUB's DeviceRadixSort, DeviceSegmentedRadixSort and DeviceSegmentedSort, run by radixlab's hybrid sort. In
// a program that uses CUB, change the include and the namespace, and link libradixlab. The manual's cub.md
// lists what differs.
//
// As in CUB, a call with a null d_temp_storage only sets temp_storage_bytes. No call allocates or waits.
// A parameter named Buffer is a DoubleBuffer, radixlab's or CUB's.
#pragma once

#include <radixlab/cub_job.cuh>

namespace radixlab {

template <class T> struct DoubleBuffer {
  T *d_buffers[2] = {};
  int selector = 0;

  DoubleBuffer() = default;
  __host__ __device__ DoubleBuffer(T *d_current, T *d_alternate) : d_buffers{d_current, d_alternate} {}

  __host__ __device__ T *Current() const { return d_buffers[selector]; }
  __host__ __device__ T *Alternate() const { return d_buffers[selector ^ 1]; }
};

struct DeviceRadixSort {
  template <class Key, class Count>
  static cudaError_t SortKeys(void *d_temp_storage, std::size_t &temp_storage_bytes, const Key *d_keys_in,
                              Key *d_keys_out, Count num_items, int begin_bit = 0,
                              int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_ASCENDING,
                         cub_job::Arrays<Key>{d_keys_in, d_keys_out}, cub_job::NO_VALUES, num_items,
                         begin_bit, end_bit, stream);
  }

  template <class Key, class Count, template <class> class Buffer>
  static cudaError_t SortKeys(void *d_temp_storage, std::size_t &temp_storage_bytes, Buffer<Key> &d_keys,
                              Count num_items, int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                              cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_ASCENDING, cub_job::halves(d_keys),
                         cub_job::NO_VALUES, num_items, begin_bit, end_bit, stream);
  }

  template <class Key, class Count>
  static cudaError_t SortKeysDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                        const Key *d_keys_in, Key *d_keys_out, Count num_items,
                                        int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                                        cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_DESCENDING,
                         cub_job::Arrays<Key>{d_keys_in, d_keys_out}, cub_job::NO_VALUES, num_items,
                         begin_bit, end_bit, stream);
  }

  template <class Key, class Count, template <class> class Buffer>
  static cudaError_t SortKeysDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                        Buffer<Key> &d_keys, Count num_items, int begin_bit = 0,
                                        int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_DESCENDING, cub_job::halves(d_keys),
                         cub_job::NO_VALUES, num_items, begin_bit, end_bit, stream);
  }

  template <class Key, class Value, class Count>
  static cudaError_t SortPairs(void *d_temp_storage, std::size_t &temp_storage_bytes, const Key *d_keys_in,
                               Key *d_keys_out, const Value *d_values_in, Value *d_values_out,
                               Count num_items, int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                               cudaStream_t stream = nullptr) {
    return cub_job::sort(
        d_temp_storage, temp_storage_bytes, RADIXLAB_ASCENDING, cub_job::Arrays<Key>{d_keys_in, d_keys_out},
        cub_job::Arrays<Value>{d_values_in, d_values_out}, num_items, begin_bit, end_bit, stream);
  }

  template <class Key, class Value, class Count, template <class> class Buffer>
  static cudaError_t SortPairs(void *d_temp_storage, std::size_t &temp_storage_bytes, Buffer<Key> &d_keys,
                               Buffer<Value> &d_values, Count num_items, int begin_bit = 0,
                               int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_ASCENDING, cub_job::halves(d_keys),
                         cub_job::halves(d_values), num_items, begin_bit, end_bit, stream);
  }

  template <class Key, class Value, class Count>
  static cudaError_t SortPairsDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                         const Key *d_keys_in, Key *d_keys_out, const Value *d_values_in,
                                         Value *d_values_out, Count num_items, int begin_bit = 0,
                                         int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {
    return cub_job::sort(
        d_temp_storage, temp_storage_bytes, RADIXLAB_DESCENDING, cub_job::Arrays<Key>{d_keys_in, d_keys_out},
        cub_job::Arrays<Value>{d_values_in, d_values_out}, num_items, begin_bit, end_bit, stream);
  }

  template <class Key, class Value, class Count, template <class> class Buffer>
  static cudaError_t SortPairsDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                         Buffer<Key> &d_keys, Buffer<Value> &d_values, Count num_items,
                                         int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                                         cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_DESCENDING, cub_job::halves(d_keys),
                         cub_job::halves(d_values), num_items, begin_bit, end_bit, stream);
  }

  // CUB's overloads that allocate or take a decomposer, so that a call of one gets a message. NoTypes
  // keeps them out of calls such as SortKeys<float>(...), whose types they would take for the arguments'.
  template <int &...NoTypes, class... Arguments, cub_job::IfRefused<Arguments...> = 0>
  static cudaError_t SortKeys(Arguments &&...) {
    return cub_job::refuse<Arguments...>();
  }
  template <int &...NoTypes, class... Arguments, cub_job::IfRefused<Arguments...> = 0>
  static cudaError_t SortKeysDescending(Arguments &&...) {
    return cub_job::refuse<Arguments...>();
  }
  template <int &...NoTypes, class... Arguments, cub_job::IfRefused<Arguments...> = 0>
  static cudaError_t SortPairs(Arguments &&...) {
    return cub_job::refuse<Arguments...>();
  }
  template <int &...NoTypes, class... Arguments, cub_job::IfRefused<Arguments...> = 0>
  static cudaError_t SortPairsDescending(Arguments &&...) {
    return cub_job::refuse<Arguments...>();
  }
};

struct DeviceSegmentedRadixSort {
  template <class Key, class Begin, class End>
  static cudaError_t SortKeys(void *d_temp_storage, std::size_t &temp_storage_bytes, const Key *d_keys_in,
                              Key *d_keys_out, std::int64_t num_items, std::int64_t num_segments,
                              Begin d_begin_offsets, End d_end_offsets, int begin_bit = 0,
                              int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_ASCENDING,
                         cub_job::Arrays<Key>{d_keys_in, d_keys_out}, cub_job::NO_VALUES, num_items,
                         begin_bit, end_bit, stream,
                         cub_job::Segments{num_segments, d_begin_offsets, d_end_offsets});
  }

  template <class Key, class Begin, class End, template <class> class Buffer>
  static cudaError_t SortKeys(void *d_temp_storage, std::size_t &temp_storage_bytes, Buffer<Key> &d_keys,
                              std::int64_t num_items, std::int64_t num_segments, Begin d_begin_offsets,
                              End d_end_offsets, int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                              cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_ASCENDING, cub_job::halves(d_keys),
                         cub_job::NO_VALUES, num_items, begin_bit, end_bit, stream,
                         cub_job::Segments{num_segments, d_begin_offsets, d_end_offsets});
  }

  template <class Key, class Begin, class End>
  static cudaError_t SortKeysDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                        const Key *d_keys_in, Key *d_keys_out, std::int64_t num_items,
                                        std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                        int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                                        cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_DESCENDING,
                         cub_job::Arrays<Key>{d_keys_in, d_keys_out}, cub_job::NO_VALUES, num_items,
                         begin_bit, end_bit, stream,
                         cub_job::Segments{num_segments, d_begin_offsets, d_end_offsets});
  }

  template <class Key, class Begin, class End, template <class> class Buffer>
  static cudaError_t SortKeysDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                        Buffer<Key> &d_keys, std::int64_t num_items,
                                        std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                        int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                                        cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_DESCENDING, cub_job::halves(d_keys),
                         cub_job::NO_VALUES, num_items, begin_bit, end_bit, stream,
                         cub_job::Segments{num_segments, d_begin_offsets, d_end_offsets});
  }

  template <class Key, class Value, class Begin, class End>
  static cudaError_t SortPairs(void *d_temp_storage, std::size_t &temp_storage_bytes, const Key *d_keys_in,
                               Key *d_keys_out, const Value *d_values_in, Value *d_values_out,
                               std::int64_t num_items, std::int64_t num_segments, Begin d_begin_offsets,
                               End d_end_offsets, int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                               cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_ASCENDING,
                         cub_job::Arrays<Key>{d_keys_in, d_keys_out},
                         cub_job::Arrays<Value>{d_values_in, d_values_out}, num_items, begin_bit, end_bit,
                         stream, cub_job::Segments{num_segments, d_begin_offsets, d_end_offsets});
  }

  template <class Key, class Value, class Begin, class End, template <class> class Buffer>
  static cudaError_t SortPairs(void *d_temp_storage, std::size_t &temp_storage_bytes, Buffer<Key> &d_keys,
                               Buffer<Value> &d_values, std::int64_t num_items, std::int64_t num_segments,
                               Begin d_begin_offsets, End d_end_offsets, int begin_bit = 0,
                               int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_ASCENDING, cub_job::halves(d_keys),
                         cub_job::halves(d_values), num_items, begin_bit, end_bit, stream,
                         cub_job::Segments{num_segments, d_begin_offsets, d_end_offsets});
  }

  template <class Key, class Value, class Begin, class End>
  static cudaError_t
  SortPairsDescending(void *d_temp_storage, std::size_t &temp_storage_bytes, const Key *d_keys_in,
                      Key *d_keys_out, const Value *d_values_in, Value *d_values_out, std::int64_t num_items,
                      std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets, int begin_bit = 0,
                      int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_DESCENDING,
                         cub_job::Arrays<Key>{d_keys_in, d_keys_out},
                         cub_job::Arrays<Value>{d_values_in, d_values_out}, num_items, begin_bit, end_bit,
                         stream, cub_job::Segments{num_segments, d_begin_offsets, d_end_offsets});
  }

  template <class Key, class Value, class Begin, class End, template <class> class Buffer>
  static cudaError_t SortPairsDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                         Buffer<Key> &d_keys, Buffer<Value> &d_values, std::int64_t num_items,
                                         std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                         int begin_bit = 0, int end_bit = sizeof(Key) * 8,
                                         cudaStream_t stream = nullptr) {
    return cub_job::sort(d_temp_storage, temp_storage_bytes, RADIXLAB_DESCENDING, cub_job::halves(d_keys),
                         cub_job::halves(d_values), num_items, begin_bit, end_bit, stream,
                         cub_job::Segments{num_segments, d_begin_offsets, d_end_offsets});
  }
};

// Every one of these is stable.
struct DeviceSegmentedSort {
  template <class Key, class Begin, class End>
  static cudaError_t SortKeys(void *d_temp_storage, std::size_t &temp_storage_bytes, const Key *d_keys_in,
                              Key *d_keys_out, std::int64_t num_items, std::int64_t num_segments,
                              Begin d_begin_offsets, End d_end_offsets, cudaStream_t stream = nullptr) {
    return DeviceSegmentedRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                              num_items, num_segments, d_begin_offsets, d_end_offsets, 0,
                                              sizeof(Key) * 8, stream);
  }

  template <class Key, class Begin, class End, template <class> class Buffer>
  static cudaError_t SortKeys(void *d_temp_storage, std::size_t &temp_storage_bytes, Buffer<Key> &d_keys,
                              std::int64_t num_items, std::int64_t num_segments, Begin d_begin_offsets,
                              End d_end_offsets, cudaStream_t stream = nullptr) {
    return DeviceSegmentedRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, d_keys, num_items,
                                              num_segments, d_begin_offsets, d_end_offsets, 0,
                                              sizeof(Key) * 8, stream);
  }

  template <class Key, class Begin, class End>
  static cudaError_t SortKeysDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                        const Key *d_keys_in, Key *d_keys_out, std::int64_t num_items,
                                        std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                        cudaStream_t stream = nullptr) {
    return DeviceSegmentedRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                        d_keys_out, num_items, num_segments, d_begin_offsets,
                                                        d_end_offsets, 0, sizeof(Key) * 8, stream);
  }

  template <class Key, class Begin, class End, template <class> class Buffer>
  static cudaError_t SortKeysDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                        Buffer<Key> &d_keys, std::int64_t num_items,
                                        std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                        cudaStream_t stream = nullptr) {
    return DeviceSegmentedRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, d_keys, num_items,
                                                        num_segments, d_begin_offsets, d_end_offsets, 0,
                                                        sizeof(Key) * 8, stream);
  }

  template <class Key, class Value, class Begin, class End>
  static cudaError_t SortPairs(void *d_temp_storage, std::size_t &temp_storage_bytes, const Key *d_keys_in,
                               Key *d_keys_out, const Value *d_values_in, Value *d_values_out,
                               std::int64_t num_items, std::int64_t num_segments, Begin d_begin_offsets,
                               End d_end_offsets, cudaStream_t stream = nullptr) {
    return DeviceSegmentedRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                               d_values_in, d_values_out, num_items, num_segments,
                                               d_begin_offsets, d_end_offsets, 0, sizeof(Key) * 8, stream);
  }

  template <class Key, class Value, class Begin, class End, template <class> class Buffer>
  static cudaError_t SortPairs(void *d_temp_storage, std::size_t &temp_storage_bytes, Buffer<Key> &d_keys,
                               Buffer<Value> &d_values, std::int64_t num_items, std::int64_t num_segments,
                               Begin d_begin_offsets, End d_end_offsets, cudaStream_t stream = nullptr) {
    return DeviceSegmentedRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, d_keys, d_values,
                                               num_items, num_segments, d_begin_offsets, d_end_offsets, 0,
                                               sizeof(Key) * 8, stream);
  }

  template <class Key, class Value, class Begin, class End>
  static cudaError_t SortPairsDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                         const Key *d_keys_in, Key *d_keys_out, const Value *d_values_in,
                                         Value *d_values_out, std::int64_t num_items,
                                         std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                         cudaStream_t stream = nullptr) {
    return DeviceSegmentedRadixSort::SortPairsDescending(
        d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, d_values_in, d_values_out, num_items,
        num_segments, d_begin_offsets, d_end_offsets, 0, sizeof(Key) * 8, stream);
  }

  template <class Key, class Value, class Begin, class End, template <class> class Buffer>
  static cudaError_t SortPairsDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                         Buffer<Key> &d_keys, Buffer<Value> &d_values, std::int64_t num_items,
                                         std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                         cudaStream_t stream = nullptr) {
    return DeviceSegmentedRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, d_keys, d_values,
                                                         num_items, num_segments, d_begin_offsets,
                                                         d_end_offsets, 0, sizeof(Key) * 8, stream);
  }

  template <class Key, class Begin, class End>
  static cudaError_t StableSortKeys(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                    const Key *d_keys_in, Key *d_keys_out, std::int64_t num_items,
                                    std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                    cudaStream_t stream = nullptr) {
    return SortKeys(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, num_items, num_segments,
                    d_begin_offsets, d_end_offsets, stream);
  }

  template <class Key, class Begin, class End, template <class> class Buffer>
  static cudaError_t StableSortKeys(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                    Buffer<Key> &d_keys, std::int64_t num_items, std::int64_t num_segments,
                                    Begin d_begin_offsets, End d_end_offsets, cudaStream_t stream = nullptr) {
    return SortKeys(d_temp_storage, temp_storage_bytes, d_keys, num_items, num_segments, d_begin_offsets,
                    d_end_offsets, stream);
  }

  template <class Key, class Begin, class End>
  static cudaError_t StableSortKeysDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                              const Key *d_keys_in, Key *d_keys_out, std::int64_t num_items,
                                              std::int64_t num_segments, Begin d_begin_offsets,
                                              End d_end_offsets, cudaStream_t stream = nullptr) {
    return SortKeysDescending(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, num_items,
                              num_segments, d_begin_offsets, d_end_offsets, stream);
  }

  template <class Key, class Begin, class End, template <class> class Buffer>
  static cudaError_t StableSortKeysDescending(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                              Buffer<Key> &d_keys, std::int64_t num_items,
                                              std::int64_t num_segments, Begin d_begin_offsets,
                                              End d_end_offsets, cudaStream_t stream = nullptr) {
    return SortKeysDescending(d_temp_storage, temp_storage_bytes, d_keys, num_items, num_segments,
                              d_begin_offsets, d_end_offsets, stream);
  }

  template <class Key, class Value, class Begin, class End>
  static cudaError_t StableSortPairs(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                     const Key *d_keys_in, Key *d_keys_out, const Value *d_values_in,
                                     Value *d_values_out, std::int64_t num_items, std::int64_t num_segments,
                                     Begin d_begin_offsets, End d_end_offsets,
                                     cudaStream_t stream = nullptr) {
    return SortPairs(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, d_values_in, d_values_out,
                     num_items, num_segments, d_begin_offsets, d_end_offsets, stream);
  }

  template <class Key, class Value, class Begin, class End, template <class> class Buffer>
  static cudaError_t StableSortPairs(void *d_temp_storage, std::size_t &temp_storage_bytes,
                                     Buffer<Key> &d_keys, Buffer<Value> &d_values, std::int64_t num_items,
                                     std::int64_t num_segments, Begin d_begin_offsets, End d_end_offsets,
                                     cudaStream_t stream = nullptr) {
    return SortPairs(d_temp_storage, temp_storage_bytes, d_keys, d_values, num_items, num_segments,
                     d_begin_offsets, d_end_offsets, stream);
  }

  template <class Key, class Value, class Begin, class End>
  static cudaError_t
  StableSortPairsDescending(void *d_temp_storage, std::size_t &temp_storage_bytes, const Key *d_keys_in,
                            Key *d_keys_out, const Value *d_values_in, Value *d_values_out,
                            std::int64_t num_items, std::int64_t num_segments, Begin d_begin_offsets,
                            End d_end_offsets, cudaStream_t stream = nullptr) {
    return SortPairsDescending(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out, d_values_in,
                               d_values_out, num_items, num_segments, d_begin_offsets, d_end_offsets, stream);
  }

  template <class Key, class Value, class Begin, class End, template <class> class Buffer>
  static cudaError_t
  StableSortPairsDescending(void *d_temp_storage, std::size_t &temp_storage_bytes, Buffer<Key> &d_keys,
                            Buffer<Value> &d_values, std::int64_t num_items, std::int64_t num_segments,
                            Begin d_begin_offsets, End d_end_offsets, cudaStream_t stream = nullptr) {
    return SortPairsDescending(d_temp_storage, temp_storage_bytes, d_keys, d_values, num_items, num_segments,
                               d_begin_offsets, d_end_offsets, stream);
  }
};

} // namespace radixlab
