/* Arrays large enough for a team to take every pass. races.sh runs this under ThreadSanitizer. */
#include "generate.h"
#include "trial.h"
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { COUNT = LIGHT_KEYS + 77 };

static uint64_t keys[COUNT];

static void check_job(const char *name, radixlab_job job) {
  /* The detector sees no streaming store, and the portable kernels have none. */
  const kernels *const one[] = {&radixlab_cpu_portable, NULL};
  generate_keys(distribution_find(name), job.key_type, 1, keys, COUNT);
  assert_true(sorts_rightly(name, job, keys, 1, one));
}

static void check(const char *name, radixlab_key_type type, radixlab_value_type values, int threads) {
  check_job(name, trial_job(type, values, COUNT, threads));
}

static void even_buckets(void **state) {
  (void)state;

  check("uniform", RADIXLAB_F32, RADIXLAB_NO_VALUES, 2);
}

static void uneven_buckets(void **state) {
  (void)state;
  check("exponential", RADIXLAB_U32, RADIXLAB_NO_VALUES, 3);
  check("half-equal", RADIXLAB_U32, RADIXLAB_VALUES_U32, 16);
}

static void ordered_keys(void **state) {
  (void)state;
  check("sorted", RADIXLAB_U32, RADIXLAB_VALUES_U32, 16);
  check("reversed", RADIXLAB_U64, RADIXLAB_NO_VALUES, 3);
}

static void repeated_keys(void **state) {
  (void)state;
  check("tokens", RADIXLAB_I64, RADIXLAB_NO_VALUES, 3);
}

static void narrow_keys(void **state) {
  (void)state;
  check("uniform", RADIXLAB_U16, RADIXLAB_NO_VALUES, 3);
  radixlab_job job = trial_job(RADIXLAB_U8, RADIXLAB_VALUES_U64, COUNT, 3);
  job.options = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT;
  check_job("uniform", job);
}

static void segments_of_every_length(void **state) {
  (void)state;
  uint32_t offsets[200] = {0};
  size_t segments = 0;
  for (uint32_t length = 1; offsets[segments] + length <= COUNT; length += 1 + length / 2, segments++)
    offsets[segments + 1] = offsets[segments] + length;
  radixlab_job job = trial_job(RADIXLAB_F32, RADIXLAB_NO_VALUES, COUNT, 3);
  job.offsets = offsets;
  job.segment_count = segments;
  job.offset_type = RADIXLAB_VALUES_U32;
  check_job("activations", job);
}

static void padded_rows(void **state) {
  (void)state;
  enum { ROW = 100, ROWS = COUNT / ROW };
  static uint32_t begins[ROWS], ends[ROWS];
  for (uint32_t i = 0; i < ROWS; i++) {
    begins[i] = i * ROW;
    ends[i] = begins[i] + next_random() % ROW;
  }
  radixlab_job job = trial_job(RADIXLAB_U32, RADIXLAB_VALUES_U32, COUNT, 3);
  job.begins = begins;
  job.ends = ends;
  job.segment_count = ROWS;
  job.offset_type = RADIXLAB_VALUES_U32;
  check_job("uniform", job);
  check_job("uniform", as_selection(job, 0, 5));
}

static void selection_from_one_array(void **state) {
  (void)state;
  check_job("uniform", as_selection(trial_job(RADIXLAB_F32, RADIXLAB_VALUES_U32, COUNT, 3), 1000, TEAM_KEYS));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(even_buckets), cmocka_unit_test(uneven_buckets),
      cmocka_unit_test(ordered_keys), cmocka_unit_test(repeated_keys),
      cmocka_unit_test(narrow_keys),  cmocka_unit_test(segments_of_every_length),
      cmocka_unit_test(padded_rows),  cmocka_unit_test(selection_from_one_array)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
