/* A plugin of sorts with one planted fault each, all of which check must find. */
#include "radixlab.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TILE = 1000, SCRATCH_BYTES = 512 };

static radixlab_status right(radixlab_job *job) { return radixlab_sort(radixlab_find("serial"), job); }

static void swap(uint32_t *words, size_t a, size_t b) {
  const uint32_t word = words[a];
  words[a] = words[b];
  words[b] = word;
}

static radixlab_status idle(radixlab_job *job) { return (void)job, RADIXLAB_OK; }

static radixlab_status zeros(radixlab_job *job) {
  memset(job->keys, 0, job->count * sizeof(uint32_t));
  return RADIXLAB_OK;
}

static radixlab_status unstable(radixlab_job *job) {
  const radixlab_status status = right(job);
  const uint32_t *keys = job->sorted_keys;
  if (job->value_type == RADIXLAB_VALUES_U32 && keys[0] == keys[1]) swap(job->sorted_values, 0, 1);
  return status;
}

static radixlab_status ignores_range(radixlab_job *job) {
  if (job->value_type == RADIXLAB_NO_VALUES) job->begin_bit = 0;
  return right(job);
}

static radixlab_status overrun(radixlab_job *job) {
  ((uint32_t *)job->keys_alt)[job->count] = 0;
  return right(job);
}

static radixlab_status underrun(radixlab_job *job) {
  ((uint32_t *)job->keys)[-2] = 0;
  return right(job);
}

static radixlab_status scratch_overrun(radixlab_job *job) {
  ((char *)job->scratch)[SCRATCH_BYTES] = 0;
  return right(job);
}

static radixlab_status clean_scratch(radixlab_job *job) {
  return *(char *)job->scratch ? idle(job) : right(job);
}

static radixlab_status aligned(radixlab_job *job) {
  return (uintptr_t)job->keys % 16 ? idle(job) : right(job);
}

static radixlab_status tile_edge(radixlab_job *job) {
  return job->count == TILE + 1 ? zeros(job) : right(job);
}

static radixlab_status three_threads(radixlab_job *job) {
  return job->threads == 3 ? zeros(job) : right(job);
}

static radixlab_status lost(radixlab_job *job) {
  job->sorted_keys = NULL;
  return RADIXLAB_OK;
}

static radixlab_status copies_value(radixlab_job *job) {
  const radixlab_status status = right(job);
  const uint32_t *keys = job->sorted_keys;
  uint32_t *values = job->sorted_values;
  if (job->value_type == RADIXLAB_VALUES_U32 && keys[0] == keys[1]) values[0] = values[1];
  return status;
}

static radixlab_status joins_rows(radixlab_job *job) {
  if (job->row_length) job->row_length = job->count;
  return right(job);
}

static radixlab_status ignores_count(radixlab_job *job) {
  job->count_at = NULL;
  return right(job);
}

static radixlab_status clears_margin(radixlab_job *job) {
  const radixlab_status status = right(job);
  if (job->offsets && *(const uint32_t *)job->offsets) *(uint32_t *)job->keys ^= 1;
  return status;
}

static radixlab_status writes_offsets(radixlab_job *job) {
  const radixlab_status status = right(job);
  if (job->offsets) *(uint32_t *)job->offsets += 1;
  return status;
}

/* With a const input serial needs scratch, which this call allocates. */
static radixlab_status right_with_options(radixlab_job *job) {
  return radixlab_sort_host(radixlab_find("serial"), job);
}

static radixlab_status writes_input(radixlab_job *job) {
  const radixlab_status status = right_with_options(job);
  if (job->options & RADIXLAB_CONST_INPUT) *(uint32_t *)job->keys_in ^= 1;
  return status;
}

static radixlab_status skips_one_key(radixlab_job *job) {
  return job->count == 1 ? idle(job) : right_with_options(job);
}

static radixlab_status copies_margin(radixlab_job *job) {
  if (job->options & RADIXLAB_CONST_INPUT) memcpy(job->keys, job->keys_in, job->count * sizeof(uint32_t));
  return right_with_options(job);
}

