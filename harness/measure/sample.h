/* One sample: restore the input, flush the cache, time the sort, verify its result. */
#ifndef RADIXLAB_MEASURE_SAMPLE_H
#define RADIXLAB_MEASURE_SAMPLE_H

#include "workspace.h"

/* Once for a set of rivals, of which c is any: loads their keys and takes the input's fingerprint. */
radixlab_status prepare_turns(workspace *w, const bench_case *c, uint64_t *fingerprint);

typedef struct turn {
  double ns;
  char fault[120]; /* what is wrong with the result; empty if nothing is */
} turn;

radixlab_status take_turn(workspace *w, const bench_case *c, uint64_t fingerprint, turn *result);

#endif
