#include "sort.h"
#include "verify_selection.h"

static const size_t TOO_MANY = SIZE_MAX / 64;

static void sort_set_impl(bench_case *c, size_t index) {
  c->impl = radixlab_impl_at(index);
  c->name = c->impl->name;
  c->device = c->impl->device;
  c->role = c->impl->role;
}

static void sort_set_type(bench_case *c, size_t index) {
  c->key_type = (radixlab_key_type)index;
  c->key_name = radixlab_key_name(c->key_type);
  c->key_bytes = radixlab_key_bytes(c->key_type);
}

static void sort_default_sizes(const bench_case *c, const machine *m, option_list *sizes) {
  (void)c, (void)m;
  for (size_t n = 1 << 12; n <= 1 << 24; n *= 16) list_add(sizes, n);
}

static const char *sort_why_unavailable(const bench_case *c, const machine *m) {
  return why_unavailable(m, c->impl);
}

radixlab_job sort_job(const bench_case *c, const void *offsets) {
  const bool packed = kind_of_layout(c->segments) == LAYOUT_PACKED;
  radixlab_job job =
      radixlab_job_init(c->key_type, (packed ? layout_sorted_keys : layout_capacity)(c->segments, c->n));
  job.value_type = c->value_type;
  job.order = c->order;
  job.begin_bit = c->begin_bit;
  job.end_bit = c->end_bit;
  job.options = c->op->job_options(c);
  if (c->options & WITH_CONST_INPUT) job.options |= RADIXLAB_CONST_INPUT;
  if (c->options & WITH_NANS_LAST) job.options |= RADIXLAB_NANS_LAST;
  if (c->options & WITH_KEYS) job.options &= ~(unsigned)RADIXLAB_ONLY_INDICES;
  if (case_selects(c)) {
    job.first = c->first;
    job.k = c->k;
  }
  job.block = c->block;
  job.threads = c->threads;
  job.shared_limit = c->shared_kib << 10;
  if (layout_has_offsets(c->segments)) job.offset_type = case_offset_type(c);
  layout_apply(c->segments, offsets, c->outcome->segment_count, &job);
  return job;
}

static size_t segments_of(const bench_case *c) {
  if (layout_has_offsets(c->segments)) return c->outcome->segment_count;
  return c->segments ? c->n / number_of_layout(c->segments) : 1;
}

/* The keys that a selection writes, or TOO_MANY. */
static size_t selected_count(const bench_case *c) {
  return segments_of(c) < TOO_MANY / c->k ? segments_of(c) * c->k : TOO_MANY;
}

static radixlab_status sort_supports(const bench_case *c) {
  const radixlab_job job = sort_job(c, NULL);
  return radixlab_supports(c->impl, &job);
}

static void sort_buffer_bytes(const bench_case *c, size_t bytes[SLOTS]) {
  const unsigned options = sort_job(c, NULL).options;
  const size_t capacity = layout_capacity(c->segments, c->n),
               results = case_selects(c) ? selected_count(c) : capacity;
  const size_t value_bytes = radixlab_value_bytes(c->value_type);
  bytes[KEYS] = capacity * c->key_bytes;
  bytes[KEYS_ALT] = options & RADIXLAB_ONLY_INDICES ? 0 : results * c->key_bytes;
  bytes[VALUES] = options & RADIXLAB_ARGSORT ? 0 : capacity * value_bytes;
  bytes[VALUES_ALT] = results * value_bytes;
  if (layout_has_offsets(c->segments))
    bytes[OFFSETS] = layout_numbers(c->segments, segments_of(c)) * radixlab_value_bytes(case_offset_type(c));
  if (case_selects(c)) bytes[TALLIES] = selection_tally_bytes(c->n, segments_of(c));
}

static radixlab_status sort_scratch_bytes(const bench_case *c, size_t *bytes) {
  if (case_selects(c) && selected_count(c) == TOO_MANY)
    return radixlab_fail(RADIXLAB_NO_MEMORY, "%zu keys from each of %zu segments cannot fit in memory", c->k,
                         segments_of(c));
  const radixlab_job job = sort_job(c, NULL);
  return radixlab_scratch_bytes(c->impl, &job, bytes);
}

