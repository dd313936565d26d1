/* `run --op argsort`: the indices that sort a const input. The case's value type is theirs. */
#include "sort.h"

static void buffer_bytes(const bench_case *c, size_t bytes[SLOTS]) {
  sort_buffer_bytes(c, bytes);
  bytes[VALUES] = 0;
  if (!(c->options & WITH_KEYS)) bytes[KEYS_ALT] = 0;
}

static specimen specimen_of(const bench_case *c, const buffers *b, arrays result) {
  specimen s = sort_specimen_of(c, b, result);
  if (result.keys == b->at[KEYS]) { /* the input, which has no indices */
    s.value_bytes = 0;
    return s;
  }
  s.indexed = b->at[KEYS];
  if (!(c->options & WITH_KEYS)) s.keys = NULL;
  return s;
}

const operation argsort_operation = {.name = "argsort",
                                     .default_types = "u32",
                                     .default_values = "u32",
                                     .options = WITH_NANS_LAST | WITH_KEYS,
                                     .parse_impls = option_impls,
                                     .parse_types = option_key_types,
                                     .set_impl = sort_set_impl,
                                     .set_type = sort_set_type,
                                     .default_sizes = sort_default_sizes,
                                     .why_unavailable = sort_why_unavailable,
                                     .supports = sort_supports,
                                     .job_options =
                                         RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES,
                                     .buffer_bytes = buffer_bytes,
                                     .scratch_bytes = sort_scratch_bytes,
                                     .shape = sort_shape,
                                     .call = sort_call,
                                     .specimen_of = specimen_of};
