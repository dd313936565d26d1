/* `run --op sort`, the default: radixlab_sort() by each sort in the registry. */
#include "sort.h"

void sort_set_impl(bench_case *c, size_t index) {
  c->impl = radixlab_impl_at(index);
  c->name = c->impl->name;
  c->device = c->impl->device;
  c->role = c->impl->role;
}

void sort_set_type(bench_case *c, size_t index) {
  c->key_type = (radixlab_key_type)index;
  c->key_name = radixlab_key_name(c->key_type);
  c->key_bytes = radixlab_key_bytes(c->key_type);
}

void sort_default_sizes(const bench_case *c, const machine *m, option_list *sizes) {
  (void)c, (void)m;
  for (size_t n = 1 << 12; n <= 1 << 24; n *= 16) list_add(sizes, n);
}

const char *sort_why_unavailable(const bench_case *c, const machine *m) {
  return why_unavailable(m, c->impl);
}

/* With no buffers but the offsets, which may be null too. */
static radixlab_job job_of(const bench_case *c, const void *offsets) {
  radixlab_job job = radixlab_job_init(c->key_type, layout_capacity(c->segments, c->n));
  job.value_type = c->value_type;
  job.order = c->order;
  job.begin_bit = c->begin_bit;
  job.end_bit = c->end_bit;
  job.options = c->op->job_options;
  if (c->options & WITH_CONST_INPUT) job.options |= RADIXLAB_CONST_INPUT;
  if (c->options & WITH_NANS_LAST) job.options |= RADIXLAB_NANS_LAST;
  if (c->options & WITH_KEYS) job.options &= ~(unsigned)RADIXLAB_ONLY_INDICES;
  job.block = c->block;
  job.threads = c->threads;
  if (layout_has_offsets(c->segments)) job.offset_type = case_offset_type(c);
  layout_apply(c->segments, offsets, c->outcome->segment_count, &job);
  return job;
}

radixlab_status sort_supports(const bench_case *c) {
  const radixlab_job job = job_of(c, NULL);
  return radixlab_supports(c->impl, &job);
}

void sort_buffer_bytes(const bench_case *c, size_t bytes[SLOTS]) {
  const size_t capacity = layout_capacity(c->segments, c->n);
  bytes[KEYS] = bytes[KEYS_ALT] = capacity * c->key_bytes;
  bytes[VALUES] = bytes[VALUES_ALT] = capacity * radixlab_value_bytes(c->value_type);
  if (layout_has_offsets(c->segments))
    bytes[OFFSETS] = (c->outcome->segment_count + 1) * radixlab_value_bytes(case_offset_type(c));
}

radixlab_status sort_scratch_bytes(const bench_case *c, size_t *bytes) {
  const radixlab_job job = job_of(c, NULL);
  return radixlab_scratch_bytes(c->impl, &job, bytes);
}

radixlab_status sort_shape(const bench_case *c, radixlab_shape *found) {
  const radixlab_job job = job_of(c, NULL);
  return radixlab_shape_of(c->impl, &job, found);
}

radixlab_status sort_call(const bench_case *c, const buffers *b, arrays *result) {
  radixlab_job job = job_of(c, b->at[OFFSETS]);
  void *values = c->value_type ? b->at[VALUES] : NULL, *values_alt = c->value_type ? b->at[VALUES_ALT] : NULL;
  const bool const_input = job.options & RADIXLAB_CONST_INPUT;
  if (const_input) {
    job.keys_in = b->at[KEYS];
    job.keys = b->at[KEYS_ALT];
    job.values_in = values;
    job.values = values_alt;
  } else {
    job.keys = b->at[KEYS];
    job.keys_alt = b->at[KEYS_ALT];
    job.values = values;
    job.values_alt = values_alt;
  }
  job.scratch = b->at[SCRATCH];
  job.scratch_bytes = c->outcome->scratch_bytes;
  job.stream = b->stream;
  const radixlab_status status = radixlab_sort(c->impl, &job);
  *result = const_input ? (arrays){b->at[KEYS_ALT], b->at[VALUES_ALT]}
                        : (arrays){job.sorted_keys, c->value_type ? job.sorted_values : b->at[VALUES]};
  return status;
}

specimen sort_specimen_of(const bench_case *c, const buffers *b, arrays result) {
  const radixlab_job job = job_of(c, b->at[INPUT_OFFSETS]);
  specimen s = {.keys = result.keys,
                .values = result.values,
                .count = c->n,
                .key_bytes = c->key_bytes,
                .value_bytes = radixlab_value_bytes(c->value_type),
                .key_type = c->key_type,
                .descending = c->order == RADIXLAB_DESCENDING,
                .unstable = case_has_feature(c, RADIXLAB_UNSTABLE),
                .nans_last = c->options & WITH_NANS_LAST,
                .row_length = job.row_length,
                .offsets = job.offsets,
                .segment_count = job.segment_count,
                .offset_bytes = radixlab_value_bytes(job.offset_type)};
  for (int bit = 0; bit < 64 && c->end_bit != RADIXLAB_ALL_BITS; bit++)
    if (bit < c->begin_bit || bit >= c->end_bit) s.ignored_bits |= UINT64_C(1) << bit;
  return s;
}

const operation sort_operation = {.name = "sort",
                                  .default_types = "u32",
                                  .default_values = "none",
                                  .options = WITH_CONST_INPUT | WITH_NANS_LAST,
                                  .parse_impls = option_impls,
                                  .parse_types = option_key_types,
                                  .set_impl = sort_set_impl,
                                  .set_type = sort_set_type,
                                  .default_sizes = sort_default_sizes,
                                  .why_unavailable = sort_why_unavailable,
                                  .supports = sort_supports,
                                  .buffer_bytes = sort_buffer_bytes,
                                  .scratch_bytes = sort_scratch_bytes,
                                  .shape = sort_shape,
                                  .call = sort_call,
                                  .specimen_of = sort_specimen_of};
