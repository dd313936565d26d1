#include "workspace.h"
#include "machine/device.h"
#include "machine/gpu.h"
#include "machine/host.h"
#include "plan/axes.h"
#include "text.h"
#include <string.h>

radixlab_status size_up_case(const bench_case *c, uint64_t seed) {
  c->outcome->segment_count = layout_offsets(c->segments, seed, c->n, NULL, 0);
  return c->op->scratch_bytes(c, &c->outcome->scratch_bytes);
}

size_t offset_bytes_of(const bench_case *c) {
  size_t bytes[SLOTS] = {0};
  c->op->buffer_bytes(c, bytes);
  return bytes[OFFSETS];
}

/* The GPU's flush also keeps the stream busy while the host queues the sort, so it has a floor. */
size_t flush_bytes(const machine *m, radixlab_device device) {
  const size_t least = (size_t)256 << 20;
  if (device == RADIXLAB_CPU) return 2 * m->cpu_l2_bytes;
  return 2 * m->gpu.l2_bytes > least ? 2 * m->gpu.l2_bytes : least;
}

memory_need need_of(const bench_case *c, const machine *m) {
  memory_need need = {0};
  size_t *own = need.bytes[c->device], *host = need.bytes[ON_HOST];
  c->op->buffer_bytes(c, own);
  if (c->scope == SCOPE_TRANSFER)
    for (slot s = KEYS; s <= VALUES_ALT; s++) need.bytes[PINNED][s] = own[s];
  own[INPUT] = c->n * c->key_bytes;
  host[INPUT] = c->input ? 0 : own[INPUT];
  host[INPUT_OFFSETS] = own[INPUT_OFFSETS] = own[OFFSETS];
  own[SCRATCH] = c->outcome->scratch_bytes;
  own[FLUSH] = flush_bytes(m, c->device);
  return need;
}

void need_include(memory_need *need, const memory_need *other) {
  for (place p = 0; p < PLACES; p++)
    for (slot s = 0; s < SLOTS; s++)
      if (other->bytes[p][s] > need->bytes[p][s]) need->bytes[p][s] = other->bytes[p][s];
}

static radixlab_device owner_of(place p) { return p == ON_GPU ? RADIXLAB_GPU : RADIXLAB_CPU; }

size_t need_total(const memory_need *need, radixlab_device device) {
  size_t total = 0;
  for (place p = 0; p < PLACES; p++)
    for (slot s = 0; s < SLOTS; s++)
      if (owner_of(p) == device && __builtin_add_overflow(total, need->bytes[p][s], &total)) return SIZE_MAX;
  return total;
}

radixlab_status workspace_admit(workspace *w, const memory_need *need) {
  static const radixlab_device devices[] = {RADIXLAB_GPU, RADIXLAB_CPU};
  for (size_t i = 0; i < 2; i++) {
    const radixlab_device d = devices[i];
    const size_t total = need_total(need, d);
    if (total && !w->capacity[d]) w->capacity[d] = d == RADIXLAB_GPU ? gpu_free_bytes() : host_free_bytes();
    if (total > w->capacity[d])
      return radixlab_fail(RADIXLAB_NO_MEMORY, "needs %s of %s memory, and %s is free",
                           bytes_text(total).text, d == RADIXLAB_GPU ? "GPU" : "host",
                           bytes_text(w->capacity[d]).text);
  }
  return RADIXLAB_OK;
}

static void release(workspace *w, place p, slot s) {
  if (!w->at[p][s]) return;
  if (p == ON_HOST) host_free(w->at[p][s], w->held.bytes[p][s]);
  if (p == ON_GPU) gpu_free(w->at[p][s]);
  if (p == PINNED) gpu_free_pinned(w->at[p][s]);
  if (s == INPUT) w->loaded[owner_of(p)] = NULL;
  w->at[p][s] = NULL;
  w->held.bytes[p][s] = 0;
}

