// Queues hybrid's kernels: always the same ones for a count, so a CUDA graph can replay them on any keys.
#pragma once

#include "cuda/device/queue.cuh"
#include "cuda/hybrid/histogram.cuh"
#include "cuda/hybrid/partition.cuh"
#include "cuda/hybrid/plan.cuh"
#include "cuda/hybrid/routes.cuh"
#include "cuda/hybrid/setup.cuh"

namespace radixlab::hybrid {

template <class S> WorkOf<S> work_for(const radixlab_job &job, const Setup &setup) {
  using K = typename S::Key;
  WorkOf<S> work = {};
  static_cast<Layout &>(work) = setup;
  const key_order order = key_order_of(job.key_type, job.order);
  work.code = {order, static_cast<u32>(job.begin_bit), ~K{0} >> (BITS<K> - (job.end_bit - job.begin_bit))};
  work.whole_floats = order.negative && !job_is_partial(&job);
  work.keys[0] = static_cast<K *>(job.keys);
  work.keys[1] = static_cast<K *>(job.keys_alt);
  work.values[0] = job.values;
  work.values[1] = job.values_alt;
  return work;
}

template <class S> void add_partitions(Queue &queue, const WorkOf<S> &work, const Setup &setup) {
  const size_t shared = PassPartition<S>::shared_bytes(setup.tile_threads, setup.digits);
  const u32 cell_passes = S::ONLY_LSD || setup.lsd.forced ? 0 : setup.cell_passes();
  for (u32 step = 0; step < std::max(cell_passes, S::STABLE ? setup.lsd.passes : 0); step++) {
    const u32 short_tiles = step + 1 == cell_passes ? setup.groups - 1 : 0;
    queue.add(partition<S>, setup.whole_tiles + short_tiles, setup.tile_threads, shared, work, step);
  }
}

// An unstable kind has no stable passes of its own, and borrows those for bit ranges.
inline void add_borrowed_lsd(Queue &queue, const radixlab_job &job, const Setup &setup) {
  using S = Kind<u32, NoValue, true>;
  WorkOf<S> work = work_for<S>(job, setup);
  lay_out(work, job.scratch);
  add_partitions<S>(queue, work, setup);
}

template <class S> void add_planning(Queue &queue, const WorkOf<S> &work, const Setup &setup) {
  using K = typename S::Key;
  queue.add(survey<K, S::STABLE>, 1 + setup.order_checkers, WIDE_THREADS, survey_shared_bytes(setup.cells),
            work);
  queue.add(histogram<K, S::STABLE>, setup.order_checkers, WIDE_THREADS, setup.counters() * sizeof(u32), work,
            S::VALUE_BYTES);
  queue.add(plan<K, S::STABLE>, setup.groups, std::max(setup.digits, WARP), 0, work);
}

// No more than fit on the card, at 64 registers a thread.
inline u32 resident_blocks(const Card &card, u32 threads, size_t shared) {
  return card.multiprocessors *
         std::clamp<u32>(card.shared_per_block / (shared + STATIC_SHARED), 1, MOST_THREADS / threads);
}

template <class S> void add_split(Queue &queue, const WorkOf<S> &work, const Setup &setup, const Card &card) {
  const size_t shared = SplitLevel<S>::shared_bytes(setup.tile_threads, setup.digits);
  queue.add(split<S>, std::min(setup.whole_tiles, resident_blocks(card, setup.tile_threads, shared)),
            setup.tile_threads, shared, work);
}

template <class S>
void add_split_and_finish(Queue &queue, const WorkOf<S> &work, const Setup &setup, const Card &card) {
  add_split<S>(queue, work, setup, card);
  const auto add_finish = [&](Count blocks, u32 threads, bool large) {
    const u32 ahead = threads == MOST_THREADS ? card.multiprocessors : 0;
    if (setup.roomy)
      queue.add(finish<Roomy<S>>, blocks, threads, Finish<Roomy<S>>::shared_bytes(threads), work, large,
                ahead);
    else
      queue.add(finish<S>, blocks, threads, Finish<S>::shared_bytes(threads), work, large, ahead);
  };
  if (setup.large_threads > setup.chunk_threads)
    add_finish(resident_blocks(card, setup.large_threads, Finish<S>::shared_bytes(setup.large_threads)),
               setup.large_threads, true);
  // About a block a chunk. Should there be more chunks, blocks take several.
  add_finish(setup.groups == 1 ? setup.cells : setup.count / setup.chunk_limit * 9 / 8 + 1,
             setup.chunk_threads, false);
}

template <class S> void add_only_chunk(Queue &queue, const WorkOf<S> &work, u32 threads) {
  queue.add(finish<S>, 1, threads, Finish<S>::shared_bytes(threads), work, false, 0U);
}

template <class S> cudaError_t enqueue(const radixlab_job &job, const Setup &setup, const Card &card) {
  Queue queue(static_cast<cudaStream_t>(job.stream), card.early_launch);
  WorkOf<S> work = work_for<S>(job, setup);
  if (setup.path == Setup::TINY) {
    add_only_chunk<Tiny<S>>(queue, work, setup.chunk_threads);
  } else if (setup.path == Setup::ONE_BLOCK) {
    add_only_chunk<S>(queue, work, setup.chunk_threads);
  } else {
    lay_out(work, job.scratch);
    add_planning<S>(queue, work, setup);
    add_partitions<S>(queue, work, setup);
    if (!S::STABLE && setup.lsd.passes) add_borrowed_lsd(queue, job, setup);
    if constexpr (!S::ONLY_LSD)
      if (!setup.lsd.forced) add_split_and_finish<S>(queue, work, setup, card);
  }
  return queue.error;
}

inline radixlab_status too_little_shared(const Card &card) {
  return radixlab_fail(RADIXLAB_UNSUPPORTED, "hybrid needs more than %u bytes of shared memory a block",
                       card.shared_per_block);
}

// Calls function(kind, setup).
template <class K, class Function>
radixlab_status with_setup(const radixlab_job &job, const Card &card, Function function) {
  return with_kind<K>(job, [&](auto kind) {
    Setup setup;
    if (!choose_setup<decltype(kind)>(setup, job.count, job.end_bit - job.begin_bit, job.block, card))
      return too_little_shared(card);
    return function(kind, setup);
  });
}

template <class K>
radixlab_status OneArray<K>::scratch_bytes(const radixlab_job &job, const Card &card, size_t &bytes) {
  return with_setup<K>(job, card, [&](auto kind, const Setup &setup) {
    bytes = setup.path == Setup::SURVEYED ? scratch_bytes_for<decltype(kind)>(setup) : 0;
    return RADIXLAB_OK;
  });
}

template <class K> radixlab_status OneArray<K>::sort(radixlab_job &job, const Card &card) {
  return with_setup<K>(job, card, [&](auto kind, const Setup &setup) {
    if (setup.lsd.forced && setup.lsd.passes % 2) job_swap_result(&job);
    return status_of(enqueue<decltype(kind)>(job, setup, card), "hybrid");
  });
}

template <class K>
radixlab_status OneArray<K>::describe(const radixlab_job &job, const Card &card, radixlab_shape &shape) {
  radixlab_job large = job; // small arrays get smaller tiles
  large.count = std::max<size_t>(job.count, 1 << 24);
  large.begin_bit = std::min(job.begin_bit, job.end_bit - 1);
  return with_setup<K>(large, card, [&](auto kind, const Setup &setup) {
    using S = decltype(kind);
    shape.tiles[0] = size_t{large_chunk_threads<S>(job.block, card)} * Tiny<S>::CHUNK_ITEMS;
    shape.tiles[1] = setup.tile;
    shape.tiles[2] = large_chunk_threads<S>(job.block, card) * S::CHUNK_ITEMS;
    shape.tiles[3] = size_t{setup.capacity} * setup.digits / ONE_PASS_SPARE;
    return describe_kernel(reinterpret_cast<const void *>(partition<S>), setup.tile_threads,
                           PassPartition<S>::shared_bytes(setup.tile_threads, setup.digits), shape);
  });
}

} // namespace radixlab::hybrid
