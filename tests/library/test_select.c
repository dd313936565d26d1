/* Selection, with each of radixlab's own sorts for the named device that takes it. */
#include "cpu/elements.h"
#include "segments.h"
#include "support.h"
#include <math.h>

enum { MOST_SORTS = 16, UNTOUCHED = 0xA5 };

static const uint32_t NONE = UINT32_MAX;
static const radixlab_impl *sorts[MOST_SORTS + 1];

static void *untouched(size_t bytes) {
  void *memory = malloc(bytes + 1);
  if (!memory) abort();
  return memset(memory, UNTOUCHED, bytes + 1);
}

/* Asks for keys, for positions if the job has a type for them, and for both. */
static void expect_selection(radixlab_job job, const void *keys, const void *positions) {
  const radixlab_value_type index_type = job.value_type;
  const size_t key_bytes = job_result_count(&job) * radixlab_key_bytes(job.key_type);
  const size_t value_bytes = job_result_count(&job) * radixlab_value_bytes(index_type);
  for (const radixlab_impl **sort = sorts; *sort; sort++)
    for (int wanted = 1; wanted <= (index_type ? 3 : 1); wanted++) {
      unsigned char *got_keys = untouched(key_bytes), *got_positions = untouched(value_bytes);
      job.keys = wanted & 1 ? got_keys : NULL;
      job.values = wanted & 2 ? got_positions : NULL;
      job.value_type = wanted & 2 ? index_type : RADIXLAB_NO_VALUES;
      expect_ok(radixlab_sort_host(*sort, &job));
      if (job.keys) assert_memory_equal(got_keys, keys, key_bytes);
      if (job.values) assert_memory_equal(got_positions, positions, value_bytes);
      assert_true(got_keys[key_bytes] == UNTOUCHED && got_positions[value_bytes] == UNTOUCHED);
      free(got_keys);
      free(got_positions);
    }
}

static radixlab_job small_job(size_t first, size_t k) {
  static const int32_t keys[] = {7, -5, 6, 3, 3, -1, 3, 9};
  radixlab_job job = radixlab_select_init(RADIXLAB_I32, LENGTH(keys), keys, first, k);
  job.value_type = RADIXLAB_VALUES_U32;
  return job;
}

static void any_slice_of_one_array(void **state) {
  (void)state;
  expect_selection(small_job(0, 3), (int32_t[]){-5, -1, 3}, (uint32_t[]){1, 5, 3});
  expect_selection(small_job(3, 1), (int32_t[]){3}, (uint32_t[]){4});
  expect_selection(small_job(0, 8), (int32_t[]){-5, -1, 3, 3, 3, 6, 7, 9},
                   (uint32_t[]){1, 5, 3, 4, 6, 2, 0, 7});
  expect_selection(small_job(2, 0), "", "");
  expect_selection(radixlab_select_init(RADIXLAB_U8, 3, "cab", 1, 1), "b", NULL);
  radixlab_job job = small_job(2, 3);
  job.order = RADIXLAB_DESCENDING;
  expect_selection(job, (int32_t[]){6, 3, 3}, (uint32_t[]){2, 3, 4});
}

static void missing_ranks_are_padded(void **state) {
  (void)state;
  expect_selection(small_job(7, 3), (int32_t[]){9, 0, 0}, (uint32_t[]){7, NONE, NONE});
  expect_selection(small_job(100, 1), (int32_t[]){0}, &NONE);
  radixlab_job job = radixlab_select_init(RADIXLAB_F64, 0, NULL, 0, 2);
  job.value_type = RADIXLAB_VALUES_U64;
  expect_selection(job, (double[]){0, 0}, (int64_t[]){-1, -1});

  job = small_job(0, 2);
  job.begins = (uint32_t[]){5, 4, 0};
  job.ends = (uint32_t[]){8, 2, 1};
  job.segment_count = 3;
  job.offset_type = RADIXLAB_VALUES_U32;
  expect_selection(job, (int32_t[]){-1, 3, 0, 0, 7, 0}, (uint32_t[]){0, 1, NONE, NONE, 0, NONE});
}

static void zeros_and_nans_that_tie_keep_their_order_and_bits(void **state) {
  (void)state;
  const float keys[] = {0.0F, -NAN, -0.0F, 1, NAN, 0.0F, -0.0F};
  radixlab_job job = radixlab_select_init(RADIXLAB_F32, LENGTH(keys), keys, 1, 5);
  job.value_type = RADIXLAB_VALUES_U32;
  job.options |= RADIXLAB_NANS_LAST;
  expect_selection(job, (float[]){-0.0F, 0.0F, -0.0F, 1, -NAN}, (uint32_t[]){2, 5, 6, 3, 1});
  job.order = RADIXLAB_DESCENDING;
  job.k = 4;
  expect_selection(job, (float[]){NAN, 1, 0.0F, -0.0F}, (uint32_t[]){4, 3, 0, 2});
}