static radixlab_status grow(workspace *w, place p, slot s, size_t bytes) {
  if (bytes <= w->held.bytes[p][s]) return RADIXLAB_OK;
  release(w, p, s);
  void *memory = NULL;
  radixlab_status status = RADIXLAB_OK;
  if (p == ON_GPU) status = gpu_allocate(bytes, &memory);
  if (p == PINNED) status = gpu_allocate_pinned(bytes, &memory);
  if (p == ON_HOST) memory = host_allocate(bytes);
  if (status) return status;
  if (!memory)
    return radixlab_fail(RADIXLAB_NO_MEMORY, "cannot allocate %s of host memory", bytes_text(bytes).text);
  if (p == ON_HOST && s == SCRATCH) host_fill(memory, 0, bytes); /* no page fault is to be timed */
  w->at[p][s] = memory;
  w->held.bytes[p][s] = bytes;
  return RADIXLAB_OK;
}

/* Leftovers of larger cases may fill half of a device: the rest is for sorts that allocate for themselves. */
static void trim(workspace *w, const memory_need *need) {
  memory_need after = w->held;
  need_include(&after, need);
  for (place p = 0; p < PLACES; p++)
    for (slot s = 0; s < SLOTS; s++)
      if (need_total(&after, owner_of(p)) > w->capacity[owner_of(p)] / 2 &&
          w->held.bytes[p][s] != need->bytes[p][s])
        release(w, p, s);
}

radixlab_status workspace_reserve(workspace *w, const memory_need *need) {
  trim(w, need);
  radixlab_status status = RADIXLAB_OK;
  if (need_total(need, RADIXLAB_GPU) && !w->stream) status = gpu_stream_create(&w->stream);
  for (place p = 0; p < PLACES; p++)
    for (slot s = 0; s < SLOTS && !status; s++) status = grow(w, p, s, need->bytes[p][s]);
  return status;
}

static bool holds(const workspace *w, radixlab_device device, const bench_case *c) {
  return w->loaded[device] && case_compare(w->loaded[device], c, SAME_KEYS) == 0;
}

static void *host_keys(const workspace *w, const bench_case *c) {
  return c->input ? c->input->keys : w->at[ON_HOST][INPUT];
}

static radixlab_status load_keys(workspace *w, const bench_case *c) {
  if (holds(w, c->device, c)) return RADIXLAB_OK;
  const size_t bytes = c->n * c->key_bytes;
  if (!c->input && !holds(w, RADIXLAB_CPU, c)) {
    generate_keys(c->dist, c->key_type, w->seed, w->at[ON_HOST][INPUT],
                  bytes / radixlab_key_bytes(c->key_type));
    w->loaded[RADIXLAB_CPU] = c;
  }
  if (c->device == RADIXLAB_CPU) return RADIXLAB_OK;
  const radixlab_status status =
      device_copy(RADIXLAB_GPU, w->at[ON_GPU][INPUT], host_keys(w, c), bytes, w->stream);
  w->loaded[RADIXLAB_GPU] = status ? NULL : c;
  return status;
}

static radixlab_status load_offsets(const workspace *w, const bench_case *c) {
  void *offsets = w->at[ON_HOST][INPUT_OFFSETS];
  layout_offsets(c->segments, w->seed, c->n, offsets, radixlab_value_bytes(case_offset_type(c)));
  if (c->device == RADIXLAB_CPU) return RADIXLAB_OK;
  return device_copy(RADIXLAB_GPU, w->at[ON_GPU][INPUT_OFFSETS], offsets, offset_bytes_of(c), w->stream);
}

radixlab_status workspace_load(workspace *w, const bench_case *c) {
  const radixlab_status status = load_keys(w, c);
  return status ? status : load_offsets(w, c);
}

bool workspace_has_nan(const workspace *w, const bench_case *c) {
  const key_traits type = key_traits_of(c->key_type);
  const void *keys = host_keys(w, c);
  size_t nans = 0;
  if (type.reads_as != KEY_FLOAT) return false;
#pragma omp parallel for reduction(+ : nans)
  for (size_t i = 0; i < c->n; i++) nans += key_is_nan(type, word_at(keys, type.bytes, i));
  return nans > 0;
}

buffers workspace_buffers(const workspace *w, const bench_case *c) {
  buffers b = {.stream = c->device == RADIXLAB_GPU ? w->stream : NULL};
  memcpy(b.at, w->at[c->device], sizeof b.at);
  if (c->device == RADIXLAB_CPU) b.at[INPUT] = host_keys(w, c);
  return b;
}
