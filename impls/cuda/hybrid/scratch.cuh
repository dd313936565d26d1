// Lays out hybrid's scratch.
#pragma once

#include "cuda/hybrid/work.cuh"
#include <algorithm>

namespace radixlab::hybrid {

// Hands out consecutive pieces of the scratch. From address 0 it only measures.
struct Carver {
  std::uintptr_t at;

  template <class T> void take(T *&piece, size_t count) {
    piece = reinterpret_cast<T *>(at); // NOLINT(performance-no-int-to-ptr): may be a mere offset
    at += round_up<size_t>(count * sizeof(T), SCRATCH_ALIGNMENT);
  }
};

// Sizes every list for the worst keys, and returns the bytes in all.
template <class K, bool STABLE> size_t lay_out(Work<K, STABLE> &work, void *scratch) {
  // Ranges of one level are disjoint and larger than a chunk, and have at most FEWEST_DIGITS buckets a chunk.
  static_assert(2 * BUCKETS_PER_CHUNK <= FEWEST_DIGITS);
  const size_t split_keys = work.lsd.forced ? 0 : work.count;
  const size_t ranges = split_keys / work.capacity + 1, slots = ranges * FEWEST_DIGITS;
  const size_t look_back_words = (size_t{work.whole_tiles} + work.groups) * work.digits + slots;
  // A cell can give one chunk, and a range ends two runs (2 a level). Beyond those, a chunk's worth of keys
  // gives the most chunks in a range whose buckets all hold one value (FEWEST_DIGITS + 1). In runs of
  // neighbours it gives 2, and in large buckets of one value, which break a run and leave a rest, 9.
  static_assert(2 * SETTLED_SHARE <= FEWEST_DIGITS);
  const size_t chunks =
      work.cells + (split_keys / work.chunk_limit + 1) * (1 + FEWEST_DIGITS + 2 * LEVELS<K>);

  const auto start = reinterpret_cast<std::uintptr_t>(scratch);
  Carver carver = {start};
  carver.take(work.progress, 1);
  carver.take(work.cell_count, work.counters());
  carver.take(work.cell_carry, work.counters());
  if (STABLE || work.lsd.passes) carver.take(work.look_back, look_back_words);
  work.zeroed_bytes = carver.at - start;
  carver.take(work.decisions, 1);
  carver.take(work.order_seen, work.order_checkers);
  carver.take(work.group_cursor, work.groups);
  carver.take(work.cell_cursor, work.counters());
  carver.take(work.tiles, work.whole_tiles + std::max<size_t>(work.groups, ranges));
  carver.take(work.ranges[0], ranges);
  carver.take(work.ranges[1], ranges);
  carver.take(work.splitters, slots);
  carver.take(work.bucket_cursor, slots);
  carver.take(work.chunks[0], chunks);
  carver.take(work.chunks[1], ranges);
  return carver.at - start;
}

template <class S> size_t scratch_bytes_for(const Layout &shape) {
  WorkOf<S> work = {};
  static_cast<Layout &>(work) = shape;
  return lay_out(work, nullptr);
}

template <class S> size_t scratch_promised(Count count) {
  return count * (sizeof(typename S::Key) + S::VALUE_BYTES) / SCRATCH_SHARE + SCRATCH_ALLOWANCE -
         SCRATCH_ALIGNMENT;
}

} // namespace radixlab::hybrid
