/* Elementary functions from + - * and / alone. Unlike libm's, they give the same bits on every machine. */
#ifndef RADIXLAB_DATASETS_PORTABLE_MATH_H
#define RADIXLAB_DATASETS_PORTABLE_MATH_H

#include "generator.h"
#include <math.h>

/* log(x) for a normal positive x: x = 2^e m with m near 1, and log m = 2 atanh((m - 1) / (m + 1)). */
static inline double portable_log(double x) {
  const uint64_t bits = real_to_bits(RADIXLAB_F64, x), root_half = real_to_bits(RADIXLAB_F64, M_SQRT1_2);
  const uint64_t exponent = (bits - root_half) & ~low_bits(52);
  const double m = bits_to_real(RADIXLAB_F64, bits - exponent), s = (m - 1) / (m + 1);
  double sum = 0;
  for (int k = 21; k > 0; k -= 2) sum = sum * (s * s) + 1.0 / k;
  return (double)(int64_t)exponent * 0x1p-52 * M_LN2 + 2 * s * sum;
}

/* Taylor's series for |x| <= pi/2: sin(x) / x from an odd last power, cos(x) from an even one. */
static inline double alternating_series(double x, int last_power) {
  double sum = 1;
  for (int k = last_power; k > 1; k -= 2) sum = 1 - sum * (x * x * (1.0 / (k * (k - 1))));
  return sum;
}

/* exp(x) for |x| < 700: x = e log 2 + r with r small, and Taylor's series for exp(r). */
static inline double portable_exp(double x) {
  const int biased_exponent = (int)(x * M_LOG2E + 1023.5);
  const double r = x - (biased_exponent - 1023) * M_LN2;
  double sum = 1;
  for (int k = 12; k > 0; k--) sum = 1 + sum * (r * (1.0 / k));
  return sum * bits_to_real(RADIXLAB_F64, (uint64_t)biased_exponent << 52);
}

#endif
