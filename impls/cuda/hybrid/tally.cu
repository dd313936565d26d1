// The tally's fill, and its histogram for keys of 1 or 2 bytes, which have a slot for every bit pattern.
#include "cuda/block/scan.cuh"
#include "cuda/device/each_key.cuh"
#include "cuda/hybrid/routes.cuh"
#include "cuda/hybrid/tally.cuh"

namespace radixlab::hybrid::tally {
namespace {

constexpr u32 GROUP_SLOTS = 1 << TALLY_GROUP_BITS, MOST_GROUPS = ceil_div(MOST_SLOTS, GROUP_SLOTS);
static_assert(GROUP_SLOTS == 4 * FILL_THREADS && MOST_GROUPS <= FILL_THREADS);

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
    fill(Stored *to, const Map<K> *map_at, Histogram counts, Gate gate) {
  __shared__ BlockScanStorage<u32> storage[2];
  __shared__ u32 group_begins[MOST_GROUPS + 1], ends[GROUP_SLOTS];
  wait_for_previous_kernel();
  if (gate.closed()) return;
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

struct Tables {
  Map<u32> *map = nullptr;
  Histogram counts = {};

  explicit Tables(Carver &carver) {
    carver.take(map, 1);
    carver.take(counts.of_slot, MOST_SLOTS);
    carver.take(counts.of_group, MOST_GROUPS);
  }
};

__global__ void __launch_bounds__(WIDE_THREADS) clear_counts(const Tables tables, const Map<u32> map) {
  wait_for_previous_kernel();
  const u32 me = blockIdx.x * WIDE_THREADS + threadIdx.x;
  if (me == 0) *tables.map = map;
  if (me < MOST_GROUPS) tables.counts.of_group[me] = 0;
  if (me < map.slots()) tables.counts.of_slot[me] = 0;
}

// Where a block has too few counters for every pattern, neighbouring blocks read the same keys, and each
// counts one slice of the patterns. Keys are counted as they are, and put in order once a slot.
template <class Stored>
__global__ void __launch_bounds__(WIDE_THREADS)
    count_patterns(const Stored *keys, LiveCount count, Histogram counts, const Map<u32> map, u32 slices) {
  const u32 slice = map.window / slices, first = blockIdx.x % slices * slice;
  u32 *counters = Histogram::cleared_counters(slice + WARP);
  each_key(keys, count.get(), blockIdx.x / slices, gridDim.x / slices, [&](Stored key) {
    // Other slices' keys go to a spare counter, which is cheaper than a branch.
    atomicAdd(&counters[sizeof(Stored) == 1 ? key : min(key - first, slice)], 1);
  });
  wait_for_previous_kernel();
  counts.add(map.window + 1, TALLY_GROUP_BITS, [&](u32 slot) {
    const u32 counter = as_stored<Stored>(map.key_of(slot)) - first;
    return slot && counter < slice ? counters[counter] : 0;
  });
}

Map<u32> map_of_patterns(const Call &call) {
  const auto code = Coder<KeyKind<u32, true>>::of(call.job);
  const u32 shift = code.begin_bit;
  // The NaNs of one sign have the first codes, and of the other the last. Turning the window joins them.
  const u32 nans = (code.MAGNITUDE - code.greatest) >> shift;
  return {code.order, call.job.order == RADIXLAB_ASCENDING ? nans : -nans, 1U << call.bits(), shift, 0, 0, 0};
}

template <class Stored> void add_count(Call &call, Histogram counts, const Map<u32> &map) {
  u32 slices = 1;
  const auto shared = [&] { return (map.window / slices + WARP) * sizeof(u32); };
  while (shared() + HISTOGRAM_STATIC_SHARED > call.card.shared_per_block) slices *= 2;
  call.queue.add(count_patterns<Stored>,
                 slices * call.readers(std::max(call.card.multiprocessors / slices, 1U)), WIDE_THREADS,
                 shared(), static_cast<const Stored *>(call.job.keys_in), call.live, counts, map, slices);
}

template <class Stored> void add_fill(Call &call, const void *map, Histogram counts, Gate gate) {
  using K = std::common_type_t<Stored, u32>;
  const Count blocks = std::min<Count>(ceil_div<Count>(call.job.count * sizeof(Stored), FILL_BYTES_PER_BLOCK),
                                       Count{FILL_BLOCKS_PER_MULTIPROCESSOR} * call.card.multiprocessors);
  call.queue.add(fill<Stored, K>, blocks, FILL_THREADS, 0, static_cast<Stored *>(call.job.keys),
                 static_cast<const Map<K> *>(map), counts, gate);
}

} // namespace

void enqueue_fill(Call &call, const void *map, Histogram counts, Gate gate) {
  call.with_key([&](auto key) { add_fill<decltype(key)>(call, map, counts, gate); });
}

size_t scratch_bytes() {
  Carver carver = {};
  const Tables tables(carver);
  return carver.at;
}

void enqueue(Call &call) {
  const Tables tables(call.scratch);
  const Map<u32> map = map_of_patterns(call);
  call.queue.add(clear_counts, ceil_div(map.slots(), WIDE_THREADS), WIDE_THREADS, 0, tables, map);
  const auto add_both = [&](auto stored) {
    add_count<decltype(stored)>(call, tables.counts, map);
    add_fill<decltype(stored)>(call, tables.map, tables.counts, {});
  };
  if (call.key_bytes() == sizeof(u8))
    add_both(u8{});
  else
    add_both(u16{});
}

} // namespace radixlab::hybrid::tally
