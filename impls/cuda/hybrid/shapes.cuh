// Fits hybrid to a count and a card, and lays out its scratch. Nothing here depends on the keys.
#pragma once

#include "cuda/hybrid/finish.cuh"
#include "cuda/hybrid/lsd.cuh"
#include "cuda/hybrid/splitters.cuh"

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

// The largest block up to `threads` whose shared memory the card has; 0 if there is none.
template <class Bytes> u32 fit_threads(u32 threads, const Card &card, Bytes bytes) {
  while (threads >= WARP && bytes(threads) + STATIC_SHARED > card.shared_per_block) threads /= 2;
  return threads >= WARP ? threads : 0;
}

// One large block on a multiprocessor is slower than two, but quicker than another pass over the keys.
template <class S> u32 large_job_threads(u32 block, const Card &card) {
  return fit_threads(std::min(2 * block, MOST_THREADS), card, Finish<S>::shared_bytes);
}

// As many cells as leave room to spare, in one or two partitions with about as many digits each.
inline void choose_cells(Setup &setup, u32 most_cells) {
  const auto needed = static_cast<Count>(static_cast<double>(setup.count) / (CELL_FILL * setup.capacity)) + 1;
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

inline void choose_lsd(Setup &setup, u32 bits) {
  const u32 passes = ceil_div(bits, ceil_log2(setup.digits));
  const bool forced = bits <= ALWAYS_LSD_BITS;
  setup.lsd = {passes, ceil_div(bits, passes), forced, forced ? passes % 2 : 0};
  setup.lsd_bits = bits;
  setup.most_crowded = forced ? 0 : setup.count / LSD_CROWDED;
  if (forced) setup.path = Setup::ONLY_LSD;
}

// Returns false if the card has too little shared memory for any shape.
template <class S> bool choose_setup(Setup &setup, Count count, u32 bits, u32 block, const Card &card) {
  setup = {};
  setup.count = count;
  setup.multiprocessors = card.multiprocessors;
  setup.tile_threads =
      fit_threads(block, card, [](u32 t) { return SplitLevel<S>::shared_bytes(t, digits_for(t)); });
  setup.job_threads = fit_threads(block, card, Finish<S>::shared_bytes);
  if (!setup.tile_threads || !setup.job_threads) return false;
  const u32 large = large_job_threads<S>(block, card);
  if (count <= Count{large} * S::JOB_ITEMS) {
    setup.path = Setup::ONE_BLOCK;
    setup.job_threads = round_up(ceil_div<u32>(count, S::JOB_ITEMS), WARP);
    return true;
  }

  setup.path = Setup::SURVEYED;
  setup.digits = digits_for(setup.tile_threads);
  const u32 most_cells = std::min<u32>(setup.digits * setup.digits,
                                       (card.shared_per_block - HISTOGRAM_STATIC_SHARED) / sizeof(u32));
  const auto reach = [&](u32 threads) { return Count{most_cells} * threads * S::JOB_ITEMS; };
  if (static_cast<double>(count) > CELL_FILL * static_cast<double>(reach(setup.job_threads)) &&
      count <= reach(large))
    setup.job_threads = large;
  setup.capacity = setup.job_threads * S::JOB_ITEMS;
  choose_cells(setup, most_cells);

  // A small array is cut finer, so that it still reaches every multiprocessor.
  const Count share = ceil_div(count, 2 * Count{card.multiprocessors});
  const Count items =
      std::clamp<Count>(ceil_div(share, Count{setup.tile_threads}), SMALLEST_TILE_ITEMS, S::TILE_ITEMS);
  setup.tile = items * setup.tile_threads;
  setup.job_limit = std::clamp<Count>(share + share / 4, setup.capacity / SMALLEST_JOB_SHARE, setup.capacity);
  setup.order_checkers =
      std::clamp<Count>(count / (WIDE_THREADS * 16), 1, std::min(card.multiprocessors, WIDE_THREADS));
  setup.ahead = card.multiprocessors;
  setup.most_crowded = count;
  if (S::STABLE && bits <= LSD_BITS) choose_lsd(setup, bits);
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
template <class K, bool STABLE> size_t lay_out(Work<K, STABLE> &work, void *scratch) {
  // Segments of one level are disjoint and larger than a job, and have at most FEWEST_DIGITS buckets a job.
  static_assert(2 * BUCKETS_PER_JOB <= FEWEST_DIGITS);
  const size_t segments = work.most_crowded / work.capacity + 1, slots = segments * FEWEST_DIGITS;
  const size_t whole_tiles = work.count / work.tile + 1;
  // Each cell can give one job, and one of a single value a job for each block of it. Within segments: two
  // neighbouring jobs exceed the limit (2), a large bucket of one value breaks a run and needs jobs (9), so
  // does every bucket of a segment that ends there (FEWEST_DIGITS), and a segment breaks two runs (2 a
  // level).
  const size_t jobs = work.cells + work.count / work.capacity +
                      (work.most_crowded / work.job_limit + 1) * (11 + FEWEST_DIGITS + 2 * LEVELS<K>);

  const auto start = reinterpret_cast<std::uintptr_t>(scratch);
  Carver carver = {start};
  carver.take(work.progress, 1);
  carver.take(work.cell_count, work.cells);
  carver.take(work.lsd_count, work.lsd_bits ? MOST_LSD_PASSES * work.digits : 0);
  carver.take(work.look_back, STABLE ? (whole_tiles + work.groups) * work.digits + slots : 0);
  work.zeroed_vectors = (carver.at - start) / sizeof(uint4);
  carver.take(work.decisions, 1);
  carver.take(work.order_seen, work.order_checkers);
  carver.take(work.group_cursor, work.groups);
  carver.take(work.cell_cursor, work.cells);
  carver.take(work.tiles, whole_tiles + std::max<size_t>(work.groups, segments));
  carver.take(work.segments[0], segments);
  carver.take(work.segments[1], segments);
  carver.take(work.splitters, slots);
  carver.take(work.bucket_cursor, slots);
  carver.take(work.jobs, jobs);
  return carver.at - start;
}

} // namespace radixlab::hybrid
