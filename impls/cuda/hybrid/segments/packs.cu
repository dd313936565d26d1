// Warps sort short segments in one read and one write. Neighbouring segments share a pack, so that
// every lane has work and every access is coalesced, however short they are.
#include "cuda/hybrid/segments/packs.cuh"
#include "cuda/warp/pack_map.cuh"
#include "cuda/warp/pack_sort.cuh"

namespace radixlab::hybrid::packs {
namespace {

constexpr u32 MOST_PACK_THREADS = 128;

// Packs are always stable, and learn the values' width as they run.
template <class K> using Packs = Move<KeyKind<K, true>>;

template <u32 CAPACITY, class K> __host__ __device__ u32 pack_shared_bytes(const Packs<K> &packs) {
  const u32 value_bytes = packs.from.values.bytes;
  return PackSort<CAPACITY / WARP>::shared_bytes(value_bytes > sizeof(K) ? value_bytes : sizeof(K));
}

// `places` is a OneRun or a PackMap.
template <u32 CAPACITY, class K, class Places>
__device__ __forceinline__ void sort_pack(const Packs<K> &packs, const Places &places, u32 heads) {
  const ValueArray &values = packs.from.values, &sorted = packs.to.values;
  if (values.at) places.prefetch(values);
  const PackSort<CAPACITY / WARP> pack(
      dynamic_shared<char>() + warp_index() * pack_shared_bytes<CAPACITY>(packs), places.count);
  packs.from.keys.visit(0, [&](auto *keys) { pack.load(keys, places); });
  pack.template sort<K>(heads, [&](auto &keys) { packs.code.unshift(keys); });
  if (packs.writes_keys) packs.to.keys.visit(0, [&](auto *keys) { pack.template store<K>(keys, places); });
  if (!values.bytes) return;
  if (values.at && values.bytes == sizeof(u64)) {
    pack.load(values.as<u64>(0), places);
    return pack.template store<u64>(sorted.as<u64>(0), places);
  }
  if (values.at)
    pack.load(values.as<u32>(0), places);
  else
    pack.number(heads);
  sorted.visit(0, [&](auto *to) { pack.template store<u32>(to, places); });
}

__device__ __forceinline__ u32 block_warps() { return blockDim.x / WARP; }
__device__ __forceinline__ u32 warp_in_grid() { return uniform(blockIdx.x * block_warps() + warp_index()); }

// Each pack is an entry of the list or, with no list, `pack_keys` keys of whole rows.
template <class K, u32 CAPACITY>
__global__ void __launch_bounds__(MOST_PACK_THREADS)
    sort_packs(Turn turn, const __grid_constant__ Packs<K> packs, LiveCount live, const ChunkList list,
               u32 pack_keys) {
  constexpr u32 ITEMS = CAPACITY / WARP;
  turn.wait();
  u32 heads = 0;
  if (!list.entries) {
    const u32 length = list.row_length, first = lane_index() * ITEMS;
#pragma unroll 1
    for (u32 i = round_up(first, length) - first; i < ITEMS; i += length) heads |= 1U << i;
  }
  for (u32 index = warp_in_grid(); !list.entries || index < *list.count; index += gridDim.x * block_warps()) {
    const Count begin = list.entries ? list.entries[index].begin() : Count{index} * pack_keys,
                limit = live.get();
    if (begin >= limit) return;
    const u32 count = list.entries ? list.entries[index].count() : min(limit - begin, Count{pack_keys});
    sort_pack<CAPACITY>(packs, OneRun{begin, count}, heads);
  }
}

using WalkMap = PackMap<SMALL_PACK / WARP>;

// A warp walks through `walk` segments, and fills each pack with as many as fit.
template <class K>
__global__ void __launch_bounds__(MOST_PACK_THREADS)
    walk_segments(Turn turn, const __grid_constant__ Packs<K> packs, LiveCount live, const Segments segments,
                  const u32 *refused, u32 walk) {
  turn.wait();
  if (*refused) return;
  char *const maps = dynamic_shared<char>() + block_warps() * pack_shared_bytes<SMALL_PACK>(packs);
  const Count limit = live.get();
  for (Count first = Count{warp_in_grid()} * walk; first < segments.count;
       first += Count{gridDim.x} * block_warps() * walk) {
    const u32 own = min(segments.count - first, Count{walk});
    for (u32 next = 0; next < own;) {
      WalkMap map(maps + warp_index() * WalkMap::SHARED_BYTES);
      for (u32 taken = WARP; taken == WARP && next < own; next += taken) {
        const Extent segment =
            next + lane_index() < own ? segments.at(first + next + lane_index(), limit) : Extent{};
        taken = map.append(segment.begin, segment.count <= SMALL_PACK ? segment.count : 0); // or it is listed
      }
      if (!map.count) continue;
      const u32 heads = map.close();
      sort_pack<SMALL_PACK>(packs, map, heads);
    }
  }
}

// About as many as the card holds at once.
Count resident_pack_warps(const Card &card) { return Count{card.multiprocessors} * (MOST_THREADS / WARP); }

// Each warp has `more_shared` bytes besides its pack's.
template <u32 CAPACITY, class K, class Kernel, class... Arguments>
void add_warps(Plan &plan, const Problem &problem, const char *name, Kernel kernel, Count warps,
               u32 more_shared, const Arguments &...arguments) {
  constexpr Count MOST_WARPS = Count{1} << 30;
  const Packs<K> packs = problem.move<KeyKind<K, true>>(problem.input, problem.result);
  const u32 shared = pack_shared_bytes<CAPACITY>(packs) + more_shared;
  const u32 in_block = std::clamp(plan.policy.card.shared_per_block / shared, 1U,
                                  std::min(plan.policy.pack_warps, MOST_PACK_THREADS / WARP));
  plan.add(name, kernel,
           {ceil_div(std::clamp<Count>(warps, 1, MOST_WARPS), Count{in_block}), in_block * WARP,
            size_t{in_block} * shared},
           packs, problem.live, arguments...);
}

void add_packs(Plan &plan, const Problem &problem, u32 capacity, Count warps, ChunkList list, u32 pack_keys) {
  const char *const name = "sort_packs: a warp sorts each pack of keys in its registers";
  problem.with_key([&](auto key) {
    using K = decltype(key);
    if (capacity == SMALL_PACK)
      add_warps<SMALL_PACK, K>(plan, problem, name, sort_packs<K, SMALL_PACK>, warps, 0, list, pack_keys);
    if (capacity == MIDDLE_PACK)
      add_warps<MIDDLE_PACK, K>(plan, problem, name, sort_packs<K, MIDDLE_PACK>, warps, 0, list, pack_keys);
    if (capacity == LARGE_PACK)
      add_warps<LARGE_PACK, K>(plan, problem, name, sort_packs<K, LARGE_PACK>, warps, 0, list, pack_keys);
  });
}

u32 pack_for_rows(const Problem &problem, const Policy &policy) {
  const u32 length = problem.row_length;
  const bool short_and_uneven =
      length > policy.uneven_rows_from && length < policy.uneven_rows_to && length & (length - 1);
  u32 best = LARGE_PACK, capacity = SMALL_PACK;
  float most_keys = 0; // for a unit of cost
  for (const float cost : policy.pack_costs) {
    // A few rows are done soonest in the smallest packs, which spread them over most warps.
    if (most_keys > 0 && problem.count() < resident_pack_warps(policy.card) * capacity) break;
    if (short_and_uneven && capacity == MIDDLE_PACK) return capacity;
    const float keys = static_cast<float>(capacity - capacity % length) / static_cast<float>(capacity) / cost;
    if (keys > most_keys) best = capacity, most_keys = keys;
    capacity *= 2;
  }
  return best;
}

} // namespace

void add_rows(Plan &plan, const Problem &problem) {
  const u32 length = problem.row_length, capacity = pack_for_rows(problem, plan.policy);
  const u32 pack_keys = capacity - capacity % length;
  add_packs(plan, problem, capacity, ceil_div<Count>(problem.count(), pack_keys), {nullptr, nullptr, length},
            pack_keys);
}

void add_walk(Plan &plan, const Problem &problem, const u32 *refused) {
  const Policy &policy = plan.policy;
  const Count segments = problem.segments.count, keys = problem.count();
  // Segments with gaps between them are quicker in shorter walks, probably as they write parts of sectors.
  const Count span = policy.keys_per_walk / (problem.segments.contiguous() ? 1 : 2);
  const Count usual = std::clamp<Count>(span * std::min(segments, keys) / keys, WARP, policy.longest_walk);
  const u32 walk = std::clamp<Count>(ceil_div(segments, resident_pack_warps(policy.card)), 1, usual);
  problem.with_key([&](auto key) {
    using K = decltype(key);
    add_warps<SMALL_PACK, K>(plan, problem, "walk_segments: warps sort the shortest ones, several to a pack",
                             walk_segments<K>, ceil_div(segments, Count{walk}), WalkMap::SHARED_BYTES,
                             problem.segments, refused, walk);
  });
}

void add_list(Plan &plan, const Problem &problem, ChunkList list, Count most, u32 capacity) {
  const Count waves = plan.policy.list_waves * resident_pack_warps(plan.policy.card);
  add_packs(plan, problem, capacity, std::min(most, waves), list, 0);
}

} // namespace radixlab::hybrid::packs
