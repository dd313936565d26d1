/* Validates a job once, so that no implementation has to, and hands it over. */
#include "arguments.h"
#include "internal.h"
#include "key_types.h"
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
  if ((unsigned)job->memory > RADIXLAB_GPU_MEMORY)
    return radixlab_fail(RADIXLAB_INVALID, "%d is not a kind of memory", (int)job->memory);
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
  if (job->offsets && job_has_ends(job))
    return radixlab_fail(RADIXLAB_INVALID, "a job has offsets, or begins and ends, not both");
  if (job->row_length && job->count % job->row_length)
    return radixlab_fail(RADIXLAB_INVALID, "%zu keys are not a whole number of rows of %zu", job->count,
                         job->row_length);
  if ((job_has_offsets(job) || job->count_at) && !radixlab_value_bytes(job->offset_type))
    return radixlab_fail(RADIXLAB_INVALID, "offset_type must be RADIXLAB_VALUES_U32 or RADIXLAB_VALUES_U64");
  if (job->segment_count > SIZE_MAX / 64)
    return radixlab_fail(RADIXLAB_INVALID, "%zu segments cannot fit in memory", job->segment_count);
  return RADIXLAB_OK;
}

/* The most keys that one segment can have, as far as the job's fields tell. */
static size_t longest_segment(const radixlab_job *job) {
  const size_t length = job->row_length ? job->row_length : job->count;
  const bool bounded = (job_has_offsets(job) || job->count_at) && job->offset_type == RADIXLAB_VALUES_U32;
  return bounded && length > UINT32_MAX ? UINT32_MAX : length;
}

static radixlab_status check_selection(const radixlab_job *job) {
  if (!job_selects(job))
    return job->first || job->k ? radixlab_fail(RADIXLAB_INVALID, "first and k need RADIXLAB_SELECT")
                                : RADIXLAB_OK;
  const size_t segments = job_segment_count(job);
  if (job->k > SIZE_MAX / 64 / (segments ? segments : 1))
    return radixlab_fail(RADIXLAB_INVALID, "%zu keys from each of %zu segments cannot fit in memory", job->k,
                         segments);
  if (job->first > SIZE_MAX / 64)
    return radixlab_fail(RADIXLAB_INVALID, "no array in memory has a rank of %zu", job->first);
  return RADIXLAB_OK;
}

static radixlab_status check_options(const radixlab_job *job) {
  const unsigned options = job->options, both = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT;
  const unsigned unknown =
      options & ~(both | RADIXLAB_ONLY_INDICES | RADIXLAB_NANS_LAST | RADIXLAB_STABLE | RADIXLAB_SELECT);
  if (unknown)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "the job's option 0x%x is newer than radixlab %s", unknown,
                         radixlab_version());
  if (options & RADIXLAB_ONLY_INDICES && (options & both) != both)
    return radixlab_fail(RADIXLAB_INVALID,
                         "RADIXLAB_ONLY_INDICES needs RADIXLAB_CONST_INPUT and RADIXLAB_ARGSORT");
  if (options & RADIXLAB_NANS_LAST && job_is_partial(job))
    return radixlab_fail(RADIXLAB_INVALID, "RADIXLAB_NANS_LAST needs whole keys, not bits %d:%d",
                         job->begin_bit, job->end_bit);
  if (!(options & RADIXLAB_ARGSORT)) return RADIXLAB_OK;
  if (job->value_type == RADIXLAB_NO_VALUES)
    return radixlab_fail(RADIXLAB_INVALID, "RADIXLAB_ARGSORT needs a value_type for its indices");
  /* In a selection the last 32-bit position means that there is none. */
  if (job->value_type == RADIXLAB_VALUES_U32 && longest_segment(job) > (size_t)UINT32_MAX + !job_selects(job))
    return radixlab_fail(RADIXLAB_INVALID,
                         "positions among %zu keys need a value_type of RADIXLAB_VALUES_U64",
                         longest_segment(job));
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
  const unsigned features = impl->features;
  if (job->memory && (job->memory == RADIXLAB_GPU_MEMORY) != (impl->device == RADIXLAB_GPU))
    return radixlab_fail(RADIXLAB_INVALID, "%s does not run on the device that holds the job's buffers",
                         name);
  if (job_selects(job) && !(features & RADIXLAB_SELECTS))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not select", name);
  if (!job_selects(job) && features & RADIXLAB_ONLY_SELECTS)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s only selects", name);
  /* A selection implies these, so a sort that selects need not declare them. */
  const unsigned implied = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES | RADIXLAB_STABLE;
  const unsigned options = job_selects(job) ? job->options & ~implied : job->options;
  if (!(impl->key_types >> job->key_type & 1))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort %s keys", name,
                         radixlab_key_name(job->key_type));
  if (job->value_type != RADIXLAB_NO_VALUES && !(features & RADIXLAB_PAIRS))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort pairs", name);
  if (job->order == RADIXLAB_DESCENDING && !(features & RADIXLAB_BOTH_ORDERS))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort in descending order", name);
  if (job_is_partial(job) && !(features & RADIXLAB_BIT_RANGES))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not take a bit range", name);
  if (job_has_segments(job) && !(features & RADIXLAB_SEGMENTS))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not sort segments", name);
  if (job_has_ends(job) && !(features & RADIXLAB_SEGMENT_ENDS))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not take segments by begins and ends", name);
  if (!job_has_segments(job) && features & RADIXLAB_ONLY_SEGMENTS)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s sorts only segments", name);
  if (job->count_at && !(features & RADIXLAB_COUNT_AT))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not take count_at", name);
  if (options & RADIXLAB_CONST_INPUT && !(features & RADIXLAB_TAKES_CONST_INPUT))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not take a const input", name);
  if (options & RADIXLAB_ARGSORT && !(features & RADIXLAB_TAKES_ARGSORT))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not argsort", name);
  if (options & RADIXLAB_NANS_LAST && !(features & RADIXLAB_TAKES_NANS_LAST))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not put NaNs last", name);
  if (options & RADIXLAB_STABLE && !(features & RADIXLAB_TAKES_STABLE))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not take RADIXLAB_STABLE", name);
  if (impl->max_count && job->count > impl->max_count)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s sorts at most %zu keys", name, impl->max_count);
  if (job->block != impl->default_block && !takes_block(impl, job->block))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not offer a block of %d threads", name, job->block);
  return RADIXLAB_OK;
}

