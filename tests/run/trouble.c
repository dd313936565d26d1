/* A plugin of CPU sorts that go wrong, or take a known time, for the harness to notice. */
#include "radixlab.h"
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static radixlab_status scratch(const radixlab_job *job, size_t *bytes) {
  radixlab_job plain = *job;
  plain.block = 0;
  return radixlab_scratch_bytes(radixlab_find("serial"), &plain, bytes);
}

static radixlab_status sort_well(radixlab_job *job) {
  job->block = 0;
  return radixlab_sort(radixlab_find("serial"), job);
}

static radixlab_status sort_after(radixlab_job *job, long microseconds) {
  nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000}, NULL);
  return sort_well(job);
}

static radixlab_status ignores_options(radixlab_job *job) {
  job->options = 0;
  return sort_well(job);
}

static radixlab_status idle(radixlab_job *job) {
  (void)job;
  return RADIXLAB_OK;
}

static radixlab_status zeros(radixlab_job *job) {
  memset(job->keys, 0, job->count * sizeof(uint32_t));
  return RADIXLAB_OK;
}

/* Hopes that the sort before it left its result in the second buffer. */
static radixlab_status stale(radixlab_job *job) {
  job->sorted_keys = job->keys_alt;
  return RADIXLAB_OK;
}

static radixlab_status leaves_both_sorted(radixlab_job *job) {
  const radixlab_status status = sort_well(job);
  void *other = job->sorted_keys == job->keys ? job->keys_alt : job->keys;
  memcpy(other, job->sorted_keys, job->count * sizeof(uint32_t));
  return status;
}

static radixlab_status elsewhere(radixlab_job *job) {
  job->sorted_keys = NULL;
  return RADIXLAB_OK;
}

static radixlab_status swaps_ties(radixlab_job *job) {
  const radixlab_status status = sort_well(job);
  uint32_t *keys = job->sorted_keys, *values = job->sorted_values;
  for (size_t i = job->count - 1; values && i > 0; i--) {
    if (keys[i - 1] != keys[i]) continue;
    const uint32_t held = values[i];
    values[i] = values[i - 1];
    values[i - 1] = held;
    break;
  }
  return status;
}

static radixlab_status mixes_values(radixlab_job *job) {
  const radixlab_status status = sort_well(job);
  uint32_t *values = job->sorted_values;
  values[0] = values[1];
  return status;
}

static radixlab_status sorts_it_all(radixlab_job *job) {
  job->end_bit = RADIXLAB_ALL_BITS;
  job->row_length = job->segment_count = 0;
  job->offsets = NULL;
  return sort_well(job);
}

static radixlab_status wrong_once(radixlab_job *job) {
  static int calls;
  return ++calls == 3 ? RADIXLAB_OK : sort_well(job);
}

static radixlab_status segfaults(radixlab_job *job) {
  if (job->count == 2000) raise(SIGSEGV);
  return sort_well(job);
}

static radixlab_status exits(radixlab_job *job) {
  (void)job;
  exit(0);
}

static radixlab_status hangs(radixlab_job *job) {
  while (job->count == 2000) pause();
  return sort_well(job);
}

static radixlab_status gives_up(radixlab_job *job) {
  return radixlab_fail(RADIXLAB_DEVICE_ERROR, "=%zu, \"quoted\"\nand a second line", job->count);
}

