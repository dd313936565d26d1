// Moves keys and values that are in order already, or in reverse order. All the blocks of a grid call it.
#pragma once

#include "cuda/hybrid/kinds.cuh"

namespace radixlab::hybrid {

// A thread takes items from both ends at once, so that it may reverse in place.
template <class Stored, class ItemAt>
__device__ inline void move_items(Stored *to, Count count, bool reversed, ItemAt item_at) {
  constexpr u32 ITEMS = 4;
  const u32 tile = ITEMS * blockDim.x;
  const Count half = (count + 1) / 2;
  for (Count at = Count{blockIdx.x} * tile + threadIdx.x; at < half; at += Count{gridDim.x} * tile) {
    Stored front[ITEMS], back[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      const Count index = at + i * blockDim.x < half ? at + i * blockDim.x : at;
      front[i] = item_at(index), back[i] = item_at(count - 1 - index);
    }
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      const Count index = at + i * blockDim.x;
      if (index < half)
        to[index] = reversed ? back[i] : front[i], to[count - 1 - index] = reversed ? front[i] : back[i];
    }
  }
}

template <class K, bool NARROW>
__device__ inline void move_pairs(const Transfer<K, NARROW> &move, Count count, bool reversed) {
  if (move.writes_keys && (reversed || move.from.keys.at != move.to.keys.at))
    move.to.keys.visit(0, [&](auto *to) {
      move_items(to, count, reversed,
                 [&](Count i) { return static_cast<decltype(to)>(move.from.keys.at)[i]; });
    });
  const ValueArray &values = move.from.values;
  if (values.bytes && (reversed || values.at != move.to.values.at))
    move.to.values.visit(0, [&](auto *to) {
      if (!values.at) return move_items(to, count, reversed, [](Count i) { return i; });
      values.visit(0, [&](auto *from) { move_items(to, count, reversed, [&](Count i) { return from[i]; }); });
    });
}

} // namespace radixlab::hybrid
