/* Judges a result by the contract alone: it shares no code with the library. */
#ifndef RADIXLAB_HARNESS_CHECK_REFERENCE_H
#define RADIXLAB_HARNESS_CHECK_REFERENCE_H

#include "radixlab.h"
#include <stdbool.h>
#include <stdint.h>

/* Host arrays. The input's values were those of make_input(). */
typedef struct sort_result {
  const radixlab_job *job; /* with an explicit end_bit, and with its segments and count_at on the host */
  const void *input, *keys, *values; /* no keys with RADIXLAB_ONLY_INDICES */
  bool unstable;                     /* ties may be in any order */
  bool second_buffers; /* the result is in them, so what lies outside the segments is not there to see */
  uint64_t rubbish;    /* what filled an output that held no input */
  bool unsorted;       /* a selection may be in any order */
} sort_result;

/* RADIXLAB_OK, or CHECK_WRONG with the first fault as the message. */
radixlab_status judge(const sort_result *result);
radixlab_status judge_selection(const sort_result *result);

typedef struct span {
  size_t begin, end;
} span;

size_t count_segments(const radixlab_job *job);

/* Cut short by count_at. An empty one is 0 to 0. */
span segment_at(const radixlab_job *job, size_t i);

/* Adds to the last error which segment it is about, if the job has any. */
radixlab_status blame_segment(radixlab_status status, const radixlab_job *job, size_t i);

/* How a job orders keys. */
typedef struct ordering {
  bool is_signed, is_float, descending;
  uint64_t nans_above; /* with NaNs last, the greatest magnitude that is a number */
  uint64_t half;       /* the sign bit, and so the rank of zero in a signed type */
  uint64_t range;
} ordering;

ordering ordering_of(const radixlab_job *job);

/* Keys must come out by ascending rank. */
static inline uint64_t rank_by(const ordering *by, uint64_t key) {
  if (by->is_float) {
    const uint64_t magnitude = key & (by->half - 1);
    const bool negative = key > by->half; /* so -0.0 counts as +0.0 */
    key = negative ? by->half - 1 - magnitude : by->half + magnitude;
    if (magnitude > by->nans_above) key = UINT64_MAX;
  } else if (by->is_signed) {
    key += by->half;
  }
  return by->descending ? by->range - (key & by->range) : key & by->range;
}

#endif
