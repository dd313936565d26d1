// Where the items of a warp's pack lie in an array. Item i of a lane is at position 32 i + lane of the pack.
#pragma once

#include "cuda/arrays.cuh"
#include "cuda/ptx.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

struct OneRun {
  Count begin;
  u32 count;

  // Calls function(i, pointer) for this lane's items, which may not all exist.
  template <u32 ITEMS, class T, class Function>
  __device__ __forceinline__ void each(T *array, Function function) const {
    T *const mine = array + begin + lane_index();
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) function(i, mine + i * WARP);
  }

  __device__ __forceinline__ void prefetch(const ValueArray &values) const {
    constexpr u32 LINE = 128;
#pragma unroll 1
    for (u32 at = lane_index() * LINE; at < count * values.bytes; at += WARP * LINE)
      prefetch_to_l2(values.address(begin) + at);
  }
};

// Segments from anywhere in the array, laid end to end. A bit marks each one's first position, so a position
// finds its segment by counting the marks. The whole warp calls every function.
template <u32 ITEMS> class PackMap {
  static constexpr u32 CAPACITY = ITEMS * WARP;
  struct Shared {
    u32 marks[ITEMS];
    Count shifts[CAPACITY]; // for each segment, from a position to its index in the array
  };

public:
  static constexpr u32 SHARED_BYTES = sizeof(Shared);
  u32 count = 0;

  __device__ __forceinline__ explicit PackMap(void *memory) : shared(*static_cast<Shared *>(memory)) {
    __syncwarp();
    if (lane_index() < ITEMS) shared.marks[lane_index()] = 0;
    __syncwarp();
  }

  // Each lane offers a segment. Returns how many lanes' segments fitted, counting those that are empty.
  __device__ __forceinline__ u32 append(Count begin, u32 length) {
    const u32 end = count + warp_inclusive_sum(length), start = end - length;
    const bool joins = length && end <= CAPACITY;
    const u32 joining = __ballot_sync(ALL_LANES, joins);
    if (joins) {
      atomicOr(&shared.marks[start / WARP], 1U << start % WARP);
      shared.shifts[segments + __popc(joining & lanes_below())] = begin - start;
    }
    segments += __popc(joining);
    count = warp_reduce(joins ? end : count, Max{});
    return __popc(__ballot_sync(ALL_LANES, end <= CAPACITY));
  }

  // Comes after the last append(). Bit i of the result says that a segment starts at lane * ITEMS + i.
  __device__ __forceinline__ u32 close() {
    __syncwarp();
    first = shared.shifts[0];
    bool differs = false;
    for (u32 i = lane_index(); i < segments; i += WARP) differs |= shared.shifts[i] != first;
    gaps = __any_sync(ALL_LANES, differs);
    const u32 position = lane_index() * ITEMS;
    return shared.marks[position / WARP] >> position % WARP & ((1U << ITEMS) - 1);
  }

  template <u32, class T, class Function>
  __device__ __forceinline__ void each(T *array, Function function) const {
    if (!gaps) return OneRun{first, count}.each<ITEMS>(array, function);
    T *const mine = array + lane_index();
    u32 passed = 0;
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      const u32 marks = shared.marks[i], segment = passed + __popc(marks << (WARP - 1 - lane_index())) - 1;
      function(i, mine + static_cast<long long>(shared.shifts[segment]) + i * WARP);
      passed += __popc(marks);
    }
  }

  __device__ __forceinline__ void prefetch(const ValueArray &values) const {
    if (!gaps) return OneRun{first, count}.prefetch(values);
    values.visit(0, [&](auto *typed) {
      each<ITEMS>(typed, [&](u32 i, auto *at) {
        if (i * WARP + lane_index() < count) prefetch_to_l2(at);
      });
    });
  }

private:
  Shared &shared;
  u32 segments = 0;
  Count first = 0;
  bool gaps = false; // whether the segments are anything but one run
};

} // namespace radixlab
