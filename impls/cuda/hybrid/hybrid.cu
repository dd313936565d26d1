// hybrid: a radix sort from the top. It moves each key twice, into a cell that fits one block, and finishes
// the cells in shared memory, where CUB moves it once for every 8 bits. docs/hybrid.md has the whole story.
#include "cuda/hybrid/launches.cuh"

namespace radixlab::hybrid {
namespace {

// Calls function(kind, setup, card) with the kind of sort that the job needs.
template <class Function> radixlab_status with_setup(const radixlab_job &job, Function function) {
  Card card = {};
  if (const cudaError_t error = query_card(job, card)) return status_of(error, "hybrid");
  const auto with_kind = [&](auto kind) {
    Setup setup;
    if (!choose_setup<decltype(kind)>(setup, job.count, job.end_bit - job.begin_bit, job.block, card))
      return radixlab_fail(RADIXLAB_UNSUPPORTED, "hybrid needs more than %u bytes of shared memory a block",
                           card.shared_per_block);
    return function(kind, setup, card);
  };
  return with_words(job, [&](auto key, auto value) {
    using K = decltype(key);
    using V = decltype(value);
    if constexpr (!HAS_VALUES<V>)
      if (!job_is_partial(&job)) return with_kind(Kind<K, V, false>{});
    return with_kind(Kind<K, V, true>{});
  });
}

radixlab_status scratch_bytes(const radixlab_job *job, size_t *bytes) {
  return with_setup(*job, [&](auto kind, const Setup &setup, const Card &) {
    *bytes = setup.path == Setup::SURVEYED ? scratch_bytes_for<decltype(kind)>(setup) : 0;
    return RADIXLAB_OK;
  });
}

radixlab_status sort(radixlab_job *job) {
  return with_setup(*job, [&](auto kind, const Setup &setup, const Card &card) {
    if (setup.lsd.forced && setup.lsd.passes % 2) job_swap_result(job);
    return status_of(enqueue<decltype(kind)>(*job, setup, card), "hybrid");
  });
}

radixlab_status shape(const radixlab_job *job, radixlab_shape *shape) {
  radixlab_job large = *job; // small arrays get smaller tiles
  large.count = std::max<size_t>(job->count, 1 << 24);
  large.begin_bit = std::min(job->begin_bit, job->end_bit - 1);
  return with_setup(large, [&](auto kind, const Setup &setup, const Card &card) {
    using S = decltype(kind);
    shape->tiles[0] = size_t{large_job_threads<S>(job->block, card)} * Tiny<S>::JOB_ITEMS;
    shape->tiles[1] = setup.tile;
    shape->tiles[2] = large_job_threads<S>(job->block, card) * S::JOB_ITEMS;
    shape->tiles[3] = size_t{setup.capacity} * setup.digits / ONE_PASS_SPARE;
    return describe_kernel(reinterpret_cast<const void *>(partition<S>), setup.tile_threads,
                           PassPartition<S>::shared_bytes(setup.tile_threads, setup.digits), *shape);
  });
}

constexpr int BLOCKS[] = {32, 64, 128, 256, 512, 1024, 0};

} // namespace
} // namespace radixlab::hybrid

const radixlab_impl radixlab_impl_hybrid = {
    sizeof(radixlab_impl),
    "hybrid",
    "the tuned sort: two partitions from the top, then a finish in shared memory",
    RADIXLAB_GPU,
    RADIXLAB_ALL_KEY_TYPES,
    RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE | RADIXLAB_IN_PLACE,
    radixlab::hybrid::MOST_KEYS,
    radixlab::hybrid::BLOCKS,
    radixlab::hybrid::DEFAULT_THREADS,
    radixlab::hybrid::scratch_bytes,
    radixlab::hybrid::sort,
    radixlab::hybrid::shape,
    RADIXLAB_ROLE_TUNED,
    nullptr};
