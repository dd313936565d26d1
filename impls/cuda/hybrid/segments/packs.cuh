// The host's entry to the kernels in which warps sort short segments. They are compiled once a key width, in
// packs32.cu and packs64.cu, and learn the values' width as they run.
#pragma once

#include "cuda/device/queue.cuh"
#include "cuda/hybrid/segments/segments.cuh"
#include "cuda/hybrid/work.cuh"

namespace radixlab::hybrid {

template <class K> struct Packs {
  Segments segments;
  key_order order;
  K mask; // the bit range
  K *keys;
  void *values;
  u32 value_bytes;

  // Equal rows of up to LARGE_PACK keys.
  void add_rows(Queue &queue, const Card &card) const;
  // Every segment of up to SMALL_PACK keys, unless *refused is set.
  void add_walk(Queue &queue, const Card &card, const u32 *refused) const;
  // A list of *count segments, none longer than `capacity`, which is the size of a pack.
  void add_list(Queue &queue, const Card &card, u32 capacity, const Chunk *list, const u32 *count) const;
};

} // namespace radixlab::hybrid
