// CUB and Thrust as radixlab implementations.
#include "peers.cuh"

#include "cuda/platform.cuh"
#include "key_types.h"

namespace radixlab::peers {
namespace {

using Call = cudaError_t (*)(radixlab_job &);

template <Call call> radixlab_status run(radixlab_job *job) {
  cudaGetLastError(); // CUB would report an earlier call's error as its own
  return status_of(call(*job), "CUB or Thrust");
}

radixlab_status reverse_pairs(const radixlab_job &job) {
  const auto reverse = [&](void *data, size_t bytes) {
    radixlab_records records = radixlab_records_init(RADIXLAB_GPU, data, job.count, bytes);
    records.stream = job.stream;
    return bytes ? radixlab_reverse(&records, data) : RADIXLAB_OK;
  };
  const radixlab_status status = reverse(job.sorted_keys, radixlab_key_bytes(job.key_type));
  return status ? status : reverse(job.sorted_values, radixlab_value_bytes(job.value_type));
}

// Descending on part of a float's bits, CUB 3.0's radix sort ranks zeros as +0.0 in a small sort and as -0.0
// in a large one. That case alone is sorted ascending between two reversals, which is as stable. No preset
// times it.
template <Call call> radixlab_status sort(radixlab_job *job) {
  const bool floats = key_traits_of(job->key_type).reads_as == KEY_FLOAT;
  if (call == cub_merge || !floats || job->order == RADIXLAB_ASCENDING || !job_is_partial(job) ||
      job_has_segments(job))
    return run<call>(job);
  job->order = RADIXLAB_ASCENDING;
  radixlab_status status = reverse_pairs(*job);
  if (!status) status = run<call>(job);
  return status ? status : reverse_pairs(*job);
}

template <Call call> radixlab_status query(const radixlab_job *job, size_t *bytes) {
  if (job->segment_count >= INT32_MAX)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "CUB counts segments in an int");
  radixlab_job question = *job;
  question.scratch = nullptr;
  const radixlab_status status = run<call>(&question);
  *bytes = status ? 0 : question.scratch_bytes;
  return status;
}

// The most that is safe with a 32-bit count: CUB rounds counts up to whole tiles in the count's own type.
constexpr size_t MOST_32 = INT32_MAX;

constexpr size_t MOST_FOR_THRUST = THRUST_COUNTS_IN_INT ? MOST_32 : 0;

// "Name 3.0.1", from a number of the form 300001.
struct VersionText {
  char text[32] = {};
  int length = 0;

  constexpr VersionText(const char *library, int version) {
    while (*library) text[length++] = *library++;
    append(' ', version / 100000);
    append('.', version / 100 % 1000);
    append('.', version % 100);
  }
  constexpr void append(char separator, int number) {
    text[length++] = separator;
    for (int place = 100; place; place /= 10)
      if (number >= place || place == 1) text[length++] = static_cast<char>('0' + number / place % 10);
  }
};

// CUB and Thrust are released together, under one number.
constexpr VersionText CUB("CUB", CUB_VERSION), THRUST("Thrust", CUB_VERSION);

template <Call call, bool TAKES_SCRATCH = true>
constexpr radixlab_impl peer(const char *name, const char *summary, const VersionText &version,
                             unsigned features, size_t max_count = 0) {
  radixlab_impl impl = {};
  impl.size = sizeof impl;
  impl.name = name;
  impl.summary = summary;
  impl.device = RADIXLAB_GPU;
  impl.key_types = RADIXLAB_ALL_KEY_TYPES;
  impl.features = RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | features;
  impl.max_count = max_count;
  impl.scratch_bytes = TAKES_SCRATCH ? query<call> : nullptr;
  impl.sort = sort<call>;
  impl.role = RADIXLAB_ROLE_PEER;
  impl.version = version.text;
  return impl;
}

constexpr unsigned FOUR_BYTE_KEYS = 1 << RADIXLAB_U32 | 1 << RADIXLAB_I32 | 1 << RADIXLAB_F32;

template <Call call>
constexpr radixlab_impl segment_peer(const char *name, const char *summary, unsigned features,
                                     unsigned key_types = RADIXLAB_ALL_KEY_TYPES) {
  radixlab_impl impl =
      peer<call>(name, summary, CUB, RADIXLAB_SEGMENTS | RADIXLAB_ONLY_SEGMENTS | features, MOST_32);
  impl.key_types = key_types;
  return impl;
}

radixlab_status query_cub_segmented(const radixlab_job *job, size_t *bytes) {
  if (job->order == RADIXLAB_DESCENDING || job->value_type == RADIXLAB_VALUES_U64)
    return radixlab_fail(
        RADIXLAB_UNSUPPORTED,
        "CUB can, but to save build time cub-segmented is not compiled for descending order or u64 values");
  return query<cub_segmented>(job, bytes);
}

// It compares short segments with <, and waits for the host to learn how many it has of each length.
constexpr radixlab_impl cub_segmented_peer() {
  radixlab_impl impl = segment_peer<cub_segmented>(
      "cub-segmented", "cub::DeviceSegmentedSort, compiled for ascending keys alone or with u32 values",
      RADIXLAB_NO_NANS);
  impl.scratch_bytes = query_cub_segmented;
  return impl;
}

} // namespace
} // namespace radixlab::peers

using namespace radixlab::peers;

const radixlab_impl radixlab_impl_cub = peer<cub_radix32>(
    "cub", "cub::DeviceRadixSort with a 32-bit count", CUB, RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE, MOST_32);

const radixlab_impl radixlab_impl_cub64 = peer<cub_radix64>(
    "cub64", "cub::DeviceRadixSort with a 64-bit count", CUB, RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE);

const radixlab_impl radixlab_impl_cub_merge =
    peer<cub_merge>("cub-merge", "cub::DeviceMergeSort", CUB,
                    RADIXLAB_BIT_RANGES | RADIXLAB_IN_PLACE | RADIXLAB_CAPTURE, MOST_32);

const radixlab_impl radixlab_impl_cub_segmented = cub_segmented_peer();

const radixlab_impl radixlab_impl_cub_segmented_radix = segment_peer<cub_segmented_radix>(
    "cub-segmented-radix", "cub::DeviceSegmentedRadixSort", RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE);

const radixlab_impl radixlab_impl_cub_packed =
    segment_peer<cub_packed>("cub-packed", "cub::DeviceRadixSort of keys joined to their segment's number",
                             RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE,
                             CUB_SORTS_128_BITS ? unsigned{RADIXLAB_ALL_KEY_TYPES} : FOUR_BYTE_KEYS);

const radixlab_impl radixlab_impl_thrust = peer<thrust_plain, false>(
    "thrust", "thrust::stable_sort, which allocates and waits", THRUST, RADIXLAB_IN_PLACE, MOST_FOR_THRUST);

const radixlab_impl radixlab_impl_thrust_cached =
    peer<thrust_cached>("thrust-cached", "thrust::stable_sort with its allocations served from scratch",
                        THRUST, RADIXLAB_IN_PLACE, MOST_FOR_THRUST);
