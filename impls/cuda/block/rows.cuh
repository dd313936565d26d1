// How a block holds a range of keys: each warp has a run of it, as rows of 32 in its registers.
// Addresses are then constant offsets whatever the block's size, so one kernel serves every size.
#pragma once

#include "cuda/ptx.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

template <u32 ITEMS, bool FULL = false> struct Rows {
  u32 first; // this thread's item i is at first + 32 i
  int left;  // and exists if 32 i is below this

  __device__ __forceinline__ explicit Rows(u32 count, u32 rows = ITEMS)
      : first(warp_index() * rows * WARP + lane_index()),
        left(static_cast<int>(min(count, (warp_index() + 1) * rows * WARP) - first)) {}

  // Shares a short range among all warps.
  static __device__ __forceinline__ Rows even(u32 count) {
    return Rows(count, FULL ? ITEMS : ceil_div(count, blockDim.x));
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

  template <class T> __device__ __forceinline__ void load(T (&item)[ITEMS], const T *from) const {
    const T *mine = opaque(from + first);
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) item[i] = has(i) ? mine[i * WARP] : T{};
  }

  // Items that do not exist repeat the first of the range.
  template <class T> __device__ __forceinline__ void load_repeating(T (&item)[ITEMS], const T *from) const {
    if (static_cast<int>(ITEMS * WARP - lane_index()) <= left) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) item[i] = (from + first)[i * WARP];
    } else {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) item[i] = from[has(i) ? first + i * WARP : 0];
    }
  }

  template <class T> __device__ __forceinline__ void store(T *to, const T (&item)[ITEMS]) const {
    T *mine = to + first;
    each([&](u32 i) { mine[i * WARP] = item[i]; });
  }

  // Stores item_at(i), which is also called for items that do not exist.
  template <class T, class Function> __device__ __forceinline__ void write(T *to, Function item_at) const {
    if (!warp_has(0)) return;
    T item[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) item[i] = opaque(item_at(i));
    store(to, item);
  }

  template <class T> __device__ __forceinline__ void copy(T *to, const T *from) const {
    T item[ITEMS];
    load(item, from);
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
template <class T> __device__ __forceinline__ void prefetch(const T *from, u32 count) {
  constexpr u32 LINE = 128 / sizeof(T);
  for (u32 i = threadIdx.x * LINE; i < count; i += blockDim.x * LINE) prefetch_to_l2(from + i);
}

template <class T> __device__ __forceinline__ void prefetch_entry(const T *list, u32 index, u32 count) {
  if (threadIdx.x == 0 && index < count) prefetch_to_l2(list + index);
}

} // namespace radixlab
