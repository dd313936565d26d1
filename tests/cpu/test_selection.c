/* Selection from rows and from one array, on every instruction set, held against `serial`. */
#include "generate.h"
#include "trial.h"
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_KEYS = SIFTED_A_SORTED * TEAM_KEYS + 77 };

static uint64_t keys[MOST_KEYS];

static void check_on(const distribution *which, radixlab_job job) {
  generate_keys(which, job.key_type, next_random(), keys, job.count);
  assert_true(sorts_rightly(which->name, job, keys, next_random() % 4, usable_kernels()));
}

static void check(radixlab_job job) { check_on(distribution_at(next_random() % distribution_count()), job); }

static size_t of_any_magnitude(size_t most) {
  return next_random() % most >> next_random() % bit_length(most);
}

static void any_slice_of_rows_of_any_length(void **state) {
  (void)state;
  for (size_t length = 1; length < 3 * (size_t)BLOCK_KEYS; length += 1 + length / 30)
    for (int turn = 0; turn < 3; turn++) {
      radixlab_job job = random_job(length * (1 + next_random() % (1 + 3000 / length)));
      job.row_length = length;
      const size_t firsts[] = {0, next_random() % length, length - of_any_magnitude(length)};
      check(as_selection(job, firsts[turn], 1 + of_any_magnitude(length + 2)));
    }
}

static void a_team_selects_from_one_array(void **state) {
  (void)state;
  const char *const names[] = {"uniform", "sorted", "half-equal"};
  for (int i = 0; i < 3; i++) {
    const radixlab_job job = trial_job(i ? RADIXLAB_I16 : RADIXLAB_F32, i, MOST_KEYS, 2 + i);
    check_on(distribution_find(names[i]), as_selection(job, i * (size_t)MOST_KEYS / 3, 100));
  }
  for (size_t k = TEAM_KEYS; k <= 2 * (size_t)TEAM_KEYS; k += TEAM_KEYS) {
    radixlab_job job = random_job(2 * (size_t)TEAM_KEYS);
    job.threads = 3;
    check(as_selection(job, 5, k));
  }
}

/* The portable kernels, counting the keys that they sift, and perhaps spoiling the first passes. */
static size_t sifted, to_spoil;

static void watched_sift(const void *from, size_t begin, size_t end, const ranking *how, sieve *through) {
  if (sifted >= to_spoil) radixlab_cpu_portable.sift(from, begin, end, how, through);
  sifted += end - begin;
}

static void check_watched(radixlab_job job, size_t spoiled_passes) {
  kernels watched = radixlab_cpu_portable;
  watched.sift = watched_sift;
  sifted = 0;
  to_spoil = spoiled_passes * job.count;
  assert_true(sorts_rightly("watched keys", job, keys, 0, (const kernels *[]){&watched, NULL}));
}

/* A few samples may miss, but no kind of input makes them. */
static void ties_and_orders_take_about_one_pass(void **state) {
  (void)state;
  radixlab_job job = trial_job(RADIXLAB_F32, RADIXLAB_VALUES_U32, 200000, 1);
  job.row_length = 4000;
  for (size_t i = 0; i < distribution_count(); i++) {
    generate_keys(distribution_at(i), job.key_type, i, keys, job.count);
    job.order = i % 2;
    for (size_t first = 0; first <= 2000; first += 2000) {
      check_watched(as_selection(job, first, 10), 0);
      assert_in_range(sifted, 1, job.count + job.count / 8);
    }
  }
}

static void samples_that_miss_cost_only_time(void **state) {
  (void)state;
  for (int turn = 0; turn < 24; turn++) {
    radixlab_job job = trial_job(turn % RADIXLAB_KEY_TYPES, turn % 3, 50000, 1);
    generate_keys(distribution_find("uniform"), job.key_type, turn, keys, job.count);
    check_watched(as_selection(job, 20000, 30), 1 + turn / RADIXLAB_KEY_TYPES);
    assert_int_equal(sifted, 2 * job.count);
  }
}

/* A bound that excludes the least or the greatest rank cannot be moved by one. */
static void ties_at_the_ends_of_the_range(void **state) {
  (void)state;
  for (int turn = 0; turn < 24; turn++) {
    const radixlab_job job = trial_job(turn % 2 ? RADIXLAB_U64 : RADIXLAB_U8, RADIXLAB_VALUES_U32, 20000, 1);
    for (size_t i = 0; i < job.count; i++) keys[i] = next_random() % 2 ? UINT64_MAX : 0;
    check_watched(as_selection(job, (size_t)turn * 850, 20), 0);
    assert_true(
        sorts_rightly("extremes", as_selection(job, (size_t)turn * 850, 20), keys, 0, usable_kernels()));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_slice_of_rows_of_any_length),
      cmocka_unit_test(a_team_selects_from_one_array),
      cmocka_unit_test(ties_and_orders_take_about_one_pass),
      cmocka_unit_test(samples_that_miss_cost_only_time),
      cmocka_unit_test(ties_at_the_ends_of_the_range),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
