/* Segments and count_at, with every sort of the named device that takes them. */
#include "peer_limits.h"
#include "support.h"

enum { COUNT = 8, MOST_SORTS = 16 };

static const uint32_t GIVEN[COUNT] = {7, 5, 6, 3, 3, 1, 2, 0};
static const uint64_t UNMOVED[COUNT] = {0, 1, 2, 3, 4, 5, 6, 7};

static const radixlab_impl *sorts[MOST_SORTS + 1];
static uint32_t keys[COUNT];
static uint64_t positions[COUNT];

static radixlab_job pairs_job(void) {
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, COUNT);
  job.value_type = RADIXLAB_VALUES_U64;
  job.keys = keys;
  job.values = positions;
  return job;
}

static radixlab_job offsets_job(const uint32_t *offsets, size_t segments) {
  radixlab_job job = pairs_job();
  job.offsets = offsets;
  job.segment_count = segments;
  job.offset_type = RADIXLAB_VALUES_U32;
  return job;
}

static radixlab_job ends_job(const uint32_t *begins, const uint32_t *ends, size_t segments) {
  radixlab_job job = offsets_job(NULL, segments);
  job.begins = begins;
  job.ends = ends;
  return job;
}

static int lacks_a_feature(const radixlab_impl *sort, const radixlab_job *job) {
  const unsigned needed =
      (job->count_at ? RADIXLAB_COUNT_AT : 0) | (job->begins || job->ends ? RADIXLAB_SEGMENT_ENDS : 0);
  return (sort->features & needed) != needed;
}

static void load(void) {
  memcpy(keys, GIVEN, sizeof keys);
  memcpy(positions, UNMOVED, sizeof positions);
}

static void expect_positions(const uint64_t *expected) {
  assert_memory_equal(positions, expected, sizeof positions);
  for (size_t i = 0; i < COUNT; i++) assert_int_equal(keys[i], GIVEN[expected[i]]);
}

/* Three bits hold these keys too, and take a radix sort an odd number of passes. */
static void expect_order(radixlab_job job, const uint64_t *expected) {
  for (const radixlab_impl **sort = sorts; *sort; sort++)
    for (int partial = 0; partial < 2; partial++) {
      if (lacks_a_feature(*sort, &job)) continue;
      job.end_bit = partial ? 3 : RADIXLAB_ALL_BITS;
      if (peer_declines(*sort, &job)) continue;
      load();
      expect_ok(radixlab_sort_host(*sort, &job));
      expect_positions(expected);
    }
}

static void expect_invalid(radixlab_job job, const char *words) {
  for (const radixlab_impl **sort = sorts; *sort; sort++) {
    if (lacks_a_feature(*sort, &job)) continue;
    load();
    expect_refusal(radixlab_sort_host(*sort, &job), RADIXLAB_INVALID, words);
    expect_positions(UNMOVED);
  }
}

static void each_row_is_sorted_stably(void **state) {
  (void)state;
  radixlab_job job = pairs_job();
  job.row_length = 1;
  expect_order(job, UNMOVED);
  job.row_length = 4;
  expect_order(job, (uint64_t[]){3, 1, 2, 0, 7, 5, 6, 4});
  job.row_length = COUNT;
  job.order = RADIXLAB_DESCENDING;
  expect_order(job, (uint64_t[]){0, 2, 1, 3, 4, 6, 5, 7});
}

static void segments_may_be_empty(void **state) {
  (void)state;
  expect_order(offsets_job((uint32_t[]){0, 3, 3, 7}, 3), (uint64_t[]){1, 2, 0, 5, 6, 3, 4, 7});
  expect_order(offsets_job((uint32_t[]){4, 4, 4, 4}, 3), UNMOVED);
  expect_order(offsets_job((uint32_t[]){0}, 0), UNMOVED);
}

static void what_lies_outside_the_offsets_is_untouched(void **state) {
  (void)state;
  radixlab_job job = offsets_job(NULL, 1);
  job.offsets = (uint64_t[]){2, 6};
  job.offset_type = RADIXLAB_VALUES_U64;
  expect_order(job, (uint64_t[]){0, 1, 5, 3, 4, 2, 6, 7});
}

