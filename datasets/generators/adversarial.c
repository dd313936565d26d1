/* Inputs meant to hurt a top-down radix sort, which splits on leading bits until a bucket fits one block. */
#include "generator.h"

/* A seeded permutation of 0..count, which scatters groups of exact sizes with no serial shuffle. */
static inline uint64_t scattered(const generator *g, uint64_t index) {
  return index < g->count ? permuted(g, index, g->count) : 0;
}

enum { GROUP_SIZES = 12 };

/* Groups that take the given sizes in turn. Each has a prefix of its own above free_bits random bits, or
 * fewer where the key is too narrow to number the groups. */
static void fill_groups(const generator *g, uint64_t first, const uint32_t *sizes, int free_bits,
                        uint64_t *out) {
  uint32_t ends[GROUP_SIZES], period = 0;
  for (size_t k = 0; k < GROUP_SIZES; k++) ends[k] = period += sizes[k];
  const int needed = bits_to_number((g->count / period + 1) * GROUP_SIZES);
  if (free_bits > g->width - needed) free_bits = needed < g->width ? g->width - needed : 0;

  draw_batch(g->seed, 0, first, 32, out);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t index = scattered(g, first + i);
    const uint32_t offset = (uint32_t)(index % period);
    uint32_t passed = 0;
    for (size_t k = 0; k < GROUP_SIZES; k++) passed += offset >= ends[k];
    const uint64_t prefix = mix_bits(g, index / period * GROUP_SIZES + passed, g->width - free_bits);
    out[i] = key_of_pattern(g->type, prefix << free_bits | (out[i] & low_bits(free_bits)));
  }
}

/* One key more than each capacity that a block is likely to have. */
void fill_overfull(const generator *g, uint64_t first, uint64_t *out) {
  static const uint32_t sizes[GROUP_SIZES] = {4097, 8193,  16385, 5121, 10241, 20481,
                                              6145, 12289, 18433, 7169, 9217,  14337};
  fill_groups(g, first, sizes, g->width == 32 ? 16 : 24, out);
}

/* Too small to be worth a pass each, and many just too large for a sorting network or a warp. */
void fill_tiny_buckets(const generator *g, uint64_t first, uint64_t *out) {
  static const uint32_t sizes[GROUP_SIZES] = {2, 17, 3, 33, 5, 9, 65, 4, 18, 7, 24, 12};
  fill_groups(g, first, sizes, 8, out);
}

/* Eight prefixes, from 7/16 to 14/16 of the key, so no one count of skipped bits suits them all. */
void fill_long_prefix(const generator *g, uint64_t first, uint64_t *out) {
  enum { PREFIXES = 8 };
  uint64_t prefixes[PREFIXES], tails[PREFIXES], choices[BATCH];
  for (int k = 0; k < PREFIXES; k++) {
    tails[k] = low_bits(g->width * (2 + k) / 16);
    prefixes[k] = hashed_key(g, (uint64_t)k) & ~tails[k];
  }
  draw_batch(g->seed, 0, first, g->width, out);
  draw_batch(g->seed, 1, first, 32, choices);
  for (size_t i = 0; i < BATCH; i++)
    out[i] =
        key_of_pattern(g->type, prefixes[choices[i] % PREFIXES] | (out[i] & tails[choices[i] % PREFIXES]));
}

void fill_half_equal(const generator *g, uint64_t first, uint64_t *out) {
  const uint64_t common = hashed_key(g, 0);
  draw_batch(g->seed, 0, first, g->width, out);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t choose_common = -(uint64_t)(scattered(g, first + i) < g->count / 2);
    out[i] = (common & choose_common) | (key_of_pattern(g->type, out[i]) & ~choose_common);
  }
}

/* At every hexadecimal digit, three quarters of a cluster's keys stay together and the rest scatter. So each
 * level of splitting leaves oversized buckets beside nearly empty ones. */
void fill_nested(const generator *g, uint64_t first, uint64_t *out) {
  const uint64_t origin = hashed_key(g, 0);
  uint64_t choices[BATCH];
  draw_batch(g->seed, 0, first, g->width, out);
  draw_batch(g->seed, 1, first, g->width, choices);
  for (size_t i = 0; i < BATCH; i++) {
    uint64_t path = out[i] & (choices[i] & choices[i] >> 1 & UINT64_C(0x1111111111111111)) * 15;
    /* Folding leading digits into later ones keeps the tree, but gives each cluster its own crowded digit. */
    path ^= path >> 5;
    path ^= path >> 11;
    path ^= path >> 23;
    out[i] = key_of_pattern(g->type, path ^ origin);
  }
}
