/* radixlab_sort_host: allocation, transfers and the choice of device around one sort. */
#include "arena.h"
#include "arguments.h"
#include "backend.h"
#include "cpu/threads.h"
#include "internal.h"
#include "segments.h"
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>

static size_t key_bytes(const radixlab_job *job) { return job->count * radixlab_key_bytes(job->key_type); }

/* Copies a stretch of an array, unless it is there already or either array is absent. */
static radixlab_status move(const backend *device, void *to, const void *from, segment part, size_t width) {
  if (!to || !from || to == from || !part.count || !width) return RADIXLAB_OK;
  const size_t skipped = part.begin * width;
  return device->copy((char *)to + skipped, (const char *)from + skipped, part.count * width, NULL);
}

typedef struct pairs {
  void *keys, *values;
} pairs;

static radixlab_status move_pairs(const backend *device, const radixlab_job *job, pairs to, pairs from,
                                  segment part) {
  const radixlab_status status = move(device, to.keys, from.keys, part, radixlab_key_bytes(job->key_type));
  return status ? status : move(device, to.values, from.values, part, radixlab_value_bytes(job->value_type));
}

/* Null for a buffer that the job does not have. */
static void *take(arena *from, size_t bytes) { return bytes ? arena_take(from, bytes, 1) : NULL; }

/* The host's job, with the buffers that it lacks. On the GPU those are all of them. */
static radixlab_job with_buffers(radixlab_job job, bool on_gpu, arena *from) {
  if (!(job.options & RADIXLAB_CONST_INPUT)) {
    job.keys_alt = take(from, key_bytes(&job));
    job.values_alt = take(from, job.count * job_alt_value_bytes(&job));
  }
  job.scratch = take(from, job.scratch_bytes);
  if (!on_gpu) return job;
  job.keys = take(from, keys_buffer(&job).bytes);
  job.values = take(from, values_buffer(&job).bytes);
  job.keys_in = job_selects(&job) ? take(from, key_bytes(&job)) : job.keys;
  job.values_in = job.values;
  job.offsets = take(from, offsets_buffer(&job).bytes);
  void *begins = take(from, begins_buffer(&job).bytes), *ends = take(from, ends_buffer(&job).bytes);
  job.begins = begins;
  job.ends = ends;
  job.count_at = take(from, count_at_buffer(&job).bytes);
  return job;
}

static radixlab_status upload(const backend *gpu, const radixlab_job *job, const radixlab_job *host) {
  const buffer bounds[] = {offsets_buffer(host), begins_buffer(host), ends_buffer(host),
                           count_at_buffer(host)};
  const void *const copies[] = {job->offsets, job->begins, job->ends, job->count_at};
  radixlab_status status =
      move_pairs(gpu, host, (pairs){(void *)job->keys_in, job->values},
                 (pairs){(void *)host->keys_in, (void *)host->values_in}, job_span(host));
  for (size_t i = 0; i < sizeof bounds / sizeof *bounds && !status; i++)
    status = move(gpu, (void *)copies[i], bounds[i].at, (segment){0, bounds[i].bytes}, 1);
  return status;
}

/* The gaps between segments are not ours to write, and a transfer for each segment would be slow. So the
 * result stops in host memory on its way. */
static radixlab_status download_around_gaps(const backend *gpu, const radixlab_job *host, pairs result) {
  const backend *cpu = backend_of(RADIXLAB_CPU);
  const size_t keys = aligned_size(key_bytes(host));
  void *memory;
  radixlab_status status = cpu->allocate(keys + values_buffer(host).bytes, &memory);
  if (status) return status;
  const pairs staged = {host->keys ? memory : NULL, (char *)memory + keys};
  status = move_pairs(gpu, host, staged, result, job_span(host));
  if (!status) status = gpu->wait(NULL);
  for (size_t i = 0; i < host->segment_count && !status; i++)
    status = move_pairs(cpu, host, (pairs){host->keys, host->values}, staged, job_segment(host, i));
  cpu->release(memory);
  return status;
}

static radixlab_status bring_back(const backend *device, const radixlab_job *host, const radixlab_job *job) {
  const pairs home = {host->keys, host->values}, result = {job->sorted_keys, job->sorted_values};
  if (result.keys == home.keys && result.values == home.values) return RADIXLAB_OK;
  if (job_has_ends(host) && !job_selects(host)) return download_around_gaps(device, host, result);
  const segment written = job_selects(host) ? (segment){0, job_result_count(host)} : job_span(host);
  const radixlab_status status = move_pairs(device, host, home, result, written);
  return status ? status : device->wait(NULL);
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
  /* The GPU has a copy of the input, which a sort may overwrite. */
  if (on_gpu && !job_selects(&job)) job.options &= ~(unsigned)(RADIXLAB_CONST_INPUT | RADIXLAB_ONLY_INDICES);
  status = radixlab_scratch_bytes(impl, &job, &job.scratch_bytes);
  if (status || job_is_trivial(&host)) return status;

  const backend *device = backend_of(impl->device);
  arena sizes = {0};
  with_buffers(job, on_gpu, &sizes);
  void *memory;
  status = device->allocate(sizes.used, &memory);
  if (status) return status;
  job = with_buffers(job, on_gpu, &(arena){.base = memory});
  if (on_gpu) status = upload(device, &job, &host);
  if (!status) status = radixlab_sort(impl, &job);
  /* A sort that fails must not overwrite the caller's arrays. */
  if (!status) status = device->wait(NULL);
  if (!status) status = bring_back(device, &host, &job);
  device->release(memory);
  return status;
}

/* Rounded from timings of this call on an H100 beside a 16-core Xeon. Elsewhere they are rough. */
static const double CUDA_START_SECONDS = 0.4, GPU_CALL_SECONDS = 700e-6;
static const double GPU_BYTES_PER_SECOND = 3e9;      /* up and down again, from pageable memory */
static const double THREAD_BYTES_PER_SECOND = 0.5e9; /* with the page faults of a fresh second buffer */
static const double THREAD_SCALING = 0.55;           /* speed goes as the thread count to this power */

static double seconds_saved_by_gpu(const radixlab_job *job) {
  /* A selection reads the keys in less time than it takes to send them. */
  if (job_selects(job)) return 0;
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

static radixlab_status sort_with_fastest(radixlab_job job) {
  const radixlab_impl *cpu = radixlab_default(RADIXLAB_CPU), *gpu = radixlab_default(RADIXLAB_GPU);
  job.block = 0; /* it belongs to one implementation */
  radixlab_status status = radixlab_supports(cpu, &job);
  if (status) return status;
  if (gpu && gpu_pays(&job)) {
    status = sort_with(gpu, &job);
    /* After these three the arrays are as they were. */
    if (status != RADIXLAB_UNAVAILABLE && status != RADIXLAB_NO_MEMORY && status != RADIXLAB_UNSUPPORTED)
      return status;
  }
  return sort_with(cpu, &job);
}

radixlab_status radixlab_sort_host(const radixlab_impl *impl, const radixlab_job *job) {
  radixlab_job host;
  const radixlab_status status = job_adopt(job, &host);
  if (status) return status;
  if (host.memory == RADIXLAB_GPU_MEMORY)
    return radixlab_fail(RADIXLAB_INVALID,
                         "radixlab_sort_host takes host memory, and the job's is the GPU's");
  /* Host arrays may be sorted on either device. */
  if (host.memory == RADIXLAB_HOST_MEMORY) host.memory = RADIXLAB_UNSTATED;
  host.stream = NULL;
  return impl ? sort_with(impl, &host) : sort_with_fastest(host);
}
