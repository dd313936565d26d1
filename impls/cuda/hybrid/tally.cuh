// The route for keys alone that take few different values. Counting them is the sort: a histogram reads them
// once, and the fill writes each value as often as it was seen.
#pragma once

#include "cuda/device/histogram.cuh"
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid::tally {

// The slots are a window of evenly spaced codes, and one more code on either side, such as a marker for a
// missing number. The spacing serves floats that were once narrower, and round numbers.
template <class K> struct Map {
  static constexpr u32 OUTER_SLOTS = 2;

  key_order order;
  K base; // the window's first code, shifted
  u32 window, shift;
  K trailing;        // the bits below the shift, which all keys share
  K least, greatest; // the keys of the outer slots

  __host__ __device__ u32 slots() const { return window + OUTER_SLOTS; }

  // slots() for a key that has none.
  __device__ __forceinline__ u32 slot_of(K key) const {
    const K place = (encode(order, key) >> shift) - base;
    if (place < window && !((key ^ trailing) & below())) return place + 1;
    return key == least ? 0 : key == greatest ? window + 1 : slots();
  }

  __device__ __forceinline__ K key_of(u32 slot) const {
    if (slot == 0 || slot > window) return slot ? greatest : least;
    return (decode(order, static_cast<K>((base + slot - 1) << shift)) & ~below()) | trailing;
  }

  __device__ __forceinline__ K below() const { return (K{1} << shift) - 1; }
};

constexpr u32 MOST_WINDOW = 1 << 16, MOST_SLOTS = MOST_WINDOW + Map<u32>::OUTER_SLOTS;
constexpr u32 GROUP_BITS = 10; // a block of the fill takes a group of slots at a time, four to a thread

// The map is a Map for the job's keys, and both lie in the scratch.
void add_fill(Plan &plan, const Problem &problem, const void *map, Histogram counts);

} // namespace radixlab::hybrid::tally
