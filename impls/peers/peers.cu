// CUB and Thrust as radixlab implementations.
#include "peers.cuh"

#include "arguments.h"
#include "cuda/platform.cuh"
#include "key_types.h"

namespace radixlab::peers {
namespace {

using Call = cudaError_t (*)(radixlab_job &);

constexpr unsigned NUMBERING_THREADS = 256, NUMBERS_A_THREAD = 8;

template <class Index> __global__ void number_keys(Index *indices, size_t count) {
  size_t i = size_t{blockIdx.x} * NUMBERING_THREADS * NUMBERS_A_THREAD + threadIdx.x;
#pragma unroll
  for (unsigned row = 0; row < NUMBERS_A_THREAD; row++, i += NUMBERING_THREADS)
    if (i < count) indices[i] = static_cast<Index>(i);
}

radixlab_status fill_indices(const radixlab_job &job, void *indices) {
  const auto blocks =
      static_cast<unsigned>(ceil_div<size_t>(job.count, NUMBERING_THREADS * NUMBERS_A_THREAD));
  const auto stream = static_cast<cudaStream_t>(job.stream);
  cudaGetLastError();
  if (job.value_type == RADIXLAB_VALUES_U32)
    number_keys<<<blocks, NUMBERING_THREADS, 0, stream>>>(static_cast<std::uint32_t *>(indices), job.count);
  else
    number_keys<<<blocks, NUMBERING_THREADS, 0, stream>>>(static_cast<std::uint64_t *>(indices), job.count);
  return status_of(cudaGetLastError(), "filling the indices");
}

template <Call call> radixlab_status run(radixlab_job *job) {
  cudaGetLastError(); // CUB would report an earlier call's error as its own
  const cudaError_t error = call(*job);
  if (error != cudaErrorNotSupported || job->scratch) return status_of(error, "CUB or Thrust");
  return radixlab_fail(RADIXLAB_UNSUPPORTED,
                       "CUB can, but is compiled for such a job only with -Dall_peer_types=true");
}

radixlab_status reverse(const radixlab_job &job, void *to, const void *from, size_t bytes) {
  radixlab_records records = radixlab_records_init(RADIXLAB_GPU, from, job.count, bytes);
  records.stream = job.stream;
  return bytes ? radixlab_reverse(&records, to) : RADIXLAB_OK;
}

radixlab_status reverse_pairs(const radixlab_job &job, void *keys, void *values, const void *from_keys,
                              const void *from_values) {
  const radixlab_status status = reverse(job, keys, from_keys, radixlab_key_bytes(job.key_type));
  return status ? status : reverse(job, values, from_values, radixlab_value_bytes(job.value_type));
}

bool is_part_of_floats(const radixlab_job &job) {
  return key_traits_of(job.key_type).reads_as == KEY_FLOAT && job_is_partial(&job);
}

// Descending on part of a float's bits, CUB 3.0's radix sort ranks zeros as +0.0 in a small sort and as -0.0
// in a large one. That case alone is sorted ascending between two reversals, which is as stable. No preset
// times it.
bool needs_reversals(const radixlab_job &job) {
  return is_part_of_floats(job) && job.order == RADIXLAB_DESCENDING && !job_has_segments(&job);
}

bool has_separate_output(const radixlab_job &job) {
  return job.options & (RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT);
}

// The scratch starts with the keys and the values that CUB reads, where those are not the caller's.
size_t staged_key_bytes(const radixlab_job &job) {
  const bool staged = job.options & RADIXLAB_CONST_INPUT && needs_reversals(job);
  return staged ? aligned_size(job.count * radixlab_key_bytes(job.key_type)) : 0;
}

size_t staged_value_bytes(const radixlab_job &job) {
  const bool staged = job.options & RADIXLAB_ARGSORT || (has_separate_output(job) && needs_reversals(job));
  return staged ? aligned_size(job.count * radixlab_value_bytes(job.value_type)) : 0;
}

void *take_scratch(radixlab_job &job, size_t bytes) {
  char *const start = static_cast<char *>(job.scratch);
  job.scratch = start + bytes;
  job.scratch_bytes -= bytes;
  return start;
}

// CUB has no argsort, so its callers fill an array with indices and sort that from a const input.
radixlab_status stage_input(radixlab_job &job) {
  if (staged_key_bytes(job)) job.keys_alt = take_scratch(job, staged_key_bytes(job));
  void *const staged = take_scratch(job, staged_value_bytes(job));
  radixlab_status status = RADIXLAB_OK;
  if (job.options & RADIXLAB_ARGSORT) {
    status = fill_indices(job, staged);
    job.values_in = staged;
  }
  if (!status && needs_reversals(job)) {
    status = reverse_pairs(job, job.keys_alt, staged, job.keys_in, job.values_in);
    job.keys_in = job.keys_alt;
    job.values_in = staged;
  } else if (!status && !(job.options & RADIXLAB_CONST_INPUT)) {
    status = status_of(cudaMemcpyAsync(job.keys_alt, job.keys, job.count * radixlab_key_bytes(job.key_type),
                                       cudaMemcpyDeviceToDevice, static_cast<cudaStream_t>(job.stream)),
                       "copying the keys");
    job.keys_in = job.keys_alt;
  }
  job.options |= RADIXLAB_CONST_INPUT;
  return status;
}

radixlab_status reverse_result(const radixlab_job &job) {
  return reverse_pairs(job, job.sorted_keys, job.sorted_values, job.sorted_keys, job.sorted_values);
}

template <Call call> radixlab_status sort(radixlab_job *job) {
  const bool reversed = needs_reversals(*job);
  radixlab_status status = has_separate_output(*job) ? stage_input(*job)
                           : reversed                ? reverse_result(*job)
                                                     : RADIXLAB_OK;
  if (reversed) job->order = RADIXLAB_ASCENDING;
  if (!status) status = run<call>(job);
  return status || !reversed ? status : reverse_result(*job);
}

template <Call call> radixlab_status query(const radixlab_job *job, size_t *bytes) {
  if (job->segment_count >= INT32_MAX)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "CUB counts segments in an int");
  if (call == cub_merge && is_part_of_floats(*job))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "cub-merge takes a bit range of integers only");
  radixlab_job question = *job;
  question.scratch = nullptr;
  if (has_separate_output(*job)) question.options |= RADIXLAB_CONST_INPUT;
  const radixlab_status status = run<call>(&question);
  *bytes = status ? 0 : staged_key_bytes(*job) + staged_value_bytes(*job) + question.scratch_bytes;
  return status;
}

