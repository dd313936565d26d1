// Sorts segments into lists by their length: one for each size of pack and of block, and one for each level
// of the splitters for those that no block holds. Only segments that lie within the keys, and are no
// longer than those in all, get this far. So no list can overflow.
#pragma once

#include "cuda/hybrid/chunks.cuh"
#include "cuda/hybrid/splitters/level.cuh"

namespace radixlab::hybrid::segments {

// The segments of `shortest` to `longest` keys, and who sorts them.
struct LengthClass {
  u32 shortest, longest;
  ChunkBlocks blocks; // unless warps do
  ChunkList list;
  Count most; // entries
};

constexpr u32 MOST_CLASSES = 7;

struct Classes {
  LengthClass of[MOST_CLASSES];
  u32 count;
  u32 shortest_long; // for the splitters
};

// What add_up_segments() tells the later kernels.
struct Verdict {
  u32 refused;
  u32 listed[MOST_CLASSES];
  struct {
    Count keys;
    bool any_to_list;
  } of_block[MOST_THREADS];
};

// Clears the counters, and adds up the lengths. A segment that passes the last key counts as too many.
static __global__ void __launch_bounds__(MOST_THREADS)
    add_up_segments(Turn turn, const Segments segments, Count capacity, Verdict *verdict) {
  __shared__ BlockScanStorage<Count> storage;
  turn.wait();
  const Count first = blockIdx.x * blockDim.x + threadIdx.x, too_many = capacity + 1;
  if (first < MOST_CLASSES) verdict->listed[first] = 0;
  Count keys = 0;
  bool any_to_list = false;
#pragma unroll 4
  for (Count i = first; i < segments.count; i += Count{gridDim.x} * blockDim.x) {
    const Extent segment = segments.at(i, ~Count{0});
    const bool outside = segment.count && segment.begin + segment.count > capacity;
    keys = outside ? too_many : min(keys + segment.count, too_many);
    any_to_list |= segment.count > SMALL_PACK;
  }
  keys = block_reduce(keys, Sum{}, Count{0}, storage);
  any_to_list = __syncthreads_or(any_to_list);
  if (threadIdx.x == 0) verdict->of_block[blockIdx.x] = {keys, any_to_list};
}

// The whole warp calls this, and reserves its lanes' entries with one atomic.
__device__ __forceinline__ void append(const ChunkList &list, bool wanted, Chunk chunk) {
  const u32 lanes = __ballot_sync(ALL_LANES, wanted);
  if (!lanes) return;
  const u32 first = __shfl_sync(ALL_LANES, lane_index() ? 0 : atomicAdd(list.count, __popc(lanes)), 0);
  if (wanted) list.entries[first + __popc(lanes & lanes_below())] = chunk;
}

// Each block has the same segments as in add_up_segments().
static __global__ void __launch_bounds__(MOST_THREADS)
    list_segments(Turn turn, const Segments segments, LiveCount live, const __grid_constant__ Classes classes,
                  const __grid_constant__ splitters::Entrance entrance, Verdict *verdict) {
  __shared__ BlockScanStorage<Count> storage;
  turn.wait();
  const Count keys = threadIdx.x < gridDim.x ? verdict->of_block[threadIdx.x].keys : 0;
  const bool refused = block_reduce(keys, Sum{}, Count{0}, storage) > live.capacity;
  const Count first = blockIdx.x * blockDim.x + threadIdx.x, limit = live.get();
  if (first == 0) verdict->refused = refused;
  if (refused || !verdict->of_block[blockIdx.x].any_to_list) return;
  for (Count i = first; i - lane_index() < segments.count; i += Count{gridDim.x} * blockDim.x) {
    const auto [begin, count] = i < segments.count ? segments.at(i, limit) : Extent{};
    if (count >= classes.shortest_long) entrance.add({begin, count});
    if (!__any_sync(ALL_LANES, count > SMALL_PACK)) continue;
    for (u32 c = 0; c < classes.count; c++) {
      const LengthClass &lengths = classes.of[c];
      append(lengths.list, lengths.shortest <= count && count <= lengths.longest, Chunk::of(begin, count));
    }
  }
}

} // namespace radixlab::hybrid::segments
