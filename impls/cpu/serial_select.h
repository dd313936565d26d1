#ifndef RADIXLAB_CPU_SERIAL_SELECT_H
#define RADIXLAB_CPU_SERIAL_SELECT_H

#include "segments.h"

/* Copies the `count` keys that a stable sort of the segment would put from job->first on, in their input
 * order. If the job has a value_type, it writes their positions too. The segment must have those keys. */
void radixlab_serial_pick(const radixlab_job *job, segment part, size_t count, void *keys, void *positions);

#endif