static const radixlab_impl *default_for(const radixlab_job *job) {
  if (job->memory == RADIXLAB_HOST_MEMORY) return radixlab_default(RADIXLAB_CPU);
  return job->memory || job->stream ? radixlab_default(RADIXLAB_GPU) : NULL;
}

radixlab_status radixlab_job_resolve(const radixlab_impl **chosen, const radixlab_job *given,
                                     radixlab_job *job) {
  radixlab_status status = job_adopt(given, job);
  if (status) return status;
  if (!*chosen) *chosen = default_for(job);
  const radixlab_impl *impl = *chosen;
  if (!impl)
    return radixlab_fail(RADIXLAB_INVALID,
                         "the implementation is null, and the job does not state its memory");
  status = radixlab_check_impl(impl);
  if (status) return status;
  if (job_selects(job)) job->options |= RADIXLAB_CONST_INPUT | (job->value_type ? RADIXLAB_ARGSORT : 0);
  if (job->end_bit == RADIXLAB_ALL_BITS) job->end_bit = 8 * (int)radixlab_key_bytes(job->key_type);
  if (!job->block) job->block = impl->default_block;
  if (key_traits_of(job->key_type).reads_as != KEY_FLOAT)
    job->options &= ~(unsigned)(RADIXLAB_NANS_LAST | RADIXLAB_STABLE);
  if (!(job->options & RADIXLAB_CONST_INPUT)) {
    job->keys_in = job->keys;
    job->values_in = job->values;
  }
  if (job->options & RADIXLAB_ARGSORT) job->values_in = NULL;
  if (job->options & RADIXLAB_ONLY_INDICES) job->keys = NULL;
  status = check_fields(job);
  if (!status) status = check_segment_fields(job);
  if (!status) status = check_selection(job);
  if (!status) status = check_options(job);
  if (status) return status;
  return impl->sort ? check_support(impl, job) : radixlab_available(impl);
}

/* The bytes of the buffers that a job with a const input takes from the start of its scratch. */
typedef struct carving {
  size_t keys, keys_alt, values_alt;
} carving;

static carving carving_of(const radixlab_impl *impl, const radixlab_job *job) {
  if (!(job->options & RADIXLAB_CONST_INPUT) || job_selects(job)) return (carving){0};
  const bool only_indices = job->options & RADIXLAB_ONLY_INDICES;
  const bool lean = only_indices && impl->features & RADIXLAB_LEAN;
  const size_t keys = aligned_size(job->count * radixlab_key_bytes(job->key_type));
  if (impl->features & RADIXLAB_OWN_BUFFERS) return (carving){.keys = only_indices && !lean ? keys : 0};
  return (carving){only_indices && !lean ? keys : 0, keys,
                   aligned_size(job->count * job_alt_value_bytes(job))};
}

static radixlab_status scratch_needed(const radixlab_impl *impl, const radixlab_job *job, size_t *bytes) {
  *bytes = 0;
  radixlab_status status = radixlab_available(impl);
  if (status || job_is_trivial(job)) return status;
  if (impl->scratch_bytes) status = impl->scratch_bytes(job, bytes);
  if (!*bytes && impl->features & RADIXLAB_DIRECT) return status;
  const carving carved = carving_of(impl, job);
  *bytes += carved.keys + carved.keys_alt + carved.values_alt;
  if (*bytes) *bytes += SCRATCH_ALIGNMENT - 1;
  return status;
}

static void *take_scratch(radixlab_job *job, size_t bytes) {
  char *const start = job->scratch;
  job->scratch = start + bytes;
  job->scratch_bytes -= bytes;
  return start;
}

