#include "sample.h"
#include "machine/device.h"
#include "machine/gpu.h"
#include "machine/host.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { POISON = 0xa5 };

/* A case's buffers on its device and, for a transfer, in pinned memory. */
typedef struct stage {
  const sampler *s;
  const bench_case *c;
  buffers own;
  void *const *pinned;
  size_t bytes[SLOTS]; /* of the n elements in each of KEYS to VALUES_ALT that the case uses */
} stage;

static stage stage_of(const sampler *s) {
  stage at = {s, s->c, workspace_buffers(s->w, s->c), s->w->at[PINNED], {0}};
  s->c->op->buffer_bytes(s->c, at.bytes);
  for (slot each = KEYS; each <= VALUES_ALT; each++)
    if (at.bytes[each] && (each == KEYS || !case_selects(s->c)))
      at.bytes[each] = s->c->n * (each < VALUES ? s->c->key_bytes : radixlab_value_bytes(s->c->value_type));
  if (s->streams == USES_DEFAULT_STREAM) at.own.stream = NULL;
  return at;
}

static arrays first_buffers(void *const *at) { return (arrays){at[KEYS], at[VALUES]}; }
static arrays second_buffers(void *const *at) { return (arrays){at[KEYS_ALT], at[VALUES_ALT]}; }

static radixlab_status copy(const stage *at, void *to, const void *from, size_t bytes) {
  if (at->c->device == RADIXLAB_GPU) return device_copy(RADIXLAB_GPU, to, from, bytes, at->own.stream);
  host_copy(to, from, bytes);
  return RADIXLAB_OK;
}

static radixlab_status fill(const stage *at, void *memory, size_t bytes) {
  if (at->c->device == RADIXLAB_GPU) return device_fill(RADIXLAB_GPU, memory, POISON, bytes, at->own.stream);
  host_fill(memory, POISON, bytes);
  return RADIXLAB_OK;
}

static radixlab_status transfer_input(const stage *at, void *const *to, void *const *from) {
  const radixlab_status status = copy(at, to[KEYS], from[KEYS], at->bytes[KEYS]);
  return status ? status : copy(at, to[VALUES], from[VALUES], at->bytes[VALUES]);
}

static radixlab_status download(const stage *at, arrays result) {
  const radixlab_status status = copy(at, at->pinned[KEYS_ALT], result.keys, at->bytes[KEYS_ALT]);
  return status ? status : copy(at, at->pinned[VALUES_ALT], result.values, at->bytes[VALUES_ALT]);
}

/* So that a sort cannot pass by pointing at what the sort before it left there. */
static radixlab_status poison(const stage *at, slot keys, slot values) {
  const radixlab_status status = fill(at, at->own.at[keys], at->bytes[keys]);
  return status ? status : fill(at, at->own.at[values], at->bytes[values]);
}

static radixlab_status restore_pairs(const stage *at) {
  const bench_case *c = at->c;
  const radixlab_status status = copy(at, at->own.at[KEYS], at->own.at[INPUT], at->bytes[KEYS]);
  if (status || !at->bytes[VALUES]) return status;
  return number_values(c->device, at->own.at[VALUES], c->n, radixlab_value_bytes(c->value_type),
                       at->own.stream);
}

static radixlab_status restore_offsets(const stage *at) {
  return copy(at, at->own.at[OFFSETS], at->own.at[INPUT_OFFSETS], offset_bytes_of(at->c));
}

static radixlab_status flush_cache(const stage *at) {
  void *buffer = at->own.at[FLUSH];
  const size_t bytes = flush_bytes(at->s->w->machine, at->c->device);
  if (at->c->device == RADIXLAB_GPU) return fill(at, buffer, bytes);
  /* memset() may write around the cache. */
  for (size_t i = 0; i < bytes; i += 64) ((volatile char *)buffer)[i] = 0;
  return RADIXLAB_OK;
}

static radixlab_status set_stage(const stage *at) {
  const bool uploads = at->c->scope == SCOPE_TRANSFER;
  radixlab_status status = poison(at, KEYS_ALT, VALUES_ALT);
  if (!status) status = uploads ? poison(at, KEYS, VALUES) : restore_pairs(at);
  if (!status) status = restore_offsets(at);
  if (!status) status = flush_cache(at);
  if (at->c->impl && at->c->role != RADIXLAB_ROLE_TUNED)
    host_wake_threads(at->c->threads);
  else
    host_end_threads(at->c->threads);
  return status;
}

static radixlab_status call_alone(const stage *at, arrays *result) {
  if (at->s->marked) gpu_range_begin(at->c->op->name);
  const radixlab_status status = at->c->op->call(at->c, &at->own, result);
  if (at->s->marked) gpu_range_end();
  return status;
}

static radixlab_status call(const stage *at, arrays *result) {
  if (at->s->streams != USES_ANY_STREAM) return call_alone(at, result);
  radixlab_status status = device_wait_all(at->c->device);
  if (!status) status = call_alone(at, result);
  return status ? status : device_wait_all(at->c->device);
}

/* The host does not wait between the flush and the sort, so the events see a stream that is never idle. */
static radixlab_status time_by_events(const stage *at, arrays *result, double *ns) {
  radixlab_status status = gpu_timer_start(at->own.stream);
  if (!status) status = call(at, result);
  return status ? status : gpu_timer_stop(at->own.stream, ns);
}