static radixlab_status sort_shape(const bench_case *c, radixlab_shape *found) {
  const radixlab_job job = sort_job(c, NULL);
  return radixlab_shape_of(c->impl, &job, found);
}

static radixlab_status sort_call(const bench_case *c, const buffers *b, arrays *result) {
  radixlab_job job = sort_job(c, b->at[OFFSETS]);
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

static specimen sort_specimen_of(const bench_case *c, const buffers *b, arrays result) {
  const radixlab_job job = sort_job(c, b->at[INPUT_OFFSETS]);
  specimen s = {.keys = result.keys,
                .values = result.values,
                .count = job.count < c->n ? job.count : c->n,
                .key_bytes = c->key_bytes,
                .value_bytes = radixlab_value_bytes(c->value_type),
                .key_type = c->key_type,
                .descending = c->order == RADIXLAB_DESCENDING,
                .unstable = case_has_feature(c, RADIXLAB_UNSTABLE),
                .nans_last = c->options & WITH_NANS_LAST,
                .row_length = job.ends ? number_of_layout(c->segments) : job.row_length,
                .row_ends = job.ends,
                .offsets = job.offsets,
                .segment_count = segments_of(c),
                .offset_bytes = radixlab_value_bytes(job.offset_type)};
  for (int bit = 0; bit < 64 && c->end_bit != RADIXLAB_ALL_BITS; bit++)
    if (bit < c->begin_bit || bit >= c->end_bit) s.ignored_bits |= UINT64_C(1) << bit;
  if (!(job.options & (RADIXLAB_ARGSORT | RADIXLAB_SELECT))) return s;
  if (result.keys == b->at[KEYS]) { /* the input, which has no indices */
    s.value_bytes = 0;
    return s;
  }
  s.indexed = b->at[KEYS];
  if (job.options & RADIXLAB_ONLY_INDICES) s.keys = NULL;
  if (case_selects(c)) s.slice = (slice){c->first, c->k, case_is_unsorted(c), b->at[TALLIES]};
  return s;
}

static unsigned sort_options(const bench_case *c) { return (void)c, 0; }

static unsigned argsort_options(const bench_case *c) {
  return (void)c, RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES;
}

/* A sort that cannot leave its input alone, or make indices, sorts in place with its values ready made. */
static unsigned select_options(const bench_case *c) {
  const unsigned indices = c->value_type ? RADIXLAB_ARGSORT : 0;
  if (case_selects(c)) return RADIXLAB_SELECT | RADIXLAB_CONST_INPUT | indices;
  if (!case_has_feature(c, RADIXLAB_TAKES_CONST_INPUT)) return 0;
  return RADIXLAB_CONST_INPUT | (case_has_feature(c, RADIXLAB_TAKES_ARGSORT) ? indices : 0);
}

#define CALLS_RADIXLAB_SORT                                                                                  \
  .default_types = "u32", .parse_impls = option_impls, .parse_types = option_key_types,                      \
  .set_impl = sort_set_impl, .set_type = sort_set_type, .default_sizes = sort_default_sizes,                 \
  .why_unavailable = sort_why_unavailable, .supports = sort_supports, .buffer_bytes = sort_buffer_bytes,     \
  .scratch_bytes = sort_scratch_bytes, .shape = sort_shape, .call = sort_call,                               \
  .specimen_of = sort_specimen_of

const operation sort_operation = {.name = "sort",
                                  .default_values = "none",
                                  .options = WITH_CONST_INPUT | WITH_NANS_LAST,
                                  .job_options = sort_options,
                                  CALLS_RADIXLAB_SORT};

/* In these two, the case's value type is that of the indices. */
const operation argsort_operation = {.name = "argsort",
                                     .default_values = "u32",
                                     .options = WITH_NANS_LAST | WITH_KEYS,
                                     .job_options = argsort_options,
                                     CALLS_RADIXLAB_SORT};

const operation select_operation = {.name = "select",
                                    .default_values = "u32",
                                    .options = WITH_NANS_LAST,
                                    .job_options = select_options,
                                    CALLS_RADIXLAB_SORT};
