/* What the library refuses, how its structs grow, and its registry. Runs with any GPU hidden. */
#include "key_types.h"
#include "support.h"
#include <math.h>
#include <pthread.h>

enum { SPY_SCRATCH = 100, COUNT = 4 };

static radixlab_job seen;
static int calls;

static radixlab_status spy_scratch(const radixlab_job *job, size_t *bytes) {
  (void)job;
  *bytes = SPY_SCRATCH;
  return RADIXLAB_OK;
}

static radixlab_status spy_sort(radixlab_job *job) {
  seen = *job;
  calls++;
  job->sorted_keys = job->keys_alt;
  return RADIXLAB_OK;
}

static radixlab_status spy_shape(const radixlab_job *job, radixlab_shape *shape) {
  shape->tiles[0] = job->block;
  shape->occupancy = 0.5;
  return RADIXLAB_OK;
}

static const radixlab_impl spy = {.size = sizeof spy,
                                  .name = "spy",
                                  .summary = "records the job that it gets",
                                  .key_types = 1 << RADIXLAB_U32,
                                  .max_count = 1000,
                                  .blocks = (const int[]){64, 128, 0},
                                  .default_block = 128,
                                  .scratch_bytes = spy_scratch,
                                  .sort = spy_sort,
                                  .shape = spy_shape};

static uint32_t memory[2 * COUNT];
static char scratch[1024];

static radixlab_job good_job(void) {
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, COUNT);
  job.keys = memory;
  job.keys_alt = memory + COUNT;
  job.scratch = scratch + 1;
  expect_ok(radixlab_scratch_bytes(&spy, &job, &job.scratch_bytes));
  calls = 0;
  return job;
}

#define EXPECT_REFUSED(change, status, words)                                                                \
  do {                                                                                                       \
    radixlab_job job = good_job();                                                                           \
    (change);                                                                                                \
    expect_refusal(radixlab_sort(&spy, &job), status, words);                                                \
    assert_int_equal(calls, 0);                                                                              \
  } while (0)

static void a_sort_gets_resolved_defaults_and_aligned_scratch(void **state) {
  (void)state;
  radixlab_job job = good_job();
  expect_ok(radixlab_sort(&spy, &job));
  assert_int_equal(seen.end_bit, 32);
  assert_int_equal(seen.block, 128);
  assert_int_equal((uintptr_t)seen.scratch % 256, 0);
  assert_true(seen.scratch_bytes >= SPY_SCRATCH);
  assert_ptr_equal((char *)seen.scratch + seen.scratch_bytes, (char *)job.scratch + job.scratch_bytes);
  assert_ptr_equal(job.sorted_keys, job.keys_alt);
  assert_int_equal(job.end_bit, RADIXLAB_ALL_BITS);
}

static void bad_fields_are_refused(void **state) {
  (void)state;
  EXPECT_REFUSED(job.key_type = (radixlab_key_type)RADIXLAB_KEY_TYPES, RADIXLAB_INVALID, "not a key type");
  EXPECT_REFUSED(job.value_type = 3, RADIXLAB_INVALID, "not a value type");
  EXPECT_REFUSED(job.order = 2, RADIXLAB_INVALID, "not an order");
  EXPECT_REFUSED(job.end_bit = 33, RADIXLAB_INVALID, "0:33");
  EXPECT_REFUSED(job.begin_bit = -1, RADIXLAB_INVALID, "-1:32");
  EXPECT_REFUSED(job.begin_bit = 33, RADIXLAB_INVALID, "33:32");
  EXPECT_REFUSED(job.threads = -1, RADIXLAB_INVALID, "negative");
  EXPECT_REFUSED(job.count = SIZE_MAX / 4 + 2, RADIXLAB_INVALID, "cannot fit");
  radixlab_job job = good_job();
  expect_refusal(radixlab_sort(NULL, &job), RADIXLAB_INVALID, "implementation is null");
  expect_refusal(radixlab_sort(&spy, NULL), RADIXLAB_INVALID, "radixlab_job_init");
  expect_refusal(radixlab_scratch_bytes(&spy, &job, NULL), RADIXLAB_INVALID, "null");
}