static void count_at_cuts_the_keys_short(void **state) {
  (void)state;
  radixlab_job job = pairs_job();
  job.offset_type = RADIXLAB_VALUES_U64;
  job.count_at = &(uint64_t){0};
  expect_order(job, UNMOVED);
  job.count_at = &(uint64_t){(UINT64_C(1) << 32) + 2};
  expect_order(job, (uint64_t[]){7, 5, 6, 3, 4, 1, 2, 0});
  job.count_at = &(uint64_t){6};
  expect_order(job, (uint64_t[]){5, 3, 4, 1, 2, 0, 6, 7});
  job.row_length = 4;
  expect_order(job, (uint64_t[]){3, 1, 2, 0, 5, 4, 6, 7});

  const uint32_t offsets[] = {0, 3, 8};
  job = offsets_job(offsets, 2);
  job.count_at = &offsets[1];
  expect_order(job, (uint64_t[]){1, 2, 0, 3, 4, 5, 6, 7});
}

static void bad_offsets_are_refused(void **state) {
  (void)state;
  expect_invalid(offsets_job((uint32_t[]){0, 5, 4, 8}, 3), "offsets[2] is 4, less than the 5");
  expect_invalid(offsets_job((uint32_t[]){0, 5, 9}, 2), "offsets[2] is 9, and there are 8 keys");
  expect_invalid(offsets_job((uint32_t[]){9}, 0), "offsets[0] is 9");
  expect_invalid(offsets_job(NULL, 2), "offsets is null");
  expect_invalid(offsets_job(keys + 5, 1), "offsets overlaps keys");
  expect_invalid(offsets_job(GIVEN, SIZE_MAX), "segments cannot fit");
}

static void bad_members_are_refused(void **state) {
  (void)state;
  radixlab_job job = offsets_job((uint32_t[]){0, 8}, 1);
  job.offset_type = RADIXLAB_NO_VALUES;
  expect_invalid(job, "offset_type");
  job.row_length = 4;
  expect_invalid(job, "not both");
  job = pairs_job();
  job.count_at = keys;
  expect_invalid(job, "offset_type");
  job.offset_type = RADIXLAB_VALUES_U32;
  expect_invalid(job, "count_at overlaps keys");
  job.count_at = (const char *)GIVEN + 1;
  expect_invalid(job, "count_at is not aligned");
  job = pairs_job();
  job.row_length = 3;
  expect_invalid(job, "8 keys are not a whole number of rows of 3");
}

static void radixlab_sort_checks_offsets_on_the_cpu_too(void **state) {
  (void)state;
  radixlab_job job = offsets_job((uint32_t[]){0, 5, 4}, 2);
  job.keys_alt = (uint32_t[COUNT]){0};
  job.values_alt = (uint64_t[COUNT]){0};
  load();
  expect_refusal(radixlab_sort(radixlab_find("serial"), &job), RADIXLAB_INVALID, "offsets[2]");
  expect_positions(UNMOVED);
}

static void a_job_from_before_segments_is_one_array(void **state) {
  (void)state;
  radixlab_job job = pairs_job();
  job.size = offsetof(radixlab_job, row_length);
  memset((char *)&job + job.size, 0xFF, sizeof job - job.size);
  load();
  expect_ok(radixlab_sort_host(sorts[0], &job));
  expect_positions((uint64_t[]){7, 5, 6, 3, 4, 1, 2, 0});
}

static void scratch_is_sized_before_there_are_offsets(void **state) {
  (void)state;
  for (const radixlab_impl **sort = sorts; *sort; sort++) {
    const radixlab_job early = offsets_job(NULL, 2), late = offsets_job((uint32_t[]){0, 3, 8}, 2);
    if (peer_declines(*sort, &late)) continue;
    size_t early_bytes = 1, late_bytes = 2;
    expect_ok(radixlab_scratch_bytes(*sort, &early, &early_bytes));
    expect_ok(radixlab_scratch_bytes(*sort, &late, &late_bytes));
    assert_int_equal(early_bytes, late_bytes);
  }
}

static void begins_and_ends_may_leave_gaps_and_come_in_any_order(void **state) {
  (void)state;
  radixlab_job job = ends_job((uint32_t[]){5, 0}, (uint32_t[]){8, 3}, 2);
  expect_order(job, (uint64_t[]){1, 2, 0, 3, 4, 7, 5, 6});
  job.count_at = &(uint32_t){2};
  expect_order(job, (uint64_t[]){1, 0, 2, 3, 4, 5, 6, 7});
  /* An end that is not past its begin makes an empty segment, wherever the two lie. */
  const uint32_t offsets[] = {0, 2, 6, 0, 0};
  expect_order(ends_job(offsets, offsets + 1, 4), (uint64_t[]){1, 0, 5, 3, 4, 2, 6, 7});
  expect_order(ends_job((uint32_t[]){99, 4}, (uint32_t[]){99, 4}, 2), UNMOVED);
}

