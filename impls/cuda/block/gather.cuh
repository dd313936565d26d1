// Lets a block read many short pieces of an array as if they were one run. Each thread brings one piece. A
// bit marks the last item of every piece, so an item finds its piece by counting the marks before it.
#pragma once

#include "cuda/block/rows.cuh"

namespace radixlab {

template <u32 ITEMS> class Gather {
public:
  static constexpr size_t shared_bytes(u32 threads) {
    return (threads / WARP * ITEMS + threads + 1) * sizeof(u32);
  }

  struct Totals {
    u32 length;
    u32 extra; // the sum of a number of the caller's, which is free to add up along the way
  };

  __device__ __forceinline__ explicit Gather(u32 *memory)
      : marks(memory), shifts(memory + blockDim.x / WARP * ITEMS) {}

  // Lays the threads' pieces end to end in the run, from `filled` on. Ends with a barrier, and needs one
  // after the last use of an earlier map.
  __device__ __forceinline__ Totals map(u32 offset, u32 length, u32 filled, u32 extra = 0) const {
    __shared__ uint4 of_warp[WARP];
    const u32 rows = blockDim.x / WARP * ITEMS;
    if (threadIdx.x < rows) marks[threadIdx.x] = 0;
    const u32 through = warp_inclusive_sum(length), present = __ballot_sync(ALL_LANES, length);
    extra = warp_reduce(extra, Sum{});
    if (lane_index() == WARP - 1) of_warp[warp_index()] = make_uint4(through, __popc(present), extra, 0);
    __syncthreads();
    const uint4 sums = lane_index() < blockDim.x / WARP ? of_warp[lane_index()] : make_uint4(0, 0, 0, 0);
    const bool earlier = lane_index() < warp_index();
    const u32 end = filled + warp_reduce(earlier ? sums.x : 0, Sum{}) + through;
    const u32 piece = warp_reduce(earlier ? sums.y : 0, Sum{}) + __popc(present & lanes_below());
    if (length) shifts[piece] = offset - (end - length);
    if (length && end <= rows * WARP) atomicOr(&marks[(end - 1) / WARP], 1U << (end - 1) % WARP);
    const Totals totals = {warp_reduce(sums.x, Sum{}), warp_reduce(sums.z, Sum{})};
    __syncthreads();
    return totals;
  }

  // Calls function(item, its offset) for this thread's items. Offsets outside the mapped part mean nothing.
  template <class Function>
  __device__ __forceinline__ void each(const Rows<ITEMS> &rows, Function function) const {
    const u32 *row = marks + rows.first / WARP;
    u32 passed = 0;
#pragma unroll 1
    for (const u32 *before = marks + lane_index(); before < row; before += WARP) passed += __popc(*before);
    passed = warp_reduce(passed, Sum{});
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      function(i, shifts[passed + __popc(row[i] & lanes_below())] + rows.first + i * WARP);
      passed += __popc(row[i]);
    }
  }

  // For a run that one map covers.
  __device__ __forceinline__ u32 first_offset() const { return shifts[0]; }

  // Items that do not exist repeat the first.
  template <class T, class Stored>
  __device__ __forceinline__ void load_repeating(const Rows<ITEMS> &rows, T (&item)[ITEMS],
                                                 const Stored *from) const {
    const u32 first = first_offset();
    from = opaque(from);
    if (rows.warp_has(0))
      return each(rows, [&](u32 i, u32 offset) { item[i] = as_loaded(from[rows.has(i) ? offset : first]); });
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) item[i] = as_loaded(from[first]);
  }

  // The same for keys whose values go to shared memory.
  template <class K>
  __device__ __forceinline__ void load_pairs(const Rows<ITEMS> &rows, K (&key)[ITEMS], const K *keys,
                                             u32 *staged, const u32 *values) const {
    const u32 first = first_offset();
    keys = opaque(keys), values = opaque(values);
    if (!rows.warp_has(0)) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) key[i] = keys[first];
      return;
    }
    u32 value[ITEMS];
    each(rows, [&](u32 i, u32 offset) {
      if (!rows.has(i)) offset = first;
      key[i] = keys[offset], value[i] = values[offset];
    });
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) (staged + rows.first)[i * WARP] = value[i];
  }

  template <class T, class Stored>
  __device__ __forceinline__ void load(const Rows<ITEMS> &rows, T (&item)[ITEMS], const Stored *from) const {
    from = opaque(from);
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) item[i] = {};
    if (rows.warp_has(0))
      each(rows, [&](u32 i, u32 offset) { item[i] = as_loaded(rows.has(i) ? from[offset] : Stored{}); });
  }

private:
  static_assert(ITEMS <= WARP, "a thread clears at most one word of marks");

  u32 *marks;  // a word for each row
  u32 *shifts; // for each piece that is not empty, from a position in the run to its offset
};

// The same interface, for items that are one run already.
struct NoGather {
  __device__ __forceinline__ u32 first_offset() const { return 0; }

  template <u32 ITEMS, class T, class Stored>
  __device__ __forceinline__ void load_repeating(const Rows<ITEMS> &rows, T (&item)[ITEMS],
                                                 const Stored *from) const {
    rows.load_repeating(item, from);
  }
  template <u32 ITEMS, class T, class Stored>
  __device__ __forceinline__ void load(const Rows<ITEMS> &rows, T (&item)[ITEMS], const Stored *from) const {
    rows.load(item, from);
  }
};

} // namespace radixlab
