/* Validates a job once, so that no implementation has to, and hands it over. */
#include "arguments.h"
#include "internal.h"
#include "segments.h"
#include <stdint.h>
#include <string.h>

static radixlab_status check_fields(const radixlab_job *job) {
  const int bits = 8 * (int)radixlab_key_bytes(job->key_type);
  if (!bits) return radixlab_fail(RADIXLAB_INVALID, "%d is not a key type", (int)job->key_type);
  if (!radixlab_value_name(job->value_type))
    return radixlab_fail(RADIXLAB_INVALID, "%d is not a value type", (int)job->value_type);
  if ((unsigned)job->order > RADIXLAB_DESCENDING)
    return radixlab_fail(RADIXLAB_INVALID, "%d is not an order", (int)job->order);
  if (job->begin_bit < 0 || job->begin_bit > job->end_bit || job->end_bit > bits)
    return radixlab_fail(RADIXLAB_INVALID, "bits %d:%d are not a range within a %d-bit key", job->begin_bit,
                         job->end_bit, bits);
  if (job->block < 0 || job->threads < 0 || job->shared_limit < 0)
    return radixlab_fail(RADIXLAB_INVALID, "block, threads and shared_limit cannot be negative");
  /* Leaves room for the sizes that implementations derive from the count. */
  if (job->count > SIZE_MAX / 64)
    return radixlab_fail(RADIXLAB_INVALID, "%zu keys cannot fit in memory", job->count);
  return RADIXLAB_OK;
}

static radixlab_status check_segment_fields(const radixlab_job *job) {
  if (job->row_length && job_has_offsets(job))
    return radixlab_fail(RADIXLAB_INVALID, "a job has row_length or offsets, not both");
  if (job->row_length && job->count % job->row_length)
    return radixlab_fail(RADIXLAB_INVALID, "%zu keys are not a whole number of rows of %zu", job->count,
                         job->row_length);
  if ((job_has_offsets(job) || job->count_at) && !radixlab_value_bytes(job->offset_type))
    return radixlab_fail(RADIXLAB_INVALID, "offset_type must be RADIXLAB_VALUES_U32 or RADIXLAB_VALUES_U64");
  if (job->segment_count > SIZE_MAX / 64)
    return radixlab_fail(RADIXLAB_INVALID, "%zu segments cannot fit in memory", job->segment_count);
  return RADIXLAB_OK;
}

static int takes_block(const radixlab_impl *impl, int block) {
  if (impl->features & RADIXLAB_ANY_BLOCK) return block >= 32 && block <= 1024;
  for (const int *offer = impl->blocks; offer && *offer; offer++)
    if (*offer == block) return 1;
  return 0;
}

static radixlab_status check_support(const radixlab_impl *impl, const radixlab_job *job) {
  const char *name = impl->name;
  if (!(impl->key_types >> job->key_type & 1))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort %s keys", name,
                         radixlab_key_name(job->key_type));
  if (job->value_type != RADIXLAB_NO_VALUES && !(impl->features & RADIXLAB_PAIRS))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort pairs", name);
  if (job->order == RADIXLAB_DESCENDING && !(impl->features & RADIXLAB_BOTH_ORDERS))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort in descending order", name);
  if (job_is_partial(job) && !(impl->features & RADIXLAB_BIT_RANGES))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not take a bit range", name);
  if (job_has_segments(job) && !(impl->features & RADIXLAB_SEGMENTS))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort segments", name);
  if (!job_has_segments(job) && impl->features & RADIXLAB_ONLY_SEGMENTS)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s sorts only segments", name);
  if (job->count_at && !(impl->features & RADIXLAB_COUNT_AT))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not take count_at", name);
  if (impl->max_count && job->count > impl->max_count)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s sorts at most %zu keys", name, impl->max_count);
  if (job->block != impl->default_block && !takes_block(impl, job->block))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not offer a block of %d threads", name, job->block);
  return RADIXLAB_OK;
}

radixlab_status radixlab_job_resolve(const radixlab_impl *impl, const radixlab_job *given,
                                     radixlab_job *job) {
  radixlab_status status = job_adopt(given, job);
  if (!status) status = radixlab_check_impl(impl);
  if (status) return status;
  if (job->end_bit == RADIXLAB_ALL_BITS) job->end_bit = 8 * (int)radixlab_key_bytes(job->key_type);
  if (!job->block) job->block = impl->default_block;
  status = check_fields(job);
  if (!status) status = check_segment_fields(job);
  if (status) return status;
  return impl->sort ? check_support(impl, job) : radixlab_available(impl);
}

