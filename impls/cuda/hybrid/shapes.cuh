// Fits hybrid to a count and a card, and lays out its scratch. Nothing here depends on the keys.
#pragma once

#include "cuda/hybrid/finish.cuh"
#include "cuda/hybrid/splitters.cuh"

namespace radixlab::hybrid {

// No kernel declares more static shared memory than this.
constexpr u32 STATIC_SHARED = 10 * 1024;
constexpr u32 HISTOGRAM_STATIC_SHARED = 1024;

// The shape, and what only the launches need.
struct Setup : Shape {
  enum Path { TINY, ONE_BLOCK, SURVEYED } path;
  u32 tile_threads, job_threads, large_threads;
  bool roomy; // whether jobs are for Roomy blocks

  // The counters of the histogram, which the LSD route shares.
  u32 counters() const { return std::max(cells, lsd.passes << lsd.digit_bits); }
};

constexpr u32 digits_for(u32 threads) { return std::min(threads / 2, MOST_DIGITS); }

constexpr u32 ceil_log2(Count x) {
  u32 bits = 0;
  while (Count{1} << bits < x) bits++;
  return bits;
}

// For evenly spread keys.
inline Count cells_needed(Count count, u32 capacity) {
  return static_cast<Count>(static_cast<double>(count) / (capacity - CELL_DEVIATIONS * std::sqrt(capacity))) +
         1;
}

// The largest block up to `threads` whose shared memory the card has; 0 if there is none.
template <class Bytes> u32 fit_threads(u32 threads, const Card &card, Bytes bytes) {
  while (threads >= WARP && bytes(threads) + STATIC_SHARED > card.shared_per_block) threads /= 2;
  return threads >= WARP ? threads : 0;
}

// The finish has up to twice the threads of a partition.
template <class S> u32 large_job_threads(u32 block, const Card &card) {
  return fit_threads(std::min(2 * block, MOST_THREADS), card, Finish<Roomy<S>>::shared_bytes);
}

// Small blocks overlap each other's loads best, but a larger one is quicker than another pass over the keys.
template <class S> void choose_jobs(Setup &setup, u32 block, u32 large, u32 most_cells) {
  const auto fits = [&](u32 threads, u32 items, u32 cells) {
    setup.job_threads = threads;
    setup.capacity = threads * items;
    return cells_needed(setup.count, setup.capacity) <= cells;
  };
  const u32 usual = std::min(block, large), small = std::max(std::min(block / 2, large), WARP);
  for (const u32 threads : {small, usual})
    if (fits(threads, S::JOB_ITEMS, setup.digits / ONE_PASS_SPARE)) return;
  for (const u32 threads : {small, usual, large})
    if (fits(threads, S::JOB_ITEMS, most_cells)) return;
  setup.roomy = fits(large, Roomy<S>::JOB_ITEMS, most_cells);
  if (!setup.roomy)
    fits(usual, S::JOB_ITEMS, most_cells); // every cell spills, and the splitters make the jobs
}

// As many cells as leave room to spare, in one or two partitions with about as many digits each.
inline void choose_cells(Setup &setup, u32 most_cells) {
  const Count needed = cells_needed(setup.count, setup.capacity);
  // Whole multiples, so that evenly filled cells merge back into full jobs.
  Count spare = std::max<Count>(std::min<Count>(CHEAP_CELLS / needed, CHEAP_SPARE), DEAR_SPARE);
  spare = std::max<Count>(std::min(spare, std::min(most_cells, MOST_SPARE_CELLS) / needed), 1);
  const u32 cells =
      needed * ONE_PASS_SPARE <= setup.digits ? setup.digits : std::min<Count>(needed * spare, most_cells);
  const u32 digit_bits = ceil_log2(setup.digits);
  setup.cell_bits = cells <= setup.digits ? digit_bits : std::min((ceil_log2(cells) + 1) / 2, digit_bits);
  setup.groups = std::min(ceil_div(cells, 1U << setup.cell_bits), most_cells >> setup.cell_bits);
  setup.cells = setup.groups << setup.cell_bits;
}

template <class S> void choose_lsd(Setup &setup, u32 bits) {
  const bool forced = S::ONLY_LSD || bits <= ALWAYS_LSD_BITS;
  // Where the keys decide the route, it has to end in the caller's buffer like the others.
  const u32 passes = round_up(ceil_div(bits, ceil_log2(setup.digits)), forced ? 1U : 2U);
  setup.lsd = {passes, ceil_div(bits, passes), forced};
}

// Returns false if the card has too little shared memory for any shape.
template <class S> bool choose_setup(Setup &setup, Count count, u32 bits, u32 block, const Card &card) {
  setup = {};
  setup.count = count;
  setup.tile_threads =
      fit_threads(block, card, [](u32 t) { return SplitLevel<S>::shared_bytes(t, digits_for(t)); });
  const u32 large = large_job_threads<S>(block, card);
  if (!setup.tile_threads || !large) return false;
  if (count <= Count{large} * S::JOB_ITEMS) {
    setup.path = count <= Count{large} * Tiny<S>::JOB_ITEMS ? Setup::TINY : Setup::ONE_BLOCK;
    const u32 items = setup.path == Setup::TINY ? Tiny<S>::JOB_ITEMS : S::JOB_ITEMS;
    setup.job_threads = round_up(ceil_div<u32>(count, items), WARP);
    return true;
  }

  setup.path = Setup::SURVEYED;
  setup.digits = digits_for(setup.tile_threads);
  const u32 most_cells = std::min<u32>(setup.digits * setup.digits,
                                       (card.shared_per_block - HISTOGRAM_STATIC_SHARED) / sizeof(u32));
  choose_jobs<S>(setup, block, large, most_cells);
  choose_cells(setup, most_cells);
  // A small array would notice the launch more than the odd cell that spills.
  setup.large_threads =
      cells_needed(count, setup.capacity) * CHEAP_SPARE > setup.digits ? large : setup.job_threads;
  setup.large_capacity = std::max(setup.large_threads * S::JOB_ITEMS, setup.capacity);

  // A small array is cut finer, so that it still reaches every multiprocessor.
  const Count share = ceil_div(count, 2 * Count{card.multiprocessors});
  const Count items = ceil_div(share, Count{setup.tile_threads});
  setup.tile = setup.tile_threads * std::clamp<Count>(items, SMALLEST_TILE_ITEMS, S::TILE_ITEMS);
  setup.whole_tiles = ceil_div(count, Count{setup.tile});
  setup.job_limit = std::clamp<Count>(share + share / 4, setup.capacity / SMALLEST_JOB_SHARE, setup.capacity);
  setup.order_checkers =
      std::clamp<Count>(count / (WIDE_THREADS * 16), 1, std::min(card.multiprocessors, WIDE_THREADS));
  if (bits <= LSD_BITS && (S::STABLE || (count > LSD_KEYS_FROM && count <= LSD_KEYS_TO)))
    choose_lsd<S>(setup, bits);
  return true;
}

// Hands out consecutive pieces of the scratch. From address 0 it only measures.
struct Carver {
  std::uintptr_t at;

