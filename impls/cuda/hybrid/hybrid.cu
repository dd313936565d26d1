// hybrid: a radix sort from the top. It moves each key twice, into a cell that fits one block, and finishes
// the cells in shared memory, where CUB moves it once for every 8 bits. docs/hybrid.md has the whole story.
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid {
namespace {

// Calls function(route, card) with the code that sorts this job.
template <class Function> radixlab_status with_route(const radixlab_job &job, Function function) {
  Card card = {};
  if (const cudaError_t error = query_card(job, card)) return status_of(error, "hybrid");
  return with_word(radixlab_key_bytes(job.key_type), [&](auto key) {
    using K = decltype(key);
    return job_has_segments(&job) ? function(Segmented<K>{}, card) : function(OneArray<K>{}, card);
  });
}

radixlab_status scratch_bytes(const radixlab_job *job, size_t *bytes) {
  return with_route(*job,
                    [&](auto route, const Card &card) { return route.scratch_bytes(*job, card, *bytes); });
}

radixlab_status sort(radixlab_job *job) {
  return with_route(*job, [&](auto route, const Card &card) { return route.sort(*job, card); });
}

radixlab_status shape(const radixlab_job *job, radixlab_shape *shape) {
  return with_route(*job, [&](auto route, const Card &card) { return route.describe(*job, card, *shape); });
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
    RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE | RADIXLAB_IN_PLACE |
        RADIXLAB_SEGMENTS,
    radixlab::hybrid::MOST_KEYS,
    radixlab::hybrid::BLOCKS,
    radixlab::hybrid::DEFAULT_THREADS,
    radixlab::hybrid::scratch_bytes,
    radixlab::hybrid::sort,
    radixlab::hybrid::shape,
    RADIXLAB_ROLE_TUNED,
    nullptr};
