/* Validates a job once, so that no implementation has to, and hands it over. */
#include "internal.h"
#include <stdint.h>
#include <string.h>

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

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
  if (impl->max_count && job->count > impl->max_count)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s sorts at most %zu keys", name, impl->max_count);
  if (job->block != impl->default_block && !takes_block(impl, job->block))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "%s does not offer a block of %d threads", name, job->block);
  return RADIXLAB_OK;
}

/* Copies the caller's job, which may be from an older or newer header, and fills in its defaults. */
static radixlab_status resolve(const radixlab_impl *impl, const radixlab_job *given, radixlab_job *job) {
  *job = (radixlab_job){0};
  if (!impl) return radixlab_fail(RADIXLAB_INVALID, "the implementation is null");
  if (!given || given->size < offsetof(radixlab_job, sorted_values) + sizeof given->sorted_values)
    return radixlab_fail(RADIXLAB_INVALID, "the job's size is not set: start from radixlab_job_init()");
  for (size_t i = sizeof *job; i < given->size; i++)
    if (((const char *)given)[i])
      return radixlab_fail(RADIXLAB_UNSUPPORTED, "the job uses an option newer than radixlab %s",
                           radixlab_version());
  memcpy(job, given, smaller(given->size, sizeof *job));
  job->size = sizeof *job;
  if (job->end_bit == RADIXLAB_ALL_BITS) job->end_bit = 8 * (int)radixlab_key_bytes(job->key_type);
  if (!job->block) job->block = impl->default_block;
  const radixlab_status status = check_fields(job);
  if (status) return status;
  return impl->sort ? check_support(impl, job) : radixlab_available(impl);
}

static int is_trivial(const radixlab_job *job) { return job->count < 2 || job->begin_bit == job->end_bit; }

static radixlab_status scratch_needed(const radixlab_impl *impl, const radixlab_job *job, size_t *bytes) {
  *bytes = 0;
  radixlab_status status = radixlab_available(impl);
  if (status || is_trivial(job) || !impl->scratch_bytes) return status;
  status = impl->scratch_bytes(job, bytes);
  if (*bytes) *bytes += SCRATCH_ALIGNMENT - 1;
  return status;
}

static radixlab_status check_buffers(const radixlab_job *job, size_t scratch) {
  const size_t key = radixlab_key_bytes(job->key_type), value = radixlab_value_bytes(job->value_type);
  const struct {
    const char *name;
    uintptr_t at;
    size_t bytes, alignment;
  } buffers[] = {{"keys", (uintptr_t)job->keys, job->count * key, key},
                 {"keys_alt", (uintptr_t)job->keys_alt, job->count * key, key},
                 {"values", (uintptr_t)job->values, job->count * value, value},
                 {"values_alt", (uintptr_t)job->values_alt, job->count * value, value},
                 {"scratch", (uintptr_t)job->scratch, scratch, 1}};
  for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
    if (!buffers[i].bytes) continue;
    if (!buffers[i].at) return radixlab_fail(RADIXLAB_INVALID, "%s is null", buffers[i].name);
    if (buffers[i].at % buffers[i].alignment)
      return radixlab_fail(RADIXLAB_INVALID, "%s is not aligned to %zu bytes", buffers[i].name,
                           buffers[i].alignment);
    for (size_t j = 0; j < i; j++)
      if (buffers[j].bytes && buffers[i].at < buffers[j].at + buffers[j].bytes &&
          buffers[j].at < buffers[i].at + buffers[i].bytes)
        return radixlab_fail(RADIXLAB_INVALID, "%s overlaps %s", buffers[i].name, buffers[j].name);
  }
  if (job->scratch_bytes < scratch)
    return radixlab_fail(RADIXLAB_INVALID, "scratch is %zu bytes, and the sort needs %zu", job->scratch_bytes,
                         scratch);
  return RADIXLAB_OK;
}

radixlab_status radixlab_supports(const radixlab_impl *impl, const radixlab_job *job) {
  radixlab_job resolved;
  return resolve(impl, job, &resolved);
}

radixlab_status radixlab_scratch_bytes(const radixlab_impl *impl, const radixlab_job *job, size_t *bytes) {
  if (!bytes) return radixlab_fail(RADIXLAB_INVALID, "bytes is null");
  radixlab_job resolved;
  const radixlab_status status = resolve(impl, job, &resolved);
  return status ? status : scratch_needed(impl, &resolved, bytes);
}

radixlab_status radixlab_shape_of(const radixlab_impl *impl, const radixlab_job *job, radixlab_shape *shape) {
  if (!shape || shape->size < sizeof shape->size)
    return radixlab_fail(RADIXLAB_INVALID, "the shape's size must be sizeof(radixlab_shape)");
  radixlab_job resolved;
  radixlab_shape found = {.size = sizeof found};
  radixlab_status status = resolve(impl, job, &resolved);
  if (!status) status = radixlab_available(impl);
  if (!status && impl->shape) status = impl->shape(&resolved, &found);
  found.size = shape->size;
  memset(shape, 0, found.size);
  memcpy(shape, &found, smaller(found.size, sizeof found));
  return status;
}

radixlab_status radixlab_sort(const radixlab_impl *impl, radixlab_job *job) {
  radixlab_job resolved;
  size_t scratch = 0;
  radixlab_status status = resolve(impl, job, &resolved);
  if (!status) status = scratch_needed(impl, &resolved, &scratch);
  if (!status && !is_trivial(&resolved)) status = check_buffers(&resolved, scratch);
  if (status) return status;

  resolved.sorted_keys = resolved.keys;
  resolved.sorted_values = resolved.values;
  if (scratch) {
    const size_t skip = -(uintptr_t)resolved.scratch % SCRATCH_ALIGNMENT;
    resolved.scratch = (char *)resolved.scratch + skip;
    resolved.scratch_bytes -= skip;
  }
  if (!is_trivial(&resolved)) status = impl->sort(&resolved);
  job->sorted_keys = resolved.sorted_keys;
  job->sorted_values = resolved.sorted_values;
  return status;
}
