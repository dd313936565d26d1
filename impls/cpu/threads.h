/* How many threads a job may use, and each one's share of an array. */
#ifndef RADIXLAB_CPU_THREADS_H
#define RADIXLAB_CPU_THREADS_H

#include "radixlab.h"
#include <omp.h>

static inline int threads_allowed(const radixlab_job *job) {
  return job->threads ? job->threads : omp_get_max_threads();
}

/* Where share number `share` of `shares` equal ones starts. */
static inline size_t share_start(size_t count, size_t share, size_t shares) {
  return count / shares * share + count % shares * share / shares;
}

#endif
