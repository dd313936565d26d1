// Lets the blocks of a grid read an array once between them.
#pragma once

#include "cuda/block/rows.cuh"

namespace radixlab {

// What a thread loads at once in a pass that only reads: enough to keep DRAM busy.
constexpr u32 READ_BYTES = 64;

// Calls function(key) for this block's share of the keys. It reads from the last key to the first, so that
// the next kernel finds the first keys in L2.
template <class K, class Function>
__device__ __forceinline__ void each_key(const K *keys, Count count, Function function) {
  constexpr u32 ITEMS = READ_BYTES / sizeof(K);
  const u32 tile = ITEMS * blockDim.x; // a power of two
  for (Count done = Count{blockIdx.x} * tile; done < count; done += Count{gridDim.x} * tile) {
    const Count at = ((count - 1) & -Count{tile}) - done;
    with_rows<ITEMS>(min(count - at, Count{tile}), [&](auto rows) {
      K key[ITEMS];
      rows.load(key, keys + at);
      rows.each([&](u32 i) { function(key[i]); });
    });
  }
}

} // namespace radixlab
