/* The statistics of a selection. A sample takes one key at random from each stretch of `stride` keys. The
 * number of samples before a given place in the sorted order then varies no more than a binomial does. */
#ifndef RADIXLAB_PARALLEL_MARGINS_H
#define RADIXLAB_PARALLEL_MARGINS_H

#include "ranking.h"
#include "tuning.h"
#include <math.h>

/* In standard deviations. The first try misses about once in a hundred, and the second all but never. */
static const double MARGINS[] = {2.5, 5.5};

/* The wanted places of a segment's sorted order: `first` to `end` - 1 of `count`. */
typedef struct slice {
  size_t count, first, end;
} slice;

/* An index in the sorted sample whose key very likely has `place` keys or more before it. */
static inline size_t sample_past(size_t place, size_t count, int stride_bits, double margin) {
  const double expected = (double)place / (double)((size_t)1 << stride_bits);
  return (size_t)(expected + margin * sqrt(expected * (1 - (double)place / (double)count)) + 1.5);
}

/* How many samples to leave out at the low end and at the high end. The last left out is a bound. */
typedef struct trim {
  size_t low, high;
} trim;

static inline trim trim_for(slice wanted, int stride_bits, double margin) {
  const size_t samples = wanted.count >> stride_bits;
  return (trim){samples - least_of(samples, sample_past(wanted.count - wanted.first, wanted.count,
                                                        stride_bits, margin)),
                samples - least_of(samples, sample_past(wanted.end, wanted.count, stride_bits, margin))};
}

/* The keys that will be sorted: the sample, and the candidates between its bounds. */
static inline size_t keys_to_sort(slice wanted, int stride_bits) {
  const trim off = trim_for(wanted, stride_bits, MARGINS[0]);
  return (wanted.count >> stride_bits) + wanted.count - ((off.low + off.high) << stride_bits);
}

static inline int finest_stride_bits(size_t count) {
  return (int)most_of(bit_length((count - 1) / MOST_SELECT_SAMPLES), 3);
}

static inline int coarsest_stride_bits(size_t count) {
  return (int)most_of(finest_stride_bits(count), bit_length(count / 4) / 2);
}

/* A finer sample costs more to sort, and leaves fewer candidates. */
static inline int best_stride_bits(slice wanted) {
  int bits = coarsest_stride_bits(wanted.count);
  for (size_t cost = keys_to_sort(wanted, bits); bits > finest_stride_bits(wanted.count); bits--) {
    const size_t finer = keys_to_sort(wanted, bits - 1);
    if (finer >= cost) break;
    cost = finer;
  }
  return bits;
}

/* Room for the sample, or for the candidates of either try, of any segment of up to `longest` keys. The
 * bounds themselves vary, hence margins that are wider again. */
static inline size_t candidate_room(size_t longest, size_t first, size_t k) {
  const double stride = (double)((size_t)1 << coarsest_stride_bits(longest));
  const double variance = (double)least_of(first + k, longest / 4) * stride;
  const size_t spare = (size_t)(4 * MARGINS[1] * sqrt(variance) + 32 * stride);
  return least_of(longest, most_of(k + spare, least_of(longest, MOST_SELECT_SAMPLES)));
}

#endif
