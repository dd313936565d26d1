/* Synthetic keys of machine learning: a model's outputs, and its routing. `tokens` is in zipf.c. */
#include "generator.h"
#include "portable_math.h"

/* An integer key holds the bits of a float of its width, and a byte the top half of an f16. */
static inline uint64_t key_of_real(const generator *g, double value) {
  if (g->width >= 32) return real_to_bits(g->width == 64 ? RADIXLAB_F64 : RADIXLAB_F32, value);
  return real_to_bits(g->type == RADIXLAB_BF16 ? RADIXLAB_BF16 : RADIXLAB_F16, value) >> (16 - g->width);
}

/* A bf16 has 8 significant bits, which are the top 7 of a double's 52 and the hidden one. */
static inline double rounded_to_bf16(double value) {
  enum { DROPPED = 52 - 7 };
  return bits_to_real(RADIXLAB_F64,
                      (real_to_bits(RADIXLAB_F64, value) + low_bits(DROPPED - 1)) & ~low_bits(DROPPED));
}

void fill_logits(const generator *g, uint64_t first, uint64_t *out) {
  double normals[BATCH];
  draw_normals(g->seed, 0, first, normals);
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_real(g, rounded_to_bf16(4 * normals[i]));
}

void fill_activations(const generator *g, uint64_t first, uint64_t *out) {
  double normals[BATCH];
  draw_normals(g->seed, 0, first, normals);
  draw_batch(g->seed, 1, first, 32, out);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t active = -(uint64_t)(out[i] * 5 >> 32 >= 3); /* a mask, as a branch would be a coin toss */
    out[i] = key_of_real(g, fabs(normals[i])) & active;
  }
}

void fill_masked(const generator *g, uint64_t first, uint64_t *out) {
  double normals[BATCH];
  draw_normals(g->seed, 0, first, normals);
  draw_batch(g->seed, 1, first, 32, out);
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_real(g, out[i] * 1000 >> 32 ? -INFINITY : normals[i]);
}

void fill_scores(const generator *g, uint64_t first, uint64_t *out) {
  double scores[BATCH];
  draw_normals(g->seed, 0, first, scores);
  for (size_t i = 0; i < BATCH; i++) scores[i] = 1 / (1 + portable_exp(-5 * scores[i]));
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_real(g, scores[i]);
}

/* An expert's rank is 128 u^2 for a uniform u: the first gets 11 times an even share, and the last half of
 * one. */
void fill_experts(const generator *g, uint64_t first, uint64_t *out) {
  enum { EXPERT_BITS = 7, EXPERTS = 1 << EXPERT_BITS };
  uint64_t ids[EXPERTS];
  for (uint64_t rank = 0; rank < EXPERTS; rank++)
    ids[rank] = key_of_number(g->type, permuted(g, rank, EXPERTS));
  draw_batch(g->seed, 0, first, 32, out);
  for (size_t i = 0; i < BATCH; i++) out[i] = ids[out[i] * out[i] >> (64 - EXPERT_BITS)];
}
