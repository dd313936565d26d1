#include "sample.h"
#include "gpu.h"
#include "machine/device.h"
#include "machine/host.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POISON = 0xa5 };

/* Keys and their values, wherever they are. */
typedef struct arrays {
  void *keys, *values;
} arrays;

static arrays first_buffers(const workspace *w, place p) {
  return (arrays){w->at[p][KEYS], w->at[p][VALUES]};
}

static arrays second_buffers(const workspace *w, place p) {
  return (arrays){w->at[p][KEYS_ALT], w->at[p][VALUES_ALT]};
}

static size_t all_key_bytes(const bench_case *c) { return c->n * case_key_bytes(c); }
static size_t all_value_bytes(const bench_case *c) { return c->n * radixlab_value_bytes(c->value_type); }

static radixlab_status transfer(const workspace *w, const bench_case *c, arrays to, arrays from) {
  const radixlab_status status = device_copy(RADIXLAB_GPU, to.keys, from.keys, all_key_bytes(c), w->stream);
  return status ? status : device_copy(RADIXLAB_GPU, to.values, from.values, all_value_bytes(c), w->stream);
}

static radixlab_status fill(const workspace *w, const bench_case *c, void *memory, size_t bytes) {
  if (c->device == RADIXLAB_GPU) return device_fill(RADIXLAB_GPU, memory, POISON, bytes, w->stream);
  host_fill(memory, POISON, bytes);
  return RADIXLAB_OK;
}

/* So that a sort cannot pass by pointing at what the sort before it left there. */
static radixlab_status poison(const workspace *w, const bench_case *c, arrays buffers) {
  const radixlab_status status = fill(w, c, buffers.keys, all_key_bytes(c));
  return status ? status : fill(w, c, buffers.values, all_value_bytes(c));
}

static radixlab_status restore(const workspace *w, const bench_case *c) {
  const arrays to = first_buffers(w, (place)c->device);
  radixlab_status status = RADIXLAB_OK;
  if (c->device == RADIXLAB_GPU)
    status = device_copy(RADIXLAB_GPU, to.keys, workspace_input(w, c), all_key_bytes(c), w->stream);
  else
    host_copy(to.keys, workspace_input(w, c), all_key_bytes(c));
  return status ? status
                : number_values(c->device, to.values, c->n, radixlab_value_bytes(c->value_type), w->stream);
}

static radixlab_status flush_cache(const workspace *w, const bench_case *c) {
  void *buffer = w->at[c->device][FLUSH];
  const size_t bytes = flush_bytes(w->machine, c->device);
  if (c->device == RADIXLAB_GPU) return fill(w, c, buffer, bytes);
  /* memset() may write around the cache. */
  for (size_t i = 0; i < bytes; i += 64) ((volatile char *)buffer)[i] = 0;
  return RADIXLAB_OK;
}

static radixlab_status set_stage(const workspace *w, const bench_case *c) {
  radixlab_status status = poison(w, c, second_buffers(w, (place)c->device));
  if (!status) status = c->scope == SCOPE_TRANSFER ? poison(w, c, first_buffers(w, ON_GPU)) : restore(w, c);
  if (!status) status = flush_cache(w, c);
  if (c->impl && c->impl->role != RADIXLAB_ROLE_TUNED)
    host_wake_threads(c->threads);
  else
    host_end_threads(c->threads);
  return status;
}

static radixlab_status run_mirror(const workspace *w, const bench_case *c, arrays *result) {
  void *const *at = w->at[c->device];
  mirror_job job = {.count = c->n,
                    .record_bytes = c->record_bytes,
                    .records = at[KEYS],
                    .spare = at[KEYS_ALT],
                    .scratch = at[SCRATCH],
                    .scratch_bytes = c->outcome->scratch_bytes,
                    .stream = w->stream,
                    .result = at[KEYS]};
  const radixlab_status status = c->mirror->run(&job);
  *result = (arrays){job.result, at[VALUES]};
  return status;
}