static radixlab_status time_by_wall_clock(const stage *at, arrays *result, double *ns) {
  const bool transfers = at->c->scope == SCOPE_TRANSFER;
  radixlab_status status = device_wait(at->c->device, at->own.stream);
  const double start = now_ns();
  if (!status && transfers) status = transfer_input(at, at->own.at, at->pinned);
  if (!status) status = call(at, result);
  if (!status && transfers) status = download(at, *result);
  if (!status) status = device_wait(at->c->device, at->own.stream);
  *ns = now_ns() - start;
  return status;
}

static radixlab_status inspect(const stage *at, arrays result, finding *found) {
  const specimen s = at->c->op->specimen_of(at->c, &at->own, result);
  return examine(at->c->device, &s, at->own.stream, found);
}

static radixlab_status judge(const stage *at, arrays result, sample *t) {
  const bench_case *c = at->c;
  const arrays first = first_buffers(at->own.at), second = second_buffers(at->own.at);
  if ((result.keys != first.keys && result.keys != second.keys) ||
      (result.values != first.values && result.values != second.values)) {
    snprintf(t->fault, sizeof t->fault, "the result is in neither of the job's buffers");
    return RADIXLAB_OK;
  }
  finding found;
  const radixlab_status status = inspect(at, result, &found);
  if (status) return status;
  const bool must_be_stable = c->value_type && !case_has_feature(c, RADIXLAB_UNSTABLE);
  if (case_selects(c) && found.fingerprint != at->s->fingerprint)
    snprintf(t->fault, sizeof t->fault, "it wrote to its input");
  else if (case_selects(c) && found.misplaced != NOWHERE)
    snprintf(t->fault, sizeof t->fault,
             "the selection from segment %" PRIu64 " is not that slice of its %ssort", found.misplaced / c->k,
             must_be_stable ? "stable " : "");
  else if (found.fingerprint != at->s->fingerprint)
    snprintf(t->fault, sizeof t->fault, "the result does not hold the input's %s%s",
             at->bytes[VALUES] ? "pairs" : "keys", c->segments ? " in their segments" : "");
  else if (found.misplaced != NOWHERE)
    snprintf(t->fault, sizeof t->fault, "element %" PRIu64 " is out of order%s", found.misplaced,
             must_be_stable ? ", or has passed an equal key without RADIXLAB_UNSTABLE" : "");
  return RADIXLAB_OK;
}

radixlab_status prepare_samples(workspace *w, const bench_case *c, finding *input) {
  const sampler s = {.w = w, .c = c};
  const stage at = stage_of(&s);
  const arrays pairs = first_buffers(at.own.at);
  radixlab_status status = workspace_load(w, c);
  if (!status) status = restore_pairs(&at);
  if (!status && c->scope == SCOPE_TRANSFER) status = transfer_input(&at, at.pinned, at.own.at);
  return status ? status : inspect(&at, pairs, input);
}

radixlab_status take_sample(const sampler *s, sample *result) {
  const stage at = stage_of(s);
  *result = (sample){0};
  arrays sorted = {0};
  radixlab_status status = set_stage(&at);
  if (!status)
    status = (s->c->scope == SCOPE_DEVICE ? time_by_events : time_by_wall_clock)(&at, &sorted, &result->ns);
  result->ns = fmax(1, round(result->ns));
  /* Even after a failure, nothing of this sort's may still be running when a rival's sample begins. */
  const radixlab_status drained = device_wait_all(s->c->device);
  if (!status) status = drained;
  return status ? status : judge(&at, sorted, result);
}

/* The top bits 001 make any float key an ordinary positive number. */
static radixlab_status load_trial_input(const stage *at, const trial *t) {
  const bench_case *c = at->c;
  const uint64_t third_bit = word_sign_bit(c->key_bytes) >> 2;
  const numbering scrambled = {
      .stride = t->scramble, .first = t->scramble, .cleared = ~(third_bit - 1), .set = third_bit};
  radixlab_status status = restore_pairs(at);
  if (!status && t->scramble)
    status = gpu_number_values(scrambled, at->own.at[KEYS], c->n, c->key_bytes, at->own.stream);
  return status;
}

radixlab_status trial_examine_input(const sampler *s, trial *t) {
  const stage at = stage_of(s);
  const radixlab_status status = load_trial_input(&at, t);
  return status ? status : inspect(&at, first_buffers(at.own.at), &t->input);
}

/* Work that starts early finds no input yet, and work that ends late is not done when the result is read. */
radixlab_status run_trial(const sampler *s, const trial *t, sample *result) {
  sampler own = *s;
  own.fingerprint = t->input.fingerprint;
  const stage at = stage_of(&own);
  *result = (sample){0};
  arrays sorted = {0};
  radixlab_status status = poison(&at, KEYS, VALUES);
  if (!status) status = poison(&at, KEYS_ALT, VALUES_ALT);
  if (!status) status = restore_offsets(&at);
  if (!status) status = gpu_wait_all();
  if (!status) status = gpu_pause(at.own.stream, t->pause_us);
  if (!status) status = load_trial_input(&at, t);
  if (!status) status = call(&at, &sorted);
  if (!status) status = judge(&at, sorted, result);
  const radixlab_status drained = gpu_wait_all();
  return status ? status : drained;
}

/* The result is not verified, because leftover work could finish unnoticed while the verifier runs. */
radixlab_status time_leftover_work(const sampler *s, const trial *t, double *ns) {
  const stage at = stage_of(s);
  arrays sorted = {0};
  radixlab_status status = restore_offsets(&at);
  if (!status) status = load_trial_input(&at, t);
  if (!status) status = call(&at, &sorted);
  if (!status) status = gpu_wait(at.own.stream);
  const double stream_done = now_ns();
  const radixlab_status drained = gpu_wait_all();
  *ns = now_ns() - stream_done;
  return status ? status : drained;
}