static radixlab_status counts_across_rows(radixlab_job *job) {
  const radixlab_status status = right_with_options(job);
  if (job->options & RADIXLAB_ARGSORT && job->row_length && job->value_type == RADIXLAB_VALUES_U32)
    for (size_t i = 0; i < job->count; i++) ((uint32_t *)job->values)[i] += i - i % job->row_length;
  return status;
}

static radixlab_status ignores_nans(radixlab_job *job) {
  job->options = 0;
  return right(job);
}

static radixlab_status sorts_two(radixlab_job *job) {
  job->count = 2;
  return right_with_options(job);
}

/* Ignores RADIXLAB_STABLE, and puts -0.0 before +0.0. */
static radixlab_status orders_zeros(radixlab_job *job) {
  const radixlab_status status = right(job);
  uint32_t *keys = job->sorted_keys;
  for (size_t i = 1; i < job->count && !job->value_type && job->end_bit - job->begin_bit == 32; i++)
    if (keys[i - 1] == 0 && keys[i] == 1U << 31) swap(keys, i - 1, i);
  return status;
}

static radixlab_status copies_gaps(radixlab_job *job) {
  if (job->ends) memcpy(job->keys_alt, job->keys, job->count * sizeof(uint32_t));
  return right(job);
}

static radixlab_status clears_spare_values(radixlab_job *job) {
  if (job->ends && job->value_type) memset(job->values_alt, 0, job->count * sizeof(uint32_t));
  return right(job);
}

/* Takes each segment to run up to the next one's begin. */
static radixlab_status ignores_ends(radixlab_job *job) {
  if (job->ends && job->segment_count) {
    job->ends = (const char *)job->begins + radixlab_value_bytes(job->offset_type);
    job->segment_count--;
  }
  return right(job);
}

static radixlab_status declines(radixlab_job *job) {
  return job->count > 2 ? radixlab_fail(RADIXLAB_UNSUPPORTED, "not today") : right(job);
}

static radixlab_status crash(radixlab_job *job) { return (void)job, abort(), RADIXLAB_OK; }

static radixlab_status hang(radixlab_job *job) { return pause(), idle(job); }

static radixlab_status wrong_stream(radixlab_job *job) {
  job->stream = NULL;
  return radixlab_sort(radixlab_find("bitwise"), job);
}

/* naive waits for the host, which a graph cannot capture. */
static radixlab_status waits(radixlab_job *job) { return radixlab_sort(radixlab_find("naive"), job); }

static radixlab_status small_scratch(const radixlab_job *job, size_t *bytes) {
  return (void)job, *bytes = SCRATCH_BYTES, RADIXLAB_OK;
}

static radixlab_status ample_scratch(const radixlab_job *job, size_t *bytes) {
  *bytes = 4 * job->count + 4096;
  return RADIXLAB_OK;
}

static radixlab_status shape(const radixlab_job *job, radixlab_shape *found) {
  return (void)job, found->tiles[0] = TILE, RADIXLAB_OK;
}

static const struct {
  const char *name;
  radixlab_status (*sort)(radixlab_job *job);
  radixlab_device device;
} faults[] = {{"it's right", right, RADIXLAB_CPU},
              {"idle", idle, RADIXLAB_CPU},
              {"zeros", zeros, RADIXLAB_CPU},
              {"unstable", unstable, RADIXLAB_CPU},
              {"ignores-range", ignores_range, RADIXLAB_CPU},
              {"overrun", overrun, RADIXLAB_CPU},
              {"underrun", underrun, RADIXLAB_CPU},
              {"scratch-overrun", scratch_overrun, RADIXLAB_CPU},
              {"clean-scratch", clean_scratch, RADIXLAB_CPU},
              {"aligned", aligned, RADIXLAB_CPU},
              {"tile-edge", tile_edge, RADIXLAB_CPU},
              {"three-threads", three_threads, RADIXLAB_CPU},
              {"lost", lost, RADIXLAB_CPU},
              {"declines", declines, RADIXLAB_CPU},
              {"crash", crash, RADIXLAB_CPU},
              {"hang", hang, RADIXLAB_CPU},
              {"wrong-stream", wrong_stream, RADIXLAB_GPU},
              {"waits", waits, RADIXLAB_GPU}};