// Why a top-k of CUB's, which is there from release `since` on, cannot take the job; null if it may.
const char *why_not_top_k(const radixlab_job &job, int since) {
  if (CUB_VERSION < since) return "this release of CUB lacks it; --newest-peers installs one that has it";
  if (job.first) return "CUB selects only from the first rank";
  if (job_has_offsets(&job)) return "CUB needs a bound on the segments' lengths, so it is given only rows";
  return job.k > row_length(job) ? "CUB does not pad a selection of more keys than there are" : nullptr;
}

bool has_clusters() {
  cudaFuncAttributes kernel = {};
  return !cudaFuncGetAttributes(&kernel, number_keys<std::uint32_t>) && kernel.ptxVersion >= 90;
}

const char *why_not_batched_top_k(const radixlab_job &job) {
  if (const char *reason = why_not_top_k(job, RADIXLAB_CUB_WITH_BATCHED_TOP_K)) return reason;
  if (row_length(job) > LONGEST_BATCHED_ROW) return "CUB takes rows of at most 2^21 keys";
  if (row_length(job) > LONGEST_ROW_OF_A_BLOCK && !has_clusters())
    return "for long rows CUB needs code for sm_90 or later";
  return nullptr;
}

template <Call call> radixlab_status query_selection(const radixlab_job *job, size_t *bytes) {
  const char *const reason =
      call == cub_top_k ? why_not_top_k(*job, RADIXLAB_CUB_WITH_TOP_K) : why_not_batched_top_k(*job);
  if (reason) return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s", reason);
  radixlab_job question = *job;
  question.scratch = nullptr;
  const radixlab_status status = run<call>(&question);
  *bytes = status ? 0 : question.scratch_bytes;
  return status == RADIXLAB_UNSUPPORTED
             ? radixlab_fail(status, "it is not compiled for these types, this order, length or k")
             : status;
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

constexpr radixlab_impl described(const char *name, const char *summary, const VersionText &version,
                                  unsigned key_types, unsigned features, size_t max_count) {
  radixlab_impl impl = {};
  impl.size = sizeof impl;
  impl.name = name;
  impl.summary = summary;
  impl.device = RADIXLAB_GPU;
  impl.key_types = key_types;
  impl.features = RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | features;
  impl.max_count = max_count;
  impl.role = RADIXLAB_ROLE_PEER;
  impl.version = version.text;
  return impl;
}

template <Call call, bool TAKES_SCRATCH = true>
constexpr radixlab_impl peer(const char *name, const char *summary, const VersionText &version,
                             unsigned key_types, unsigned features, size_t max_count = 0) {
  radixlab_impl impl = described(name, summary, version, key_types, features, max_count);
  impl.scratch_bytes = TAKES_SCRATCH ? query<call> : nullptr;
  impl.sort = sort<call>;
  return impl;
}

template <Call call>
constexpr radixlab_impl selecting_peer(const char *name, const char *summary, unsigned features) {
  radixlab_impl impl = described(
      name, summary, CUB, TOP_K_KEY_TYPES,
      features | RADIXLAB_SELECTS | RADIXLAB_ONLY_SELECTS | RADIXLAB_UNSTABLE | RADIXLAB_CAPTURE, MOST_32);
  impl.scratch_bytes = query_selection<call>;
  impl.sort = run<call>;
  return impl;
}

constexpr unsigned FOUR_BYTE_KEYS = 1 << RADIXLAB_U32 | 1 << RADIXLAB_I32 | 1 << RADIXLAB_F32;

constexpr unsigned ONE_ARRAY = RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE | RADIXLAB_TAKES_CONST_INPUT |
                               RADIXLAB_TAKES_ARGSORT | RADIXLAB_OWN_BUFFERS;
constexpr unsigned SEGMENTS = RADIXLAB_SEGMENTS | RADIXLAB_ONLY_SEGMENTS;

} // namespace
} // namespace radixlab::peers

