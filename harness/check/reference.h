/* Judges a result by the contract alone: it shares no code with the library. */
#ifndef RADIXLAB_HARNESS_CHECK_REFERENCE_H
#define RADIXLAB_HARNESS_CHECK_REFERENCE_H

#include "radixlab.h"
#include <stdbool.h>
#include <stdint.h>

/* Host arrays. The input's values were those of make_input(). */
typedef struct sort_result {
  const radixlab_job *job;           /* with an explicit end_bit, and with offsets and count_at on the host */
  const void *input, *keys, *values; /* no keys with RADIXLAB_ONLY_INDICES */
  bool unstable;                     /* ties may be in any order */
  bool second_buffers; /* the result is in them, so what lies outside the segments is not there to see */
  uint64_t rubbish;    /* what filled an output that held no input */
} sort_result;

/* RADIXLAB_OK, or CHECK_WRONG with the first fault as the message. */
radixlab_status judge(const sort_result *result);

#endif
