/* Runs `parallel` with a chosen instruction set and holds the result against `serial`. */
#ifndef RADIXLAB_TESTS_CPU_TRIAL_H
#define RADIXLAB_TESTS_CPU_TRIAL_H

#include "cpu/parallel/parallel.h"
#include "cpu/parallel/sorter.h"

/* The instruction sets that this processor has, ending with null. */
const kernels *const *usable_kernels(void);

/* A job with end_bit resolved and no buffers. */
radixlab_job trial_job(radixlab_key_type key_type, radixlab_value_type value_type, size_t count, int threads);

/* The same numbers in every run. */
uint64_t next_random(void);

/* A trial_job() of any types, order, bit range, options and number of threads. */
radixlab_job random_job(size_t count);

/* The job as a selection, with the options that validation would add. */
radixlab_job as_selection(radixlab_job job, size_t first, size_t k);

/* Whether each of `sets` sorts a copy of keys as `serial` does, and writes nothing between the segments. Says
 * what failed, under `label`, if not. The buffers start `offset` elements into their allocations and end with
 * them, and the scratch is dirty. */
bool sorts_rightly(const char *label, radixlab_job job, const void *keys, size_t offset,
                   const kernels *const *sets);

#endif
