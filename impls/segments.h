/* The stretches of keys that a job sorts, each on its own. A job without segments has one. These functions
 * read offsets and count_at, so they are for jobs in host memory. */
#ifndef RADIXLAB_SEGMENTS_H
#define RADIXLAB_SEGMENTS_H

#include "internal.h"
#include <stdint.h>

typedef struct segment {
  size_t begin, count;
} segment;

/* Element i of the job's offsets, begins, ends or count_at. */
static inline uint64_t job_offset(const radixlab_job *job, const void *numbers, size_t i) {
  if (job->offset_type == RADIXLAB_VALUES_U32) return ((const uint32_t *)numbers)[i];
  return ((const uint64_t *)numbers)[i];
}

/* Where segment i starts, and for i = job_segment_count() where the last one ends. Not for a job with ends.
 */
static inline size_t job_boundary(const radixlab_job *job, size_t i) {
  const uint64_t boundary =
      job->offsets ? job_offset(job, job->offsets, i) : i * (job->row_length ? job->row_length : job->count);
  if (!job->count_at) return boundary;
  const uint64_t live = job_offset(job, job->count_at, 0);
  return boundary < live ? boundary : live;
}

static inline segment job_segment(const radixlab_job *job, size_t i) {
  if (job->ends) {
    const uint64_t live = job->count_at ? job_offset(job, job->count_at, 0) : job->count;
    const uint64_t begin = job_offset(job, job->begins, i), given = job_offset(job, job->ends, i);
    const uint64_t end = given < live ? given : live;
    return end > begin ? (segment){begin, end - begin} : (segment){0, 0};
  }
  const size_t begin = job_boundary(job, i);
  return (segment){begin, job_boundary(job, i + 1) - begin};
}

/* The shortest stretch that holds every segment. */
static inline segment job_span(const radixlab_job *job) {
  if (!job_has_ends(job))
    return (segment){job_boundary(job, 0), job_boundary(job, job_segment_count(job)) - job_boundary(job, 0)};
  size_t begin = SIZE_MAX, end = 0;
  for (size_t i = 0; i < job->segment_count; i++) {
    const segment part = job_segment(job, i);
    if (part.count && part.begin < begin) begin = part.begin;
    if (part.begin + part.count > end) end = part.begin + part.count;
  }
  return end ? (segment){begin, end - begin} : (segment){0, 0};
}

#endif
