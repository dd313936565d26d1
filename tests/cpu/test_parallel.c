/* What the conformance cases cannot reach: every instruction set, and inputs aimed at the paths of large
 * arrays. */
#include "generate.h"
#include "trial.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { LARGEST_NETWORK = 512, LARGE = TEAM_KEYS * 3 / 2 + 78, LARGEST = 4 * SHARE_KEYS + 77 };

enum { ONLY_INDICES = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES };

static uint64_t keys[LARGEST];

static void check(const char *label, radixlab_job job) {
  assert_true(sorts_rightly(label, job, keys, next_random() % 4, usable_kernels()));
}

static void check_distribution(const distribution *which, radixlab_job job) {
  generate_keys(which, job.key_type, next_random(), keys, job.count);
  check(which->name, job);
}

/* Writes key(i), as wide as the job's keys, for keys alone and for pairs, on one thread and on three. */
static void check_pattern(const char *label, radixlab_key_type type, size_t count, uint64_t (*key)(size_t)) {
  for (size_t i = 0; i < count; i++) element_set(keys, i, radixlab_key_bytes(type), key(i));
  const unsigned either_input = next_random() % 2 ? RADIXLAB_CONST_INPUT : 0;
  for (int way = 0; way < 4; way++) {
    radixlab_job job =
        trial_job(type, way & 1 ? 1 + next_random() % 2 : RADIXLAB_NO_VALUES, count, way & 2 ? 3 : 1);
    job.options = way & 2 ? either_input : either_input ^ RADIXLAB_CONST_INPUT;
    if (way & 1 && next_random() % 2) job.options |= RADIXLAB_ARGSORT;
    check(label, job);
    job.options = ONLY_INDICES;
    if (way & 1) check(label, job);
  }
}

static void every_small_count(void **state) {
  (void)state;
  for (size_t count = 2; count <= 3 * LARGEST_NETWORK / 2; count++)
    for (int turn = 0; turn < 6; turn++)
      check_distribution(distribution_at(next_random() % distribution_count()), random_job(count));
}

static void every_distribution_in_one_leaf(void **state) {
  (void)state;
  for (size_t i = 0; i < distribution_count(); i++)
    for (int turn = 0; turn < 8; turn++)
      check_distribution(distribution_at(i), random_job(500 + next_random() % 20000));
}

static void every_distribution_through_partitions(void **state) {
  (void)state;
  for (size_t i = 0; i < distribution_count(); i++) {
    check_distribution(distribution_at(i),
                       trial_job(i % 2 ? RADIXLAB_U32 : RADIXLAB_U64, RADIXLAB_NO_VALUES, LARGE, 3));
    check_distribution(distribution_at(i), random_job(LARGE));
  }
}

static void several_shares_a_thread(void **state) {
  (void)state;
  check_distribution(distribution_find("uniform"), trial_job(RADIXLAB_F32, RADIXLAB_NO_VALUES, LARGEST, 2));
  check_distribution(distribution_find("and3"), trial_job(RADIXLAB_I32, RADIXLAB_VALUES_U64, LARGEST, 2));
  check_distribution(distribution_find("reversed"), trial_job(RADIXLAB_U32, RADIXLAB_NO_VALUES, LARGEST, 2));
}

static void keys_crowded_at_the_top(void **state) {
  (void)state;
  for (int type = 0; type < RADIXLAB_KEY_TYPES; type++) {
    radixlab_job job = trial_job(type, RADIXLAB_NO_VALUES, 2 * LEAF_KEYS, 1);
    job.order = RADIXLAB_DESCENDING;
    check_distribution(distribution_find(type % 2 ? "and5" : "exponential"), job);
  }
}

/* Eight crowds, each large enough for the whole team, whose partitions leave hundreds of pieces each. */
static void more_pieces_than_the_backlog_holds(void **state) {
  (void)state;
  for (size_t i = 0; i < LARGEST; i++)
    keys[i] = (uint64_t)(i % 8) << 60 | next_random() >> (20 + next_random() % 32);
  check("eight crowds", trial_job(RADIXLAB_U64, RADIXLAB_NO_VALUES, LARGEST, 16));
}

static uint64_t low_but_for_rare_keys(size_t i) {
  /* Each rare key is found only once the larger ones are out of the way, so the recursion goes deep. */
  return i % 1000 == 7 && i < 64000 ? UINT64_C(1) << i / 1000 : next_random() % 2;
}

