#include "mix.h"
#include "statistics.h"
#include "unit.h"
#include <math.h>

static double samples[MOST_SAMPLES];

/* The samples are count, ..., 2, 1, so each end of the interval is its own rank. */
static estimate of_ranks(size_t count) {
  for (size_t i = 0; i < count; i++) samples[i] = (double)(count - i);
  return estimate_median(samples, count);
}

TEST(interval_has_the_tabulated_ranks) {
  static const size_t table[][2] = {{6, 1},  {8, 1},    {9, 2},      {12, 3},
                                    {20, 6}, {100, 40}, {1000, 469}, {10000, 4902}};
  for (size_t i = 0; i < COUNT(table); i++) {
    const size_t count = table[i][0], rank = table[i][1];
    const estimate e = of_ranks(count);
    assert_int_equal(2 * e.median, count + 1);
    assert_int_equal(e.low, rank);
    assert_int_equal(e.high, count + 1 - rank);
  }
}

TEST(few_samples_get_students_interval) {
  const estimate e = estimate_median((double[]){110, 90, 100}, 3);
  assert_float_equal(e.median, 100, 0);
  assert_float_equal(e.high, 100 + 4.303 * 10 / sqrt(3), 0.01);
  assert_true(e.low > 0 && e.low < 90);
  assert_true(estimate_median((double[]){1, 1000}, 2).low > 0);
}

TEST(an_outlier_moves_nothing) {
  const estimate e = estimate_median((double[]){5, 5, 5, 5, 5e9, 5, 5, 5, 5, 5}, 10);
  assert_true(e.low == 5 && e.median == 5 && e.high == 5);
}

/* Timings have a floor and a long tail, as 100 plus an exponential variable has. */
TEST(interval_covers_the_true_median) {
  enum { TRIALS = 4000 };
  const double median = 100 + log(2);
  uint64_t random = 1;
  for (size_t count = FEWEST_SAMPLES; count < 40; count += 1 + count / 4) {
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      for (size_t i = 0; i < count; i++)
        samples[i] = 100 - log((double)((mix64(random++) >> 11) + 1) * 0x1p-53);
      const estimate e = estimate_median(samples, count);
      covered += e.low <= median && median <= e.high;
    }
    assert_in_range(covered, TRIALS * 92 / 100, TRIALS);
  }
}

TEST(precision_looks_at_both_ends) {
  assert_true(estimate_within((estimate){100, 99, 101}, 0.01));
  assert_false(estimate_within((estimate){100, 98, 100}, 0.01));
  assert_false(estimate_within((estimate){100, 100, 102}, 0.01));
}

TEST(widening_never_narrows) {
  const estimate e = estimate_widen((estimate){100, 50, 101}, 5);
  assert_true(e.low == 50 && e.median == 100 && e.high == 105);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(interval_has_the_tabulated_ranks), cmocka_unit_test(few_samples_get_students_interval),
      cmocka_unit_test(an_outlier_moves_nothing),         cmocka_unit_test(interval_covers_the_true_median),
      cmocka_unit_test(precision_looks_at_both_ends),     cmocka_unit_test(widening_never_narrows)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
