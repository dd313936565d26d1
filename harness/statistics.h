/* The median of a case's timings, and its 95% interval. */
#ifndef RADIXLAB_HARNESS_STATISTICS_H
#define RADIXLAB_HARNESS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

enum { FEWEST_SAMPLES = 2, MOST_SAMPLES = 10000 };

typedef struct estimate {
  double median, low, high;
} estimate;

/* Takes FEWEST_SAMPLES to MOST_SAMPLES samples, in any order. */
estimate estimate_median(const double *samples, size_t count);

/* Whether both ends of the interval are within this share of the median. */
bool estimate_within(estimate e, double share);

/* Makes the interval reach at least `margin` to each side of the median, but not down to zero. */
estimate estimate_widen(estimate e, double margin);

#endif
