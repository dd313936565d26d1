/* Distributions whose keys are drawn independently of their position. */
#include "generator.h"
#include <math.h>

void fill_uniform(const generator *g, uint64_t first, uint64_t *out) {
  draw_batch(g->seed, 0, first, g->width, out);
  if (g->kind == KEY_F64)
    for (size_t i = 0; i < BATCH; i++) out[i] = real_to_bits(KEY_F64, unit_real(out[i]));
  if (g->kind != KEY_F32) return;
  for (size_t i = 0; i < BATCH; i++) {
    /* Cut to a float's 24 significant bits first, since rounding to nearest could reach 1. */
    const uint64_t exact = real_to_bits(KEY_F64, unit_real(out[i] << 32));
    out[i] = real_to_bits(KEY_F32, bits_to_real(KEY_F64, exact & ~low_bits(29)));
  }
}

/* log(x) for a normal positive x: x = 2^e m with m near 1, and log m = 2 atanh((m - 1) / (m + 1)). */
static inline double portable_log(double x) {
  const uint64_t bits = real_to_bits(KEY_F64, x), root_half = real_to_bits(KEY_F64, M_SQRT1_2);
  const uint64_t exponent = (bits - root_half) & ~low_bits(52);
  const double m = bits_to_real(KEY_F64, bits - exponent), s = (m - 1) / (m + 1);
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

/* Box and Muller's transform, on half a circle with a random sign. */
static void fill_normal(const generator *g, uint64_t first, uint64_t *out) {
  draw_batch(g->seed, 0, first, 64, out);
  for (size_t i = 0; i < BATCH; i += 2) {
    const double sign = 1 - 2 * (double)(int)(out[i] & 1);
    const double radius = sign * sqrt(-2 * portable_log(1 - unit_real(out[i])));
    const double angle = (unit_real(out[i + 1]) - 0.5) * M_PI;
    out[i] = real_to_bits(g->kind, radius * alternating_series(angle, 20));
    out[i + 1] = real_to_bits(g->kind, radius * angle * alternating_series(angle, 21));
  }
}

void fill_gaussian(const generator *g, uint64_t first, uint64_t *out) {
  if (kind_is_float(g->kind)) {
    fill_normal(g, first, out);
    return;
  }
  /* Quarters and remainders are summed apart, so that 64-bit words cannot overflow. */
  uint64_t words[BATCH], quarters[BATCH] = {0}, remainders[BATCH] = {0};
  for (uint64_t stream = 0; stream < 4; stream++) {
    draw_batch(g->seed, stream, first, g->width, words);
    for (size_t i = 0; i < BATCH; i++) {
      quarters[i] += words[i] / 4;
      remainders[i] += words[i] % 4;
    }
  }
  const uint64_t centre_on_zero = kind_is_signed(g->kind) ? kind_sign_bit(g->kind) : 0;
  for (size_t i = 0; i < BATCH; i++) out[i] = (quarters[i] + remainders[i] / 4) ^ centre_on_zero;
}

static void fill_and(const generator *g, uint64_t first, uint64_t operands, uint64_t *out) {
  uint64_t words[BATCH];
  draw_batch(g->seed, 0, first, g->width, out);
  for (uint64_t stream = 1; stream < operands; stream++) {
    draw_batch(g->seed, stream, first, g->width, words);
    for (size_t i = 0; i < BATCH; i++) out[i] &= words[i];
  }
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_pattern(g->kind, out[i]);
}

void fill_and2(const generator *g, uint64_t first, uint64_t *out) { fill_and(g, first, 2, out); }
void fill_and3(const generator *g, uint64_t first, uint64_t *out) { fill_and(g, first, 3, out); }
void fill_and5(const generator *g, uint64_t first, uint64_t *out) { fill_and(g, first, 5, out); }

/* Zipf's law by rejection-inversion (Hormann and Derflinger), which is exact and needs no table. With the
 * exponent 3/4 the weight, its integral and the integral's inverse are all square roots and squares. */
enum { ZIPF_VALUES = 1000000 };
static inline double zipf_weight(double x) { return sqrt(sqrt(x)) / x; }
static inline double zipf_area(double x) { return 4 * sqrt(sqrt(x)); }
static inline double zipf_area_inverse(double area) { return (area * area) * (area * area) / 256; }

/* A rank from 1 up, or 0 for the one word in a few thousand that is rejected. */
static inline int64_t zipf_rank(uint64_t word) {
  const double low = zipf_area(1.5) - zipf_weight(1), high = zipf_area(ZIPF_VALUES + 0.5);
  const double surely_inside = 2 - zipf_area_inverse(zipf_area(2.5) - zipf_weight(2));
  const double area = low + unit_real(word) * (high - low), x = zipf_area_inverse(area);
  const int64_t rank = (int64_t)(2 * x + 1) / 2; /* the nearest whole number */
  const double k = (double)rank;
  if (rank > ZIPF_VALUES) return 0;
  return k - x <= surely_inside || area >= zipf_area(k + 0.5) - zipf_weight(k) ? rank : 0;
}

void fill_zipf(const generator *g, uint64_t first, uint64_t *out) {
  draw_batch(g->seed, 0, first, 64, out);
  for (size_t i = 0; i < BATCH; i++) {
    int64_t rank = zipf_rank(out[i]);
    for (uint64_t attempt = 0; rank == 0; attempt++)
      rank = zipf_rank(draw_one(g->seed, STREAM_RETRY, first + i, attempt));
    out[i] = hashed_key(g, (uint64_t)rank);
  }
}

void fill_exponential(const generator *g, uint64_t first, uint64_t *out) {
  const uint64_t exponents = (uint64_t)g->width - kind_is_signed(g->kind);
  uint64_t choices[BATCH];
  draw_batch(g->seed, 0, first, g->width, out);
  draw_batch(g->seed, 1, first, 32, choices);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t power = UINT64_C(1) << (choices[i] * exponents >> 32);
    out[i] = key_of_number(g->kind, power + (out[i] & (power - 1)));
  }
}

void fill_few(const generator *g, uint64_t first, uint64_t *out) {
  enum { FEW = 16 };
  uint64_t keys[FEW];
  for (uint64_t k = 0; k < FEW; k++) keys[k] = hashed_key(g, k);
  draw_batch(g->seed, 0, first, 32, out);
  for (size_t i = 0; i < BATCH; i++) out[i] = keys[out[i] % FEW];
}

void fill_equal(const generator *g, uint64_t first, uint64_t *out) {
  (void)first;
  const uint64_t key = hashed_key(g, 0);
  for (size_t i = 0; i < BATCH; i++) out[i] = key;
}

void fill_narrow(const generator *g, uint64_t first, uint64_t *out) {
  draw_batch(g->seed, 0, first, 32, out);
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_number(g->kind, out[i] >> 12);
}

/* One key in each eighth of the array, or fewer in a tiny one, from the top 2^-20 of the range. */
void plant_outliers(const generator *g, void *keys) {
  const uint64_t outliers = g->count >= 64 ? 8 : (g->count + 7) / 8;
  for (uint64_t k = 0; k < outliers; k++) {
    const uint64_t part = g->count / outliers;
    const uint64_t index = k * part + below(draw_one(g->seed, STREAM_EDITS, k, 0), part);
    const uint64_t place = ~(draw_one(g->seed, STREAM_EDITS, k, 1) >> 20);
    kind_store(g->kind, keys, index, key_at_place(g->kind, place));
  }
}
