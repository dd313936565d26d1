/* How many threads a call may use and where, and each one's share of an array. */
#ifndef RADIXLAB_CPU_THREADS_H
#define RADIXLAB_CPU_THREADS_H

#include "radixlab.h"
#include <sched.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `wanted` threads, or for 0 the default, within the program's limit. */
int radixlab_cpu_threads(int wanted);

/* Whether the caller is itself one of the program's OpenMP threads, which should start no more. */
bool radixlab_cpu_nested(void);

/* If OpenMP has tied the caller to one processor, gives those that its other threads would run on. */
bool radixlab_cpu_places(cpu_set_t *processors);

static inline int threads_allowed(const radixlab_job *job) { return radixlab_cpu_threads(job->threads); }

/* Where share number `share` of `shares` equal ones starts. */
static inline size_t share_start(size_t count, size_t share, size_t shares) {
  return count / shares * share + count % shares * share / shares;
}

#ifdef __cplusplus
}
#endif

#endif
