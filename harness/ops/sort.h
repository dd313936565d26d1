/* The operations that call radixlab_sort(): sort, argsort and select. */
#ifndef RADIXLAB_OPS_SORT_H
#define RADIXLAB_OPS_SORT_H

#include "operation.h"

/* The case's job, with no buffers but the offsets, which may be null too. */
radixlab_job sort_job(const bench_case *c, const void *offsets);

#endif
