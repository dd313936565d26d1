// Ranks a few thousand keys stably in one launch, with no word between the blocks. Every block reads all the
// keys, sorts its own few into a search tree, and counts how many of the others fall between each two.
#pragma once

#include "cuda/arrays.cuh"
#include "cuda/block/splitter_tree.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

struct GridRank {
  static constexpr u32 DEPTH = EMULATED ? 4 : 7;
  static constexpr u32 OWN_KEYS = (1 << DEPTH) - 1; // a block's
  static constexpr u32 TEAM = EMULATED ? 4 : 8;     // threads that look after one of those
  static constexpr u32 THREADS = TEAM << DEPTH, ITEMS = EMULATED ? 8 : 16;
  static constexpr u32 MOST_KEYS = THREADS * ITEMS;

  static __host__ __device__ constexpr u32 blocks(u32 count) { return ceil_div(count, OWN_KEYS); }

  // The key that this thread gets the rank of, if it exists and the thread leads its team.
  static __device__ __forceinline__ u32 own_index(u32 block = blockIdx.x) {
    return block * OWN_KEYS + threadIdx.x / TEAM;
  }
  static __device__ __forceinline__ bool leads(u32 count, u32 block = blockIdx.x) {
    return threadIdx.x % TEAM == 0 && exists(count, block);
  }

  // Key i is keys[position(i)], and code_of(key) is the number that it sorts by. `block` numbers this
  // block among those that share the keys.
  template <class K, bool NARROW, class Position, class Code>
  static __device__ __forceinline__ u32 rank(const KeyArray<K, NARROW> &keys, u32 count, Position position,
                                             Code code_of, u32 block = blockIdx.x) {
    __shared__ K own[OWN_KEYS + 1], node[OWN_KEYS + 1];
    __shared__ u32 between[OWN_KEYS + 1];
    const u32 team = threadIdx.x / TEAM, member = threadIdx.x % TEAM;
    K own_key = 0, key[ITEMS];
    keys.visit(0, [&](auto *typed) {
      own_key = as_loaded(typed[position(min(own_index(block), count - 1))]);
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) {
        const u32 index = i * THREADS + threadIdx.x;
        key[i] = index < count ? as_loaded(typed[position(index)]) : 0;
      }
    });
    const K mine = exists(count, block) ? code_of(own_key) : ~K{0};
    if (member == 0) own[team] = mine, between[team] = 0;
    __syncthreads();

    u32 below = 0;
#pragma unroll
    for (u32 i = 0; i <= OWN_KEYS; i += TEAM) {
      const K other = own[i + member];
      below += other < mine || (other == mine && i + member < team);
    }
    below = team_sum(below);
    if (member == 0 && below < OWN_KEYS) node[SplitterTree<K>::node_of(below + 1, DEPTH)] = mine;
    __syncthreads();

    // A key from before the block's own goes in front of those that it ties with, so it searches one lower.
    const u32 first = block * OWN_KEYS;
    const SplitterTree<K> tree = {node, DEPTH};
#pragma unroll
    for (u32 batch = 0; batch < ITEMS; batch += 4) {
      if (batch * THREADS + warp_index() * WARP >= count) break;
      K code[4], sought[4];
      u32 reached[4];
#pragma unroll
      for (u32 i = 0; i < 4; i++) {
        code[i] = code_of(key[batch + i]);
        sought[i] = code[i] - ((batch + i) * THREADS + threadIdx.x < first);
      }
      tree.four(sought, reached);
#pragma unroll
      for (u32 i = 0; i < 4; i++) {
        const u32 index = (batch + i) * THREADS + threadIdx.x;
        if (index < count && index - first >= OWN_KEYS)
          atomicAdd(&between[sought[i] > code[i] ? 0 : reached[i]], 1);
      }
    }
    __syncthreads();

    u32 others = 0;
#pragma unroll
    for (u32 i = 0; i <= OWN_KEYS; i += TEAM) others += i + member <= below ? between[i + member] : 0;
    return below + team_sum(others);
  }

private:
  static __device__ __forceinline__ bool exists(u32 count, u32 block) {
    return threadIdx.x / TEAM < OWN_KEYS && own_index(block) < count;
  }

  static __device__ __forceinline__ u32 team_sum(u32 value) {
#pragma unroll
    for (u32 distance = TEAM / 2; distance; distance /= 2)
      value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
  }
};

} // namespace radixlab
