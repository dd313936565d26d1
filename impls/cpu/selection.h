/* Where a segment's selection goes in the job's result. */
#ifndef RADIXLAB_CPU_SELECTION_H
#define RADIXLAB_CPU_SELECTION_H

#include "segments.h"
#include <string.h>

typedef struct selection {
  char *keys, *positions; /* either may be null */
  size_t count;           /* of the k ranks, how many the segment has */
} selection;

static inline size_t selected_count(const radixlab_job *job, size_t length) {
  const size_t left = length > job->first ? length - job->first : 0;
  return left < job->k ? left : job->k;
}

/* For segment `index`, which has `length` keys. */
static inline selection selection_of(const radixlab_job *job, size_t index, size_t length) {
  const size_t before = index * job->k;
  return (selection){job->keys ? (char *)job->keys + before * radixlab_key_bytes(job->key_type) : NULL,
                     job->value_type ? (char *)job->values + before * radixlab_value_bytes(job->value_type)
                                     : NULL,
                     selected_count(job, length)};
}

/* Fills the places of the ranks that the segment lacks. */
static inline void selection_pad(const radixlab_job *job, selection out) {
  const size_t lacking = job->k - out.count;
  if (!lacking) return;
  const size_t key = radixlab_key_bytes(job->key_type), value = radixlab_value_bytes(job->value_type);
  if (out.keys) memset(out.keys + out.count * key, 0, lacking * key);
  if (out.positions) memset(out.positions + out.count * value, UINT8_MAX, lacking * value);
}

#endif
