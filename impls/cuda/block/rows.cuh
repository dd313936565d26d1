// How a block holds a range of keys: each warp has a run of it, as rows of 32 in its registers.
// Addresses are then constant offsets whatever the block's size, so one kernel serves every size.
#pragma once

#include "cuda/arrays.cuh"
#include "cuda/ptx.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

template <u32 ITEMS, bool FULL = false> struct Rows {
  u32 first; // this thread's item i is at first + 32 i
  int left;  // and exists if 32 i is below this

  __device__ __forceinline__ explicit Rows(u32 count, u32 rows = ITEMS)
      : first(warp_index() * rows * WARP + lane_index()),
        left(static_cast<int>(min(count, (warp_index() + 1) * rows * WARP) - first)) {}

  // For use in a loop, before which the compiler would work out every item's position, and spill them.
  static __device__ __forceinline__ Rows afresh(u32 count) {
    Rows rows(count);
    rows.first = opaque(rows.first);
    return rows;
  }

  // Shares a short range among all warps.
  static __device__ __forceinline__ Rows even(u32 count) {
    return Rows(count, FULL || count == ITEMS * blockDim.x ? ITEMS : ceil_div(count, blockDim.x));
  }

  // Compared afresh each time: remembering every item's answer takes more registers than there are.
  __device__ __forceinline__ bool has(u32 item) const {
    return FULL || static_cast<int>(item * WARP) < static_cast<int>(opaque(static_cast<u32>(left)));
  }
  __device__ __forceinline__ bool warp_has(u32 item) const {
    return FULL || static_cast<int>(item * WARP) < static_cast<int>(opaque(left + lane_index()));
  }

  // Calls function(i) for items that may exist, in batches. The function itself checks has(i), and only
  // around a store: around an atomic the check becomes a branch, and the items' latencies add up.
  template <u32 BATCH, class Function> __device__ __forceinline__ void batches(Function function) const {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i += BATCH) {
      if (!warp_has(i)) break;
      function(i);
    }
  }

  template <class Function> __device__ __forceinline__ void each(Function function) const {
    if (!warp_has(0)) return;
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      if (has(i)) function(i);
  }

  template <class T, class Stored>
  __device__ __forceinline__ void load(T (&item)[ITEMS], const Stored *from) const {
    const Stored *mine = opaque(from + first);
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) item[i] = as_loaded(has(i) ? mine[i * WARP] : Stored{});
  }

  // Items that do not exist repeat the first of the range.
  template <class T, class Stored>
  __device__ __forceinline__ void load_repeating(T (&item)[ITEMS], const Stored *from) const {
    if (sizeof(Stored) == sizeof(T) && static_cast<int>(ITEMS * WARP - lane_index()) <= left) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) item[i] = (from + first)[i * WARP];
    } else {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) item[i] = as_loaded(from[has(i) ? first + i * WARP : 0]);
    }
  }

  // For a range that starts at `begin` in the values, and at `position` in its segment.
  template <class V>
  __device__ __forceinline__ void load_values(V (&value)[ITEMS], const ValueArray &from, Count begin,
                                              Count position) const {
    if (from.at) return load(value, from.as<V>(begin));
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) value[i] = static_cast<V>(position) + first + i * WARP;
  }

  template <class T, class Stored>
  __device__ __forceinline__ void store(Stored *to, const T (&item)[ITEMS]) const {
    Stored *mine = to + first;
    each([&](u32 i) { mine[i * WARP] = as_stored<Stored>(item[i]); });
  }

  // Stores item_at(i), which is also called for items that do not exist.
  template <class Stored, class Function>
  __device__ __forceinline__ void write(Stored *to, Function item_at) const {
    if (!warp_has(0)) return;
    decltype(item_at(0)) item[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) item[i] = opaque(item_at(i));
    store(to, item);
  }
};

// Calls function(rows) for a tile; a full one gets code without bounds checks.
template <u32 ITEMS, class Function> __device__ __forceinline__ void with_rows(u32 count, Function function) {
  if (count == ITEMS * blockDim.x)
    function(Rows<ITEMS, true>::even(count));
  else
    function(Rows<ITEMS, false>::even(count));
}

// Asks L2 for a range that this block reads later, so that DRAM stays busy while it computes.
__device__ __forceinline__ void prefetch(const char *from, u32 bytes) {
  constexpr u32 LINE = 128;
#pragma unroll 1
  for (u32 i = threadIdx.x * LINE; i < bytes; i += blockDim.x * LINE) prefetch_to_l2(from + i);
}

template <class K, bool NARROW>
__device__ __forceinline__ void prefetch(const Pairs<K, NARROW> &pairs, Count begin, u32 count) {
  prefetch(pairs.keys.address(begin), count * pairs.keys.width());
  if (pairs.values.at) prefetch(pairs.values.address(begin), count * pairs.values.bytes);
}

// The same for a range of this thread's own, as far as that is quick.
__device__ __forceinline__ void prefetch_piece(const char *from, u32 bytes) {
  constexpr u32 MOST_BYTES = 1024;
  if (bytes) prefetch_to_l2(from, min(bytes, MOST_BYTES));
}

template <class T> __device__ __forceinline__ void prefetch_entry(const T *list, u32 index, u32 count) {
  if (threadIdx.x == 0 && index < count) prefetch_to_l2(list + index);
}

} // namespace radixlab
