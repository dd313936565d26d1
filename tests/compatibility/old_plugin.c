/* A plugin compiled against the header of release 0.1: a stable insertion sort of u32 keys and values. */
#include "radixlab.h"

#include "fence.h"
#include <stdint.h>

static radixlab_status sort(radixlab_job *job) {
  if (job->size < sizeof *job) return radixlab_fail(RADIXLAB_INVALID, "the job has shrunk");
  const size_t value_bytes = radixlab_value_bytes(job->value_type);
  const uint32_t *keys = job->keys;
  uint32_t *sorted = job->sorted_keys = job->keys_alt;
  char *values = job->sorted_values = job->values_alt;
  for (size_t i = 0; i < job->count; i++) {
    size_t at = i;
    for (; at && sorted[at - 1] > keys[i]; at--) sorted[at] = sorted[at - 1];
    sorted[at] = keys[i];
    if (!value_bytes) continue;
    memmove(values + (at + 1) * value_bytes, values + at * value_bytes, (i - at) * value_bytes);
    memcpy(values + at * value_bytes, (char *)job->values + i * value_bytes, value_bytes);
  }
  return RADIXLAB_OK;
}

static radixlab_status shape(const radixlab_job *job, radixlab_shape *found) {
  (void)job;
  found->tiles[0] = 100;
  return RADIXLAB_OK;
}

const radixlab_impl *const *radixlab_plugin(void) {
  static const radixlab_impl insertion = {.size = sizeof insertion,
                                          .name = "insertion",
                                          .summary = "insertion sort",
                                          .key_types = 1 << RADIXLAB_U32,
                                          .features = RADIXLAB_PAIRS,
                                          .max_count = 2000,
                                          .sort = sort,
                                          .shape = shape};
  static const radixlab_impl *impls[2];
  impls[0] = fenced_copy(&insertion, sizeof insertion);
  return impls;
}
