// Sorting networks on a thread's registers: Batcher's merge exchange, worked out at compile time.
#pragma once

#include "cuda/platform.cuh"
#include <utility>

namespace radixlab {

struct Network {
  u32 size;
  u8 low[192], high[192];
};

// A round with stride p turns 2p sorted, interleaved sequences into p. So the round with stride 1 alone
// merges the even positions with the odd ones.
constexpr Network merge_exchange(u32 items, bool merge_only) {
  Network network = {};
  u32 top = 1;
  while (2 * top < items) top *= 2;
  for (u32 p = merge_only ? 1 : top; p; p /= 2)
    for (u32 q = top, side = 0, distance = p; q >= p; distance = q - p, q /= 2, side = p)
      for (u32 i = 0; i + distance < items; i++)
        if ((i & p) == side) {
          network.low[network.size] = i;
          network.high[network.size++] = i + distance;
        }
  return network;
}

template <u32 ITEMS, bool MERGE_ONLY> constexpr Network NETWORK = merge_exchange(ITEMS, MERGE_ONLY);

template <u32 LOW, u32 HIGH, class W> __device__ __forceinline__ void exchange(W *word) {
  const W a = word[LOW], b = word[HIGH];
  const bool swap = b < a;
  word[LOW] = swap ? b : a;
  word[HIGH] = swap ? a : b;
}

template <bool MERGE_ONLY, class W, u32 ITEMS, u32... STEP>
__device__ __forceinline__ void run_network(W (&word)[ITEMS], std::integer_sequence<u32, STEP...> /*steps*/) {
  (exchange<NETWORK<ITEMS, MERGE_ONLY>.low[STEP], NETWORK<ITEMS, MERGE_ONLY>.high[STEP]>(word), ...);
}

template <class W, u32 ITEMS> __device__ __forceinline__ void sort_registers(W (&word)[ITEMS]) {
  run_network<false>(word, std::make_integer_sequence<u32, NETWORK<ITEMS, false>.size>{});
}

// The even positions are sorted, and so are the odd ones.
template <class W, u32 ITEMS> __device__ __forceinline__ void merge_registers(W (&word)[ITEMS]) {
  run_network<true>(word, std::make_integer_sequence<u32, NETWORK<ITEMS, true>.size>{});
}

} // namespace radixlab