static void bad_buffers_are_refused(void **state) {
  (void)state;
  EXPECT_REFUSED(job.keys = NULL, RADIXLAB_INVALID, "keys is null");
  EXPECT_REFUSED(job.keys_alt = job.keys, RADIXLAB_INVALID, "keys_alt overlaps keys");
  EXPECT_REFUSED(job.keys_alt = memory + COUNT - 1, RADIXLAB_INVALID, "keys_alt overlaps keys");
  EXPECT_REFUSED(job.keys_alt = (char *)job.keys_alt + 2, RADIXLAB_INVALID, "not aligned to 4");
  EXPECT_REFUSED(job.scratch = NULL, RADIXLAB_INVALID, "scratch is null");
  EXPECT_REFUSED(job.scratch = job.keys_alt, RADIXLAB_INVALID, "scratch overlaps");
  EXPECT_REFUSED(job.scratch_bytes--, RADIXLAB_INVALID, "scratch is 354 bytes, and the sort needs 355");
}

static void what_a_sort_does_not_declare_is_unsupported(void **state) {
  (void)state;
  EXPECT_REFUSED(job.key_type = RADIXLAB_F32, RADIXLAB_UNSUPPORTED, "f32");
  EXPECT_REFUSED(job.value_type = RADIXLAB_VALUES_U32, RADIXLAB_UNSUPPORTED, "pairs");
  EXPECT_REFUSED(job.order = RADIXLAB_DESCENDING, RADIXLAB_UNSUPPORTED, "descending");
  EXPECT_REFUSED(job.end_bit = 31, RADIXLAB_UNSUPPORTED, "bit range");
  EXPECT_REFUSED(job.count = 1001, RADIXLAB_UNSUPPORTED, "at most 1000");
  EXPECT_REFUSED(job.block = 96, RADIXLAB_UNSUPPORTED, "96 threads");
  EXPECT_REFUSED(job.row_length = 2, RADIXLAB_UNSUPPORTED, "segments");
  EXPECT_REFUSED((job.offset_type = RADIXLAB_VALUES_U32, job.offsets = memory), RADIXLAB_UNSUPPORTED,
                 "segments");
  EXPECT_REFUSED((job.offset_type = RADIXLAB_VALUES_U32, job.count_at = memory), RADIXLAB_UNSUPPORTED,
                 "count_at");
  EXPECT_REFUSED(job.key_type = RADIXLAB_U8, RADIXLAB_UNSUPPORTED, "u8");
  EXPECT_REFUSED(job.options = RADIXLAB_CONST_INPUT, RADIXLAB_UNSUPPORTED, "const input");
  EXPECT_REFUSED(job.options = 1 << 5, RADIXLAB_UNSUPPORTED, "0x20 is newer than radixlab");
}

static void options_that_contradict_the_job_are_refused(void **state) {
  (void)state;
  EXPECT_REFUSED(job.options = RADIXLAB_ARGSORT, RADIXLAB_INVALID, "needs a value_type");
  EXPECT_REFUSED(job.options = RADIXLAB_ONLY_INDICES | RADIXLAB_ARGSORT, RADIXLAB_INVALID,
                 "RADIXLAB_CONST_INPUT");
  EXPECT_REFUSED((job.options = RADIXLAB_NANS_LAST, job.key_type = RADIXLAB_F32, job.end_bit = 31),
                 RADIXLAB_INVALID, "whole keys");
  const radixlab_impl *serial = radixlab_find("serial");
  radixlab_job job = radixlab_job_init(RADIXLAB_U8, (size_t)1 << 32);
  job.options = RADIXLAB_ARGSORT;
  job.value_type = RADIXLAB_VALUES_U32;
  expect_ok(radixlab_supports(serial, &job));
  job.count *= 2;
  expect_refusal(radixlab_supports(serial, &job), RADIXLAB_INVALID, "RADIXLAB_VALUES_U64");
  job.row_length = job.count / 2;
  expect_ok(radixlab_supports(serial, &job));
}