static void a_const_input_leaves_the_gaps_of_the_result_alone(void **state) {
  (void)state;
  radixlab_job job = ends_job((uint32_t[]){5, 1}, (uint32_t[]){8, 3}, 2);
  job.options = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT;
  job.keys_in = GIVEN;
  for (const radixlab_impl **sort = sorts; *sort; sort++) {
    if (radixlab_supports(*sort, &job)) continue;
    for (size_t i = 0; i < COUNT; i++) positions[i] = keys[i] = 99;
    expect_ok(radixlab_sort_host(*sort, &job));
    assert_memory_equal(keys, ((uint32_t[]){99, 5, 6, 99, 99, 0, 1, 2}), sizeof keys);
    assert_memory_equal(positions, ((uint64_t[]){99, 0, 1, 99, 99, 2, 0, 1}), sizeof positions);
  }
}

static void bad_begins_and_ends_are_refused(void **state) {
  (void)state;
  expect_invalid(ends_job((uint32_t[]){0, 5}, (uint32_t[]){3, 9}, 2), "ends[1] is 9, and there are 8 keys");
  expect_invalid(ends_job((uint32_t[]){0, 2}, (uint32_t[]){3, 5}, 2), "segment 1 overlaps segment 0");
  expect_invalid(ends_job((uint32_t[]){6, 1, 2}, (uint32_t[]){8, 5, 3}, 3), "segment 2 overlaps segment 1");
  expect_invalid(ends_job(GIVEN, NULL, 2), "ends is null");
  expect_invalid(ends_job(NULL, GIVEN, 2), "begins is null");
  expect_invalid(ends_job(GIVEN, keys, 1), "ends overlaps keys");
  radixlab_job job = ends_job(GIVEN, GIVEN, 1);
  job.offsets = GIVEN;
  expect_invalid(job, "not both");
}

/* The check keeps a bit for each key, in words of 64. */
static void an_overlap_of_one_key_is_found_anywhere(void **state) {
  (void)state;
  static uint8_t many[200];
  radixlab_job job = radixlab_job_init(RADIXLAB_U8, sizeof many);
  job.keys = many;
  job.segment_count = 2;
  job.offset_type = RADIXLAB_VALUES_U32;
  for (uint32_t at = 1; at < sizeof many; at++) {
    uint32_t ends[] = {sizeof many, at};
    job.begins = (uint32_t[]){at, 0};
    job.ends = ends;
    expect_ok(radixlab_sort_host(radixlab_find("serial"), &job));
    ends[1]++;
    expect_refusal(radixlab_sort_host(radixlab_find("serial"), &job), RADIXLAB_INVALID, "overlaps segment 0");
  }
}

int main(int argc, char **argv) {
  const radixlab_device device = device_under_test(argc, argv);
  size_t found = 0;
  for (size_t i = 0; i < radixlab_impl_count() && found < MOST_SORTS; i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    if (impl->device == device && impl->features & RADIXLAB_SEGMENTS &&
        !(impl->features & RADIXLAB_ONLY_SELECTS))
      sorts[found++] = impl;
  }
  if (!found) {
    fprintf(stderr, "skipped: no sort of this device takes segments\n");
    return EXIT_SKIPPED;
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_row_is_sorted_stably),
      cmocka_unit_test(segments_may_be_empty),
      cmocka_unit_test(what_lies_outside_the_offsets_is_untouched),
      cmocka_unit_test(count_at_cuts_the_keys_short),
      cmocka_unit_test(bad_offsets_are_refused),
      cmocka_unit_test(bad_members_are_refused),
      cmocka_unit_test(radixlab_sort_checks_offsets_on_the_cpu_too),
      cmocka_unit_test(a_job_from_before_segments_is_one_array),
      cmocka_unit_test(scratch_is_sized_before_there_are_offsets),
      cmocka_unit_test(begins_and_ends_may_leave_gaps_and_come_in_any_order),
      cmocka_unit_test(a_const_input_leaves_the_gaps_of_the_result_alone),
      cmocka_unit_test(bad_begins_and_ends_are_refused),
      cmocka_unit_test(an_overlap_of_one_key_is_found_anywhere),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
