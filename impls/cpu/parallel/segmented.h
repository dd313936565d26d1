#ifndef RADIXLAB_PARALLEL_SEGMENTED_H
#define RADIXLAB_PARALLEL_SEGMENTED_H

#include "stretches.h"

/* Sorts each of the job's segments into the first buffers. */
void radixlab_cpu_sort_segments(const sorter *sort, team crew, const radixlab_job *job, extent keys);

#endif
