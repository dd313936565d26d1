/* A job as the package describes it: a row of integers, and six buffers. */
#ifndef RADIXLAB_PYTHON_FIELDS_H
#define RADIXLAB_PYTHON_FIELDS_H

#include "radixlab.h"
#include <stdint.h>

/* The fields of radixlab._job.Job, in its order. */
enum {
  GPU,
  THREADS,
  KEY_TYPE,
  COUNT,
  ROW_LENGTH,
  VALUE_BYTES,
  DESCENDING,
  OPTIONS,
  BEGIN_BIT,
  END_BIT,
  SEGMENT_COUNT,
  OFFSET_BYTES,
  HAS_ENDS,
  FIRST,
  K,
  JOB_FIELDS
};

enum { KEYS, VALUES, OFFSETS, SORTED_KEYS, SORTED_VALUES, SCRATCH, BUFFERS };

static inline radixlab_value_type word_type(int64_t bytes) {
  return bytes == 4 ? RADIXLAB_VALUES_U32 : bytes == 8 ? RADIXLAB_VALUES_U64 : RADIXLAB_NO_VALUES;
}

static inline radixlab_job job_of_fields(const int64_t *field) {
  radixlab_job job = radixlab_job_init((radixlab_key_type)field[KEY_TYPE], field[COUNT]);
  job.memory = field[GPU] ? RADIXLAB_GPU_MEMORY : RADIXLAB_HOST_MEMORY;
  job.threads = (int)field[THREADS];
  job.row_length = field[ROW_LENGTH];
  job.value_type = word_type(field[VALUE_BYTES]);
  job.order = field[DESCENDING] ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING;
  job.options = (unsigned)field[OPTIONS] | RADIXLAB_CONST_INPUT;
  job.begin_bit = (int)field[BEGIN_BIT];
  job.end_bit = (int)field[END_BIT];
  job.segment_count = field[SEGMENT_COUNT];
  job.offset_type = word_type(field[OFFSET_BYTES]);
  job.first = field[FIRST];
  job.k = field[K];
  /* Until the buffers are known, any pointer says which kind of segments the job has. */
  static const uint64_t unplaced = 0;
  if (field[HAS_ENDS])
    job.begins = job.ends = &unplaced;
  else if (job.offset_type)
    job.offsets = &unplaced;
  return job;
}

static inline size_t result_count(const radixlab_job *job) {
  if (!(job->options & RADIXLAB_SELECT)) return job->count;
  if (job->offset_type) return job->k * job->segment_count;
  return job->k * (job->row_length ? job->count / job->row_length : 1);
}

/* 0 for a buffer that the job does not use, and for the scratch, which the library checks. */
static inline size_t least_bytes(const radixlab_job *job, int buffer) {
  const size_t key = radixlab_key_bytes(job->key_type), value = radixlab_value_bytes(job->value_type);
  const size_t offsets = job->ends ? 2 * job->segment_count : job->segment_count + 1;
  switch (buffer) {
  case KEYS:
    return job->count * key;
  case VALUES:
    return job->options & (RADIXLAB_ARGSORT | RADIXLAB_SELECT) ? 0 : job->count * value;
  case OFFSETS:
    return offsets * radixlab_value_bytes(job->offset_type);
  case SORTED_KEYS:
    return job->options & RADIXLAB_ONLY_INDICES ? 0 : result_count(job) * key;
  case SORTED_VALUES:
    return result_count(job) * value;
  default:
    return 0;
  }
}

/* All but the scratch. */
static inline void place_buffers(radixlab_job *job, char *const *buffers) {
  job->keys_in = buffers[KEYS];
  job->values_in = buffers[VALUES];
  if (job->offsets) job->offsets = buffers[OFFSETS];
  if (job->ends && job->segment_count) {
    job->begins = buffers[OFFSETS];
    job->ends = buffers[OFFSETS] + job->segment_count * radixlab_value_bytes(job->offset_type);
  }
  job->keys = buffers[SORTED_KEYS];
  job->values = buffers[SORTED_VALUES];
}

#endif
