/* Checks on what callers pass, shared by the calls that take jobs and those that take records. */
#ifndef RADIXLAB_ARGUMENTS_H
#define RADIXLAB_ARGUMENTS_H

#include "internal.h"
#include <stdbool.h>
#include <stdint.h>

/* The bytes of a struct up to and including a member. */
#define SIZE_THROUGH(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

/* Copies a caller's struct, which may be from an older or a newer header, into one of `size` bytes. `least`
 * is the smallest size that it may have, and `what` is "job" or "records". */
radixlab_status radixlab_adopt_struct(void *ours, size_t size, const void *given, size_t least,
                                      const char *what);

/* Refuses a null descriptor, and one from a newer header that sets a member which this release lacks. */
radixlab_status radixlab_check_impl(const radixlab_impl *impl);

typedef struct buffer {
  const char *name;
  const void *at;
  size_t bytes, alignment;
} buffer;

/* Refuses buffers that are null, misaligned or overlapping. Those of no bytes may be anything. */
radixlab_status radixlab_check_buffers(const buffer *buffers, size_t count);

radixlab_status radixlab_check_scratch(size_t given, size_t needed);

/* The bytes from a caller's scratch, which may start anywhere, to the next aligned address. */
static inline size_t alignment_gap(const void *at) { return -(uintptr_t)at % SCRATCH_ALIGNMENT; }

static inline size_t aligned_size(size_t bytes) { return bytes + -bytes % SCRATCH_ALIGNMENT; }

static inline radixlab_status job_adopt(const radixlab_job *given, radixlab_job *job) {
  return radixlab_adopt_struct(job, sizeof *job, given, SIZE_THROUGH(radixlab_job, sorted_values), "job");
}

/* Validates the caller's job, all but its buffers, and fills in its defaults and a null *chosen. */
radixlab_status radixlab_job_resolve(const radixlab_impl **chosen, const radixlab_job *given,
                                     radixlab_job *job);

static inline bool job_is_trivial(const radixlab_job *job) {
  if (!job_result_count(job) || !job_segment_count(job)) return true;
  return !job_makes_output(job) &&
         (job->count == 1 || job->begin_bit == job->end_bit || job->row_length == 1);
}

static inline buffer keys_buffer(const radixlab_job *job) {
  const size_t width = radixlab_key_bytes(job->key_type);
  /* A selection that has indices to write may do without keys. */
  const bool unwanted =
      job->options & RADIXLAB_ONLY_INDICES || (job_selects(job) && job->value_type && !job->keys);
  return (buffer){"keys", job->keys, unwanted ? 0 : job_result_count(job) * width, width};
}

static inline buffer values_buffer(const radixlab_job *job) {
  const size_t width = radixlab_value_bytes(job->value_type);
  return (buffer){"values", job->values, job_result_count(job) * width, width};
}

static inline buffer offsets_buffer(const radixlab_job *job) {
  const size_t width = radixlab_value_bytes(job->offset_type);
  const bool given = job_has_offsets(job) && !job_has_ends(job);
  return (buffer){"offsets", job->offsets, given ? (job->segment_count + 1) * width : 0, width};
}

static inline buffer begins_buffer(const radixlab_job *job) {
  const size_t width = radixlab_value_bytes(job->offset_type);
  return (buffer){"begins", job->begins, job_has_ends(job) ? job->segment_count * width : 0, width};
}

static inline buffer ends_buffer(const radixlab_job *job) {
  const size_t width = radixlab_value_bytes(job->offset_type);
  return (buffer){"ends", job->ends, job_has_ends(job) ? job->segment_count * width : 0, width};
}

static inline buffer count_at_buffer(const radixlab_job *job) {
  const size_t width = radixlab_value_bytes(job->offset_type);
  return (buffer){"count_at", job->count_at, job->count_at ? width : 0, width};
}

/* Checks the buffers that a sort writes, and beside them those that the job only reads. */
radixlab_status radixlab_check_job_buffers(const radixlab_job *job, const buffer *written, size_t count);

/* Refuses offsets, in host memory, that fall or pass the count, and ends that pass it or overlap. */
radixlab_status radixlab_check_offsets(const radixlab_job *job);

#endif
