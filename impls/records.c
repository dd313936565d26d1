/* Argsort, gather and reverse for records: validation, and argsort as a job. */
#include "arguments.h"
#include "backend.h"
#include "internal.h"
#include <stdint.h>

/* Leaves room for the sizes that are derived from these. */
static bool fits_in_memory(size_t count, size_t record_bytes) {
  return count <= SIZE_MAX / 64 / record_bytes;
}

static radixlab_status resolve(const radixlab_records *given, radixlab_records *records) {
  const radixlab_status status = radixlab_adopt_struct(
      records, sizeof *records, given, SIZE_THROUGH(radixlab_records, scratch_bytes), "records");
  if (status) return status;
  if ((unsigned)records->device > RADIXLAB_GPU)
    return radixlab_fail(RADIXLAB_INVALID, "%d is not a device", (int)records->device);
  if (!records->record_bytes) return radixlab_fail(RADIXLAB_INVALID, "record_bytes is 0");
  if (!fits_in_memory(records->count, records->record_bytes))
    return radixlab_fail(RADIXLAB_INVALID, "%zu records cannot fit in memory", records->count);
  if (!radixlab_value_bytes(records->index_type))
    return radixlab_fail(RADIXLAB_INVALID, "index_type must be RADIXLAB_VALUES_U32 or RADIXLAB_VALUES_U64");
  if (records->threads < 0) return radixlab_fail(RADIXLAB_INVALID, "threads cannot be negative");
  return records->device == RADIXLAB_GPU ? radixlab_gpu_usable() : RADIXLAB_OK;
}

static buffer record_buffer(const char *name, const void *at, size_t count, const radixlab_records *records) {
  return (buffer){name, at, count * records->record_bytes, 1};
}

static buffer index_buffer(const void *at, size_t count, const radixlab_records *records) {
  const size_t width = radixlab_value_bytes(records->index_type);
  return (buffer){"index", at, count * width, width};
}

radixlab_status radixlab_reverse(const radixlab_records *records, void *out) {
  radixlab_records r;
  radixlab_status status = resolve(records, &r);
  if (status || !r.count) return status;
  const buffer buffers[] = {record_buffer("data", r.data, r.count, &r),
                            record_buffer("out", out, r.count, &r)};
  status = radixlab_check_buffers(buffers, out == r.data ? 1 : 2);
  return status ? status : backend_of(r.device)->reverse(&r, out);
}

radixlab_status radixlab_gather(const radixlab_records *records, const void *index, size_t count, void *out) {
  radixlab_records r;
  radixlab_status status = resolve(records, &r);
  if (status || !count) return status;
  if (!fits_in_memory(count, r.record_bytes))
    return radixlab_fail(RADIXLAB_INVALID, "%zu records cannot fit in memory", count);
  /* The two inputs are only read, so they may overlap each other. */
  const buffer result = record_buffer("out", out, count, &r);
  status = radixlab_check_buffers((buffer[]){record_buffer("data", r.data, r.count, &r), result}, 2);
  if (!status) status = radixlab_check_buffers((buffer[]){index_buffer(index, count, &r), result}, 2);
  return status ? status : backend_of(r.device)->gather(&r, index, count, out);
}

enum { ONLY_INDICES = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES };

/* An argsort's scratch holds the extracted keys and the second buffers, unless the records are the job's
 * const input, and then the sort's own. */
typedef struct argsort_plan {
  radixlab_records records;
  const radixlab_impl *impl;
  radixlab_job job;
  size_t keys_bytes, index_bytes, scratch_bytes;
} argsort_plan;

static radixlab_status check_argsort_fields(const radixlab_records *r) {
  const size_t key = radixlab_key_bytes(r->key_type);
  if (key > r->record_bytes || r->key_offset > r->record_bytes - key)
    return radixlab_fail(RADIXLAB_INVALID, "a key of %zu bytes at offset %zu is not within a record of %zu",
                         key, r->key_offset, r->record_bytes);
  if (r->index_type == RADIXLAB_VALUES_U32 && r->count > (size_t)UINT32_MAX + 1)
    return radixlab_fail(RADIXLAB_INVALID, "%zu records need an index_type of RADIXLAB_VALUES_U64", r->count);
  if (r->options & ~(unsigned)RADIXLAB_NANS_LAST)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "the only option for records is RADIXLAB_NANS_LAST");
  return RADIXLAB_OK;
}

/* The least work that the sort takes: reading plain keys where they are, numbering the keys itself, or
 * sorting pairs of key and index. */