static radixlab_status scratch_needed(const radixlab_impl *impl, const radixlab_job *job, size_t *bytes) {
  *bytes = 0;
  radixlab_status status = radixlab_available(impl);
  if (status || job_is_trivial(job) || !impl->scratch_bytes) return status;
  status = impl->scratch_bytes(job, bytes);
  if (*bytes) *bytes += SCRATCH_ALIGNMENT - 1;
  return status;
}

radixlab_status radixlab_check_job_buffers(const radixlab_job *job, const buffer *written, size_t count) {
  radixlab_status status = radixlab_check_buffers(written, count);
  /* These two are only read, so count_at may point at one of the offsets. */
  for (size_t i = 0; i < count && !status && !job_is_one_array(job); i++) {
    status = radixlab_check_buffers((buffer[]){written[i], offsets_buffer(job)}, 2);
    if (!status) status = radixlab_check_buffers((buffer[]){written[i], count_at_buffer(job)}, 2);
  }
  return status;
}

radixlab_status radixlab_check_offsets(const radixlab_job *job) {
  if (!job->offsets) return RADIXLAB_OK;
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

static radixlab_status check_buffers_and_scratch(const radixlab_job *job, size_t scratch) {
  const size_t key = radixlab_key_bytes(job->key_type), value = radixlab_value_bytes(job->value_type);
  const buffer buffers[] = {{"keys", job->keys, job->count * key, key},
                            {"keys_alt", job->keys_alt, job->count * key, key},
                            {"values", job->values, job->count * value, value},
                            {"values_alt", job->values_alt, job->count * value, value},
                            {"scratch", job->scratch, scratch, 1}};
  const radixlab_status status = radixlab_check_job_buffers(job, buffers, sizeof buffers / sizeof *buffers);
  return status ? status : radixlab_check_scratch(job->scratch_bytes, scratch);
}

radixlab_status radixlab_supports(const radixlab_impl *impl, const radixlab_job *job) {
  radixlab_job resolved;
  return radixlab_job_resolve(impl, job, &resolved);
}

radixlab_status radixlab_scratch_bytes(const radixlab_impl *impl, const radixlab_job *job, size_t *bytes) {
  if (!bytes) return radixlab_fail(RADIXLAB_INVALID, "bytes is null");
  radixlab_job resolved;
  const radixlab_status status = radixlab_job_resolve(impl, job, &resolved);
  return status ? status : scratch_needed(impl, &resolved, bytes);
}

radixlab_status radixlab_shape_of(const radixlab_impl *impl, const radixlab_job *job, radixlab_shape *shape) {
  if (!shape || shape->size < sizeof shape->size)
    return radixlab_fail(RADIXLAB_INVALID, "the shape's size must be sizeof(radixlab_shape)");
  radixlab_job resolved;
  radixlab_shape found = {.size = sizeof found};
  radixlab_status status = radixlab_job_resolve(impl, job, &resolved);
  if (!status) status = radixlab_available(impl);
  if (!status && impl->shape) status = impl->shape(&resolved, &found);
  found.size = shape->size;
  memset(shape, 0, found.size);
  memcpy(shape, &found, found.size < sizeof found ? found.size : sizeof found);
  return status;
}

radixlab_status radixlab_sort(const radixlab_impl *impl, radixlab_job *job) {
  radixlab_job resolved;
  size_t scratch = 0;
  radixlab_status status = radixlab_job_resolve(impl, job, &resolved);
  if (!status) status = scratch_needed(impl, &resolved, &scratch);
  if (!status && !job_is_trivial(&resolved)) status = check_buffers_and_scratch(&resolved, scratch);
  if (!status && impl->device == RADIXLAB_CPU) status = radixlab_check_offsets(&resolved);
  if (status) return status;

  resolved.sorted_keys = resolved.keys;
  resolved.sorted_values = resolved.values;
  if (scratch) {
    const size_t skip = alignment_gap(resolved.scratch);
    resolved.scratch = (char *)resolved.scratch + skip;
    resolved.scratch_bytes -= skip;
  }
  if (!job_is_trivial(&resolved)) status = impl->sort(&resolved);
  job->sorted_keys = resolved.sorted_keys;
  job->sorted_values = resolved.sorted_values;
  return status;
}
