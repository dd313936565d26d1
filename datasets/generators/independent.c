/* Distributions whose keys are drawn independently of their position. */
#include "generator.h"

void fill_uniform(const generator *g, uint64_t first, uint64_t *out) {
  const radixlab_key_type type = g->type;
  const int bits = type_is_float(type) && g->width < 32 ? 32 : g->width;
  draw_batch(g->seed, 0, first, bits, out);
  if (!type_is_float(type)) return;
  /* Cut to the type's significant bits first, since rounding to nearest could reach 1. */
  const uint64_t kept = ~low_bits(type_fraction_bits(RADIXLAB_F64) - type_fraction_bits(type));
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t exact = real_to_bits(RADIXLAB_F64, unit_real(out[i] << (64 - bits)));
    out[i] = real_to_bits(type, bits_to_real(RADIXLAB_F64, exact & kept));
  }
}

void fill_gaussian(const generator *g, uint64_t first, uint64_t *out) {
  if (type_is_float(g->type)) {
    double normals[BATCH];
    draw_normals(g->seed, 0, first, normals);
    for (size_t i = 0; i < BATCH; i++) out[i] = real_to_bits(g->type, normals[i]);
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
  const uint64_t centre_on_zero = type_is_signed(g->type) ? type_sign_bit(g->type) : 0;
  for (size_t i = 0; i < BATCH; i++) out[i] = (quarters[i] + remainders[i] / 4) ^ centre_on_zero;
}

static void fill_and(const generator *g, uint64_t first, uint64_t operands, uint64_t *out) {
  uint64_t words[BATCH];
  draw_batch(g->seed, 0, first, g->width, out);
  for (uint64_t stream = 1; stream < operands; stream++) {
    draw_batch(g->seed, stream, first, g->width, words);
    for (size_t i = 0; i < BATCH; i++) out[i] &= words[i];
  }
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_pattern(g->type, out[i]);
}

void fill_and2(const generator *g, uint64_t first, uint64_t *out) { fill_and(g, first, 2, out); }
void fill_and3(const generator *g, uint64_t first, uint64_t *out) { fill_and(g, first, 3, out); }
void fill_and5(const generator *g, uint64_t first, uint64_t *out) { fill_and(g, first, 5, out); }

void fill_exponential(const generator *g, uint64_t first, uint64_t *out) {
  const uint64_t exponents = (uint64_t)g->width - type_is_signed(g->type);
  uint64_t choices[BATCH];
  draw_batch(g->seed, 0, first, g->width, out);
  draw_batch(g->seed, 1, first, 32, choices);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t power = UINT64_C(1) << (choices[i] * exponents >> 32);
    out[i] = key_of_number(g->type, power + (out[i] & (power - 1)));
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
  const int bits = g->width < 32 ? g->width * 5 / 8 : 20;
  draw_batch(g->seed, 0, first, 32, out);
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_number(g->type, out[i] >> (32 - bits));
}

/* One key in each eighth of the array, or fewer in a tiny one, from the top 2^-20 of the range. */
void plant_outliers(const generator *g, void *keys) {
  const uint64_t outliers = g->count >= 64 ? 8 : (g->count + 7) / 8;
  for (uint64_t k = 0; k < outliers; k++) {
    const uint64_t part = g->count / outliers;
    const uint64_t index = k * part + below(draw_one(g->seed, STREAM_EDITS, k, 0), part);
    const uint64_t place = ~(draw_one(g->seed, STREAM_EDITS, k, 1) >> 20);
    type_store(g->type, keys, index, key_at_place(g->type, place));
  }
}