/* Appends its name and a hash of its input to the file that TROUBLE_LOG names. */
static radixlab_status record(radixlab_job *job, const char *name) {
  uint64_t hash = 0;
  for (size_t i = 0; i < job->count; i++) {
    hash = hash * 1000003 + ((const uint32_t *)job->keys)[i];
    if (job->values) hash = hash * 1000003 + ((const uint32_t *)job->values)[i];
  }
  const char *path = getenv("TROUBLE_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (!log) return radixlab_fail(RADIXLAB_INVALID, "TROUBLE_LOG names no file");
  fprintf(log, "%s %" PRIx64 "\n", name, hash);
  fclose(log);
  return sort_well(job);
}

static radixlab_status records_a(radixlab_job *job) { return record(job, "a"); }
static radixlab_status records_b(radixlab_job *job) { return record(job, "b"); }

/* Waits at size 5000 for as long as the file that TROUBLE_GATE names exists. */
static radixlab_status gated(radixlab_job *job) {
  const char *gate = getenv("TROUBLE_GATE");
  while (job->count == 5000 && gate && access(gate, F_OK) == 0) usleep(10000);
  return sort_well(job);
}

static radixlab_status slow(radixlab_job *job) { return sort_after(job, 20 * (long)job->count); }

/* Block 64 is by far the best below 1000 keys, and 256 from there on. */
static radixlab_status blocky(radixlab_job *job) {
  return sort_after(job, job->block == (job->count < 1000 ? 64 : 256) ? 0 : 20000);
}

static radixlab_status shape(const radixlab_job *job, radixlab_shape *found) {
  found->occupancy = job->block == 32 ? 0.25 : job->block == 64 ? 0.48 : 0.5;
  return RADIXLAB_OK;
}

static radixlab_status explain(const radixlab_job *job, const char *card, char *text, size_t bytes) {
  if (card && strcmp(card, "small") != 0) return radixlab_fail(RADIXLAB_INVALID, "the only card is small");
  snprintf(text, bytes, "%zu keys, %zu segments, options %u, block %d, %d shared, on %s", job->count,
           job->segment_count, job->options, job->block, job->shared_limit, card ? card : "this one");
  return RADIXLAB_OK;
}

/* Appends the job's count and its segments' lengths to the file that TROUBLE_LOG names. */
static radixlab_status records_lengths(radixlab_job *job) {
  const uint32_t *begins = job->ends ? job->begins : job->offsets, *ends = job->ends ? job->ends : begins + 1;
  const char *path = getenv("TROUBLE_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (!log) return radixlab_fail(RADIXLAB_INVALID, "TROUBLE_LOG names no file");
  fprintf(log, "%zu", job->count);
  for (size_t i = 0; i < job->segment_count; i++) fprintf(log, " %u", ends[i] - begins[i]);
  fputc('\n', log);
  fclose(log);
  return sort_well(job);
}

static radixlab_status sorts_padding(radixlab_job *job) {
  job->row_length = job->count / job->segment_count;
  job->segment_count = 0;
  job->begins = job->ends = NULL;
  return sort_well(job);
}

static const int blocks[] = {32, 64, 256, 0};

#define TROUBLE(...) TROUBLE_WITH(0, __VA_ARGS__)
#define TROUBLE_WITH(feature, label, function, ...)                                                          \
  &(const radixlab_impl) {                                                                                   \
    .size = sizeof(radixlab_impl), .name = (label), .summary = "a test sort",                                \
    .key_types = 1 << RADIXLAB_U32 | 1 << RADIXLAB_F32,                                                      \
    .features = RADIXLAB_PAIRS | RADIXLAB_BIT_RANGES | RADIXLAB_SEGMENTS | (feature),                        \
    .scratch_bytes = scratch, .sort = (function), __VA_ARGS__                                                \
  }

static const radixlab_impl *const impls[] = {
    TROUBLE("idle", idle),
    TROUBLE("zeros", zeros),
    TROUBLE("stale", stale),
    TROUBLE("leaves-both-sorted", leaves_both_sorted),
    TROUBLE("elsewhere", elsewhere),
    TROUBLE("swaps-ties", swaps_ties),
    TROUBLE_WITH(RADIXLAB_UNSTABLE, "admits-swaps", swaps_ties),
    TROUBLE_WITH(RADIXLAB_UNSTABLE, "mixes-values", mixes_values),
    TROUBLE_WITH(RADIXLAB_NO_NANS, "no-nans", sort_well),
    TROUBLE_WITH(RADIXLAB_TAKES_CONST_INPUT | RADIXLAB_TAKES_ARGSORT | RADIXLAB_TAKES_NANS_LAST,
                 "ignores-options", ignores_options),
    TROUBLE("sorts-it-all", sorts_it_all),
    TROUBLE("wrong-once", wrong_once),
    TROUBLE("segfaults", segfaults),
    TROUBLE("exits", exits),
    TROUBLE("hangs", hangs),
    TROUBLE("gives-up", gives_up),
    TROUBLE("records-a", records_a),
    TROUBLE("records-b", records_b),
    TROUBLE("gated", gated),
    TROUBLE("slow", slow),
    TROUBLE("=odd\"name", sort_well),
    TROUBLE("blocky", blocky, .blocks = blocks, .default_block = 32, .shape = shape, .explain = explain),
    TROUBLE("shapeless", blocky, .blocks = blocks, .default_block = 32),
    TROUBLE_WITH(RADIXLAB_SEGMENT_ENDS, "records-lengths", records_lengths),
    TROUBLE_WITH(RADIXLAB_SEGMENT_ENDS, "sorts-padding", sorts_padding),
    NULL};

const radixlab_impl *const *radixlab_plugin(void) { return impls; }
