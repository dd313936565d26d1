/* The entry of `parallel`. Its files call only those on later lines:
 *
 *   parallel            threads, instruction set and scratch
 *   segmented, select   the two jobs on segments
 *   stretches, pack     dealing segments to threads, and sorting short ones together
 *   routes              the choice of route for an array or a segment
 *   tally, narrow       the routes that count keys
 *   pieces              the top-down recursion
 *   leaf                a piece in the cache
 *   passes              a pass over a piece in memory
 *   kernels             the inner loops */
#ifndef RADIXLAB_PARALLEL_PARALLEL_H
#define RADIXLAB_PARALLEL_PARALLEL_H

#include "kernels.h"

/* Runs a validated job with the given kernels. */
void radixlab_cpu_sort(radixlab_job *job, const kernels *with);

#endif
