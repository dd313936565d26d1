// Sorts segments into lists by their length: one for each size of pack and of block, and the first level of
// the splitters for those that no block holds. Only valid offsets get this far, so no list can overflow and
// no two blocks ever share a key.
#pragma once

#include "cuda/hybrid/buckets.cuh"
#include "cuda/hybrid/segments/segments.cuh"

namespace radixlab::hybrid {

// The segments of `shortest` to `longest` keys, and who sorts them.
struct LengthClass {
  u32 shortest, longest;
  u32 list;    // of chunks
  u32 threads; // a warp for a pack, or a block of the finish
};

struct Classes {
  LengthClass of[CHUNK_LISTS];
  u32 count;
  Count shortest_range; // for the splitters
};

// What check_offsets() tells the later kernels.
struct Verdict {
  u32 refused;
  struct {
    bool bad, any_to_list;
  } of_block[WIDE_THREADS];
};

// Clears the counters, and finds out whether any offset falls or passes the count.
template <class K, bool STABLE>
__global__ void __launch_bounds__(WIDE_THREADS)
    check_offsets(const __grid_constant__ Work<K, STABLE> work, const Segments segments, Verdict *verdict) {
  wait_for_previous_kernel();
  const Count first = blockIdx.x * WIDE_THREADS + threadIdx.x, stride = gridDim.x * WIDE_THREADS;
  auto *zeroed = reinterpret_cast<uint4 *>(work.progress);
  for (Count i = first; i < work.zeroed_bytes / sizeof(uint4); i += stride)
    zeroed[i] = make_uint4(0, 0, 0, 0);
  bool bad = false, any_to_list = !segments.offsets;
  if (segments.offsets) {
#pragma unroll 4
    for (Count i = first; i < segments.count; i += stride) {
      const Count begin = segments.offset(i), end = segments.offset(i + 1);
      bad |= end < begin || end > segments.keys;
      any_to_list |= end - begin > SMALL_PACK;
    }
  }
  bad = __syncthreads_or(bad);
  any_to_list = __syncthreads_or(any_to_list);
  if (threadIdx.x == 0) verdict->of_block[blockIdx.x] = {bad, any_to_list};
}

// The whole warp calls this, and reserves its lanes' entries with one atomic.
__device__ __forceinline__ void append(Chunk *list, u32 &entries, bool wanted, Chunk chunk) {
  const u32 lanes = __ballot_sync(ALL_LANES, wanted);
  if (!lanes) return;
  const u32 first = __shfl_sync(ALL_LANES, lane_index() ? 0 : atomicAdd(&entries, __popc(lanes)), 0);
  if (wanted) list[first + __popc(lanes & lanes_below())] = chunk;
}

// Each block has the same segments as in check_offsets().
template <class K, bool STABLE>
__global__ void __launch_bounds__(WIDE_THREADS)
    list_segments(const __grid_constant__ Work<K, STABLE> work, const Segments segments,
                  const __grid_constant__ Classes classes, Verdict *verdict) {
  wait_for_previous_kernel();
  const bool refused = __syncthreads_or(threadIdx.x < gridDim.x && verdict->of_block[threadIdx.x].bad);
  const Count first = blockIdx.x * WIDE_THREADS + threadIdx.x, limit = segments.limit();
  if (first == 0) verdict->refused = refused, work.decisions->route = Route::SPLITTERS;
  if (refused || !verdict->of_block[blockIdx.x].any_to_list) return;
  for (Count i = first; i - lane_index() < segments.count; i += Count{gridDim.x} * WIDE_THREADS) {
    const Count begin = segments.boundary(min(i, segments.count), limit);
    const Count count = segments.boundary(min(i + 1, segments.count), limit) - begin;
    if (count >= classes.shortest_range) add_range(work, 0, Bucket<K>{begin, count, 0, work.code.mask});
    if (!__any_sync(ALL_LANES, count >= classes.of[0].shortest)) continue;
    for (u32 c = 0; c < classes.count; c++) {
      const LengthClass &lengths = classes.of[c];
      append(work.chunks[lengths.list], work.progress->chunks[lengths.list],
             lengths.shortest <= count && count <= lengths.longest, Chunk::of(Chunk::SORT, 0, begin, count));
    }
  }
}

} // namespace radixlab::hybrid
