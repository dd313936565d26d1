// Fits hybrid to a count and a card, and lays out its scratch. Nothing here depends on the keys.
#pragma once

#include "cuda/hybrid/finish.cuh"
#include "cuda/hybrid/lsd.cuh"
#include "cuda/hybrid/splitters.cuh"

#ifndef TUNE
#define TUNE(name, usual, other) (usual)
#endif

namespace radixlab::hybrid {

// No kernel declares more static shared memory than this.
constexpr u32 STATIC_SHARED = 10 * 1024;
constexpr u32 HISTOGRAM_STATIC_SHARED = 1024;

// The shape, and what only the launches need.
struct Setup : Shape {
  enum Path { ONE_BLOCK, ONLY_LSD, SURVEYED } path;
  u32 tile_threads, job_threads;
  u32 multiprocessors;
  LsdPlan lsd;
};

constexpr u32 digits_for(u32 threads) { return std::min(threads / 2, MOST_DIGITS); }

constexpr u32 ceil_log2(Count x) {
  u32 bits = 0;
  while (Count{1} << bits < x) bits++;
  return bits;
}

inline Count cells_needed(Count count, u32 capacity) {
  return static_cast<Count>(static_cast<double>(count) / (CELL_FILL * capacity)) + 1;
}

// The largest block up to `threads` whose shared memory the card has; 0 if there is none.
template <class Bytes> u32 fit_threads(u32 threads, const Card &card, Bytes bytes) {
  while (threads >= WARP && bytes(threads) + STATIC_SHARED > card.shared_per_block) threads /= 2;
  return threads >= WARP ? threads : 0;
}

// The finish has up to twice the threads of a partition.
template <class S> u32 large_job_threads(u32 block, const Card &card) {
  return fit_threads(std::min(2 * block, MOST_THREADS), card, Finish<S>::shared_bytes);
}

// Small blocks overlap each other's loads best, but a larger one is quicker than another pass over the keys.
template <class S> u32 choose_job_threads(const Setup &setup, u32 block, u32 most_cells, const Card &card) {
  const u32 large = large_job_threads<S>(block, card), usual = std::min(block, large);
  const u32 small = std::max(std::min(block / 2, large), WARP);
  const auto cells = [&](u32 threads) { return cells_needed(setup.count, threads * S::JOB_ITEMS); };
  for (const u32 threads : {small, usual})
    if (cells(threads) * ONE_PASS_SPARE <= setup.digits) return threads;
  for (const u32 threads : {small, usual, large})
    if (cells(threads) <= most_cells) return threads;
  return usual;
}

// A small array is cut finer, so that it still reaches every multiprocessor.
template <class S> u32 choose_tile(Count count, u32 threads, const Card &card) {
  const Count items = ceil_div(count, Count{card.multiprocessors} * std::max(threads, 2 * DEFAULT_THREADS));
  return threads * std::clamp<Count>(items, SMALLEST_TILE_ITEMS, S::TILE_ITEMS);
}

// As many cells as leave room to spare, in one or two partitions with about as many digits each.
inline void choose_cells(Setup &setup, u32 most_cells) {
  const Count needed = cells_needed(setup.count, setup.capacity);
  // Whole multiples, so that evenly filled cells merge back into full jobs.
  Count spare = std::max<Count>(std::min<Count>(CHEAP_CELLS / needed, CHEAP_SPARE), DEAR_SPARE);
  spare = std::max<Count>(std::min(spare, most_cells / needed), 1);
  const u32 cells =
      needed * ONE_PASS_SPARE <= setup.digits ? setup.digits : std::min<Count>(needed * spare, most_cells);
  const u32 digit_bits = ceil_log2(setup.digits);
  setup.cell_bits = cells <= setup.digits ? digit_bits : std::min((ceil_log2(cells) + 1) / 2, digit_bits);
  setup.groups = std::min(ceil_div(cells, 1U << setup.cell_bits), most_cells >> setup.cell_bits);
  setup.cells = setup.groups << setup.cell_bits;
}

template <class S> void choose_lsd(Setup &setup, u32 bits, const Card &card) {
  // With 256 digits in every pass, pairs gain more from longer runs than from a second block.
  const u32 wanted = TUNE(lt, std::min(setup.tile_threads * (S::PAIRS ? 2 : 1), MOST_THREADS), tune("lt"));
  const u32 threads =
      fit_threads(wanted, card, [&](u32 t) { return LsdPartition<S>::shared_bytes(t, setup.digits); });
  const u32 passes = ceil_div(bits, ceil_log2(setup.digits));
  const bool forced = S::ONLY_LSD || bits <= ALWAYS_LSD_BITS;
  setup.lsd = {passes, ceil_div(bits, passes), threads, choose_tile<S>(setup.count, threads, card),
               forced, forced ? passes % 2 : 0};
  setup.lsd_bits = bits;
  setup.most_crowded = setup.count / LSD_CROWDED<S::STABLE>;
  if (forced) setup.path = Setup::ONLY_LSD;
}

// Returns false if the card has too little shared memory for any shape.
template <class S> bool choose_setup(Setup &setup, Count count, u32 bits, u32 block, const Card &card) {
  setup = {};
  setup.count = count;
  setup.multiprocessors = card.multiprocessors;
  setup.tile_threads = fit_threads(block, card, [](u32 t) {
    return std::max(SplitLevel<S>::shared_bytes(t, digits_for(t)),
                    S::MAY_LSD ? LsdPartition<S>::shared_bytes(t, digits_for(t)) : 0);
  });
  const u32 large = large_job_threads<S>(block, card);
  if (!setup.tile_threads || !large) return false;
  if (count <= Count{large} * S::JOB_ITEMS) {
    setup.path = Setup::ONE_BLOCK;
    setup.job_threads = round_up(ceil_div<u32>(count, S::JOB_ITEMS), WARP);
    return true;
  }

  setup.path = Setup::SURVEYED;
  setup.digits = digits_for(setup.tile_threads);
  const u32 most_cells = std::min<u32>(setup.digits * setup.digits,
                                       (card.shared_per_block - HISTOGRAM_STATIC_SHARED) / sizeof(u32));
  setup.job_threads = choose_job_threads<S>(setup, block, most_cells, card);
  setup.capacity = setup.job_threads * S::JOB_ITEMS;
  choose_cells(setup, most_cells);

  setup.tile = choose_tile<S>(count, setup.tile_threads, card);
  const Count share = ceil_div(count, 2 * Count{card.multiprocessors});
  setup.job_limit = std::clamp<Count>(share + share / 4, setup.capacity / SMALLEST_JOB_SHARE, setup.capacity);
  setup.order_checkers =
      std::clamp<Count>(count / (WIDE_THREADS * 16), 1, std::min(card.multiprocessors, WIDE_THREADS));
  setup.most_crowded = count;
  if (bits <= LSD_BITS) choose_lsd<S>(setup, bits, card);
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
template <class K, bool STABLE> size_t lay_out(Work<K, STABLE> &work, Setup::Path path, void *scratch) {
  // Segments of one level are disjoint and larger than a job, and have at most FEWEST_DIGITS buckets a job.
  static_assert(2 * BUCKETS_PER_JOB <= FEWEST_DIGITS);
  const size_t split_keys = path == Setup::ONLY_LSD ? 0 : work.count;
  const size_t segments = split_keys / work.capacity + 1, slots = segments * FEWEST_DIGITS;
  const size_t whole_tiles = work.count / work.tile + 1;
  const size_t look_back_words = (whole_tiles + work.groups) * work.digits + slots;
  // A cell can give one job. Then, for each job's worth of keys: two neighbouring jobs exceed the limit (2);
  // buckets of one value are cut into jobs (1), and large ones break a run and leave a rest (8); so does
  // every bucket of a segment that has no others (FEWEST_DIGITS); and a segment ends two runs (2 a level).
  const size_t jobs = work.cells + (split_keys / work.job_limit + 1) * (11 + FEWEST_DIGITS + 2 * LEVELS<K>);

  const auto start = reinterpret_cast<std::uintptr_t>(scratch);
  Carver carver = {start};
  carver.take(work.progress, 1);
  carver.take(work.cell_count, work.cells);
  carver.take(work.cell_carry, work.cells);
  carver.take(work.lsd_count, work.lsd_bits ? MOST_LSD_PASSES * work.digits : 0);
  if (STABLE) carver.take(work.look_back, look_back_words);
  work.zeroed_bytes = carver.at - start;
  carver.take(work.decisions, 1);
  carver.take(work.order_seen, work.order_checkers);

  // An unstable sort looks back only on the LSD route, which has no use for the lists.
  Carver instead = carver;
  if (!STABLE && work.lsd_bits) instead.take(work.look_back, look_back_words);
  carver.take(work.group_cursor, work.groups);
  carver.take(work.cell_cursor, work.cells);
  carver.take(work.tiles, whole_tiles + std::max<size_t>(work.groups, segments));
  carver.take(work.segments[0], segments);
  carver.take(work.segments[1], segments);
  carver.take(work.splitters, slots);
  carver.take(work.bucket_cursor, slots);
  carver.take(work.jobs, jobs);
  return std::max(carver.at, instead.at) - start;
}

} // namespace radixlab::hybrid