static uint64_t narrow_where_sampled(size_t i) {
  return i % sample_stride(LARGE, SAMPLE_KEYS) ? next_random() : (UINT64_C(1) << 31) + next_random() % 100;
}

static void keys_that_a_sample_misses(void **state) {
  (void)state;
  check_pattern("rare keys", RADIXLAB_U64, LARGE, low_but_for_rare_keys);
  check_pattern("a misleading sample", RADIXLAB_U32, LARGE, narrow_where_sampled);
}

static uint64_t falls_between_shares(size_t i) { return i < LARGEST / 3 ? i + 1000 : i; }

static uint64_t falls_at_the_end(size_t i) { return i + 1 < LARGE ? i + 1 : 0; }

static uint64_t falling_with_ties(size_t i) { return (LARGE - i) / 3; }

static void keys_almost_in_order(void **state) {
  (void)state;
  check_pattern("a fall between shares", RADIXLAB_U32, LARGEST, falls_between_shares);
  check_pattern("a fall at the end", RADIXLAB_U64, LARGE, falls_at_the_end);
  check_pattern("falling with ties", RADIXLAB_I32, LARGE, falling_with_ties);
}

static uint64_t differs_at_both_ends(size_t i) {
  return (i % 3 ? next_random() << 58 : next_random() << 50) | next_random() % 512;
}

static uint64_t zeros_and_extremes(size_t i) {
  const uint64_t sign = UINT64_C(1) << 63, special[] = {0, sign, 1, sign + 1, sign - 1, UINT64_MAX};
  return i % 16 ? special[next_random() % 6] : next_random();
}

static uint64_t largest_or_nearly(size_t i) { return UINT64_MAX - (i % 2 ? 0 : next_random() % 5000); }

static void keys_that_tie(void **state) {
  (void)state;
  check_pattern("ties in tags", RADIXLAB_U64, LEAF_KEYS, differs_at_both_ends);
  check_pattern("signed zeros and NaNs", RADIXLAB_F64, LARGE, zeros_and_extremes);
  check_pattern("keys equal to the padding", RADIXLAB_U32, 3000, largest_or_nearly);
}

/* Where a third of the keys repeat they are tallied, and otherwise halved or partitioned. */
static void nans_of_both_signs_go_last_on_every_route(void **state) {
  (void)state;
  const radixlab_key_type floats[] = {RADIXLAB_F32, RADIXLAB_F64, RADIXLAB_F16, RADIXLAB_BF16};
  for (int turn = 0; turn < 24; turn++) {
    radixlab_job job = trial_job(floats[turn % 4], turn % 3 == 2 ? RADIXLAB_VALUES_U64 : RADIXLAB_NO_VALUES,
                                 TEAM_KEYS + 5, 1 + (int)(next_random() % 2));
    job.order = turn / 12;
    job.options = RADIXLAB_NANS_LAST | (next_random() % 2 ? RADIXLAB_CONST_INPUT : 0);
    if (job.value_type) job.options |= RADIXLAB_ARGSORT;
    const key_traits type = key_traits_of(job.key_type);
    for (size_t i = 0; i < job.count; i++) {
      const uint64_t key = next_random(),
                     near_infinity = (key & (word_sign_bit(type.bytes) | 1)) | key_infinity(type);
      const bool special = next_random() % (turn % 3 ? 50 : 2) == 0;
      element_set(keys, i, type.bytes, special ? near_infinity : i % 9 ? key : key | key_infinity(type));
    }
    check("NaNs", job);
  }
}

static uint64_t any_pattern(size_t i) { return (void)i, next_random(); }

static uint64_t rising_but_once(size_t i) { return i == SHORT_KEYS ? 0 : 1 + i / 2000; }

static void narrow_keys(void **state) {
  (void)state;
  check_pattern("enough to count on two threads", RADIXLAB_I8, LARGEST, any_pattern);
  check_pattern("enough to count on two threads", RADIXLAB_BF16, LARGEST, any_pattern);
  check_pattern("few for each pattern", RADIXLAB_I16, LEAF_KEYS + 1, any_pattern);
  check_pattern("a fall between batches", RADIXLAB_U8, LARGE, rising_but_once);
}

