// Sorts segments into lists by their length: one for each size of pack and of block, and one for each level
// of the splitters for those that no block holds. Only valid offsets get this far, so no list can overflow
// and no two blocks ever share a key.
#pragma once

#include "cuda/hybrid/chunks.cuh"
#include "cuda/hybrid/segments/segments.cuh"
#include "cuda/hybrid/splitters/entrance.cuh"

namespace radixlab::hybrid::segments {

// The segments of `shortest` to `longest` keys, and who sorts them.
struct LengthClass {
  u32 shortest, longest;
  ChunkBlocks blocks; // unless warps do
  ChunkList list;
};

constexpr u32 MOST_CLASSES = 7;

struct Classes {
  LengthClass of[MOST_CLASSES];
  u32 count;
  u32 shortest_long; // for the splitters
};

// What check_offsets() tells the later kernels.
struct Verdict {
  u32 refused;
  u32 listed[MOST_CLASSES];
  struct {
    bool bad, any_to_list;
  } of_block[WIDE_THREADS];
};

// Clears the counters, and finds out whether any offset falls or passes the count.
static __global__ void __launch_bounds__(WIDE_THREADS)
    check_offsets(const Segments segments, Verdict *verdict) {
  wait_for_previous_kernel();
  const Count first = blockIdx.x * WIDE_THREADS + threadIdx.x;
  if (first < MOST_CLASSES) verdict->listed[first] = 0;
  bool bad = false, any_to_list = false;
#pragma unroll 4
  for (Count i = first; i < segments.count; i += Count{gridDim.x} * WIDE_THREADS) {
    const Count begin = segments.offset(i), end = segments.offset(i + 1);
    bad |= end < begin || end > segments.keys;
    any_to_list |= end - begin > SMALL_PACK;
  }
  bad = __syncthreads_or(bad);
  any_to_list = __syncthreads_or(any_to_list);
  if (threadIdx.x == 0) verdict->of_block[blockIdx.x] = {bad, any_to_list};
}

// The whole warp calls this, and reserves its lanes' entries with one atomic.
__device__ __forceinline__ void append(const ChunkList &list, bool wanted, Chunk chunk) {
  const u32 lanes = __ballot_sync(ALL_LANES, wanted);
  if (!lanes) return;
  const u32 first = __shfl_sync(ALL_LANES, lane_index() ? 0 : atomicAdd(list.count, __popc(lanes)), 0);
  if (wanted) list.entries[first + __popc(lanes & lanes_below())] = chunk;
}

// Each block has the same segments as in check_offsets().
static __global__ void __launch_bounds__(WIDE_THREADS)
    list_segments(const Segments segments, const __grid_constant__ Classes classes,
                  const __grid_constant__ splitters::Entrance entrance, Verdict *verdict) {
  wait_for_previous_kernel();
  const bool refused = __syncthreads_or(threadIdx.x < gridDim.x && verdict->of_block[threadIdx.x].bad);
  const Count first = blockIdx.x * WIDE_THREADS + threadIdx.x, limit = segments.limit();
  if (first == 0) verdict->refused = refused;
  if (refused || !verdict->of_block[blockIdx.x].any_to_list) return;
  for (Count i = first; i - lane_index() < segments.count; i += Count{gridDim.x} * WIDE_THREADS) {
    const Count begin = min(segments.offset(min(i, segments.count)), limit);
    const Count count = min(segments.offset(min(i + 1, segments.count)), limit) - begin;
    if (count >= classes.shortest_long) entrance.add({begin, count});
    if (!__any_sync(ALL_LANES, count > SMALL_PACK)) continue;
    for (u32 c = 0; c < classes.count; c++) {
      const LengthClass &lengths = classes.of[c];
      append(lengths.list, lengths.shortest <= count && count <= lengths.longest, Chunk::of(begin, count));
    }
  }
}

} // namespace radixlab::hybrid::segments