static void a_const_input_may_overlap_only_what_is_read(void **state) {
  (void)state;
  static char room[2048];
  const uint32_t input[COUNT] = {3, 1, 2, 0};
  const radixlab_impl *serial = radixlab_find("serial");
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, COUNT);
  job.options = RADIXLAB_CONST_INPUT;
  job.value_type = RADIXLAB_VALUES_U32;
  job.keys = memory, job.values = memory + COUNT;
  job.scratch = room + 1, job.scratch_bytes = sizeof room - 1;
  expect_refusal(radixlab_sort(serial, &job), RADIXLAB_INVALID, "keys_in is null");
  job.keys_in = memory + 1;
  job.values_in = input;
  expect_refusal(radixlab_sort(serial, &job), RADIXLAB_INVALID, "keys_in overlaps keys");
  job.keys_in = input;
  job.values_in = room + 64 - (uintptr_t)room % 4;
  expect_refusal(radixlab_sort(serial, &job), RADIXLAB_INVALID, "values_in overlaps scratch");
  job.values_in = input;
  expect_ok(radixlab_sort(serial, &job));
  assert_memory_equal(memory, ((uint32_t[]){0, 1, 2, 3, 0, 1, 2, 3}), sizeof memory);
  assert_ptr_equal(job.sorted_keys, memory);
}

static void an_argsort_needs_one_copy_of_the_keys_and_of_narrow_indices(void **state) {
  (void)state;
  radixlab_job job = radixlab_job_init(RADIXLAB_F16, 1 << 20);
  job.options = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT;
  job.value_type = RADIXLAB_VALUES_U64;
  size_t bytes;
  expect_ok(radixlab_scratch_bytes(radixlab_find("serial"), &job, &bytes));
  assert_int_equal(bytes, job.count * (2 + 4) + 255);
}

static void only_a_lean_sort_goes_without_keys(void **state) {
  (void)state;
  radixlab_impl impl = spy;
  impl.features = RADIXLAB_PAIRS | RADIXLAB_TAKES_CONST_INPUT | RADIXLAB_TAKES_ARGSORT;
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, 512);
  job.options = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES;
  job.value_type = RADIXLAB_VALUES_U64;
  size_t bytes;
  expect_ok(radixlab_scratch_bytes(&impl, &job, &bytes));
  assert_int_equal(bytes, job.count * (4 + 4 + 4) + SPY_SCRATCH + 255);
  radixlab_impl own = impl;
  own.features |= RADIXLAB_OWN_BUFFERS;
  expect_ok(radixlab_scratch_bytes(&own, &job, &bytes));
  assert_int_equal(bytes, job.count * 4 + SPY_SCRATCH + 255);
  impl.features |= RADIXLAB_LEAN;
  expect_ok(radixlab_scratch_bytes(&impl, &job, &bytes));
  assert_int_equal(bytes, job.count * (4 + 4) + SPY_SCRATCH + 255);
}

static void a_direct_sort_gets_second_buffers_only_with_scratch_of_its_own(void **state) {
  (void)state;
  radixlab_impl direct = spy;
  direct.features = RADIXLAB_TAKES_CONST_INPUT | RADIXLAB_DIRECT;
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, COUNT);
  job.options = RADIXLAB_CONST_INPUT;
  job.keys_in = memory, job.keys = memory + COUNT;
  size_t bytes;
  expect_ok(radixlab_scratch_bytes(&direct, &job, &bytes));
  assert_int_equal(bytes, SPY_SCRATCH + 256 + 255);
  direct.scratch_bytes = NULL;
  expect_ok(radixlab_scratch_bytes(&direct, &job, &bytes));
  assert_int_equal(bytes, 0);
  expect_ok(radixlab_sort(&direct, &job));
  assert_ptr_equal(seen.keys_in, memory);
  assert_null(seen.keys_alt);
}

static void nothing_to_sort_needs_no_buffers(void **state) {
  (void)state;
  calls = 0;
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, 0);
  expect_ok(radixlab_sort(&spy, &job));
  job.count = 1;
  job.keys = memory;
  expect_ok(radixlab_sort(&spy, &job));
  assert_ptr_equal(job.sorted_keys, memory);
  assert_int_equal(calls, 0);
}

static void a_job_from_a_newer_header_works_unless_it_uses_what_is_new(void **state) {
  (void)state;
  struct {
    radixlab_job job;
    uint64_t later;
  } newer = {good_job(), 0};
  newer.job.size = sizeof newer;
  expect_ok(radixlab_sort(&spy, &newer.job));
  assert_int_equal(seen.size, sizeof seen);
  newer.later = 1;
  expect_refusal(radixlab_sort(&spy, &newer.job), RADIXLAB_UNSUPPORTED, "newer than radixlab");
  EXPECT_REFUSED(job.size = 0, RADIXLAB_INVALID, "radixlab_job_init");
  EXPECT_REFUSED(job.size = offsetof(radixlab_job, row_length) - 1, RADIXLAB_INVALID, "radixlab_job_init");
  EXPECT_REFUSED(job.size = SIZE_MAX, RADIXLAB_INVALID, "radixlab_job_init");
}