/* With AVX-512 these have networks of their own, and are counted only when they are many. */
static void keys_of_2_bytes_alone(void **state) {
  (void)state;
  for (size_t count = 2; count <= (size_t)2 * QUICK_KEYS_32_LANES;
       count += 1 + count / (count < 3000 ? 200 : 3)) {
    radixlab_job job = trial_job(RADIXLAB_U16 + next_random() % 4, RADIXLAB_NO_VALUES, count, 1);
    job.order = next_random() % 2;
    if (next_random() % 2) job.options |= RADIXLAB_CONST_INPUT;
    if (job.key_type >= RADIXLAB_F16 && next_random() % 2) job.options |= RADIXLAB_NANS_LAST;
    const uint64_t bits = next_random() % 4 ? UINT16_MAX : 0xFC01;
    for (size_t i = 0; i < count; i++) element_set(keys, i, 2, next_random() & bits);
    check("2-byte keys", job);
  }
}

static uint64_t two_thirds_null(size_t i) { return i % 3 ? UINT64_MAX : next_random(); }

/* The rare keys fall before, between and after the frequent ones, and the last few equal one of them. */
static uint64_t frequent_among_rare(size_t i) {
  return i % 4 && i < LARGE - 5 ? (1 + next_random() % 300) * 0x0040000000400000U
         : i % 4                ? 0x0040000000400000U
                                : next_random();
}

static uint64_t all_in_one_slot(size_t i) {
  uint64_t key = i % 5 << 24;
  while (slot_of(key, 6) != 1) key++;
  return key;
}

static uint64_t periodic(size_t i) { return i % 64 * 1000; }

static void keys_that_repeat(void **state) {
  (void)state;
  for (int type = 0; type <= RADIXLAB_F64; type++) {
    check_pattern("one frequent key", type, LARGE, two_thirds_null);
    check_pattern("frequent keys among rare ones", type, LARGE, frequent_among_rare);
  }
  check_pattern("frequent keys that want one slot", RADIXLAB_U32, LARGE, all_in_one_slot);
  check_pattern("nothing but frequent keys", RADIXLAB_I64, (size_t)3 * TALLY_BATCH_KEYS << 8, periodic);
}

static void pivots_that_tie_with_the_bounds(void **state) {
  (void)state;
  enum { COUNT = 1000 };
  for (int turn = 0; turn < 200; turn++) {
    const size_t width = turn % 2 ? 4 : 8, distinct = 1 + next_random() % 40;
    for (size_t i = 0; i < COUNT; i++) {
      const uint64_t rare = next_random() >> next_random() % 64, common = next_random() % distinct;
      element_set(keys, i, width, i % 50 == 25 ? rare : turn % 4 < 2 ? common : ~common);
    }
    check("few words", trial_job(width == 4 ? RADIXLAB_U32 : RADIXLAB_U64, RADIXLAB_NO_VALUES, COUNT, 1));
  }
}

/* Follows the portable quicksort, which samples three words and reverses those above their median, and puts
 * the least words where it will look. */
static void samples_that_always_mislead(void **state) {
  (void)state;
  enum { COUNT = 2000 };
  uint64_t spare[COUNT], next = 0;
  size_t places[COUNT], count = COUNT;
  for (size_t i = 0; i < COUNT; i++) places[i] = i;
  for (; count > 2; count -= 2) {
    const size_t middle = (count - 1) / 2;
    keys[places[0]] = next++;
    keys[places[middle]] = next++;
    size_t kept = 0;
    for (size_t i = count - 1; i > 0; i--)
      if (i != middle) spare[kept++] = places[i];
    for (size_t i = 0; i < kept; i++) places[i] = spare[i];
  }
  while (count) keys[places[--count]] = next++;
  radixlab_cpu_portable.quick((words){(char *)keys, COUNT, sizeof *keys}, (run){0, COUNT}, false,
                              &(word_space){.spare = (char *)spare});
  for (size_t i = 0; i < COUNT; i++) assert_int_equal(keys[i], i);
}

/* Pivots come from both ends and the middle. */
static void halves_that_are_lopsided(void **state) {
  (void)state;
  for (size_t count = LEAF_KEYS; count <= (size_t)2 * LEAF_KEYS; count += LEAF_KEYS)
    for (int turn = 0; turn < 4; turn++) {
      const radixlab_job job =
          trial_job(turn % 2 ? RADIXLAB_U32 : RADIXLAB_U64, RADIXLAB_NO_VALUES, count, 1);
      const uint64_t extreme = turn / 2 ? 0 : UINT64_MAX;
      for (size_t i = 0; i < count; i++)
        element_set(keys, i, radixlab_key_bytes(job.key_type),
                    (i + 32) % (count / 2) < 64 ? extreme : next_random());
      check("extreme pivots", job);
    }
}

