#include "statistics.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_value(const void *a, const void *b) {
  const double left = *(const double *)a, right = *(const double *)b;
  return (left > right) - (left < right);
}

/* The largest k for which the k-th smallest and k-th largest samples enclose the true median with probability
 * 95% or more, whatever the distribution. It is 0 for fewer than six samples. */
static size_t enclosing_rank(size_t count) {
  const double n = (double)count;
  double log_term = -n * log(2), tail = exp(log_term); /* of the binomial distribution with p = 1/2 */
  size_t k = 0;
  while (tail <= 0.025) {
    k++;
    log_term += log((n - (double)k + 1) / (double)k);
    tail += exp(log_term);
  }
  return k;
}

/* Half of Student's 95% interval, for two to five samples. */
static double student_margin(const double *samples, size_t count) {
  static const double t[] = {[2] = 12.706, [3] = 4.303, [4] = 3.182, [5] = 2.776};
  const double n = (double)count;
  double mean = 0, squares = 0;
  for (size_t i = 0; i < count; i++) mean += samples[i] / n;
  for (size_t i = 0; i < count; i++) squares += (samples[i] - mean) * (samples[i] - mean);
  return t[count] * sqrt(squares / (n - 1) / n);
}

estimate estimate_median(const double *samples, size_t count) {
  static double sorted[MOST_SAMPLES];
  memcpy(sorted, samples, count * sizeof *sorted);
  qsort(sorted, count, sizeof *sorted, by_value);
  const double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
  const size_t k = enclosing_rank(count);
  if (k) return (estimate){median, sorted[k - 1], sorted[count - k]};
  return estimate_widen((estimate){median, sorted[0], sorted[count - 1]}, student_margin(sorted, count));
}

bool estimate_within(estimate e, double share) {
  return e.median - e.low <= share * e.median && e.high - e.median <= share * e.median;
}

estimate estimate_widen(estimate e, double margin) {
  /* A time is positive, so downwards the margin counts as the ratio that it is upwards. */
  e.low = fmin(e.low, e.median * e.median / (e.median + margin));
  e.high = fmax(e.high, e.median + margin);
  return e;
}
