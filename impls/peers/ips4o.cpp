/* IPS4o, the in-place parallel samplesort. It is compiled for ascending unsigned keys, its fastest case;
 * other keys are recoded to those and back, by all threads. It is not stable, so pairs are not on offer. */
#include "cpu/recode.h"
#include "cpu/threads.h"
#include "internal.h"
#include <cstdint>
#include <functional>
#include <ips4o.hpp>
#include <new>

namespace {

/* IPS4o counts on getting every thread that it asks for, which OpenMP does not promise. */
int threads_granted(int wanted) {
  int granted = 1;
  if (wanted > 1) {
#pragma omp parallel num_threads(wanted)
#pragma omp master
    granted = omp_get_num_threads();
  }
  return granted;
}

void recode(const radixlab_job &job, recoding way, int threads) {
  if (job.order == RADIXLAB_ASCENDING && key_traits_of(job.key_type).reads_as == KEY_UNSIGNED) return;
#pragma omp parallel for num_threads(threads)
  for (int i = 0; i < threads; i++)
    recode_keys(&job, way, share_start(job.count, i, threads), share_start(job.count, i + 1, threads));
}

template <class Key> radixlab_status sort_as(const radixlab_job &job) {
  Key *begin = static_cast<Key *>(job.keys), *end = begin + job.count;
  const int threads = threads_granted(ips4o::Config<>::numThreadsFor(begin, end, threads_allowed(&job)));
  radixlab_status status = RADIXLAB_OK;
  recode(job, ENCODE, threads);
  try {
    ips4o::parallel::sort(begin, end, std::less<>(), threads);
  } catch (const std::bad_alloc &) {
    status = radixlab_fail(RADIXLAB_NO_MEMORY, "ips4o could not allocate its buffers");
  }
  recode(job, DECODE, threads);
  return status;
}

radixlab_status sort(radixlab_job *job) {
  switch (radixlab_key_bytes(job->key_type)) {
  case 4:
    return sort_as<uint32_t>(*job);
  case 8:
    return sort_as<uint64_t>(*job);
  default:
    return refuse_key_type(job);
  }
}

constexpr radixlab_impl describe() {
  radixlab_impl impl{};
  impl.size = sizeof impl;
  impl.name = "ips4o";
  impl.summary = "IPS4o, the in-place parallel samplesort";
  impl.device = RADIXLAB_CPU;
  impl.key_types = RADIXLAB_ALL_KEY_TYPES;
  impl.features = RADIXLAB_BOTH_ORDERS | RADIXLAB_THREADS | RADIXLAB_IN_PLACE | RADIXLAB_UNSTABLE;
  impl.sort = sort;
  impl.role = RADIXLAB_ROLE_PEER;
  impl.version = "IPS4o cksum " IPS4O_CHECKSUM;
  return impl;
}

} // namespace

const radixlab_impl radixlab_impl_ips4o = describe();
