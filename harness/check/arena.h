/* A job's buffers on its device, each between two guard zones. */
#ifndef RADIXLAB_HARNESS_CHECK_ARENA_H
#define RADIXLAB_HARNESS_CHECK_ARENA_H

#include "case.h"

/* A job has only those that its options call for. SPARE is not the sort's: it holds keys for a scenario. */
enum { KEYS, KEYS_ALT, VALUES, VALUES_ALT, KEYS_IN, VALUES_IN, SPARE, SCRATCH, OFFSETS, COUNT_AT, BUFFERS };

typedef struct guarded {
  char *allocation;
  size_t before, bytes, after;
} guarded;

/* What a case says beyond its job. */
typedef struct arena_plan {
  check_scenario scenario;
  layout segments;
  uint64_t seed;
} arena_plan;

typedef struct arena {
  const radixlab_impl *impl;
  arena_plan plan;
  radixlab_job job; /* as a caller would write it */
  unsigned options; /* the job's, with those that a selection implies */
  guarded buffers[BUFFERS];
  void *input, *input_values; /* on the host, from arena_load() */
  void *offsets;
  unsigned char rubbish;
  union {
    uint32_t u32;
    uint64_t u64;
  } count_at;
} arena;

/* Close an arena whether or not it opened. For SCENARIO_STREAMS and SCENARIO_GRAPH it has a stream of its
 * own. Every function here then waits for that stream alone, and otherwise for the whole device. */
radixlab_status arena_open(arena *space, const radixlab_impl *impl, const radixlab_job *given,
                           const arena_plan *plan);
void arena_close(arena *space);

static inline void *arena_buffer(const arena *space, size_t which) {
  const guarded *buffer = &space->buffers[which];
  return buffer->allocation ? buffer->allocation + buffer->before : NULL;
}

/* The buffer from which the sort reads its keys. */
static inline size_t arena_source(const arena *space) {
  return space->options & RADIXLAB_CONST_INPUT ? KEYS_IN : KEYS;
}

static inline bool arena_has_offsets(const arena *space) { return space->job.offsets || space->job.ends; }

/* Puts an input where the sort reads it, and fills the other buffers with rubbish. Each round has other keys
 * and another count. After round 0 the segments have other lengths, but are as many. */
radixlab_status arena_load(arena *space, size_t input, size_t round);

/* After a sort: whether it ran, named one of its buffers as the result, and left the guard zones and
 * what it may only read alone. */
radixlab_status arena_inspect(const arena *space);

/* That, and whether the result is right for the loaded input. */
radixlab_status arena_judge(arena *space);

/* After a refusal: whether the first buffers still hold what was loaded. */
radixlab_status arena_judge_untouched(arena *space);

#endif
