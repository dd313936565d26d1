// The tally's fill, and its histogram for keys of 1 or 2 bytes, which have a slot for every bit pattern.
#include "cuda/block/scan.cuh"
#include "cuda/device/each_key.cuh"
#include "cuda/hybrid/tally.cuh"

namespace radixlab::hybrid::tally {
namespace {

constexpr u32 GROUP_SLOTS = 1 << GROUP_BITS, MOST_GROUPS = ceil_div(MOST_SLOTS, GROUP_SLOTS);
constexpr u32 FILL_THREADS = GROUP_SLOTS / 4;
static_assert(MOST_GROUPS <= FILL_THREADS);

// Writes positions `begin` to `end`, which belong to a group of slots. ends[] has where each slot's keys end.
template <class Stored, class K>
__device__ __forceinline__ void fill_group(Stored *to, u32 begin, u32 end, const u32 *ends, u32 first_slot,
                                           const Map<K> &map) {
  u32 slot_end = 0;
  Stored key = 0;
  // Positions only grow.
  const auto key_at = [&](u32 position) {
    if (position >= slot_end) {
      u32 slot = 0;
#pragma unroll 1
      for (u32 step = GROUP_SLOTS / 2; step; step /= 2)
        if (ends[slot + step - 1] <= position) slot += step;
      slot_end = ends[slot], key = as_stored<Stored>(map.key_of(first_slot + slot));
    }
    return key;
  };
  const VectorSpan<Stored> span(to + begin, end - begin);
  for (u32 i = threadIdx.x; i < span.vectors; i += FILL_THREADS) {
    const u32 position = begin + span.head + i * Vector<Stored>::ITEMS;
    const Stored first = key_at(position);
    Vector<Stored> vector;
#pragma unroll
    for (Stored &item : vector.item) item = first;
    if (slot_end - position >= Vector<Stored>::ITEMS) {
      *reinterpret_cast<uint4 *>(to + position) = bit_cast<uint4>(vector);
    } else {
#pragma unroll 1
      for (u32 j = 0; j < Vector<Stored>::ITEMS; j++) to[position + j] = key_at(position + j);
    }
  }
  slot_end = 0;
  if (threadIdx.x < span.head + span.tail)
    to[begin + span.loose(threadIdx.x)] = key_at(begin + span.loose(threadIdx.x));
}

// Each block writes an equal share of the output, and adds up only the groups of slots that reach into it.
template <class Stored, class K>
__global__ void __launch_bounds__(FILL_THREADS)
    fill(Turn turn, Stored *to, const Map<K> *map_at, Histogram counts) {
  __shared__ BlockScanStorage<u32> storage[2];
  __shared__ u32 group_begins[MOST_GROUPS + 1], ends[GROUP_SLOTS];
  turn.wait();
  if (turn.skipped()) return;
  const Map<K> map = *map_at;
  const u32 me = threadIdx.x, groups = ceil_div(map.slots(), GROUP_SLOTS);
  u32 count = 0;
  const u32 before = block_exclusive_sum(me < groups ? counts.of_group[me] : 0, storage[0], count);
  if (me <= groups) group_begins[me] = before;
  __syncthreads();
  const Count share = round_up<Count>(ceil_div<Count>(count, gridDim.x), FILL_THREADS);
  const u32 own_begin = min(blockIdx.x * share, Count{count}), own_end = min(own_begin + share, Count{count});
  for (u32 group = 0; group < groups; group++) {
    const u32 begin = max(group_begins[group], own_begin), end = min(group_begins[group + 1], own_end);
    if (begin >= end) continue;
    u32 keys[4], sum = 0;
#pragma unroll
    for (u32 i = 0, slot = group * GROUP_SLOTS + 4 * me; i < 4; i++)
      keys[i] = sum += slot + i < map.slots() ? counts.of_slot[slot + i] : 0;
    const u32 first = group_begins[group] + block_exclusive_sum(sum, storage[1]);
#pragma unroll
    for (u32 i = 0; i < 4; i++) ends[4 * me + i] = first + keys[i];
    __syncthreads();
    fill_group(to, begin, end, ends, group * GROUP_SLOTS, map);
  }
}

__global__ void __launch_bounds__(MOST_THREADS)
    clear_counts(Turn turn, Histogram counts, Map<u32> *map_at, const Map<u32> map) {
  turn.wait();
  const u32 me = blockIdx.x * blockDim.x + threadIdx.x;
  if (me == 0) *map_at = map;
  if (me < MOST_GROUPS) counts.of_group[me] = 0;
  if (me < map.slots()) counts.of_slot[me] = 0;
}

// Where a block has too few counters for every pattern, neighbouring blocks read the same keys, and each
// counts one slice of the patterns. Keys are counted as they are, and put in order once a slot.
template <class Stored>
__global__ void __launch_bounds__(MOST_THREADS)
    count_patterns(Turn turn, const Stored *keys, LiveCount count, Histogram counts, const Map<u32> map,
                   u32 slices) {
  const u32 slice = map.window / slices, first = blockIdx.x % slices * slice;
  u32 *counters = Histogram::cleared_counters(slice + WARP);
  each_key(keys, count.get(), blockIdx.x / slices, gridDim.x / slices, [&](Stored key) {
    // Other slices' keys go to a spare counter, which is cheaper than a branch.
    atomicAdd(&counters[sizeof(Stored) == 1 ? key : min(key - first, slice)], 1);
  });
  turn.wait();
  counts.add(map.window + 1, GROUP_BITS, [&](u32 slot) {
    const u32 counter = as_stored<Stored>(map.key_of(slot)) - first;
    return slot && counter < slice ? counters[counter] : 0;
  });
}

Map<u32> map_of_patterns(const Problem &problem) {
  const auto code = Coder<KeyKind<u32, true>>::of(problem.ordering);
  const u32 shift = code.begin_bit;
  // The NaNs of one sign have the first codes, and of the other the last. Turning the window joins them.
  const u32 nans = (code.MAGNITUDE - code.greatest) >> shift;
  const u32 base = problem.ordering.order == RADIXLAB_ASCENDING ? nans : -nans;
  return {code.order, base, 1U << problem.bits(), shift, 0, 0, 0};
}

template <class Stored>
void add_fill_of(Plan &plan, const Problem &problem, const void *map, Histogram counts) {
  using K = std::common_type_t<Stored, u32>;
  const Policy &policy = plan.policy;
  const Count blocks =
      std::min<Count>(ceil_div<Count>(problem.count() * sizeof(Stored), policy.least_fill_bytes),
                      Count{policy.fill_blocks_per_multiprocessor} * policy.card.multiprocessors);
  plan.add("fill: writes each key as often as it was seen", fill<Stored, K>, {blocks, FILL_THREADS},
           static_cast<Stored *>(problem.result.keys), static_cast<const Map<K> *>(map), counts);
}

template <class Stored> void add_narrow(Plan &plan, const Problem &problem) {
  const Policy &policy = plan.policy;
  const u32 threads = policy.wide_threads;
  const Map<u32> map = map_of_patterns(problem);
  auto *const map_at = plan.take<Map<u32>>("map from slots to keys", 1);
  const Histogram counts = {plan.take<u32>("count of each slot", MOST_SLOTS),
                            plan.take<u32>("count of each group of slots", MOST_GROUPS)};
  plan.add("clear_counts: clears the histogram", clear_counts, {ceil_div(map.slots(), threads), threads},
           counts, map_at, map);
  u32 slices = 1;
  const auto shared = [&] { return (map.window / slices + WARP) * sizeof(u32); };
  while (shared() + HISTOGRAM_STATIC_SHARED > policy.card.shared_per_block) slices *= 2;
  const u32 readers = policy.readers(problem.count(), std::max(policy.card.multiprocessors / slices, 1U));
  plan.add("count_patterns: counts each bit pattern", count_patterns<Stored>,
           {Count{slices} * readers, threads, shared()}, static_cast<const Stored *>(problem.input.keys),
           problem.live, counts, map, slices);
  plan.mark_main();
  add_fill_of<Stored>(plan, problem, map_at, counts);
}

} // namespace

void add_fill(Plan &plan, const Problem &problem, const void *map, Histogram counts) {
  problem.with_key([&](auto key) { add_fill_of<decltype(key)>(plan, problem, map, counts); });
}

void add(Plan &plan, const Problem &problem) {
  (problem.key_bytes() == sizeof(u8) ? add_narrow<u8> : add_narrow<u16>)(plan, problem);
}

} // namespace radixlab::hybrid::tally
