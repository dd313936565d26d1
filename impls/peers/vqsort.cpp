/* Highway's vectorised quicksort, on one thread. It leaves the order of NaNs undefined, so floats are not on
 * offer. */
#include "internal.h"
#include <cstdint>
#include <hwy/contrib/sort/vqsort.h>

namespace {

template <class Key> radixlab_status sort_as(const radixlab_job &job) {
  /* Making a Sorter allocates, and Highway advises reusing it. */
  static thread_local const hwy::Sorter sorter;
  auto *keys = static_cast<Key *>(job.keys);
  if (job.order == RADIXLAB_DESCENDING)
    sorter(keys, job.count, hwy::SortDescending());
  else
    sorter(keys, job.count, hwy::SortAscending());
  return RADIXLAB_OK;
}

radixlab_status sort(radixlab_job *job) {
  switch (job->key_type) {
  case RADIXLAB_U32:
    return sort_as<uint32_t>(*job);
  case RADIXLAB_I32:
    return sort_as<int32_t>(*job);
  case RADIXLAB_U64:
    return sort_as<uint64_t>(*job);
  case RADIXLAB_I64:
    return sort_as<int64_t>(*job);
  default:
    return refuse_key_type(job);
  }
}

constexpr radixlab_impl describe() {
  radixlab_impl impl{};
  impl.size = sizeof impl;
  impl.name = "vqsort";
  impl.summary = "Highway's vectorised quicksort, on one thread";
  impl.device = RADIXLAB_CPU;
  impl.key_types = 1 << RADIXLAB_U32 | 1 << RADIXLAB_I32 | 1 << RADIXLAB_U64 | 1 << RADIXLAB_I64;
  impl.features = RADIXLAB_BOTH_ORDERS | RADIXLAB_IN_PLACE | RADIXLAB_UNSTABLE;
  impl.sort = sort;
  impl.role = RADIXLAB_ROLE_PEER;
  impl.version = "Highway " HIGHWAY_VERSION;
  return impl;
}

} // namespace

const radixlab_impl radixlab_impl_vqsort = describe();
