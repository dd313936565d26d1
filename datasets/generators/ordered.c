/* Distributions in which a key depends on its position. */
#include "generator.h"
#include <math.h>

static uint64_t whole_root(uint64_t n) {
  uint64_t root = (uint64_t)sqrt((double)n);
  while (root * root > n) root--; /* n may have been rounded up on its way to a double */
  return root;
}

void fill_rootdup(const generator *g, uint64_t first, uint64_t *out) {
  const uint64_t period = whole_root(g->count);
  uint64_t value = first % period;
  for (size_t i = 0; i < BATCH; i++) {
    out[i] = key_of_number(g->type, value);
    if (++value == period) value = 0;
  }
}

/* Key i is uniform in the i-th of n equal steps of the range, so the keys come out in order with no sort. */
static void fill_steps(const generator *g, uint64_t first, uint64_t flip, uint64_t *out) {
  const uint64_t step = UINT64_MAX / g->count;
  draw_batch(g->seed, 0, first, g->width, out);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t place = (first + i) * step + below(out[i] << (64 - g->width), step);
    out[i] = key_at_place(g->type, place ^ flip);
  }
}

void fill_sorted(const generator *g, uint64_t first, uint64_t *out) { fill_steps(g, first, 0, out); }

void fill_reversed(const generator *g, uint64_t first, uint64_t *out) {
  fill_steps(g, first, UINT64_MAX, out);
}

void swap_a_few(const generator *g, void *keys) {
  const uint64_t swaps = whole_root(g->count);
  for (uint64_t k = 0; k < swaps; k++) {
    const uint64_t a = below(draw_one(g->seed, STREAM_EDITS, k, 0), g->count);
    const uint64_t b = below(draw_one(g->seed, STREAM_EDITS, k, 1), g->count);
    const uint64_t held = type_load(g->type, keys, a);
    type_store(g->type, keys, a, type_load(g->type, keys, b));
    type_store(g->type, keys, b, held);
  }
}

/* The first half of the blocks take the odd slices of the range, and the second half the even ones. */
void fill_staggered(const generator *g, uint64_t first, uint64_t *out) {
  enum { SLICE_BITS = 7, SLICES = 1 << SLICE_BITS };
  draw_batch(g->seed, 0, first, g->width, out);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t block = (first + i) * SLICES / g->count;
    const uint64_t slice = block < SLICES / 2 ? 2 * block + 1 : 2 * block - SLICES;
    const uint64_t within = out[i] << (64 - g->width) >> SLICE_BITS;
    out[i] = key_at_place(g->type, slice << (64 - SLICE_BITS) | within);
  }
}