using namespace radixlab::peers;

const radixlab_impl radixlab_impl_cub = peer<cub_radix32>("cub", "cub::DeviceRadixSort with a 32-bit count",
                                                          CUB, key_types_of(for_cub), ONE_ARRAY, MOST_32);

const radixlab_impl radixlab_impl_cub64 = peer<cub_radix64>(
    "cub64", "cub::DeviceRadixSort with a 64-bit count", CUB, key_types_of(for_cub64), ONE_ARRAY);

const radixlab_impl radixlab_impl_cub_merge = peer<cub_merge>(
    "cub-merge", "cub::DeviceMergeSort", CUB, key_types_of(for_cub), ONE_ARRAY | RADIXLAB_IN_PLACE, MOST_32);

// It compares short segments with <, and waits for the host to learn how many it has of each length.
const radixlab_impl radixlab_impl_cub_segmented =
    peer<cub_segmented>("cub-segmented", "cub::DeviceSegmentedSort", CUB, key_types_of(for_segments),
                        SEGMENTS | RADIXLAB_SEGMENT_ENDS | RADIXLAB_NO_NANS, MOST_32);

const radixlab_impl radixlab_impl_cub_segmented_radix = peer<cub_segmented_radix>(
    "cub-segmented-radix", "cub::DeviceSegmentedRadixSort", CUB, key_types_of(for_segments),
    SEGMENTS | RADIXLAB_SEGMENT_ENDS | RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE, MOST_32);

const radixlab_impl radixlab_impl_cub_packed =
    peer<cub_packed>("cub-packed", "cub::DeviceRadixSort of keys joined to their segment's number", CUB,
                     CUB_SORTS_128_BITS ? unsigned{RADIXLAB_ALL_KEY_TYPES} : FOUR_BYTE_KEYS,
                     SEGMENTS | RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE, MOST_32);

const radixlab_impl radixlab_impl_cub_topk =
    selecting_peer<cub_top_k>("cub-topk", "cub::DeviceTopK", RADIXLAB_UNSORTED);

const radixlab_impl radixlab_impl_cub_batched_topk = selecting_peer<cub_batched_top_k>(
    "cub-batched-topk", "cub::DeviceBatchedTopK, with sorted output", RADIXLAB_SEGMENTS);

const radixlab_impl radixlab_impl_thrust =
    peer<thrust_plain, false>("thrust", "thrust::stable_sort, which allocates and waits", THRUST,
                              RADIXLAB_ALL_KEY_TYPES, RADIXLAB_IN_PLACE, MOST_FOR_THRUST);

const radixlab_impl radixlab_impl_thrust_cached =
    peer<thrust_cached>("thrust-cached", "thrust::stable_sort with its allocations served from scratch",
                        THRUST, RADIXLAB_ALL_KEY_TYPES, RADIXLAB_IN_PLACE, MOST_FOR_THRUST);
