/* One sample: restore the input, flush the cache, time the operation, verify its result. */
#ifndef RADIXLAB_MEASURE_SAMPLE_H
#define RADIXLAB_MEASURE_SAMPLE_H

#include "workspace.h"

/* Where a GPU sort's work goes, which decides how it is timed. streams.h finds out. */
typedef enum stream_use {
  USES_JOB_STREAM,     /* as the API asks; it is given a stream that the default one does not wait for */
  USES_DEFAULT_STREAM, /* or one that synchronises with it; it is given the default stream */
  USES_ANY_STREAM      /* the whole device must be idle before it and after it */
} stream_use;

/* What a sample needs. */
typedef struct sampler {
  const workspace *w;
  const bench_case *c;
  stream_use streams;
  uint64_t fingerprint; /* the input's */
  bool marked;          /* for a profiler, with a range around the call */
} sampler;

typedef struct sample {
  double ns;
  char fault[120]; /* what is wrong with the result; empty if nothing is */
} sample;

/* Loads the case's input, and examines it as if it were a result. */
radixlab_status prepare_samples(workspace *w, const bench_case *c, finding *input);

radixlab_status take_sample(const sampler *s, sample *result);

/* An untimed run on the GPU that is right only if all of the sort's work is ordered within its stream. */
typedef struct trial {
  size_t pause_us;   /* the input arrives on the stream this late */
  uint64_t scramble; /* unless 0, the keys are not the case's but scrambled with this odd number */
  finding input;     /* set by trial_examine_input() */
} trial;

radixlab_status trial_examine_input(const sampler *s, trial *t);

radixlab_status run_trial(const sampler *s, const trial *t, sample *result);

/* Sorts the trial's input, and finds how long the device stays busy after the stream has finished. */
radixlab_status time_leftover_work(const sampler *s, const trial *t, double *ns);

#endif
