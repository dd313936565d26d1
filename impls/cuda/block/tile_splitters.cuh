// Sorts a tile's keys into buckets by splitters that are a code and a position. Since no two keys share both,
// a key that repeats is cut into even buckets like any other.
#pragma once

#include "cuda/bits.cuh"
#include "cuda/block/splitter_tree.cuh"

namespace radixlab {

// Its bucket starts at the key with this code and position. Codes sort first.
template <class K> struct Splitter {
  K code;
  Count position;
};

template <class K, u32 DEEPEST> class TileSplitters {
  using Tree = SplitterTree<K, DEEPEST>;

public:
  // `room` is a power of two, and no less than the buckets or the shallowest tree.
  static __host__ __device__ constexpr size_t shared_bytes(u32 room) {
    return room * (2 * sizeof(K) + sizeof(u16));
  }

  // Thread t brings the splitters of buckets t, t + blockDim.x and so on. The tile holds `keys` keys from
  // `position` on. Holds barriers.
  template <u32 EACH>
  __device__ __forceinline__ TileSplitters(K *memory, u32 room, const Splitter<K> (&mine)[EACH], u32 buckets,
                                           Count position, u32 keys)
      : node(memory), codes(node + room), from(reinterpret_cast<u16 *>(codes + room)),
        depth(max(bit_width(buckets - 1), Tree::SHALLOWEST)) {
    bool cuts = false;
#pragma unroll
    for (u32 i = 0; i < EACH; i++) {
      const u32 bucket = threadIdx.x + i * blockDim.x;
      const Splitter<K> &splitter = mine[i];
      // For a splitter beyond the tile, the tile's keys need a greater code; the greatest code has none.
      const bool beyond = splitter.position >= position + keys;
      const bool reachable = bucket && bucket < buckets && !(beyond && splitter.code == ~K{0});
      const bool inside = reachable && !beyond && splitter.position > position;
      if (bucket && bucket < 1U << depth)
        node[Tree::node_of(bucket, depth)] = reachable ? splitter.code + beyond : ~K{0};
      if (bucket < buckets)
        codes[bucket] = splitter.code, from[bucket] = inside ? splitter.position - position : 0;
      last += __syncthreads_count(reachable);
      cuts |= inside;
    }
    cuts_ties = __syncthreads_or(cuts);
  }

  // The buckets of four codes that lie 32 apart in the tile, the first at `place`.
  __device__ __forceinline__ void four(const K (&code)[4], u32 place, u32 (&bucket)[4]) const {
    Tree{node, depth}.four(code, bucket);
#pragma unroll
    for (u32 i = 0; i < 4; i++) bucket[i] = min(bucket[i], last);
    if (!cuts_ties) return;
      // The search took a splitter inside the tile as reached by all of its ties. Those before it step back.
#pragma unroll
    for (u32 i = 0; i < 4; i++)
      while (place + i * WARP < from[bucket[i]] && code[i] == codes[bucket[i]]) bucket[i]--;
  }

private:
  K *node, *codes;
  u16 *from;
  u32 depth;
  u32 last = 0; // the last bucket that any key of this tile can reach
  bool cuts_ties;
};

} // namespace radixlab
