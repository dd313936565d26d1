// One block samples whole keys, and proposes the quickest route that the sample fits.
#pragma once

#include "cuda/block/bounds.cuh"
#include "cuda/block/scan.cuh"
#include "cuda/hybrid/cells/cells.cuh"
#include "cuda/hybrid/cells/maps.cuh"
#include "cuda/hybrid/tally.cuh"

namespace radixlab::hybrid::survey {

// A thread's samples, which make 4,096. Up to 2^30 keys, their collisions tell a cell's size within a tenth.
constexpr u32 SURVEY_ITEMS = 4;
// The tally has this many times the slots that the sample spans, which may be up to this part of those that
// fit.
constexpr u32 TALLY_SPARE = 3;
constexpr float TALLY_SPAN = 0.8F;
// A cell's samples must exceed a large block's by this many standard deviations to rule the cells out.
constexpr float SPILL_DEVIATIONS = 3.2F;

template <class K> struct Proposal {
  Route route;
  tally::Map<K> tally;
  cells::CellMap<K> cells;
};

// Independent positions: evenly spaced ones would never collide on keys that come in runs.
__host__ __device__ inline u64 sample_fraction(u32 i) {
  return u64{scramble(i)} << 32 | scramble(scramble(i));
}

// Two 16-bit counters to a word.
constexpr size_t proposal_shared_bytes(u32 cells) {
  return round_up<size_t>(cells * sizeof(u16), sizeof(u32));
}

template <class K> class Sample {
public:
  __device__ __forceinline__ Sample(const K *keys, Count count, key_order order)
      : order(order), count(count), first(keys[0]) {
#pragma unroll
    for (u32 i = 0; i < SURVEY_ITEMS; i++)
      key[i] = keys[__umul64hi(sample_fraction(threadIdx.x * SURVEY_ITEMS + i), count)];
    seen = bounds_where([](K) { return true; });
  }

  // The window has at most so many slots.
  __device__ __forceinline__ bool fits_tally(u32 most, tally::Map<K> &map) const {
    __shared__ BlockScanStorage<K> storage;
    K differing = 0;
    u32 least = 0, greatest = 0;
    for (const K sample : key) {
      differing |= sample ^ first;
      least += encode(order, sample) == seen.low, greatest += encode(order, sample) == seen.high;
    }
    differing = block_reduce(differing, Or{}, K{0}, storage);
    // An extreme that repeats may lie anywhere, as it has a slot of its own.
    const bool low_repeats = __syncthreads_count(least) > 1, high_repeats = __syncthreads_count(greatest) > 1;
    Bounds<K> inner = bounds_where(
        [&](K code) { return !(low_repeats && code == seen.low) && !(high_repeats && code == seen.high); });
    if (inner.low > inner.high) inner = {seen.low, seen.low};
    const u32 shift = differing ? bit_width(differing & -differing) - 1 : 0;
    const K low = inner.low >> shift, span = (inner.high >> shift) - low;
    if (span > static_cast<K>(TALLY_SPAN * static_cast<float>(most))) return false;
    // Slots to spare catch what the sample missed, but each block has to clear them and add them up.
    const u32 window = min(TALLY_SPARE * (static_cast<u32>(span) + blockDim.x), most);
    const K base = low - min(low, static_cast<K>((window - span) / 2));
    map = {order,
           base,
           static_cast<u32>(min(K{window} - 1, (~K{0} >> shift) - base)) + 1,
           shift,
           0,
           decode(order, seen.low),
           decode(order, seen.high)};
    map.trailing = first & map.below();
    return true;
  }

  __device__ __forceinline__ bool fits_cells(const cells::Layout &layout, cells::CellMap<K> &map) const {
    map = {cells::CodeCells<K>::over(order, seen, layout.cells), {}, false};
    Crowding best = crowding(layout, map.by_code);
    if (best.load > layout.by_value_load && order.negative &&
        map.by_value.fit(decode(order, seen.low), decode(order, seen.high), layout.cells)) {
      const Crowding by_value = crowding(layout, map.by_value);
      map.real = by_value.load < best.load;
      if (map.real) best = by_value;
    }
    return !best.spills && best.load <= layout.most_load;
  }

private:
  key_order order;
  Count count;
  K first, key[SURVEY_ITEMS];
  Bounds<K> seen; // of the codes

  // What the sample says of a map from keys to cells.
  struct Crowding {
    float load;  // the size of a typical key's cell, in ordinary blocks
    bool spills; // whether a cell is clearly too large for any block
  };

  template <class Wanted> __device__ __forceinline__ Bounds<K> bounds_where(Wanted wanted) const {
    Bounds<K> mine = {~K{0}, 0};
    for (const K sample : key) {
      const K code = encode(order, sample);
      if (wanted(code)) mine = {min(mine.low, code), max(mine.high, code)};
    }
    return block_bounds(mine);
  }

  template <class Cells>
  __device__ __forceinline__ Crowding crowding(const cells::Layout &layout, const Cells &cell_of) const {
    __shared__ BlockScanStorage<u32> storage;
    u32 *counters = dynamic_shared<u32>();
    for (const K sample : key) atomicAnd(&counters[cell_of(sample) / 2], 0);
    __syncthreads();
    for (const K sample : key) atomicAdd(&counters[cell_of(sample) / 2], 1U << cell_of(sample) % 2 * 16);
    __syncthreads();
    // A cell that just fills a large block has `full` samples on average.
    const auto samples = static_cast<float>(blockDim.x * SURVEY_ITEMS);
    const float sampled = samples / static_cast<float>(count),
                full = sampled * static_cast<float>(layout.large.capacity());
    u32 all_others = 0;
    bool spills = false;
    for (const K sample : key) {
      const u32 others = dynamic_shared<u16>()[cell_of(sample)] - 1;
      all_others += others;
      spills |= static_cast<float>(others) > full + SPILL_DEVIATIONS * (sqrtf(full) + 1);
    }
    const auto others = static_cast<float>(block_reduce(all_others, Sum{}, 0U, storage));
    return {others / (sampled * static_cast<float>(layout.ordinary.capacity()) * samples),
            __syncthreads_or(spills) != 0};
  }
};

} // namespace radixlab::hybrid::survey