static void more_threads_than_the_keys_repay(void **state) {
  (void)state;
  check_distribution(distribution_find("exponential"),
                     trial_job(RADIXLAB_U32, RADIXLAB_VALUES_U32, LARGE, 1000));
}

static size_t scratch_for(radixlab_value_type values, size_t count, int threads) {
  const radixlab_job job = trial_job(RADIXLAB_F64, values, count, threads);
  size_t bytes = 0;
  assert_int_equal(radixlab_scratch_bytes(radixlab_default(RADIXLAB_CPU), &job, &bytes), RADIXLAB_OK);
  return bytes;
}

static void scratch_is_a_few_mib_a_thread(void **state) {
  (void)state;
  for (int values = 0; values < RADIXLAB_VALUE_TYPES; values++) {
    assert_in_range(scratch_for(values, (size_t)1 << 36, 1), 1, 6 << 20);
    assert_in_range(scratch_for(values, (size_t)1 << 36, 16), 1, 16 * 6 << 20);
    assert_int_equal(scratch_for(values, 1000, 16), scratch_for(values, 1000, 1));
    assert_in_range(scratch_for(values, 1000, 1), 1, 32 << 10);
  }
}

static void only_indices_take_one_copy_of_the_keys(void **state) {
  (void)state;
  const size_t count = (size_t)1 << 30;
  for (int turn = 0; turn < 2 * RADIXLAB_KEY_TYPES; turn++) {
    radixlab_job job = trial_job(turn / 2, RADIXLAB_VALUES_U64, count, 1);
    job.options = ONLY_INDICES;
    size_t bytes = 0;
    assert_int_equal(radixlab_scratch_bytes(radixlab_find(turn % 2 ? "parallel" : "serial"), &job, &bytes),
                     RADIXLAB_OK);
    assert_in_range(bytes, 1, count * (radixlab_key_bytes(job.key_type) + 4) + (6 << 20));
  }
}

static void expect_scratch_to_grow(const radixlab_impl *impl, radixlab_job job) {
  size_t before = 0;
  for (job.count = 0; job.count < (size_t)1 << 40; job.count += 1 + job.count / 100) {
    size_t bytes = 0;
    assert_int_equal(radixlab_scratch_bytes(impl, &job, &bytes), RADIXLAB_OK);
    assert_in_range(bytes, before, SIZE_MAX);
    before = bytes;
  }
}

static void scratch_for_a_count_serves_every_smaller_one(void **state) {
  (void)state;
  for (int turn = 0; turn < 100; turn++) {
    radixlab_job job = random_job(0);
    if (turn % 2) job.threads = 1 + (int)(next_random() % 300);
    if (job.options & RADIXLAB_ARGSORT) job.value_type = RADIXLAB_VALUES_U64;
    expect_scratch_to_grow(radixlab_find("parallel"), job);
    expect_scratch_to_grow(radixlab_find("serial"), job);
  }
}

int main(void) {
  for (const kernels *const *set = usable_kernels(); *set; set++) print_message("testing %s\n", (*set)->name);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_small_count),
      cmocka_unit_test(every_distribution_in_one_leaf),
      cmocka_unit_test(every_distribution_through_partitions),
      cmocka_unit_test(several_shares_a_thread),
      cmocka_unit_test(keys_crowded_at_the_top),
      cmocka_unit_test(more_pieces_than_the_backlog_holds),
      cmocka_unit_test(keys_that_a_sample_misses),
      cmocka_unit_test(keys_almost_in_order),
      cmocka_unit_test(keys_that_tie),
      cmocka_unit_test(nans_of_both_signs_go_last_on_every_route),
      cmocka_unit_test(narrow_keys),
      cmocka_unit_test(keys_of_2_bytes_alone),
      cmocka_unit_test(halves_that_are_lopsided),
      cmocka_unit_test(samples_that_always_mislead),
      cmocka_unit_test(keys_that_repeat),
      cmocka_unit_test(pivots_that_tie_with_the_bounds),
      cmocka_unit_test(more_threads_than_the_keys_repay),
      cmocka_unit_test(scratch_is_a_few_mib_a_thread),
      cmocka_unit_test(only_indices_take_one_copy_of_the_keys),
      cmocka_unit_test(scratch_for_a_count_serves_every_smaller_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