/* CPU sorts that declare more. */
static const struct {
  const char *name;
  radixlab_status (*sort)(radixlab_job *job);
  unsigned features;
} extras[] = {{"admits-unstable", unstable, RADIXLAB_UNSTABLE},
              {"copies-value", copies_value, RADIXLAB_UNSTABLE},
              {"joins-rows", joins_rows, RADIXLAB_SEGMENTS},
              {"ignores-count", ignores_count, RADIXLAB_COUNT_AT},
              {"clears-margin", clears_margin, RADIXLAB_SEGMENTS},
              {"writes-offsets", writes_offsets, RADIXLAB_SEGMENTS},
              {"writes-input", writes_input, RADIXLAB_TAKES_CONST_INPUT},
              {"skips-one-key", skips_one_key, RADIXLAB_TAKES_ARGSORT},
              {"copies-margin", copies_margin, RADIXLAB_TAKES_CONST_INPUT | RADIXLAB_SEGMENTS},
              {"counts-across-rows", counts_across_rows, RADIXLAB_TAKES_ARGSORT | RADIXLAB_SEGMENTS},
              {"ignores-nans", ignores_nans, RADIXLAB_TAKES_NANS_LAST},
              {"orders-zeros", orders_zeros, RADIXLAB_TAKES_STABLE},
              {"copies-gaps", copies_gaps, RADIXLAB_SEGMENTS | RADIXLAB_SEGMENT_ENDS},
              {"clears-spare-values", clears_spare_values, RADIXLAB_SEGMENTS | RADIXLAB_SEGMENT_ENDS},
              {"ignores-ends", ignores_ends, RADIXLAB_SEGMENTS | RADIXLAB_SEGMENT_ENDS}};

enum { EXTRAS = sizeof extras / sizeof *extras };
enum { FAULTS = sizeof faults / sizeof *faults };

const radixlab_impl *const *radixlab_plugin(void) {
  static radixlab_impl impls[FAULTS + EXTRAS];
  static const radixlab_impl *list[FAULTS + EXTRAS + 2];
  for (size_t i = 0; i < FAULTS; i++) {
    const int on_gpu = faults[i].device == RADIXLAB_GPU;
    impls[i] = (radixlab_impl){.size = sizeof(radixlab_impl),
                               .name = faults[i].name,
                               .summary = "a planted fault",
                               .device = faults[i].device,
                               .key_types = 1 << RADIXLAB_U32,
                               .features = on_gpu ? RADIXLAB_CAPTURE
                                                  : RADIXLAB_PAIRS | RADIXLAB_BIT_RANGES | RADIXLAB_THREADS,
                               .scratch_bytes = on_gpu ? ample_scratch : small_scratch,
                               .sort = faults[i].sort,
                               .shape = shape};
    list[i] = &impls[i];
  }
  for (size_t i = 0; i < EXTRAS; i++) {
    radixlab_impl *impl = &impls[FAULTS + i];
    *impl = impls[0];
    impl->name = extras[i].name;
    impl->sort = extras[i].sort;
    impl->features |= extras[i].features;
    if (impl->features & RADIXLAB_TAKES_NANS_LAST) impl->key_types = 1 << RADIXLAB_F16;
    if (impl->features & RADIXLAB_TAKES_STABLE) impl->key_types = 1 << RADIXLAB_F32;
    list[FAULTS + i] = impl;
  }
  /* It declares nothing, so no case made for a feature or a tile applies to it. */
  static const radixlab_impl two = {.size = sizeof two,
                                    .name = "sorts-two",
                                    .summary = "a planted fault",
                                    .key_types = 1 << RADIXLAB_U32,
                                    .sort = sorts_two};
  list[FAULTS + EXTRAS] = &two;
  return list;
}