static void a_shape_is_filled_as_far_as_its_size(void **state) {
  (void)state;
  const radixlab_job job = good_job();
  radixlab_shape older = {.size = offsetof(radixlab_shape, occupancy), .occupancy = -1};
  expect_ok(radixlab_shape_of(&spy, &job, &older));
  assert_int_equal(older.tiles[0], 128);
  assert_true(older.occupancy == -1);
  struct {
    radixlab_shape shape;
    uint64_t later;
  } newer = {{.size = sizeof newer}, 7};
  expect_ok(radixlab_shape_of(&spy, &job, &newer.shape));
  assert_true(newer.shape.occupancy == 0.5);
  assert_int_equal(newer.later, 0);
}

/* Compiled callers, plugins and ctypes depend on these; a release may only add members after them. */
static void released_layouts_stay_put(void **state) {
  (void)state;
  assert_int_equal(offsetof(radixlab_job, key_type), 16);
  assert_int_equal(offsetof(radixlab_job, keys), 48);
  assert_int_equal(offsetof(radixlab_job, sorted_values), 112);
  assert_int_equal(offsetof(radixlab_impl, shape), 80);
  assert_int_equal(offsetof(radixlab_shape, occupancy), 56);
  assert_int_equal(offsetof(radixlab_records, scratch_bytes), 80);
}

static void registered_sorts_are_found_once(void **state) {
  (void)state;
  const size_t before = radixlab_impl_count();
  assert_null(radixlab_find("spy"));
  assert_non_null(strstr(radixlab_last_error(), "'spy'"));
  expect_ok(radixlab_register(&spy));
  assert_ptr_equal(radixlab_find("spy"), &spy);
  assert_ptr_equal(radixlab_impl_at(before), &spy);
  assert_null(radixlab_impl_at(before + 1));
  assert_null(radixlab_impl_at(SIZE_MAX));
  expect_refusal(radixlab_register(&spy), RADIXLAB_INVALID, "already");
  expect_refusal(radixlab_register(&(radixlab_impl){.size = sizeof spy}), RADIXLAB_INVALID, "needs a name");
  expect_refusal(radixlab_register(&(radixlab_impl){.size = 8}), RADIXLAB_INVALID, "size");
  assert_int_equal(radixlab_impl_count(), before + 1);
}

static void an_implementation_from_a_newer_header_works_unless_it_uses_what_is_new(void **state) {
  (void)state;
  static struct {
    radixlab_impl impl;
    uint64_t later;
  } newer = {.later = 1};
  newer.impl = spy;
  newer.impl.size = sizeof newer;
  newer.impl.name = "newer";
  radixlab_job job = good_job();
  expect_refusal(radixlab_register(&newer.impl), RADIXLAB_UNSUPPORTED, "newer than radixlab");
  expect_refusal(radixlab_sort(&newer.impl, &job), RADIXLAB_UNSUPPORTED, "newer than radixlab");
  assert_int_equal(calls, 0);
  newer.later = 0;
  expect_ok(radixlab_register(&newer.impl));
  expect_ok(radixlab_sort(radixlab_find("newer"), &job));
  assert_int_equal(calls, 1);
}

static void built_in_sorts_have_a_role_even_if_left_out(void **state) {
  (void)state;
  const char *const names[][8] = {
      [RADIXLAB_ROLE_TEACHING] = {"serial-decimal", "serial", "naive", "bitwise", "onesweep"},
      [RADIXLAB_ROLE_TUNED] = {"parallel", "hybrid"},
      [RADIXLAB_ROLE_PEER] = {"qsort", "vqsort", "ips4o", "cub", "cub64", "cub-merge", "thrust",
                              "thrust-cached"}};
  for (size_t role = 0; role < LENGTH(names); role++)
    for (size_t i = 0; i < LENGTH(names[role]) && names[role][i]; i++)
      assert_int_equal(radixlab_find(names[role][i])->role, role);
}

