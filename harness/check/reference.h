/* Judges a result by the contract alone: it shares no code with the library. */
#ifndef RADIXLAB_HARNESS_CHECK_REFERENCE_H
#define RADIXLAB_HARNESS_CHECK_REFERENCE_H

#include "radixlab.h"

/* Host arrays. The input's values were those of make_input(). */
typedef struct sort_result {
  const radixlab_job *job; /* with an explicit end_bit */
  const void *input, *keys, *values;
} sort_result;

/* RADIXLAB_OK, or CHECK_WRONG with the first fault as the message. */
radixlab_status judge(const sort_result *result);

#endif
