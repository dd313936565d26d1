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

template <class K> class TileSplitters {
public:
  // Thread b brings the splitter of bucket b. The tile holds `keys` keys from `position` on. Holds barriers.
  __device__ __forceinline__ TileSplitters(const Splitter<K> &mine, u32 buckets, Count position, u32 keys)
      : depth(max(bit_width(buckets - 1), SHALLOWEST_TREE)) {
    const u32 me = threadIdx.x;
    // For a splitter beyond the tile, the tile's keys need a greater code; the greatest code has none.
    const bool beyond = mine.position >= position + keys;
    const bool reachable = me && me < buckets && !(beyond && mine.code == ~K{0});
    const bool inside = reachable && !beyond && mine.position > position;
    if (me && me < 1U << depth)
      shared().node[SplitterTree<K>::node_of(me, depth)] = reachable ? mine.code + beyond : ~K{0};
    if (me < buckets)
      shared().code[me] = mine.code, shared().from[me] = inside ? mine.position - position : 0;
    last = __syncthreads_count(reachable);
    cuts_ties = __syncthreads_or(inside);
  }

  // The buckets of four codes that lie 32 apart in the tile, the first at `place`.
  __device__ __forceinline__ void four(const K (&code)[4], u32 place, u32 (&bucket)[4]) const {
    SplitterTree<K>{shared().node, depth}.four(code, bucket);
#pragma unroll
    for (u32 i = 0; i < 4; i++) bucket[i] = min(bucket[i], last);
    if (!cuts_ties) return;
      // The search took a splitter inside the tile as reached by all of its ties. Those before it step back.
#pragma unroll
    for (u32 i = 0; i < 4; i++)
      while (place + i * WARP < shared().from[bucket[i]] && code[i] == shared().code[bucket[i]]) bucket[i]--;
  }

private:
  struct Shared {
    K node[1 << DEEPEST_TREE], code[1 << DEEPEST_TREE];
    u16 from[1 << DEEPEST_TREE];
  };

  u32 depth;
  u32 last; // the last bucket that any key of this tile can reach
  bool cuts_ties;

  static __device__ __forceinline__ Shared &shared() {
    __shared__ Shared storage;
    return storage;
  }
};

} // namespace radixlab
