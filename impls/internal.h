/* What the library's files share and its callers do not see. */
#ifndef RADIXLAB_INTERNAL_H
#define RADIXLAB_INTERNAL_H

#include "radixlab.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SORT(group, symbol, name) extern const radixlab_impl radixlab_impl_##symbol;
#include "registry.def"
#undef SORT

enum { SCRATCH_ALIGNMENT = 256 };

/* For the descriptors of the sorts that take every key type and every option. */
enum {
  EVERY_KEY_TYPE = (1 << RADIXLAB_KEY_TYPES) - 1,
  TAKES_EVERY_OPTION = RADIXLAB_TAKES_CONST_INPUT | RADIXLAB_TAKES_ARGSORT | RADIXLAB_TAKES_NANS_LAST
};

/* RADIXLAB_OK if this thread's current GPU is one that the build has code for. */
radixlab_status radixlab_gpu_usable(void);

static inline int job_is_partial(const radixlab_job *job) {
  return job->begin_bit > 0 || (size_t)job->end_bit < 8 * radixlab_key_bytes(job->key_type);
}

static inline int job_has_ends(const radixlab_job *job) { return job->begins || job->ends; }

/* Contiguous offsets, or begins and ends. A job whose scratch is being sized may have only a segment_count.
 */
static inline int job_has_offsets(const radixlab_job *job) {
  return job->offsets || job_has_ends(job) || job->segment_count;
}

static inline int job_has_segments(const radixlab_job *job) {
  return job->row_length || job_has_offsets(job);
}

static inline size_t job_segment_count(const radixlab_job *job) {
  if (job_has_offsets(job)) return job->segment_count;
  return job->row_length ? job->count / job->row_length : 1;
}

static inline int job_selects(const radixlab_job *job) { return (job->options & RADIXLAB_SELECT) != 0; }

/* The elements of job->keys and of job->values. */
static inline size_t job_result_count(const radixlab_job *job) {
  return job_selects(job) ? job_segment_count(job) * job->k : job->count;
}

/* Whether the job sorts exactly `count` keys as one array. */
static inline int job_is_one_array(const radixlab_job *job) {
  return !job_has_segments(job) && !job->count_at;
}

/* Whether the job has a result to write even where no key has to move. */
static inline int job_makes_output(const radixlab_job *job) {
  return (job->options & (RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT)) != 0;
}

static inline int job_may_end_in_second_buffers(const radixlab_job *job) {
  return job_is_one_array(job) && !job_makes_output(job);
}

/* Bytes of an element of values_alt. Positions that fit in 32 bits are widened only in the result. */
static inline size_t job_alt_value_bytes(const radixlab_job *job) {
  if (job->options & RADIXLAB_ARGSORT && job->count <= (size_t)1 << 32) return 4;
  return radixlab_value_bytes(job->value_type);
}

/* What ends every dispatch on a key's type or width, so that a new type cannot run as an old one. */
static inline radixlab_status refuse_key_type(const radixlab_job *job) {
  return radixlab_fail(RADIXLAB_UNSUPPORTED, "this sort has no code for key type %d", (int)job->key_type);
}

/* For a sort that alternates between the buffers: the result is now in the other two. */
static inline void job_swap_result(radixlab_job *job) {
  const int first = job->sorted_keys == job->keys;
  job->sorted_keys = first ? job->keys_alt : job->keys;
  job->sorted_values = first ? job->values_alt : job->values;
}

#ifdef __cplusplus
}
#endif

#endif
