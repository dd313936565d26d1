/* Runs a job inside an XLA computation. The one attribute is the job's fields. The arguments and results are
 * the buffers that the job uses, in their order. */
#include "xla.h"
#include "fields.h"
#include <stdbool.h>
#include <stdlib.h>

static void *fail(const xla_frame *frame, int code, const char *message) {
  xla_error_request request = {offsetof(xla_error_request, code) + sizeof code, NULL, message, code};
  return frame->api->new_error(&request);
}

static void *outcome(const xla_frame *frame, radixlab_status status) {
  const bool bad_argument = status == RADIXLAB_INVALID || status == RADIXLAB_UNSUPPORTED;
  return status ? fail(frame, bad_argument ? XLA_INVALID_ARGUMENT : XLA_INTERNAL, radixlab_last_error())
                : NULL;
}

static void *run_on_cpu(const xla_frame *frame, radixlab_job *job) {
  job->scratch = malloc(job->scratch_bytes + 1);
  if (!job->scratch) return fail(frame, XLA_RESOURCE_EXHAUSTED, "radixlab: no memory for the scratch");
  const radixlab_status status = radixlab_sort(NULL, job);
  free(job->scratch);
  return outcome(frame, status);
}

static void *run_on_gpu(const xla_frame *frame, radixlab_job *job) {
  xla_stream_request stream = {sizeof stream, NULL, frame->context, NULL};
  xla_allocation scratch = {sizeof scratch, NULL, frame->context, job->scratch_bytes, 1, NULL};
  void *error = frame->api->get_stream(&stream);
  if (!error && scratch.bytes) error = frame->api->allocate(&scratch);
  if (error) return error;
  job->stream = stream.stream;
  job->scratch = scratch.data;
  const radixlab_status status = radixlab_sort(NULL, job);
  /* The GPU may still be using it, but XLA reuses memory in the order of its stream. */
  xla_release release = {sizeof release, NULL, frame->context, scratch.bytes, scratch.data};
  if (scratch.bytes) error = frame->api->release(&release);
  return error ? error : outcome(frame, status);
}

/* XLA may have given this device only some of the rows. */
static void fit_rows(radixlab_job *job, const xla_buffer *keys) {
  const size_t length = keys->shape[keys->rank - 1];
  job->count = 1;
  for (int64_t axis = 0; axis < keys->rank; axis++) job->count *= keys->shape[axis];
  job->row_length = length < job->count ? length : 0;
}

static void *handle(xla_frame *frame, bool gpu) {
  if (frame->extension && frame->extension->type == XLA_METADATA) {
    frame->extension->metadata->version = (xla_version){sizeof(xla_version), NULL, XLA_MAJOR, XLA_MINOR};
    frame->extension->metadata->traits = 0;
    return NULL;
  }
  if (frame->attributes.count != 1 || frame->attributes.items[0]->count != JOB_FIELDS)
    return fail(frame, XLA_INVALID_ARGUMENT, "radixlab: this computation was made by another version");
  radixlab_job job = job_of_fields(frame->attributes.items[0]->data);
  job.memory = gpu ? RADIXLAB_GPU_MEMORY : RADIXLAB_HOST_MEMORY;
  if (!job.offset_type) fit_rows(&job, frame->arguments.items[0]);
  char *buffers[SCRATCH] = {0};
  xla_buffer **argument = frame->arguments.items, **result = frame->results.items;
  for (int i = 0; i < SCRATCH; i++)
    if (least_bytes(&job, i)) buffers[i] = (i < SORTED_KEYS ? *argument++ : *result++)->data;
  place_buffers(&job, buffers);
  const radixlab_status status = radixlab_scratch_bytes(NULL, &job, &job.scratch_bytes);
  return status ? outcome(frame, status) : gpu ? run_on_gpu(frame, &job) : run_on_cpu(frame, &job);
}

void *sort_for_xla_on_cpu(xla_frame *frame) { return handle(frame, false); }
void *sort_for_xla_on_gpu(xla_frame *frame) { return handle(frame, true); }
