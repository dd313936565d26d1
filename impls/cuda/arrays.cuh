// Arrays in global memory whose width a kernel learns as it runs, so that one kernel serves several widths.
//
// A key of 1 or 2 bytes is loaded into the top of a 32-bit word. Its sign is then where a 4-byte key has it,
// and it sorts as a bit range of one.
#pragma once

#include "cuda/keys.cuh"

namespace radixlab {

template <class Stored> __device__ __forceinline__ auto as_loaded(Stored item) {
  if constexpr (sizeof(Stored) < sizeof(u32))
    return u32{item} << (BITS<u32> - BITS<Stored>);
  else
    return item;
}

template <class Stored, class T> __device__ __forceinline__ Stored as_stored(T item) {
  if constexpr (sizeof(Stored) < sizeof(u32))
    return item >> (BITS<u32> - BITS<Stored>);
  else
    return item;
}

template <class K, bool MAY_BE_NARROW> struct KeyArray {
  void *at;
  u32 bytes;

  // Calls function with a typed pointer to key `begin`. The choice stays outside the loops over keys.
  template <class Function> __device__ __forceinline__ void visit(Count begin, Function function) const {
    if constexpr (MAY_BE_NARROW) {
      if (bytes == sizeof(u16)) return function(static_cast<u16 *>(at) + begin);
      if (bytes == sizeof(u8)) return function(static_cast<u8 *>(at) + begin);
    }
    function(static_cast<K *>(at) + begin);
  }

  __device__ __forceinline__ u32 width() const { return MAY_BE_NARROW ? bytes : sizeof(K); }
  __device__ __forceinline__ char *address(Count index) const {
    return static_cast<char *>(at) + index * width();
  }

  __device__ __forceinline__ K operator[](Count index) const {
    K key = 0;
    visit(index, [&](auto *typed) { key = as_loaded(*typed); });
    return key;
  }

  __device__ __forceinline__ void set(Count index, K key) const {
    visit(index, [&](auto *typed) { *typed = as_stored<std::remove_pointer_t<decltype(typed)>>(key); });
  }
};

struct ValueArray {
  void *at;  // null for an argsort's input, whose values are their own positions
  u32 bytes; // 0 if there are no values

  template <class V> __device__ __forceinline__ V *as(Count begin) const {
    return static_cast<V *>(at) + begin;
  }
  __device__ __forceinline__ char *address(Count index) const {
    return static_cast<char *>(at) + index * bytes;
  }

  // For an array that exists.
  template <class Function> __device__ __forceinline__ void visit(Count begin, Function function) const {
    if (bytes == sizeof(u32))
      function(as<u32>(begin));
    else
      function(as<u64>(begin));
  }

  __device__ __forceinline__ u64 operator[](Count index) const {
    u64 value = index;
    if (at) visit(index, [&](auto *typed) { value = *typed; });
    return value;
  }

  __device__ __forceinline__ void set(Count index, u64 value) const {
    if (bytes) visit(index, [&](auto *typed) { *typed = value; });
  }
};

template <class K, bool MAY_BE_NARROW> struct Pairs {
  KeyArray<K, MAY_BE_NARROW> keys;
  ValueArray values;
};

// What one kernel reads and writes. The output's values may be wider than the input's.
template <class K, bool MAY_BE_NARROW> struct Transfer {
  Pairs<K, MAY_BE_NARROW> from, to;
  bool writes_keys; // false only in an argsort that wants only indices
};

// A number of keys that may be known only on the GPU.
struct LiveCount {
  Count capacity;
  const void *at; // null if the count is the capacity
  bool wide;
  Count least = 0, most = ~Count{0}; // any other count reads as 0, and is left to other kernels

  static LiveCount of(const radixlab_job &job) {
    return {job.count, job.count_at, job.offset_type == RADIXLAB_VALUES_U64};
  }

  __device__ __forceinline__ Count get() const {
    if (!at) return capacity;
    const Count count = wide ? *static_cast<const Count *>(at) : *static_cast<const u32 *>(at);
    return count < least || count > most ? 0 : min(count, capacity);
  }
};

} // namespace radixlab
