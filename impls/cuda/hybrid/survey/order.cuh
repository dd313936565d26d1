// Finds out whether the keys are in order already, or in reverse order.
#pragma once

#include "cuda/block/scan.cuh"
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid::survey {

// What a key and the next one do.
enum Step : u32 { RISES = 1, FALLS = 2, TIES = 4 };

// Reversing would turn tied keys around.
template <class S> __device__ __forceinline__ Route route_for_steps(u32 steps) {
  if (!(steps & FALLS)) return SORTED;
  return steps & (S::STABLE ? RISES | TIES : RISES) ? UNDECIDED : REVERSED;
}

// The steps in one block's share of the keys. It tries 32 long steps first, and reads on only while the keys
// may still be in order.
template <class S>
__device__ inline u32 steps_seen(const typename S::Key *keys, Count count, const Coder<S> &code, u32 checker,
                                 u32 checkers) {
  using K = typename S::Key;
  constexpr u32 ITEMS = 32 / sizeof(K);
  __shared__ BlockScanStorage<u32> storage;
  if (count < 2) return 0;
  const auto step = [&](K key, K next) -> u32 {
    const K a = code.unshifted(key), b = code.unshifted(next);
    return a < b ? RISES : b < a ? FALLS : TIES;
  };
  const Count last = count - 1, stride = last / WARP;
  u32 steps = step(keys[lane_index() * stride], keys[(lane_index() + 1) * stride]) & ~TIES;
  const u32 tile = ITEMS * blockDim.x;
  for (Count at = Count{checker} * tile; at < last; at += Count{checkers} * tile) {
    if (__syncthreads_or(route_for_steps<S>(warp_reduce(steps, Or{})) == UNDECIDED)) break;
    with_rows<ITEMS>(min(last - at, Count{tile}), [&](auto rows) {
      K key[ITEMS], next[ITEMS];
      rows.load(key, keys + at);
      rows.load(next, keys + at + 1);
      rows.each([&](u32 i) { steps |= step(key[i], next[i]); });
    });
  }
  return block_reduce(steps, Or{}, 0U, storage);
}

} // namespace radixlab::hybrid::survey