/* Validation would stop such a job, so the sorts are called directly, as if they had declared a new type. */
static void no_sort_runs_an_unknown_key_type_as_another(void **state) {
  (void)state;
  int asked = 0;
  for (size_t i = 0; radixlab_impl_at(i); i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    if (!impl->sort || impl->device != RADIXLAB_CPU || impl->role == RADIXLAB_ROLE_PLUGIN) continue;
    radixlab_job job = good_job();
    job.key_type = (radixlab_key_type)RADIXLAB_KEY_TYPES;
    job.end_bit = 8;
    expect_refusal(impl->sort(&job), RADIXLAB_UNSUPPORTED, "key type");
    asked++;
  }
  assert_true(asked >= 4);
}

static void the_table_of_key_types_describes_the_c_types(void **state) {
  (void)state;
  for (radixlab_key_type type = 0; radixlab_key_name(type); type++) {
    const key_traits key = key_traits_of(type);
    char name[8];
    snprintf(name, sizeof name, "%s%c%zu", type == RADIXLAB_BF16 ? "b" : "", "uif"[key.reads_as],
             8 * key.bytes);
    assert_string_equal(key.name, name);
  }
  assert_non_null(radixlab_key_name(RADIXLAB_KEY_TYPES - 1));
  assert_int_equal(radixlab_key_bytes((radixlab_key_type)RADIXLAB_KEY_TYPES), 0);
  assert_int_equal(RADIXLAB_ALL_KEY_TYPES, 63);
  const uint32_t single = (uint32_t)key_infinity(key_traits_of(RADIXLAB_F32));
  const uint64_t twice = key_infinity(key_traits_of(RADIXLAB_F64));
  assert_memory_equal(&single, &(float){INFINITY}, sizeof single);
  assert_memory_equal(&twice, &(double){INFINITY}, sizeof twice);
}

static void argsort_refuses_an_unstable_sort(void **state) {
  (void)state;
  radixlab_impl unstable = spy;
  unstable.features = RADIXLAB_PAIRS | RADIXLAB_UNSTABLE;
  const radixlab_records records = radixlab_records_init(RADIXLAB_CPU, memory, COUNT, sizeof *memory);
  size_t bytes;
  expect_refusal(radixlab_argsort_scratch_bytes(&unstable, &records, &bytes), RADIXLAB_UNSUPPORTED, "stable");
}

static void gpu_sorts_are_listed_and_say_why_they_cannot_run(void **state) {
  (void)state;
  const char *const names[] = {"naive", "bitwise",   "onesweep", "hybrid",       "cub",
                               "cub64", "cub-merge", "thrust",   "thrust-cached"};
  for (size_t i = 0; i < LENGTH(names); i++) {
    radixlab_job job = good_job();
    assert_int_equal(radixlab_sort(radixlab_find(names[i]), &job), RADIXLAB_UNAVAILABLE);
    const char *why = radixlab_last_error();
    assert_true(strstr(why, "built with") || strstr(why, "driver") || strstr(why, "no usable GPU"));
  }
  assert_string_equal(radixlab_default(RADIXLAB_GPU)->name, "hybrid");
  assert_string_equal(radixlab_default(RADIXLAB_CPU)->name, "parallel");
}

static void *fail_elsewhere(void *unused) {
  radixlab_fail(RADIXLAB_INVALID, "there");
  return unused;
}

static void each_thread_has_its_own_message(void **state) {
  (void)state;
  radixlab_fail(RADIXLAB_INVALID, "here");
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, NULL), 0);
  pthread_join(thread, NULL);
  radixlab_fail(RADIXLAB_INVALID, "still %s", radixlab_last_error());
  assert_string_equal(radixlab_last_error(), "still here");
}

