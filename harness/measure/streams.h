/* Finds out by trial which stream a plugin's GPU sort works on, so that the clock covers all of its work. */
#ifndef RADIXLAB_MEASURE_STREAMS_H
#define RADIXLAB_MEASURE_STREAMS_H

#include "sample.h"

/* Whether the case's sort is not known to keep to job.stream. `radixlab check` proves it for the built-in
 * ones. */
bool needs_stream_trials(const bench_case *c);

/* Sets s->streams. The sort has already been right once, with USES_ANY_STREAM, in `sort_ns`. If its time
 * cannot be taken in the case's scope, this returns RADIXLAB_UNSUPPORTED with the cause. If it is wrong on
 * the trial's keys whatever the stream, last->fault says how. */
radixlab_status find_stream_use(sampler *s, double sort_ns, sample *last);

#endif