  template <class T> void take(T *&piece, size_t count) {
    piece = reinterpret_cast<T *>(at); // NOLINT(performance-no-int-to-ptr): may be a mere offset
    at += round_up<size_t>(count * sizeof(T), SCRATCH_ALIGNMENT);
  }
};

// Sizes every list for the worst keys, and returns the bytes in all.
template <class K, bool STABLE> size_t lay_out(Work<K, STABLE> &work, const Setup &setup, void *scratch) {
  // Segments of one level are disjoint and larger than a job, and have at most FEWEST_DIGITS buckets a job.
  static_assert(2 * BUCKETS_PER_JOB <= FEWEST_DIGITS);
  const size_t split_keys = work.lsd.forced ? 0 : work.count;
  const size_t segments = split_keys / work.capacity + 1, slots = segments * FEWEST_DIGITS;
  const size_t look_back_words = (size_t{work.whole_tiles} + work.groups) * work.digits + slots;
  // A cell can give one job. Then, for each job's worth of keys: two neighbouring jobs exceed the limit (2);
  // buckets of one value are cut into jobs (1), and large ones break a run and leave a rest (8); so does
  // every bucket of a segment that has no others (FEWEST_DIGITS); and a segment ends two runs (2 a level).
  const size_t jobs = work.cells + (split_keys / work.job_limit + 1) * (11 + FEWEST_DIGITS + 2 * LEVELS<K>);

  const auto start = reinterpret_cast<std::uintptr_t>(scratch);
  Carver carver = {start};
  carver.take(work.progress, 1);
  carver.take(work.cell_count, setup.counters());
  carver.take(work.cell_carry, setup.counters());
  if (STABLE || work.lsd.passes) carver.take(work.look_back, look_back_words);
  work.zeroed_bytes = carver.at - start;
  carver.take(work.decisions, 1);
  carver.take(work.order_seen, work.order_checkers);
  carver.take(work.group_cursor, work.groups);
  carver.take(work.cell_cursor, setup.counters());
  carver.take(work.tiles, work.whole_tiles + std::max<size_t>(work.groups, segments));
  carver.take(work.segments[0], segments);
  carver.take(work.segments[1], segments);
  carver.take(work.splitters, slots);
  carver.take(work.bucket_cursor, slots);
  carver.take(work.jobs[0], jobs);
  carver.take(work.jobs[1], segments);
  return carver.at - start;
}

} // namespace radixlab::hybrid
