// Queues the kernels for segments: the same ones whatever the offsets hold, so a CUDA graph can replay them.
// docs/segments.md has the whole story.
#pragma once

#include "cuda/hybrid/launches.cuh"
#include "cuda/hybrid/segments/packs.cuh"
#include "cuda/hybrid/segments/setup.cuh"

namespace radixlab::hybrid {

template <class K> Packs<K> packs_for(const radixlab_job &job) {
  const K mask = ~K{0} >> (BITS<K> - job.end_bit) & ~K{0} << job.begin_bit;
  return {Segments::of(job),
          key_order_of(job.key_type, job.order),
          mask,
          static_cast<K *>(job.keys),
          job.values,
          static_cast<u32>(radixlab_value_bytes(job.value_type))};
}

// The lists of short segments lie in the second buffer, and are used up before the splitters need it.
template <class S> WorkOf<S> segment_work_for(const radixlab_job &job, const SegmentSetup &setup) {
  WorkOf<S> work = work_for<S>(job, setup);
  static_cast<Layout &>(work) = setup.sizing;
  lay_out(work, static_cast<char *>(job.scratch) + VERDICT_BYTES);
  static_cast<Layout &>(work) = setup;
  Carver carver = {round_up<std::uintptr_t>(reinterpret_cast<std::uintptr_t>(job.keys_alt), sizeof(Chunk))};
  for (u32 c = 0; c < setup.classes.count; c++) {
    const LengthClass &lengths = setup.classes.of[c];
    if (lengths.list >= FIRST_SHORT_LIST)
      carver.take(work.chunks[lengths.list], job.count / std::max<size_t>(lengths.shortest, job.row_length));
  }
  return work;
}

template <class S> class SegmentLaunches {
  using K = typename S::Key;

public:
  SegmentLaunches(const radixlab_job &job, const SegmentSetup &setup, const Card &card)
      : setup(setup), card(card), queue(static_cast<cudaStream_t>(job.stream), card.early_launch),
        packs(packs_for<K>(job)), work(segment_work_for<S>(job, setup)),
        verdict(static_cast<Verdict *>(job.scratch)) {}

  cudaError_t enqueue() {
    add_listing();
    if (!segments.row_length) packs.add_walk(queue, card, &verdict->refused);
    for (u32 c = 0; c < setup.classes.count; c++) add_short(setup.classes.of[c]);
    if (setup.splits(segments)) add_split<S>(queue, work, setup, card);
    if (segments.row_length && !setup.splits(segments)) return queue.error;
    if (setup.large_threads > setup.chunk_threads && segments.keys > setup.capacity)
      add_finish(LARGE_LIST, setup.large_threads, segments.keys / setup.capacity, false);
    add_finish(ORDINARY_LIST, setup.chunk_threads, segments.keys / setup.chunk_limit * 2 + 1,
               segments.row_length);
    return queue.error;
  }

private:
  const SegmentSetup &setup;
  const Card &card;
  Queue queue;
  const Packs<K> packs;
  const Segments &segments = packs.segments;
  const WorkOf<S> work;
  Verdict *verdict;

  void add_listing() {
    const Count items = std::max<Count>(segments.count, work.zeroed_bytes / sizeof(uint4));
    const Count blocks = std::min<Count>(ceil_div(items, Count{WIDE_THREADS}),
                                         std::min(2 * card.multiprocessors, WIDE_THREADS));
    queue.add(check_offsets<K, S::STABLE>, blocks, WIDE_THREADS, 0, work, segments, verdict);
    queue.add(list_segments<K, S::STABLE>, blocks, WIDE_THREADS, 0, work, segments, setup.classes, verdict);
  }

  void add_short(const LengthClass &lengths) {
    if (lengths.list < FIRST_SHORT_LIST || lengths.shortest > segments.keys) return;
    if (lengths.longest <= LARGE_PACK)
      packs.add_list(queue, card, lengths.longest, work.chunks[lengths.list],
                     &work.progress->chunks[lengths.list]);
    else
      add_finish(lengths.list, lengths.threads, std::min(segments.count, segments.keys / lengths.shortest),
                 segments.row_length);
  }

  // A block a chunk where there are sure to be about so many.
  void add_finish(u32 list, u32 threads, Count chunks, bool sure) {
    const size_t shared = Finish<S>::shared_bytes(threads);
    const Count blocks =
        sure ? chunks : std::min<Count>(chunks, LIST_WAVES * resident_blocks(card, threads, shared));
    const bool alone = 2 * threads > MOST_THREADS;
    queue.add(finish<S>, blocks, threads, shared, work, list,
              alone ? (sure ? card.multiprocessors : static_cast<u32>(blocks)) : 0);
  }
};

// Calls function(kind, setup).
template <class K, class Function>
radixlab_status with_segment_setup(const radixlab_job &job, const Card &card, Function function) {
  return with_kind<K>(job, [&](auto kind) {
    SegmentSetup setup;
    if (!choose_segment_setup<decltype(kind)>(setup, Segments::of(job), job.block, card))
      return too_little_shared(card);
    return function(kind, setup);
  });
}

inline bool rows_fit_packs(const radixlab_job &job) { return job.row_length && job.row_length <= LARGE_PACK; }

inline radixlab_job row_as_array(const radixlab_job &job, size_t first) {
  radixlab_job row = job;
  row.count = job.row_length;
  row.row_length = 0;
  row.count_at = nullptr;
  row.sorted_keys = row.keys = static_cast<char *>(job.keys) + first * radixlab_key_bytes(job.key_type);
  row.sorted_values = row.values =
      static_cast<char *>(job.values) + first * radixlab_value_bytes(job.value_type);
  return row;
}

template <class K> radixlab_status sort_rows_in_turn(const radixlab_job &job, const Card &card) {
  for (size_t first = 0; first < job.count; first += job.row_length) {
    radixlab_job row = row_as_array(job, first);
    if (const radixlab_status status = OneArray<K>::sort(row, card)) return status;
    // A bit range may have ended in the second buffers.
    const auto copy_back = [&](void *to, const void *from, size_t width) {
      if (to == from || !width) return cudaSuccess;
      return cudaMemcpyAsync(to, from, row.count * width, cudaMemcpyDeviceToDevice,
                             static_cast<cudaStream_t>(job.stream));
    };
    cudaError_t error = copy_back(row.keys, row.sorted_keys, sizeof(K));
    if (!error) error = copy_back(row.values, row.sorted_values, radixlab_value_bytes(job.value_type));
    if (error) return status_of(error, "hybrid");
  }
  return RADIXLAB_OK;
}

template <class K>
radixlab_status Segmented<K>::scratch_bytes(const radixlab_job &job, const Card &card, size_t &bytes) {
  bytes = 0;
  // A smaller count may be a single row.
  if (job.row_length > LARGE_PACK)
    if (const radixlab_status status = OneArray<K>::scratch_bytes(row_as_array(job, 0), card, bytes))
      return status;
  return with_segment_setup<K>(job, card, [&](auto, const SegmentSetup &setup) {
    if (!rows_fit_packs(job)) bytes = std::max(bytes, setup.scratch_bytes);
    return RADIXLAB_OK;
  });
}

template <class K> radixlab_status Segmented<K>::sort(radixlab_job &job, const Card &card) {
  if (rows_fit_packs(job)) {
    Queue queue(static_cast<cudaStream_t>(job.stream), false);
    packs_for<K>(job).add_rows(queue, card);
    return status_of(queue.error, "hybrid");
  }
  if (!job.count_at && (job.row_length == job.count || job.row_length >= LONE_ROW))
    return sort_rows_in_turn<K>(job, card);
  return with_segment_setup<K>(job, card, [&](auto kind, const SegmentSetup &setup) {
    return status_of(SegmentLaunches<decltype(kind)>(job, setup, card).enqueue(), "hybrid");
  });
}

// The tiles are the lengths at which a segment changes hands.
template <class K>
radixlab_status Segmented<K>::describe(const radixlab_job &job, const Card &card, radixlab_shape &shape) {
  return with_segment_setup<K>(job, card, [&](auto kind, const SegmentSetup &setup) {
    using S = decltype(kind);
    const size_t lengths[] = {SMALL_PACK, LARGE_PACK, setup.capacity, setup.large_capacity};
    std::copy_n(lengths, 4, shape.tiles);
    return describe_kernel(reinterpret_cast<const void *>(finish<S>), setup.chunk_threads,
                           Finish<S>::shared_bytes(setup.chunk_threads), shape);
  });
}

} // namespace radixlab::hybrid
