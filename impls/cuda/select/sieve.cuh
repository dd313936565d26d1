// The read of a round. Warps take turns at the source's tiles, and hand on the words that the bracket keeps.
#pragma once

#include "cuda/block/scan.cuh"
#include "cuda/device/each_key.cuh"
#include "cuda/select/bracket.cuh"

namespace radixlab::selection {

// The whole warp calls keep(whether this lane has a word to keep, that word).
template <class K, class Keep> class Sieve {
  using W = Word<K>;
  static constexpr u32 ITEMS = 4 * Vector<K>::ITEMS, TILE = ITEMS * WARP;

public:
  __device__ __forceinline__ Sieve(const Task<K> &task, const Bracket<K> &bracket, Keep keep)
      : task(task), bracket(bracket), keep(keep) {}

  // Reads this block's share, as one of so many.
  __device__ __forceinline__ void read(const Source<K> &source, u32 block, u32 blocks) {
    const u32 warps = blocks * (blockDim.x / WARP), warp = block * (blockDim.x / WARP) + warp_index();
    // Lists, and narrow keys in wide words, are too rare to have code for tiles.
    const bool tiled = !source.list.at && (sizeof(K) == sizeof(u32) || task.key_bytes == sizeof(K));
    const u32 unaligned = -reinterpret_cast<std::uintptr_t>(source.keys) % sizeof(uint4) >> width_bits();
    const K head = min(K{unaligned}, source.count), tiles = tiled ? (source.count - head) / TILE : 0;
    for (K tile = warp; tile < tiles; tile += warps) {
      if (tile + warps < tiles) prefetch_tile(source.keys, head + (tile + warps) * TILE);
      read_tile(source.keys, head + tile * TILE);
    }
    read_loose(source, head, tiles * TILE, warps - 1 - warp, warps);
  }

  // The whole block's counts. Holds barriers.
  __device__ __forceinline__ Tally<K> block_tally() const {
    __shared__ BlockScanStorage<K> storage[2];
    return {block_reduce(below, Sum{}, K{0}, storage[0]), block_reduce(inside, Sum{}, K{0}, storage[1]), 0};
  }

private:
  const Task<K> &task;
  const Bracket<K> bracket;
  Keep keep;
  K below = 0, inside = 0;

  __device__ __forceinline__ u32 width_bits() const { return bit_width(task.key_bytes) - 1; }

  __device__ __forceinline__ void judge(bool present, W word) {
    const bool is_below = present && word < bracket.low,
               is_inside = present && !is_below && !(bracket.high < word);
    below += is_below, inside += is_inside;
    bool kept = is_inside;
    if (bracket.keep_to != Bracket<K>::KEEP_ALL)
      kept &= scramble(static_cast<u32>(word.position) + bracket.seed) <= bracket.keep_to;
    keep(kept, word);
  }

  // Reads all but the `skipped` words from `head` on.
  __device__ __forceinline__ void read_loose(const Source<K> &source, K head, K skipped, u32 warp,
                                             u32 warps) {
    constexpr u32 BATCH = 4;
    const K count = source.count - skipped;
    for (Count first = warp * (BATCH * WARP); first < count; first += warps * (BATCH * WARP)) {
      const K mine = first + lane_index();
      K index[BATCH];
      W word[BATCH];
#pragma unroll
      for (u32 i = 0; i < BATCH; i++) {
        index[i] = min(mine + i * WARP, count - 1);
        if (index[i] >= head) index[i] += skipped;
      }
      source.load(task, index, word);
#pragma unroll
      for (u32 i = 0; i < BATCH; i++) judge(mine + i * WARP < count, word[i]);
    }
  }

  __device__ __forceinline__ void prefetch_tile(const char *keys, K first) const {
    constexpr u32 LINE = 128;
    if (lane_index() * LINE < TILE * task.key_bytes)
      prefetch_to_l2(keys + Count{first} * task.key_bytes + lane_index() * LINE);
  }

  template <class Stored>
  static __device__ __forceinline__ void load_tile(K (&key)[ITEMS], const Stored *from) {
    constexpr u32 EACH = Vector<Stored>::ITEMS;
    if constexpr (sizeof(K) == sizeof(u32) || sizeof(Stored) == sizeof(K)) {
#pragma unroll
      for (u32 v = 0; v < ITEMS / EACH; v++) {
        const auto vector = bit_cast<Vector<Stored>>(
            load_once(reinterpret_cast<const uint4 *>(from) + v * WARP + lane_index()));
#pragma unroll
        for (u32 i = 0; i < EACH; i++) key[v * EACH + i] = widened<K>(vector.item[i]);
      }
    }
  }

  // Most keys are settled by their code alone. That includes those which tie with an end of the bracket,
  // unless that end lies in this tile.
  __device__ __forceinline__ void read_tile(char *keys, K first) {
    const K last = first + TILE - 1;
    if (bracket.high < W{first, 0}) return;
    if (W{last, W::ONES} < bracket.low) {
      below += ITEMS;
      return;
    }
    const K least = bracket.low.code + (last < bracket.low.position);
    const K greatest = bracket.high.code - (first > bracket.high.position);
    K code[ITEMS] = {};
    with_width<K>(keys, task.key_bytes, [&](auto *typed) { load_tile(code, typed + first); });
    task.coder.unshift(code);
    u32 unsettled = 0;
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      if (code[i] <= greatest) unsettled |= 1U << i;
    if (least) {
      u32 lesser = 0;
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        if (code[i] < least) lesser |= 1U << i;
      below += __popc(lesser), unsettled &= ~lesser;
    }
    const u32 each = sizeof(uint4) >> width_bits();
    for (; __any_sync(ALL_LANES, unsettled); unsettled &= unsettled - 1) {
      const u32 i = __ffs(unsettled) - 1, within = i & (each - 1);
      judge(unsettled, {first + (i - within) * WARP + lane_index() * each + within, pick<ITEMS>(code, i)});
    }
  }
};

} // namespace radixlab::selection
