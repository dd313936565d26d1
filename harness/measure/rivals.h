/* In the worker: measures a set of rivals, which share a job, a device and a scope. */
#ifndef RADIXLAB_MEASURE_RIVALS_H
#define RADIXLAB_MEASURE_RIVALS_H

#include "workspace.h"

/* In shared memory: where the worker is, so that the supervisor knows whom to blame for its end. */
typedef struct worker_position {
  _Atomic(const bench_case *) rivals;  /* the first of those being measured */
  _Atomic(const bench_case *) running; /* whose code is running; null while it is the harness's own */
} worker_position;

/* The worker's exit status when the CUDA context is lost and a new worker has to go on. */
enum { WORKER_SPENT = 75 };

/* Finishes cases[first..end), learning from the cases before them how slow each sort is. */
void measure_rivals(workspace *w, worker_position *now, const bench_case *cases, size_t first, size_t end);

#endif
