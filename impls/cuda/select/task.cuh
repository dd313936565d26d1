// A selection as its kernels see it: where the segments lie, how a key becomes a word, and where results go.
#pragma once

#include "cuda/device/segments.cuh"
#include "cuda/hybrid/coder.cuh"
#include "cuda/select/words.cuh"

namespace radixlab::selection {

// Calls function with `at` as a pointer to keys of so many bytes.
template <class K, class Function>
__device__ __forceinline__ void with_width(void *at, u32 bytes, Function function) {
  if (bytes == sizeof(K)) return function(static_cast<K *>(at));
  if constexpr (sizeof(K) > sizeof(u32))
    if (bytes == sizeof(u32)) return function(static_cast<u32 *>(at));
  if (bytes == sizeof(u16)) return function(static_cast<u16 *>(at));
  function(static_cast<u8 *>(at));
}

// A key that is narrower than K is held in its top bits.
template <class K, class Stored> __device__ __forceinline__ K widened(Stored key) {
  return K{key} << (BITS<K> - BITS<Stored>);
}

template <class K> struct Task {
  using Coder = hybrid::Coder<hybrid::KeyKind<K, true>>;

  Segments segments; // for rows, or one array, it has only their number
  Count row_length;
  LiveCount live;
  Count first, k;
  void *keys_in, *keys_out; // the second may be null
  u32 key_bytes;
  bool whole_keys; // no bit range
  ValueArray indices;
  Coder coder;

  static Task of(const radixlab_job &job) {
    Task task = {};
    if (job_has_offsets(&job)) task.segments = Segments::of(job);
    task.segments.count = job_segment_count(&job);
    task.row_length = job.row_length ? job.row_length : job.count;
    task.live = LiveCount::of(job);
    task.first = job.first, task.k = job.k;
    task.keys_in = const_cast<void *>(job.keys_in), task.keys_out = job.keys;
    task.key_bytes = radixlab_key_bytes(job.key_type);
    task.whole_keys = !job_is_partial(&job);
    task.indices = {job.values, static_cast<u32>(radixlab_value_bytes(job.value_type))};
    task.coder = Coder::of(hybrid::Ordering::of(job));
    return task;
  }

  // Always within the keys, whatever the offsets hold.
  __device__ __forceinline__ Extent extent(Count segment) const {
    const Count limit = live.get(), begin = min(segment * row_length, limit);
    const Extent found =
        segments.begins ? segments.at(segment, limit) : Extent{begin, min(row_length, limit - begin)};
    return {min(found.begin, limit), found.count};
  }

  __device__ __forceinline__ char *keys_of(Extent extent) const {
    return static_cast<char *>(keys_in) + extent.begin * key_bytes;
  }

  // The ranks that a segment has for places `from` to `to` - 1 of its result.
  __device__ __forceinline__ Ranks<K> ranks(Count length, Count from, Count to) const {
    return {static_cast<K>(min(first + from, length)), static_cast<K>(min(first + to, length))};
  }

  // Writes a place in the result. `keys` are those of the word's segment.
  __device__ __forceinline__ void write(Count place, Word<K> word, char *keys) const {
    if (keys_out) {
      K key = word.exists() ? decode(coder.order, word.code) : 0;
      if (word.exists() && code_is_shared(key))
        with_width<K>(keys, key_bytes, [&](auto *typed) { key = widened<K>(typed[word.position]); });
      with_width<K>(keys_out, key_bytes,
                    [&](auto *typed) { typed[place] = key >> (BITS<K> - 8 * sizeof *typed); });
    }
    indices.set(place, word.exists() ? u64{word.position} : ~u64{0});
  }

private:
  // Whether other keys have this one's code, so that it has to be read again.
  __device__ __forceinline__ bool code_is_shared(K key) const {
    const K magnitude = key & Coder::MAGNITUDE;
    return !whole_keys || (coder.order.negative && (!magnitude || magnitude > coder.greatest));
  }
};

// Words to select from: a segment's keys, or a list of some of its words.
template <class K> struct Source {
  char *keys;
  List<K> list; // null for the keys
  K count;

  // Several at once, so that their loads overlap.
  template <u32 ITEMS>
  __device__ __forceinline__ void load(const Task<K> &task, const K (&index)[ITEMS],
                                       Word<K> (&word)[ITEMS]) const {
    if (list.at) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) word[i] = list[index[i]];
      return;
    }
    K key[ITEMS];
    with_width<K>(keys, task.key_bytes, [&](auto *typed) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) key[i] = widened<K>(typed[index[i]]);
    });
    task.coder.unshift(key);
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) word[i] = {index[i], key[i]};
  }
};

} // namespace radixlab::selection
