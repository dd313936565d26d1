// Warps sort short segments in place, in one read and one write. Neighbouring segments share a pack, so that
// every lane has work and every access is coalesced, however short they are.
#pragma once

#include "cuda/hybrid/segments/packs.cuh"
#include "cuda/warp/pack_sort.cuh"

namespace radixlab::hybrid {

template <u32 CAPACITY, class K> __host__ __device__ u32 pack_shared_bytes(const Packs<K> &packs) {
  return PackSort<CAPACITY / WARP>::shared_bytes(packs.value_bytes > sizeof(K) ? packs.value_bytes
                                                                               : sizeof(K));
}

template <u32 CAPACITY, class K>
__device__ __forceinline__ void sort_pack(const Packs<K> &packs, Count begin, u32 count, u32 heads) {
  constexpr u32 LINE = 128;
  char *values = static_cast<char *>(packs.values) + begin * packs.value_bytes;
#pragma unroll 1
  for (u32 at = lane_index() * LINE; at < count * packs.value_bytes; at += WARP * LINE)
    prefetch_to_l2(values + at);
  const PackSort<CAPACITY / WARP> pack(
      dynamic_shared<char>() + warp_index() * pack_shared_bytes<CAPACITY>(packs), count);
  pack.sort(packs.keys + begin, packs.keys + begin, heads,
            [&](K key) { return rank_of(packs.order, key) & packs.mask; });
  const auto permute = [&](auto *typed) { pack.permute(typed, typed); };
  if (packs.value_bytes == sizeof(u32)) permute(reinterpret_cast<u32 *>(values));
  if (packs.value_bytes == sizeof(u64)) permute(reinterpret_cast<u64 *>(values));
}

__device__ __forceinline__ u32 block_warps() { return blockDim.x / WARP; }
__device__ __forceinline__ u32 warp_in_grid() { return uniform(blockIdx.x * block_warps() + warp_index()); }

// Each pack is an entry of the list or, with no list, `pack_keys` keys of whole rows.
template <class K, u32 CAPACITY>
__global__ void __launch_bounds__(PACK_THREADS)
    sort_packs(const __grid_constant__ Packs<K> packs, const Chunk *list, const u32 *entries, u32 pack_keys) {
  constexpr u32 ITEMS = CAPACITY / WARP;
  wait_for_previous_kernel();
  u32 heads = 0;
  if (!list) {
    const u32 length = packs.segments.row_length, first = lane_index() * ITEMS;
#pragma unroll 1
    for (u32 i = round_up(first, length) - first; i < ITEMS; i += length) heads |= 1U << i;
  }
  for (u32 index = warp_in_grid(); !list || index < *entries; index += gridDim.x * block_warps()) {
    const Count begin = list ? list[index].begin() : Count{index} * pack_keys, limit = packs.segments.limit();
    if (begin >= limit) return;
    sort_pack<CAPACITY>(packs, begin, list ? list[index].count() : min(limit - begin, Count{pack_keys}),
                        heads);
  }
}

// A warp walks through `walk` segments, and fills each pack with as many as fit.
template <class K>
__global__ void __launch_bounds__(PACK_THREADS)
    walk_offsets(const __grid_constant__ Packs<K> packs, const u32 *refused, u32 walk) {
  constexpr u32 ITEMS = SMALL_PACK / WARP;
  __shared__ u32 heads_of_thread[PACK_THREADS];
  wait_for_previous_kernel();
  if (*refused) return;
  const Segments &segments = packs.segments;
  u32 *heads = heads_of_thread + warp_index() * WARP;
  const Count limit = segments.limit();
  for (Count first = Count{warp_in_grid()} * walk; first < segments.count;
       first += Count{gridDim.x} * block_warps() * walk) {
    const u32 own = min(segments.count - first, Count{walk});
    for (u32 next = 0; next < own;) {
      const Count begin = min(segments.offset(first + next), limit);
      const u32 start = next;
      u32 count = 0, taken = WARP;
      heads[lane_index()] = 0;
      __syncwarp();
      for (; taken == WARP; next += taken) {
        const Count end = min(segments.offset(first + min(next + lane_index() + 1, own)), limit) - begin;
        const bool fits = next + lane_index() < own && end <= SMALL_PACK;
        const u32 position = fits ? end : 0;
        if (position % SMALL_PACK) atomicOr(&heads[position / ITEMS], 1U << position % ITEMS);
        count = max(count, warp_reduce(position, Max{}));
        taken = __popc(__ballot_sync(ALL_LANES, fits));
      }
      __syncwarp();
      if (next == start) next++; // too long for this kernel
      if (count > 1) sort_pack<SMALL_PACK>(packs, begin, count, heads[lane_index()]);
    }
  }
}

// About as many as the card holds at once.
inline Count resident_pack_warps(const Card &card) {
  return Count{card.multiprocessors} * (MOST_THREADS / WARP);
}

template <u32 CAPACITY, class K, class Kernel, class... Arguments>
void add_warps(Queue &queue, const Card &card, Kernel kernel, Count warps, const Packs<K> &packs,
               const Arguments &...arguments) {
  constexpr Count MOST_WARPS = Count{1} << 30;
  const u32 shared = pack_shared_bytes<CAPACITY>(packs);
  const u32 in_block = std::clamp(card.shared_per_block / shared, 1U, PACK_THREADS / WARP);
  queue.add(kernel, ceil_div(std::clamp<Count>(warps, 1, MOST_WARPS), Count{in_block}), in_block * WARP,
            size_t{in_block} * shared, packs, arguments...);
}

template <class K, class... Arguments>
void add_packs(Queue &queue, const Card &card, u32 capacity, Count warps, const Packs<K> &packs,
               const Arguments &...arguments) {
  if (capacity == SMALL_PACK)
    add_warps<SMALL_PACK>(queue, card, sort_packs<K, SMALL_PACK>, warps, packs, arguments...);
  if (capacity == MIDDLE_PACK)
    add_warps<MIDDLE_PACK>(queue, card, sort_packs<K, MIDDLE_PACK>, warps, packs, arguments...);
  if (capacity == LARGE_PACK)
    add_warps<LARGE_PACK>(queue, card, sort_packs<K, LARGE_PACK>, warps, packs, arguments...);
}

inline u32 pack_for_rows(const Segments &rows, const Card &card) {
  const u32 length = rows.row_length;
  const bool short_and_uneven = length > UNEVEN_ROWS_FROM && length < UNEVEN_ROWS_TO && length & (length - 1);
  u32 best = 0, capacity = SMALL_PACK;
  float most_keys = 0; // for a unit of cost
  for (const float cost : PACK_COSTS) {
    // A few rows are done soonest in the smallest packs, which spread them over most warps.
    if (best && rows.keys < resident_pack_warps(card) * capacity) break;
    if (short_and_uneven && capacity == MIDDLE_PACK) return capacity;
    const float keys = static_cast<float>(capacity - capacity % length) / static_cast<float>(capacity) / cost;
    if (keys > most_keys) best = capacity, most_keys = keys;
    capacity *= 2;
  }
  return best;
}

template <class K> void Packs<K>::add_rows(Queue &queue, const Card &card) const {
  const u32 capacity = pack_for_rows(segments, card), pack_keys = capacity - capacity % segments.row_length;
  add_packs(queue, card, capacity, ceil_div(segments.keys, Count{pack_keys}), *this, nullptr, nullptr,
            pack_keys);
}

template <class K> void Packs<K>::add_walk(Queue &queue, const Card &card, const u32 *refused) const {
  const Count usual = std::clamp<Count>(
      KEYS_PER_WALK * std::min(segments.count, segments.keys) / segments.keys, SHORTEST_WALK, LONGEST_WALK);
  const u32 walk = std::min(usual, ceil_div(segments.count, resident_pack_warps(card)));
  add_warps<SMALL_PACK>(queue, card, walk_offsets<K>, ceil_div(segments.count, Count{walk}), *this, refused,
                        walk);
}

template <class K>
void Packs<K>::add_list(Queue &queue, const Card &card, u32 capacity, const Chunk *list,
                        const u32 *count) const {
  const Count most = std::min(segments.count, segments.keys / (capacity / 2));
  add_packs(queue, card, capacity, std::min(most, LIST_WAVES * resident_pack_warps(card)), *this, list, count,
            0U);
}

} // namespace radixlab::hybrid
