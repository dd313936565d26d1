/* A job's buffers on its device, each between two guard zones. */
#ifndef RADIXLAB_HARNESS_CHECK_ARENA_H
#define RADIXLAB_HARNESS_CHECK_ARENA_H

#include "case.h"

enum { KEYS, KEYS_ALT, VALUES, VALUES_ALT, SCRATCH, OFFSETS, COUNT_AT, BUFFERS };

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
  radixlab_job job;
  guarded buffers[BUFFERS];
  void *input, *input_values; /* on the host, from arena_load() */
  void *offsets;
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

/* Puts an input into the first buffers, and fills the others with rubbish. Each round has other keys and
 * another count. After round 0 the offsets are of another layout, with the same number of segments. */
radixlab_status arena_load(arena *space, size_t input, size_t round);

/* After a sort: whether it ran, named one of its buffers as the result, and left the guard zones, the
 * offsets and the count alone. */
radixlab_status arena_inspect(const arena *space);

/* That, and whether the result is right for the loaded input. */
radixlab_status arena_judge(arena *space);

/* After a refusal: whether the first buffers still hold the loaded input. */
radixlab_status arena_judge_untouched(arena *space);

#endif
