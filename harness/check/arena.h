/* A job's five buffers on its device, each between two guard zones. */
#ifndef RADIXLAB_HARNESS_CHECK_ARENA_H
#define RADIXLAB_HARNESS_CHECK_ARENA_H

#include "case.h"

enum { KEYS, KEYS_ALT, VALUES, VALUES_ALT, SCRATCH, BUFFERS };

typedef struct guarded {
  char *allocation;
  size_t before, bytes, after;
} guarded;

typedef struct arena {
  const radixlab_impl *impl;
  radixlab_job job;
  guarded buffers[BUFFERS];
  void *input, *input_values; /* on the host, from arena_load() */
} arena;

/* Close an arena whether or not it opened. For SCENARIO_STREAMS and SCENARIO_GRAPH it has a stream of its
 * own. Every function here waits for that stream alone. */
radixlab_status arena_open(arena *space, const radixlab_impl *impl, const radixlab_job *given,
                           check_scenario scenario);
void arena_close(arena *space);

/* Puts an input into the first buffers, and fills the others with rubbish. */
radixlab_status arena_load(arena *space, size_t input, uint64_t seed);

/* After a sort: whether it ran, named one of its buffers as the result, and left the guard zones alone. */
radixlab_status arena_inspect(const arena *space);

/* That, and whether the result is right for the loaded input. */
radixlab_status arena_judge(arena *space);

#endif
