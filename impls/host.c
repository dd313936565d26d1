/* radixlab_sort_host: allocation, transfers and the choice of device around one sort. */
#include "arguments.h"
#include "backend.h"
#include "cpu/threads.h"
#include "internal.h"
#include "segments.h"
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>

static size_t key_bytes(const radixlab_job *job) { return job->count * radixlab_key_bytes(job->key_type); }

/* Copies the elements that the segments cover, unless they are there already or either array is absent. */
static radixlab_status move(const backend *device, const radixlab_job *job, void *to, const void *from,
                            size_t width) {
  const size_t begin = job_boundary(job, 0) * width, end = job_boundary(job, job_segment_count(job)) * width;
  if (!to || !from || to == from || begin == end) return RADIXLAB_OK;
  return device->copy((char *)to + begin, (const char *)from + begin, end - begin, NULL);
}

static radixlab_status move_pairs(const backend *device, const radixlab_job *job, void *to_keys,
                                  void *to_values, const void *keys, const void *values) {
  const radixlab_status status = move(device, job, to_keys, keys, radixlab_key_bytes(job->key_type));
  return status ? status : move(device, job, to_values, values, radixlab_value_bytes(job->value_type));
}

static size_t bounds_bytes(const radixlab_job *job) {
  return aligned_size(offsets_buffer(job).bytes) + aligned_size(count_at_buffer(job).bytes);
}

/* Copies offsets and count_at to bounds_bytes() of the device's memory, and points the job there. */
static radixlab_status upload_bounds(const backend *device, radixlab_job *job, char *to) {
  const buffer offsets = offsets_buffer(job), count_at = count_at_buffer(job);
  char *const after = to + aligned_size(offsets.bytes);
  radixlab_status status = RADIXLAB_OK;
  if (offsets.bytes) {
    job->offsets = to;
    status = device->copy(to, offsets.at, offsets.bytes, NULL);
  }
  if (!status && count_at.bytes) {
    job->count_at = after;
    status = device->copy(after, count_at.at, count_at.bytes, NULL);
  }
  return status;
}

static radixlab_status sort_with(const radixlab_impl *impl, const radixlab_job *given) {
  radixlab_job host;
  radixlab_status status = radixlab_job_resolve(&impl, given, &host);
  if (!status && !job_is_trivial(&host))
    status = radixlab_check_job_buffers(&host, (buffer[]){keys_buffer(&host), values_buffer(&host)}, 2);
  if (!status) status = radixlab_check_offsets(&host);
  if (status) return status;
  const bool on_gpu = impl->device == RADIXLAB_GPU;
  radixlab_job job = host;
  job.stream = NULL;
  /* The GPU has a copy of the input, which it may overwrite. */
  if (on_gpu) job.options &= ~(unsigned)(RADIXLAB_CONST_INPUT | RADIXLAB_ONLY_INDICES);
  status = radixlab_scratch_bytes(impl, &job, &job.scratch_bytes);
  if (status || job_is_trivial(&host)) return status;

  /* One allocation holds the second buffers (unless those are in the scratch), on the GPU the first buffers
   * and the offsets, and then the scratch. */
  const backend *device = backend_of(impl->device);
  const size_t keys = aligned_size(key_bytes(&job)), pairs = keys + aligned_size(values_buffer(&job).bytes);
  const size_t seconds =
      job.options & RADIXLAB_CONST_INPUT ? 0 : keys + aligned_size(job.count * job_alt_value_bytes(&job));
  const size_t buffers = seconds + (on_gpu ? pairs + bounds_bytes(&job) : 0);
  void *memory;
  status = device->allocate(buffers + job.scratch_bytes, &memory);
  if (status) return status;
  char *const start = memory;
  job.keys_alt = start;
  job.values_alt = start + keys;
  job.scratch = start + buffers;
  if (on_gpu) {
    job.keys = start + seconds;
    job.values = start + seconds + keys;
    status = upload_bounds(device, &job, start + seconds + pairs);
    if (!status) status = move_pairs(device, &host, job.keys, job.values, host.keys_in, host.values_in);
  }

  if (!status) status = radixlab_sort(impl, &job);
  /* A sort that fails must not overwrite the caller's arrays. */
  if (!status) status = device->wait(NULL);
  if (!status) status = move_pairs(device, &host, host.keys, host.values, job.sorted_keys, job.sorted_values);
  if (!status) status = device->wait(NULL);
  device->release(memory);
  return status;
}

/* Rounded from timings of this call on an H100 beside a 16-core Xeon. Elsewhere they are rough. */
static const double CUDA_START_SECONDS = 0.4, GPU_CALL_SECONDS = 700e-6;
static const double GPU_BYTES_PER_SECOND = 3e9;      /* up and down again, from pageable memory */
static const double THREAD_BYTES_PER_SECOND = 0.5e9; /* with the page faults of a fresh second buffer */
static const double THREAD_SCALING = 0.55;           /* speed goes as the thread count to this power */

static double seconds_saved_by_gpu(const radixlab_job *job) {
  /* The CPU sorts narrow keys alone by counting them, in about the time that it takes to send them. */
  if (radixlab_key_bytes(job->key_type) < 4 && job->value_type == RADIXLAB_NO_VALUES && job_is_one_array(job))
    return 0;
  const int cores = radixlab_cpu_threads(0),
            threads = job->threads && job->threads < cores ? job->threads : cores;
  const double bytes = (double)(key_bytes(job) + values_buffer(job).bytes);
  const double cpu = bytes / (THREAD_BYTES_PER_SECOND * pow(threads, THREAD_SCALING));
  return cpu - (GPU_CALL_SECONDS + bytes / GPU_BYTES_PER_SECOND);
}

/* Starting CUDA is paid for once, so it is done when this process's sorts so far would have repaid it. */
static bool gpu_pays(const radixlab_job *job) {
  static atomic_uint_least64_t saved_microseconds;
  const double saved = fmin(seconds_saved_by_gpu(job), CUDA_START_SECONDS);
  if (saved <= 0) return false;
  const uint64_t microseconds = (uint64_t)ceil(saved * 1e6);
  const uint64_t before = atomic_fetch_add(&saved_microseconds, microseconds);
  return (double)(before + microseconds) >= CUDA_START_SECONDS * 1e6;
}

static radixlab_status sort_with_fastest(const radixlab_job *given) {
  const radixlab_impl *cpu = radixlab_default(RADIXLAB_CPU), *gpu = radixlab_default(RADIXLAB_GPU);
  radixlab_job job;
  radixlab_status status = job_adopt(given, &job);
  job.block = 0; /* it belongs to one implementation */
  if (!status) status = radixlab_supports(cpu, &job);
  if (status) return status;
  if (gpu && gpu_pays(&job)) {
    status = sort_with(gpu, &job);
    /* These three come before any work, so the arrays are as they were. */
    if (status != RADIXLAB_UNAVAILABLE && status != RADIXLAB_NO_MEMORY && status != RADIXLAB_UNSUPPORTED)
      return status;
  }
  return sort_with(cpu, &job);
}

radixlab_status radixlab_sort_host(const radixlab_impl *impl, const radixlab_job *job) {
  return impl ? sort_with(impl, job) : sort_with_fastest(job);
}