static unsigned argsort_options(const radixlab_impl *impl, radixlab_job job, bool plain_keys) {
  const unsigned asked = job.options;
  job.options = asked | ONLY_INDICES;
  if (plain_keys && !radixlab_supports(impl, &job)) return job.options;
  job.options = asked | RADIXLAB_ARGSORT;
  return radixlab_supports(impl, &job) ? asked : job.options;
}

static radixlab_status plan_job(argsort_plan *plan, bool plain_keys) {
  radixlab_job *job = &plan->job;
  job->options = argsort_options(plan->impl, *job, plain_keys);
  const radixlab_status status = radixlab_scratch_bytes(plan->impl, job, &job->scratch_bytes);
  const size_t count = job->options & RADIXLAB_CONST_INPUT ? 0 : job->count;
  plan->keys_bytes = aligned_size(count * radixlab_key_bytes(job->key_type));
  plan->index_bytes = aligned_size(count * job_alt_value_bytes(job));
  plan->scratch_bytes = 2 * plan->keys_bytes + plan->index_bytes + job->scratch_bytes;
  if (plan->scratch_bytes) plan->scratch_bytes += SCRATCH_ALIGNMENT - 1;
  return status;
}

static radixlab_status plan_argsort(const radixlab_impl *impl, const radixlab_records *given,
                                    argsort_plan *plan) {
  const radixlab_records *r = &plan->records;
  radixlab_status status = resolve(given, &plan->records);
  if (!status) status = check_argsort_fields(r);
  if (status) return status;
  plan->impl = impl ? impl : radixlab_default(r->device);
  if (plan->impl && plan->impl->device != r->device)
    return radixlab_fail(RADIXLAB_INVALID, "%s does not run on the device that holds the records",
                         plan->impl->name);
  if (plan->impl && plan->impl->features & RADIXLAB_UNSTABLE)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "argsort needs a stable sort of pairs, and %s is not one",
                         plan->impl->name);

  plan->job = radixlab_job_init(r->key_type, r->count);
  plan->job.value_type = r->index_type;
  plan->job.order = r->order;
  plan->job.options = r->options;
  plan->job.threads = r->threads;
  plan->job.stream = r->stream;
  /* The scratch must not depend on where the records are, so it serves both ways. */
  argsort_plan in_place = *plan;
  const size_t key = radixlab_key_bytes(r->key_type);
  status = plan_job(plan, false);
  if (!status && r->record_bytes == key) status = plan_job(&in_place, true);
  const size_t most =
      in_place.scratch_bytes > plan->scratch_bytes ? in_place.scratch_bytes : plan->scratch_bytes;
  if (r->record_bytes == key && (uintptr_t)r->data % key == 0) *plan = in_place;
  plan->scratch_bytes = most;
  return status;
}

radixlab_status radixlab_argsort_scratch_bytes(const radixlab_impl *impl, const radixlab_records *records,
                                               size_t *bytes) {
  if (!bytes) return radixlab_fail(RADIXLAB_INVALID, "bytes is null");
  argsort_plan plan = {0};
  const radixlab_status status = plan_argsort(impl, records, &plan);
  *bytes = status ? 0 : plan.scratch_bytes;
  return status;
}

radixlab_status radixlab_argsort(const radixlab_impl *impl, const radixlab_records *records, void *index) {
  argsort_plan plan = {0};
  const radixlab_records *r = &plan.records;
  radixlab_status status = plan_argsort(impl, records, &plan);
  if (status || !r->count) return status;
  const buffer indices = index_buffer(index, r->count, r);
  const buffer buffers[] = {
      record_buffer("data", r->data, r->count, r), indices, {"scratch", r->scratch, plan.scratch_bytes, 1}};
  status = radixlab_check_buffers(buffers, sizeof buffers / sizeof *buffers);
  if (!status) status = radixlab_check_scratch(r->scratch_bytes, plan.scratch_bytes);
  if (status) return status;

  radixlab_job *job = &plan.job;
  char *const start = (char *)r->scratch + alignment_gap(r->scratch);
  char *const keys_alt = start + plan.keys_bytes;
  job->keys_alt = keys_alt;
  job->values = index;
  job->values_alt = keys_alt + plan.keys_bytes;
  job->scratch = keys_alt + plan.keys_bytes + plan.index_bytes;

  const backend *device = backend_of(r->device);
  job->keys = start;
  if (job->options & RADIXLAB_CONST_INPUT)
    job->keys_in = r->data;
  else
    status = device->extract(r, job->keys, job->options & RADIXLAB_ARGSORT ? NULL : index);
  if (!status) status = radixlab_sort(plan.impl, job);
  if (!status && job->sorted_values != index)
    status = device->copy(index, job->sorted_values, indices.bytes, r->stream);
  return status;
}
