// Mirroring records with Thrust and CUB, each at its best: aligned records, no allocation and no waiting.
#include "machine/device.h"
#include "mirror.h"
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <exception>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/reverse.h>
#include <thrust/sequence.h>
#include <thrust/system/cuda/execution_policy.h>

namespace {

using Id = std::uint32_t;

template <size_t BYTES> struct alignas(BYTES < 16 ? BYTES : 16) Record { std::uint64_t words[BYTES / 8]; };

cudaStream_t stream_of(const mirror_job &job) { return static_cast<cudaStream_t>(job.stream); }
auto policy_of(const mirror_job &job) { return thrust::cuda::par_nosync.on(stream_of(job)); }

// Calls function(records, spare) with the pointers typed, and turns what Thrust throws into a status.
template <class Function> radixlab_status with_records(const mirror_job &job, Function function) {
  const auto typed = [&](auto record) {
    using R = decltype(record);
    return function(static_cast<R *>(job.records), static_cast<R *>(job.spare));
  };
  try {
    if (job.record_bytes == 8) return typed(Record<8>{});
    return job.record_bytes == 16 ? typed(Record<16>{}) : typed(Record<32>{});
  } catch (const std::exception &error) {
    return radixlab_fail(RADIXLAB_DEVICE_ERROR, "Thrust: %s", error.what());
  }
}

size_t id_bytes(const mirror_job &job) { return (job.count * sizeof(Id) + 255) / 256 * 256; }

// The sort that thrust::sort_by_key calls, given its memory. With null `temporary` it only sets `bytes`.
template <class R>
radixlab_status sort_by_id(const mirror_job &job, void *temporary, size_t &bytes, cub::DoubleBuffer<Id> ids,
                           cub::DoubleBuffer<R> &records) {
  return gpu_status(cub::DeviceRadixSort::SortPairs(temporary, bytes, ids, records,
                                                    static_cast<Id>(job.count), 0, 8 * sizeof(Id),
                                                    stream_of(job)),
                    "CUB");
}

} // namespace

radixlab_status mirror_by_thrust_reverse(mirror_job *job) {
  return with_records(*job, [&](auto *records, auto *) {
    thrust::reverse(policy_of(*job), records, records + job->count);
    return RADIXLAB_OK;
  });
}

radixlab_status mirror_by_thrust_gather(mirror_job *job) {
  job->result = job->spare;
  return with_records(*job, [&](auto *records, auto *spare) {
    const auto map = thrust::make_reverse_iterator(thrust::make_counting_iterator(job->count));
    thrust::gather(policy_of(*job), map, map + job->count, records, spare);
    return RADIXLAB_OK;
  });
}

radixlab_status mirror_by_sorting_scratch(const mirror_job *job, size_t *bytes) {
  if (job->count > UINT32_MAX) return radixlab_fail(RADIXLAB_UNSUPPORTED, "its ids have 32 bits");
  return with_records(*job, [&](auto *records, auto *spare) {
    cub::DoubleBuffer both(records, spare);
    const radixlab_status status = sort_by_id(*job, nullptr, *bytes, {}, both);
    *bytes += 2 * id_bytes(*job);
    return status;
  });
}

radixlab_status mirror_by_sorting(mirror_job *job) {
  return with_records(*job, [&](auto *records, auto *spare) {
    Id *ids = static_cast<Id *>(job->scratch), *ids_alt = ids + id_bytes(*job) / sizeof(Id);
    const auto last_id = thrust::make_reverse_iterator(ids + job->count);
    thrust::sequence(policy_of(*job), last_id, last_id + job->count);

    cub::DoubleBuffer both(records, spare);
    size_t bytes = job->scratch_bytes - 2 * id_bytes(*job);
    const radixlab_status status =
        sort_by_id(*job, static_cast<char *>(job->scratch) + 2 * id_bytes(*job), bytes, {ids, ids_alt}, both);
    job->result = both.Current();
    return status;
  });
}
