// Queues hybrid's kernels: always the same ones for a count, so a CUDA graph can replay them on any keys.
#pragma once

#include "cuda/hybrid/histogram.cuh"
#include "cuda/hybrid/partition.cuh"
#include "cuda/hybrid/plan.cuh"
#include "cuda/hybrid/shapes.cuh"

#ifndef TUNE
#define TUNE(name, usual, other) (usual)
#endif

namespace radixlab::hybrid {

template <class S> WorkOf<S> work_for(const radixlab_job &job, const Setup &setup) {
  using K = typename S::Key;
  WorkOf<S> work = {};
  static_cast<Shape &>(work) = setup;
  const key_order order = key_order_of(job.key_type, job.order);
  work.code = {order, static_cast<u32>(job.begin_bit), ~K{0} >> (BITS<K> - (job.end_bit - job.begin_bit))};
  work.whole_floats = order.negative && !job_is_partial(&job);
  work.keys[0] = static_cast<K *>(job.keys);
  work.keys[1] = static_cast<K *>(job.keys_alt);
  work.values[0] = job.values;
  work.values[1] = job.values_alt;
  return work;
}

// Launches kernels one behind the other, and stops at the first error.
class Queue {
public:
  Queue(cudaStream_t stream, const Card &card) : stream(stream), card(card) {}

  template <class Kernel, class... Arguments>
  void add(Kernel kernel, Count blocks, u32 threads, size_t shared, const Arguments &...arguments) {
    // The first kernel follows the caller's work, which gets no overlap.
    const Launch how = {static_cast<u32>(blocks), threads, shared, stream, started && card.early_launch};
    if (!error) error = launch(kernel, how, arguments...);
    started = true;
  }

  // Blocks that fit on the card at once, for kernels of 64 registers a thread.
  Count resident(u32 threads, size_t shared) const {
    const size_t by_shared = (card.shared_per_block + 1024) / (shared + STATIC_SHARED + 1024);
    return card.multiprocessors * std::clamp<Count>(by_shared, 1, MOST_THREADS / threads);
  }

  cudaError_t error = cudaSuccess;

private:
  cudaStream_t stream;
  const Card &card;
  bool started = false;
};

template <class S> cudaError_t enqueue(const radixlab_job &job, const Setup &setup, const Card &card) {
  using K = typename S::Key;
  auto *const stream = static_cast<cudaStream_t>(job.stream);
  Queue queue(stream, card);
  WorkOf<S> work = work_for<S>(job, setup);
  const size_t job_shared = Finish<S>::shared_bytes(setup.job_threads);
  if (setup.path == Setup::ONE_BLOCK) {
    queue.add(finish<S>, 1, setup.job_threads, job_shared, work, 0U);
    return queue.error;
  }

  lay_out(work, job.scratch);
  const u32 threads = setup.tile_threads;
  const size_t tile_shared = TilePartition<S, false>::shared_bytes(threads, setup.digits);
  const Count tiles = ceil_div(setup.count, Count{setup.tile});
  const Count tile_blocks = std::min(tiles + setup.groups, queue.resident(threads, tile_shared));
  if (setup.path == Setup::ONLY_LSD) {
    queue.error = cudaMemsetAsync(job.scratch, 0, work.zeroed_vectors * sizeof(uint4), stream);
  } else {
    queue.add(survey<K, S::STABLE>, 1 + setup.order_checkers, WIDE_THREADS, 0, work);
    queue.add(histogram<K, S::STABLE>, setup.order_checkers, WIDE_THREADS, setup.cells * sizeof(u32), work,
              S::VALUE_BYTES);
    queue.add(plan<K, S::STABLE>, setup.groups, std::max(setup.digits, WARP), 0, work);
    const Count blocks = S::STABLE ? tile_blocks : TUNE(tile_grid, tile_blocks, tiles + setup.groups);
    if (setup.groups > 1) queue.add(partition<S>, blocks, threads, tile_shared, work, false);
    queue.add(partition<S>, blocks, threads, tile_shared, work, true);
    const size_t split_shared = SplitLevel<S>::shared_bytes(threads, setup.digits);
    queue.add(split<S>, std::min(tiles, queue.resident(threads, split_shared)), threads, split_shared, work);
    const Count job_blocks = std::min(Count{setup.cells}, queue.resident(setup.job_threads, job_shared));
    queue.add(finish<S>, TUNE(job_grid, job_blocks, setup.count / setup.job_limit * 9 / 8), setup.job_threads,
              job_shared, work, static_cast<u32>(TUNE(job_ahead, job_blocks, tune_job_ahead - 1)));
  }
  if constexpr (S::STABLE)
    if (setup.lsd_bits) queue.add(lsd<S>, tile_blocks, threads, tile_shared, work, setup.lsd);
  return queue.error;
}

} // namespace radixlab::hybrid
