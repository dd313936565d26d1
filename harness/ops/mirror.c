/* `run --op mirror`: reversing an array of records, by each method in mirror_methods.c. */
#include "mirror.h"
#include "operation.h"

/* Name i is of SMALLEST_RECORD << i bytes. */
static const char *const record_names[] = {"rec8", "rec16", "rec32", NULL};
enum { SMALLEST_RECORD = 8 };

static const mirror_method *method_of(const bench_case *c) { return &mirror_methods[c->impl_index]; }

static void parse_impls(const char *option, const char *text, option_list *list) {
  const char *names[MIRROR_METHODS + 1] = {0};
  for (size_t i = 0; i < MIRROR_METHODS; i++) names[i] = mirror_methods[i].name;
  option_choices(option, text, names, list);
}

static void parse_types(const char *option, const char *text, option_list *list) {
  option_choices(option, text, record_names, list);
}

static void set_impl(bench_case *c, size_t index) {
  c->name = mirror_methods[index].name;
  c->device = mirror_methods[index].device;
  c->role = mirror_methods[index].role;
}

/* Records are filled with generated u64 keys. */
static void set_type(bench_case *c, size_t index) {
  c->key_type = RADIXLAB_U64;
  c->key_name = record_names[index];
  c->key_bytes = (size_t)SMALLEST_RECORD << index;
}

/* By their bytes, up to 1 GiB where there is a GPU. */
static void default_sizes(const bench_case *c, const machine *m, option_list *sizes) {
  const size_t most_bytes = (size_t)1 << (m->has_gpu ? 30 : 25);
  for (size_t bytes = 1 << 20; bytes <= most_bytes; bytes *= 32) list_add(sizes, bytes / c->key_bytes);
}

static const char *why_not(const bench_case *c, const machine *m) {
  if (c->device == RADIXLAB_GPU && !m->has_gpu) return m->no_gpu_reason;
  return method_of(c)->run ? NULL : "built without CUB and Thrust";
}

static void buffer_bytes(const bench_case *c, size_t bytes[SLOTS]) {
  bytes[KEYS] = bytes[KEYS_ALT] = c->n * c->key_bytes;
}

static radixlab_status scratch_bytes(const bench_case *c, size_t *bytes) {
  const mirror_job job = {.count = c->n, .record_bytes = c->key_bytes};
  *bytes = 0;
  return method_of(c)->scratch_bytes ? method_of(c)->scratch_bytes(&job, bytes) : RADIXLAB_OK;
}

static radixlab_status call(const bench_case *c, const buffers *b, arrays *result) {
  mirror_job job = {.count = c->n,
                    .record_bytes = c->key_bytes,
                    .records = b->at[KEYS],
                    .spare = b->at[KEYS_ALT],
                    .scratch = b->at[SCRATCH],
                    .scratch_bytes = c->outcome->scratch_bytes,
                    .stream = b->stream,
                    .result = b->at[KEYS]};
  const radixlab_status status = method_of(c)->run(&job);
  *result = (arrays){job.result, b->at[VALUES]};
  return status;
}

static specimen specimen_of(const bench_case *c, const buffers *b, arrays result) {
  return (specimen){.keys = result.keys,
                    .count = c->n,
                    .key_bytes = c->key_bytes,
                    .descending = !method_of(c)->only_copies,
                    .original = b->at[INPUT]};
}

const operation mirror_operation = {.name = "mirror",
                                    .refused_axes = 1 << AXIS_VALUES | 1 << AXIS_ORDER | 1 << AXIS_DIST |
                                                    1 << AXIS_BITS | 1 << AXIS_SEGMENTS | 1 << AXIS_OPTIONS,
                                    .refusal = "makes its own records",
                                    .default_types = "all",
                                    .default_values = "none",
                                    .parse_impls = parse_impls,
                                    .parse_types = parse_types,
                                    .set_impl = set_impl,
                                    .set_type = set_type,
                                    .default_sizes = default_sizes,
                                    .why_unavailable = why_not,
                                    .buffer_bytes = buffer_bytes,
                                    .scratch_bytes = scratch_bytes,
                                    .call = call,
                                    .specimen_of = specimen_of};