/* The reference is serial's argsort of the same segments. */
static void expect_slice_of_sort(radixlab_job job) {
  const size_t key = radixlab_key_bytes(job.key_type), value = radixlab_value_bytes(job.value_type);
  radixlab_job whole = job;
  whole.options = (job.options & RADIXLAB_NANS_LAST) | RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT;
  whole.first = whole.k = 0;
  whole.keys = untouched(job.count * key);
  whole.values = untouched(job.count * value);
  expect_ok(radixlab_sort_host(radixlab_find("serial"), &whole));
  void *keys = untouched(job_result_count(&job) * key),
       *positions = untouched(job_result_count(&job) * value);
  for (size_t i = 0; i < job_result_count(&job); i++) {
    const segment part = job_segment(&job, i / job.k);
    const size_t rank = job.first + i % job.k, at = part.begin + rank;
    element_set(keys, i, key, rank < part.count ? element_get(whole.keys, at, key) : 0);
    element_set(positions, i, value, rank < part.count ? element_get(whole.values, at, value) : UINT64_MAX);
  }
  expect_selection(job, keys, positions);
  free(whole.keys);
  free(whole.values);
  free(keys);
  free(positions);
}

static void every_type_and_layout_gives_that_slice_of_the_sort(void **state) {
  (void)state;
  enum { COUNT = 1200, TURNS = 5 * RADIXLAB_KEY_TYPES };
  static const uint64_t offsets[] = {3, 3, 40, 1100}, begins[] = {700, 650, 0}, ends[] = {1200, 600, 90};
  static const uint64_t live = 1000;
  for (int turn = 0; turn < TURNS; turn++) {
    unsigned char *keys = random_bytes(COUNT * sizeof(uint64_t), turn), *dice = random_bytes(8, TURNS + turn);
    for (size_t i = 0; dice[0] % 2 && i < COUNT * sizeof(uint64_t); i++) keys[i] &= 0x80; /* many ties */
    radixlab_job job =
        radixlab_select_init(turn % RADIXLAB_KEY_TYPES, COUNT, keys, dice[1] % 2 ? dice[2] : 0, 1 + dice[3]);
    job.value_type = dice[4] % 2 ? RADIXLAB_VALUES_U32 : RADIXLAB_VALUES_U64;
    job.order = dice[5] % 2;
    if (dice[6] % 3 == 0) job.options |= RADIXLAB_NANS_LAST;
    if (dice[6] % 3 == 1) job.begin_bit = 2, job.end_bit = 7;
    job.offset_type = RADIXLAB_VALUES_U64;
    if (turn % 5 == 1) job.row_length = 300;
    if (turn % 5 == 2) job.offsets = offsets, job.segment_count = 3;
    if (turn % 5 >= 3) job.begins = begins, job.ends = ends, job.segment_count = 3;
    if (dice[7] % 4 == 0) job.count_at = &live;
    expect_slice_of_sort(job);
    free(keys);
    free(dice);
  }
}

static void bad_selections_are_refused(void **state) {
  (void)state;
  uint32_t positions[] = {5, 5};
  radixlab_job job = small_job(0, 2);
  expect_refusal(radixlab_sort_host(sorts[0], &job), RADIXLAB_INVALID, "values is null");
  job.value_type = RADIXLAB_NO_VALUES;
  expect_refusal(radixlab_sort_host(sorts[0], &job), RADIXLAB_INVALID, "keys is null");
  job.keys = (void *)job.keys_in;
  expect_refusal(radixlab_sort_host(sorts[0], &job), RADIXLAB_INVALID, "keys_in overlaps keys");
  job.keys = positions;
  job.options = 0;
  expect_refusal(radixlab_sort_host(sorts[0], &job), RADIXLAB_INVALID, "need RADIXLAB_SELECT");
  job = small_job(0, SIZE_MAX);
  expect_refusal(radixlab_sort_host(sorts[0], &job), RADIXLAB_INVALID, "cannot fit in memory");
  job = small_job(0, 2);
  job.values = positions;
  expect_refusal(radixlab_sort_host(radixlab_find("serial-decimal"), &job), RADIXLAB_UNSUPPORTED,
                 "does not select");
  job.count = (size_t)UINT32_MAX + 1;
  expect_refusal(radixlab_supports(sorts[0], &job), RADIXLAB_INVALID, "RADIXLAB_VALUES_U64");
  assert_true(positions[0] == 5 && positions[1] == 5);
}

int main(int argc, char **argv) {
  const radixlab_device device = device_under_test(argc, argv);
  size_t found = 0;
  for (size_t i = 0; i < radixlab_impl_count() && found < MOST_SORTS; i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    if (impl->device == device && impl->features & RADIXLAB_SELECTS && impl->role != RADIXLAB_ROLE_PEER)
      sorts[found++] = impl;
  }
  if (!found) {
    fprintf(stderr, "skipped: no sort of this device selects\n");
    return EXIT_SKIPPED;
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_slice_of_one_array),
      cmocka_unit_test(missing_ranks_are_padded),
      cmocka_unit_test(zeros_and_nans_that_tie_keep_their_order_and_bits),
      cmocka_unit_test(every_type_and_layout_gives_that_slice_of_the_sort),
      cmocka_unit_test(bad_selections_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
