// Warps sort short segments in one read and one write. Neighbouring segments share a pack, so that
// every lane has work and every access is coalesced, however short they are.
#include "cuda/hybrid/segments/packs.cuh"
#include "cuda/hybrid/segments/segments.cuh"
#include "cuda/warp/pack_sort.cuh"

namespace radixlab::hybrid::packs {
namespace {

// Packs are always stable, and learn the values' width as they run.
template <class K> struct Packs : Move<KeyKind<K, true>> {
  Segments segments;

  static Packs of(const Call &call) {
    return {call.move<KeyKind<K, true>>(Buffer::INPUT, Buffer::RESULT), Segments::of(call.job)};
  }
};

template <u32 CAPACITY, class K> __host__ __device__ u32 pack_shared_bytes(const Packs<K> &packs) {
  const u32 value_bytes = packs.from.values.bytes;
  return PackSort<CAPACITY / WARP>::shared_bytes(value_bytes > sizeof(K) ? value_bytes : sizeof(K));
}

template <u32 CAPACITY, class K>
__device__ __forceinline__ void sort_pack(const Packs<K> &packs, Count begin, u32 count, u32 heads) {
  constexpr u32 LINE = 128;
  const ValueArray &values = packs.from.values, &sorted = packs.to.values;
  if (values.at) {
#pragma unroll 1
    for (u32 at = lane_index() * LINE; at < count * values.bytes; at += WARP * LINE)
      prefetch_to_l2(values.address(begin) + at);
  }
  const PackSort<CAPACITY / WARP> pack(
      dynamic_shared<char>() + warp_index() * pack_shared_bytes<CAPACITY>(packs), count);
  packs.from.keys.visit(begin, [&](auto *keys) { pack.load(keys); });
  pack.template sort<K>(heads, [&](auto &keys) { packs.code.unshift(keys); });
  if (packs.writes_keys) packs.to.keys.visit(begin, [&](auto *keys) { pack.template store<K>(keys); });
  if (!values.bytes) return;
  if (values.at && values.bytes == sizeof(u64)) {
    pack.load(values.as<u64>(begin));
    return pack.template store<u64>(sorted.as<u64>(begin));
  }
  if (values.at)
    pack.load(values.as<u32>(begin));
  else
    pack.number(heads);
  sorted.visit(begin, [&](auto *to) { pack.template store<u32>(to); });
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
      if (count) sort_pack<SMALL_PACK>(packs, begin, count, heads[lane_index()]);
    }
  }
}

// About as many as the card holds at once.
Count resident_pack_warps(const Card &card) { return Count{card.multiprocessors} * (MOST_THREADS / WARP); }

template <u32 CAPACITY, class K, class Kernel, class... Arguments>
void add_warps(Call &call, Kernel kernel, Count warps, const Arguments &...arguments) {
  constexpr Count MOST_WARPS = Count{1} << 30;
  const Packs<K> packs = Packs<K>::of(call);
  const u32 shared = pack_shared_bytes<CAPACITY>(packs);
  const u32 in_block = std::clamp(call.card.shared_per_block / shared, 1U, PACK_THREADS / WARP);
  call.queue.add(kernel, ceil_div(std::clamp<Count>(warps, 1, MOST_WARPS), Count{in_block}), in_block * WARP,
                 size_t{in_block} * shared, packs, arguments...);
}

void add_packs(Call &call, u32 capacity, Count warps, ChunkList list, u32 pack_keys) {
  call.with_key([&](auto key) {
    using K = decltype(key);
    if (capacity == SMALL_PACK)
      add_warps<SMALL_PACK, K>(call, sort_packs<K, SMALL_PACK>, warps, list.entries, list.count, pack_keys);
    if (capacity == MIDDLE_PACK)
      add_warps<MIDDLE_PACK, K>(call, sort_packs<K, MIDDLE_PACK>, warps, list.entries, list.count, pack_keys);
    if (capacity == LARGE_PACK)
      add_warps<LARGE_PACK, K>(call, sort_packs<K, LARGE_PACK>, warps, list.entries, list.count, pack_keys);
  });
}

u32 pack_for_rows(const radixlab_job &job, const Card &card) {
  const u32 length = job.row_length;
  const bool short_and_uneven = length > UNEVEN_ROWS_FROM && length < UNEVEN_ROWS_TO && length & (length - 1);
  u32 best = LARGE_PACK, capacity = SMALL_PACK;
  float most_keys = 0; // for a unit of cost
  for (const float cost : PACK_COSTS) {
    // A few rows are done soonest in the smallest packs, which spread them over most warps.
    if (most_keys > 0 && job.count < resident_pack_warps(card) * capacity) break;
    if (short_and_uneven && capacity == MIDDLE_PACK) return capacity;
    const float keys = static_cast<float>(capacity - capacity % length) / static_cast<float>(capacity) / cost;
    if (keys > most_keys) best = capacity, most_keys = keys;
    capacity *= 2;
  }
  return best;
}

} // namespace

void enqueue_rows(Call &call) {
  const u32 capacity = pack_for_rows(call.job, call.card);
  const u32 pack_keys = capacity - capacity % call.job.row_length;
  add_packs(call, capacity, ceil_div<Count>(call.job.count, pack_keys), {}, pack_keys);
}

void enqueue_walk(Call &call, const u32 *refused) {
  const Segments segments = Segments::of(call.job);
  const Count usual = std::clamp<Count>(
      KEYS_PER_WALK * std::min(segments.count, segments.keys) / segments.keys, SHORTEST_WALK, LONGEST_WALK);
  const u32 walk = std::clamp<Count>(ceil_div(segments.count, resident_pack_warps(call.card)), 1, usual);
  call.with_key([&](auto key) {
    using K = decltype(key);
    add_warps<SMALL_PACK, K>(call, walk_offsets<K>, ceil_div(segments.count, Count{walk}), refused, walk);
  });
}

void enqueue_list(Call &call, ChunkList list, u32 capacity) {
  const Count most = std::min(call.job.segment_count, call.job.count / (capacity / 2));
  add_packs(call, capacity, std::min(most, LIST_WAVES * resident_pack_warps(call.card)), list, 0);
}

} // namespace radixlab::hybrid::packs