static void a_null_impl_is_the_default_for_the_stated_memory(void **state) {
  (void)state;
  static char room[1 << 16];
  radixlab_job job = good_job();
  expect_refusal(radixlab_sort(NULL, &job), RADIXLAB_INVALID, "does not state its memory");
  job.memory = RADIXLAB_HOST_MEMORY;
  size_t parallels = 0;
  expect_ok(radixlab_scratch_bytes(radixlab_find("parallel"), &job, &parallels));
  expect_ok(radixlab_scratch_bytes(NULL, &job, &job.scratch_bytes));
  assert_int_equal(job.scratch_bytes, parallels);
  assert_in_range(parallels, 1, sizeof room);
  job.scratch = room;
  memcpy(job.keys, (uint32_t[]){3, 1, 2, 0}, COUNT * sizeof *memory);
  expect_ok(radixlab_sort(NULL, &job));
  assert_memory_equal(job.sorted_keys, ((uint32_t[]){0, 1, 2, 3}), COUNT * sizeof *memory);

  /* The GPU is hidden, so a job that goes there says so. */
  job.memory = RADIXLAB_GPU_MEMORY;
  assert_int_equal(radixlab_sort(NULL, &job), RADIXLAB_UNAVAILABLE);
  job.memory = RADIXLAB_UNSTATED;
  job.stream = room;
  assert_int_equal(radixlab_sort(NULL, &job), RADIXLAB_UNAVAILABLE);
  EXPECT_REFUSED(job.memory = RADIXLAB_GPU_MEMORY, RADIXLAB_INVALID, "does not run on the device");
  EXPECT_REFUSED(job.memory = RADIXLAB_GPU_MEMORY + 1, RADIXLAB_INVALID, "not a kind of memory");
}

static radixlab_status spy_explain(const radixlab_job *job, const char *card, char *text, size_t bytes) {
  snprintf(text, bytes, "%d on %s", job->block, card);
  return RADIXLAB_OK;
}

static void explain_passes_on_a_resolved_job_or_says_why_not(void **state) {
  (void)state;
  char text[16] = "stale";
  radixlab_job job = good_job();
  expect_refusal(radixlab_explain(&spy, &job, NULL, text, sizeof text), RADIXLAB_UNSUPPORTED,
                 "spy has no plan");
  assert_string_equal(text, "");
  radixlab_impl explaining = spy;
  explaining.explain = spy_explain;
  expect_ok(radixlab_explain(&explaining, &job, "card", text, sizeof text));
  assert_string_equal(text, "128 on card");
  expect_refusal(radixlab_explain(&explaining, &job, "card", NULL, 9), RADIXLAB_INVALID, "no room");
  expect_refusal(radixlab_explain(&explaining, &job, "card", text, 0), RADIXLAB_INVALID, "no room");
  expect_refusal(radixlab_explain(NULL, &job, "card", text, 9), RADIXLAB_INVALID,
                 "does not state its memory");
  explaining.size = offsetof(radixlab_impl, explain);
  expect_refusal(radixlab_explain(&explaining, &job, "card", text, 9), RADIXLAB_UNSUPPORTED, "no plan");
  job.end_bit = 33;
  expect_refusal(radixlab_explain(&explaining, &job, "card", text, 9), RADIXLAB_INVALID, "bits 0:33");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sort_gets_resolved_defaults_and_aligned_scratch),
      cmocka_unit_test(bad_fields_are_refused),
      cmocka_unit_test(bad_buffers_are_refused),
      cmocka_unit_test(what_a_sort_does_not_declare_is_unsupported),
      cmocka_unit_test(options_that_contradict_the_job_are_refused),
      cmocka_unit_test(a_const_input_may_overlap_only_what_is_read),
      cmocka_unit_test(an_argsort_needs_one_copy_of_the_keys_and_of_narrow_indices),
      cmocka_unit_test(only_a_lean_sort_goes_without_keys),
      cmocka_unit_test(a_direct_sort_gets_second_buffers_only_with_scratch_of_its_own),
      cmocka_unit_test(nothing_to_sort_needs_no_buffers),
      cmocka_unit_test(a_job_from_a_newer_header_works_unless_it_uses_what_is_new),
      cmocka_unit_test(a_shape_is_filled_as_far_as_its_size),
      cmocka_unit_test(released_layouts_stay_put),
      cmocka_unit_test(registered_sorts_are_found_once),
      cmocka_unit_test(an_implementation_from_a_newer_header_works_unless_it_uses_what_is_new),
      cmocka_unit_test(built_in_sorts_have_a_role_even_if_left_out),
      cmocka_unit_test(no_sort_runs_an_unknown_key_type_as_another),
      cmocka_unit_test(the_table_of_key_types_describes_the_c_types),
      cmocka_unit_test(argsort_refuses_an_unstable_sort),
      cmocka_unit_test(gpu_sorts_are_listed_and_say_why_they_cannot_run),
      cmocka_unit_test(each_thread_has_its_own_message),
      cmocka_unit_test(a_null_impl_is_the_default_for_the_stated_memory),
      cmocka_unit_test(explain_passes_on_a_resolved_job_or_says_why_not),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