/* Leaves the job with all of its buffers, and with the rest of the scratch aligned. */
static void carve_scratch(const radixlab_impl *impl, radixlab_job *job) {
  const carving carved = carving_of(impl, job);
  take_scratch(job, alignment_gap(job->scratch));
  if (carved.keys) job->keys = take_scratch(job, carved.keys);
  if (carved.keys_alt) job->keys_alt = take_scratch(job, carved.keys_alt);
  if (carved.values_alt) job->values_alt = take_scratch(job, carved.values_alt);
}

radixlab_status radixlab_check_job_buffers(const radixlab_job *job, const buffer *written, size_t count) {
  radixlab_status status = radixlab_check_buffers(written, count);
  if (job_may_end_in_second_buffers(job)) return status;
  const size_t key = radixlab_key_bytes(job->key_type), value = radixlab_value_bytes(job->value_type);
  const size_t keys = job->options & RADIXLAB_CONST_INPUT ? job->count : 0;
  const size_t values = job->options & RADIXLAB_ARGSORT ? 0 : keys;
  /* These may overlap each other: count_at may be one of the offsets, and keys may be their own values. */
  const buffer read[] = {{"keys_in", job->keys_in, keys * key, key},
                         {"values_in", job->values_in, values * value, value},
                         offsets_buffer(job),
                         begins_buffer(job),
                         ends_buffer(job),
                         count_at_buffer(job)};
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < sizeof read / sizeof *read && !status; j++)
      status = radixlab_check_buffers((buffer[]){written[i], read[j]}, 2);
  return status;
}

static radixlab_status check_buffers_and_scratch(const radixlab_job *job, size_t scratch) {
  const size_t key = radixlab_key_bytes(job->key_type), alt_value = job_alt_value_bytes(job);
  const size_t seconds = job->options & RADIXLAB_CONST_INPUT ? 0 : job->count;
  const buffer buffers[] = {keys_buffer(job),
                            {"keys_alt", job->keys_alt, seconds * key, key},
                            values_buffer(job),
                            {"values_alt", job->values_alt, seconds * alt_value, alt_value},
                            {"scratch", job->scratch, scratch, 1}};
  const radixlab_status status = radixlab_check_job_buffers(job, buffers, sizeof buffers / sizeof *buffers);
  return status ? status : radixlab_check_scratch(job->scratch_bytes, scratch);
}

radixlab_status radixlab_supports(const radixlab_impl *impl, const radixlab_job *job) {
  radixlab_job resolved;
  return radixlab_job_resolve(&impl, job, &resolved);
}

radixlab_status radixlab_scratch_bytes(const radixlab_impl *impl, const radixlab_job *job, size_t *bytes) {
  if (!bytes) return radixlab_fail(RADIXLAB_INVALID, "bytes is null");
  radixlab_job resolved;
  const radixlab_status status = radixlab_job_resolve(&impl, job, &resolved);
  return status ? status : scratch_needed(impl, &resolved, bytes);
}

radixlab_status radixlab_shape_of(const radixlab_impl *impl, const radixlab_job *job, radixlab_shape *shape) {
  if (!shape || shape->size < sizeof shape->size)
    return radixlab_fail(RADIXLAB_INVALID, "the shape's size must be sizeof(radixlab_shape)");
  radixlab_job resolved;
  radixlab_shape found = {.size = sizeof found};
  radixlab_status status = radixlab_job_resolve(&impl, job, &resolved);
  if (!status) status = radixlab_available(impl);
  if (!status && impl->shape) status = impl->shape(&resolved, &found);
  found.size = shape->size;
  memset(shape, 0, found.size);
  memcpy(shape, &found, found.size < sizeof found ? found.size : sizeof found);
  return status;
}

radixlab_status radixlab_explain(const radixlab_impl *impl, const radixlab_job *job, const char *card,
                                 char *text, size_t bytes) {
  if (!text || !bytes) return radixlab_fail(RADIXLAB_INVALID, "there is no room for the text");
  *text = '\0';
  radixlab_job resolved;
  const radixlab_status status = radixlab_job_resolve(&impl, job, &resolved);
  if (status) return status;
  if (impl->size < SIZE_THROUGH(radixlab_impl, explain) || !impl->explain)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s has no plan to explain", impl->name);
  return impl->explain(&resolved, card, text, bytes);
}

radixlab_status radixlab_sort(const radixlab_impl *impl, radixlab_job *job) {
  radixlab_job resolved;
  size_t scratch = 0;
  radixlab_status status = radixlab_job_resolve(&impl, job, &resolved);
  if (!status) status = scratch_needed(impl, &resolved, &scratch);
  if (!status && !job_is_trivial(&resolved)) status = check_buffers_and_scratch(&resolved, scratch);
  if (!status && impl->device == RADIXLAB_CPU) status = radixlab_check_offsets(&resolved);
  if (status) return status;

  if (scratch) carve_scratch(impl, &resolved);
  resolved.sorted_keys = resolved.keys;
  resolved.sorted_values = resolved.values;
  if (!job_is_trivial(&resolved)) status = impl->sort(&resolved);
  job->sorted_keys = resolved.options & RADIXLAB_ONLY_INDICES ? NULL : resolved.sorted_keys;
  job->sorted_values = resolved.sorted_values;
  return status;
}
