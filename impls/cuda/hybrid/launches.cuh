// Queues hybrid's kernels: always the same ones for a count, so a CUDA graph can replay them on any keys.
#pragma once

#include "cuda/hybrid/histogram.cuh"
#include "cuda/hybrid/partition.cuh"
#include "cuda/hybrid/plan.cuh"
#include "cuda/hybrid/shapes.cuh"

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

  // For a kernel that takes its work by number: no more blocks than fit on the card, at 64 registers a
  // thread.
  template <class Kernel, class... Arguments>
  void add_resident(Kernel kernel, Count blocks, u32 threads, size_t shared, const Arguments &...arguments) {
    const Count each =
        std::clamp<Count>(card.shared_per_block / (shared + STATIC_SHARED), 1, MOST_THREADS / threads);
    add(kernel, std::min(blocks, each * card.multiprocessors), threads, shared, arguments...);
  }

  cudaError_t error = cudaSuccess;

private:
  cudaStream_t stream;
  const Card &card;
  bool started = false;
};

template <class S> void add_top_down(Queue &queue, const WorkOf<S> &work, const Setup &setup) {
  using K = typename S::Key;
  queue.add(survey<K, S::STABLE>, 1 + setup.order_checkers, WIDE_THREADS, survey_shared_bytes(setup.cells),
            work);
  queue.add(histogram<K, S::STABLE>, setup.order_checkers, WIDE_THREADS, setup.cells * sizeof(u32), work,
            S::VALUE_BYTES);
  queue.add(plan<K, S::STABLE>, setup.groups, std::max(setup.digits, WARP), 0, work);

  const u32 threads = setup.tile_threads;
  const Count tiles = ceil_div(setup.count, Count{setup.tile});
  const size_t tile_shared = CellPartition<S>::shared_bytes(threads, setup.digits);
  if (setup.groups > 1) queue.add(partition<S>, TUNE(persist, tiles, 264), threads, tile_shared, work, false);
  queue.add(partition<S>, TUNE(persist, tiles + setup.groups - 1, 264), threads, tile_shared, work, true);
  queue.add_resident(split<S>, tiles, threads, SplitLevel<S>::shared_bytes(threads, setup.digits), work);

  // About a block a job. Should there be more jobs, blocks take several.
  const Count blocks = setup.groups == 1 ? setup.cells : setup.count / setup.job_limit * 9 / 8 + 1;
  queue.add(finish<S>, TUNE(job_grid, blocks, blocks * tune("job_grid") / 100), setup.job_threads,
            Finish<S>::shared_bytes(setup.job_threads), work,
            static_cast<u32>(TUNE(job_ahead, setup.job_threads > MOST_THREADS / 2 ? setup.multiprocessors : 0,
                                  tune_job_ahead - 1)));
}

template <class S> cudaError_t enqueue(const radixlab_job &job, const Setup &setup, const Card &card) {
  auto *const stream = static_cast<cudaStream_t>(job.stream);
  Queue queue(stream, card);
  WorkOf<S> work = work_for<S>(job, setup);
  if (setup.path == Setup::ONE_BLOCK) {
    queue.add(finish<S>, 1, setup.job_threads, Finish<S>::shared_bytes(setup.job_threads), work, 0U);
    return queue.error;
  }
  lay_out(work, setup.path, job.scratch);
  if (setup.path == Setup::ONLY_LSD)
    queue.error = cudaMemsetAsync(job.scratch, 0, work.zeroed_bytes, stream);
  else if constexpr (!S::ONLY_LSD)
    add_top_down<S>(queue, work, setup);
  if constexpr (S::MAY_LSD)
    if (setup.lsd_bits)
      queue.add_resident(lsd<S>, ceil_div(setup.count, Count{setup.lsd.tile}), setup.lsd.threads,
                         LsdPartition<S>::shared_bytes(setup.lsd.threads, setup.digits), work, setup.lsd);
  return queue.error;
}

} // namespace radixlab::hybrid