static radixlab_status run_sort(const workspace *w, const bench_case *c, arrays *result) {
  void *const *at = w->at[c->device];
  radixlab_job job = case_job(c);
  job.keys = at[KEYS];
  job.keys_alt = at[KEYS_ALT];
  job.values = c->value_type ? at[VALUES] : NULL;
  job.values_alt = c->value_type ? at[VALUES_ALT] : NULL;
  job.scratch = at[SCRATCH];
  job.scratch_bytes = c->outcome->scratch_bytes;
  job.stream = c->device == RADIXLAB_GPU ? w->stream : NULL;
  const radixlab_status status = radixlab_sort(c->impl, &job);
  *result = (arrays){job.sorted_keys, c->value_type ? job.sorted_values : at[VALUES]};
  return status;
}

static radixlab_status run_once(const workspace *w, const bench_case *c, arrays *result) {
  return c->mirror ? run_mirror(w, c, result) : run_sort(w, c, result);
}

/* The host does not wait between the flush and the sort, so the events see a stream that is never idle. */
static radixlab_status time_by_events(const workspace *w, const bench_case *c, arrays *result, double *ns) {
  radixlab_status status = gpu_timer_start(w->stream);
  if (!status) status = run_once(w, c, result);
  return status ? status : gpu_timer_stop(w->stream, ns);
}

static radixlab_status time_by_wall_clock(const workspace *w, const bench_case *c, arrays *result,
                                          double *ns) {
  const bool transfers = c->scope == SCOPE_TRANSFER;
  radixlab_status status = device_wait(c->device, w->stream);
  const double start = now_ns();
  if (!status && transfers) status = transfer(w, c, first_buffers(w, ON_GPU), first_buffers(w, PINNED));
  if (!status) status = run_once(w, c, result);
  if (!status && transfers) status = transfer(w, c, second_buffers(w, PINNED), *result);
  if (!status) status = device_wait(c->device, w->stream);
  *ns = now_ns() - start;
  return status;
}

static radixlab_status inspect(const workspace *w, const bench_case *c, arrays result, finding *found) {
  const specimen s = {.keys = result.keys,
                      .values = result.values,
                      .count = c->n,
                      .key_bytes = case_key_bytes(c),
                      .value_bytes = radixlab_value_bytes(c->value_type),
                      .key_type = c->key_type,
                      .descending = c->mirror ? !c->mirror->only_copies : c->order == RADIXLAB_DESCENDING,
                      .original = c->mirror ? workspace_input(w, c) : NULL};
  return examine(c->device, &s, w->stream, found);
}

static radixlab_status judge(const workspace *w, const bench_case *c, arrays result, uint64_t fingerprint,
                             turn *t) {
  const arrays first = first_buffers(w, (place)c->device), second = second_buffers(w, (place)c->device);
  if ((result.keys != first.keys && result.keys != second.keys) ||
      (result.values != first.values && result.values != second.values)) {
    snprintf(t->fault, sizeof t->fault, "the result is in neither of the job's buffers");
    return RADIXLAB_OK;
  }
  finding found;
  const radixlab_status status = inspect(w, c, result, &found);
  if (status) return status;
  if (found.fingerprint != fingerprint)
    snprintf(t->fault, sizeof t->fault, "the result does not hold the input's %s",
             c->value_type ? "pairs" : "keys");
  else if (found.misplaced != NOWHERE)
    snprintf(t->fault, sizeof t->fault, "element %" PRIu64 " is out of order%s", found.misplaced,
             c->value_type ? ", or has passed an equal key" : "");
  return RADIXLAB_OK;
}

radixlab_status prepare_turns(workspace *w, const bench_case *c, uint64_t *fingerprint) {
  const arrays input = first_buffers(w, (place)c->device);
  finding found = {0};
  radixlab_status status = workspace_load(w, c);
  if (!status) status = restore(w, c);
  if (!status && c->scope == SCOPE_TRANSFER) status = transfer(w, c, first_buffers(w, PINNED), input);
  if (!status) status = inspect(w, c, input, &found);
  *fingerprint = found.fingerprint;
  return status;
}

radixlab_status take_turn(workspace *w, const bench_case *c, uint64_t fingerprint, turn *result) {
  *result = (turn){0};
  arrays sorted = {0};
  radixlab_status status = set_stage(w, c);
  if (!status)
    status = (c->scope == SCOPE_DEVICE ? time_by_events : time_by_wall_clock)(w, c, &sorted, &result->ns);
  result->ns = fmax(1, round(result->ns));
  return status ? status : judge(w, c, sorted, fingerprint, result);
}
