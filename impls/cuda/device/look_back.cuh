// Decoupled look-back (Merrill and Garland): a running sum across the tiles of one kernel. A tile publishes
// its own count at once, then adds up its predecessors' until it meets one that knows its running sum.
//
// Tiles must be numbered by an atomic counter: then every tile waited for has already started.
#pragma once

#include "cuda/ptx.cuh"

namespace radixlab {

// One running sum. A word holds a number and, in its top byte, what that number is, so no fence is needed.
// The byte grows with `round`: zeroed once, the words serve rounds 0, 1, ... 126 in turn.
class LookBack {
public:
  // Tile t's word is words[t * stride].
  __device__ LookBack(u64 *words, u32 stride, u32 round) : words(words), stride(stride), own(2 * round + 1) {}

  // Not for tile 0, which has nobody to wait for and publishes its sum straight away.
  __device__ void publish_count(u32 tile, u64 count) const { store_relaxed(word(tile), tagged(own, count)); }

  // The sum up to and including this tile.
  __device__ void publish_sum(u32 tile, u64 sum) const { store_relaxed(word(tile), tagged(own + 1, sum)); }

  // The sum before a tile other than 0. Each step waits for L2, so it fetches WINDOW words at a time.
  template <u32 WINDOW> __device__ u64 sum_before(u32 tile) const {
    u64 sum = 0;
    for (;;) {
      u64 fetched[WINDOW];
#pragma unroll
      for (u32 i = 0; i < WINDOW; i++) fetched[i] = load_relaxed(word(tile > i ? tile - 1 - i : 0));
#pragma unroll
      for (u32 i = 0; i < WINDOW; i++) {
        const u32 tag = fetched[i] >> NUMBER_BITS;
        if (tag < own) break;
        sum += fetched[i];
        if (tag > own) return sum % (u64{1} << NUMBER_BITS);
        tile--;
      }
      if (EMULATED) __nanosleep(0); // a fiber that spins has to let the others run
    }
  }

private:
  static constexpr u32 NUMBER_BITS = 56;

  static __device__ u64 tagged(u64 tag, u64 number) { return tag << NUMBER_BITS | number; }
  __device__ u64 *word(u32 tile) const { return words + u64{tile} * stride; }

  u64 *words;
  u32 stride;
  u32 own; // the tag of a tile's own count in this round; the next marks a running sum
};

} // namespace radixlab
