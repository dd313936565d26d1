/* Checks on segments in host memory. */
#include "segments.h"
#include "arguments.h"
#include <stdlib.h>

static radixlab_status check_contiguous(const radixlab_job *job) {
  const buffer offsets = offsets_buffer(job);
  const radixlab_status status = radixlab_check_buffers(&offsets, 1);
  if (status) return status;
  size_t previous = 0;
  for (size_t i = 0; i <= job->segment_count; i++) {
    const size_t offset = job_offset(job, job->offsets, i);
    if (offset > job->count)
      return radixlab_fail(RADIXLAB_INVALID, "offsets[%zu] is %zu, and there are %zu keys", i, offset,
                           job->count);
    if (offset < previous)
      return radixlab_fail(RADIXLAB_INVALID, "offsets[%zu] is %zu, less than the %zu before it", i, offset,
                           previous);
    previous = offset;
  }
  return RADIXLAB_OK;
}

/* Sets a segment's bits in a map with one for each key. Returns false if one was set already. */
static bool claim(uint64_t *taken, segment part) {
  const size_t end = part.begin + part.count;
  for (size_t at = part.begin; at < end; at = (at | 63) + 1) {
    const uint64_t from_at = UINT64_MAX << at % 64;
    const uint64_t bits = at / 64 == end / 64 ? from_at & ~(UINT64_MAX << end % 64) : from_at;
    if (taken[at / 64] & bits) return false;
    taken[at / 64] |= bits;
  }
  return true;
}

static bool overlap(segment a, segment b) {
  return a.begin < b.begin + b.count && b.begin < a.begin + a.count;
}

static radixlab_status check_overlaps(const radixlab_job *job) {
  uint64_t *taken = calloc(job->count / 64 + 1, sizeof *taken);
  if (!taken) return radixlab_fail(RADIXLAB_NO_MEMORY, "no memory to check that the segments do not overlap");
  size_t i = 0, other = 0;
  while (i < job->segment_count && claim(taken, job_segment(job, i))) i++;
  free(taken);
  if (i == job->segment_count) return RADIXLAB_OK;
  while (other < i && !overlap(job_segment(job, other), job_segment(job, i))) other++;
  return radixlab_fail(RADIXLAB_INVALID, "segment %zu overlaps segment %zu", i, other);
}

/* Segments that come in order cannot overlap, so only others need a closer look. */
static radixlab_status check_ends(const radixlab_job *job) {
  radixlab_status status = radixlab_check_buffers((buffer[]){begins_buffer(job)}, 1);
  if (!status) status = radixlab_check_buffers((buffer[]){ends_buffer(job)}, 1);
  if (status) return status;
  bool in_order = true;
  for (size_t i = 0, previous = 0; i < job->segment_count; i++) {
    const size_t begin = job_offset(job, job->begins, i), end = job_offset(job, job->ends, i);
    if (end <= begin) continue;
    if (end > job->count)
      return radixlab_fail(RADIXLAB_INVALID, "ends[%zu] is %zu, and there are %zu keys", i, end, job->count);
    in_order &= begin >= previous;
    previous = end;
  }
  radixlab_job uncut = *job;
  uncut.count_at = NULL;
  return in_order ? RADIXLAB_OK : check_overlaps(&uncut);
}

radixlab_status radixlab_check_offsets(const radixlab_job *job) {
  if (job_has_ends(job)) return check_ends(job);
  return job->offsets ? check_contiguous(job) : RADIXLAB_OK;
}
