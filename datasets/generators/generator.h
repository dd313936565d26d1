/* What the distributions are built from. Keys are made in batches, each a pure function of the seed and its
 * position, so the thread count cannot matter. Floating point keeps to + - * / and sqrt, which IEEE 754
 * rounds alike everywhere, and the build forbids fusing them. */
#ifndef RADIXLAB_DATASETS_GENERATOR_H
#define RADIXLAB_DATASETS_GENERATOR_H

#include "keys.h"

enum { BATCH = 512 }; /* a few arrays of this many words stay in L1 */

/* Philox streams. The ones below STREAM_CONSTANTS are for a distribution to use as it likes. */
enum { STREAM_CONSTANTS = 16, STREAM_RETRY, STREAM_EDITS, STREAM_SHUFFLE };

typedef struct generator {
  radixlab_key_type type;
  int width; /* bits in a key */
  uint64_t seed;
  uint64_t count;
  uint64_t constants[BATCH]; /* random words that every batch shares */
} generator;

/* Writes the bit patterns of keys first..first+BATCH. Those at or past g->count are thrown away. */
typedef void batch_filler(const generator *g, uint64_t first, uint64_t *out);

/* Changes a few keys of the finished array. */
typedef void array_editor(const generator *g, void *keys);

batch_filler fill_uniform, fill_gaussian, fill_and2, fill_and3, fill_and5, fill_zipf, fill_exponential;
batch_filler fill_rootdup, fill_few, fill_equal, fill_sorted, fill_reversed, fill_staggered, fill_narrow;
batch_filler fill_morton, fill_splat;
batch_filler fill_logits, fill_activations, fill_scores, fill_nullable, fill_experts, fill_cells;
batch_filler fill_tokens, fill_edges, fill_bursts, fill_coo, fill_masked;
batch_filler fill_overfull, fill_tiny_buckets, fill_long_prefix, fill_half_equal, fill_nested;
array_editor swap_a_few, plant_outliers;

/* BATCH uniform words of 8, 16, 32 or 64 bits, from a position in a stream that is a multiple of BATCH. */
void draw_batch(uint64_t seed, uint64_t stream, uint64_t first, int bits, uint64_t *out);

/* BATCH standard normal numbers, likewise. */
void draw_normals(uint64_t seed, uint64_t stream, uint64_t first, double *out);

/* One uniform word, for rare uses. */
uint64_t draw_one(uint64_t seed, uint64_t stream, uint64_t index, uint64_t attempt);

/* Scales a uniform 64-bit word to below a limit. */
static inline uint64_t below(uint64_t word, uint64_t limit) {
  return (uint64_t)(__extension__(unsigned __int128) word * limit >> 64);
}

/* A uniform 64-bit word as a real in [0,1). */
static inline double unit_real(uint64_t word) { return (double)(int64_t)(word >> 11) * 0x1p-53; }

static inline uint64_t low_bits(int bits) { return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1; }

/* The bits needed to number this many things; at least one. */
static inline int bits_to_number(uint64_t count) { return count <= 2 ? 1 : 64 - __builtin_clzll(count - 1); }

/* A seeded bijection on numbers of so many bits: adding, odd multipliers and xor-shifts all invert. */
static inline uint64_t mix_bits(const generator *g, uint64_t x, int bits) {
  const uint64_t mask = low_bits(bits);
  const int half = (bits + 1) / 2;
  for (int round = 0; round < 3; round++) {
    x = (x + g->constants[round]) * UINT64_C(0xbf58476d1ce4e5b9) & mask;
    x ^= x >> half;
  }
  return x;
}

/* A seeded permutation of the numbers below count. Mixing again until the result is in range keeps it one. */
static inline uint64_t permuted(const generator *g, uint64_t x, uint64_t count) {
  const int bits = bits_to_number(count);
  do x = mix_bits(g, x, bits);
  while (x >= count);
  return x;
}

static inline bool is_finite_key(radixlab_key_type type, uint64_t bits) {
  return !type_is_float(type) || (bits & type_infinity(type)) != type_infinity(type);
}

/* Any pattern as a key. Comparison sorts cannot order NaNs, so an exponent of all ones loses its last bit. */
static inline uint64_t key_of_pattern(radixlab_key_type type, uint64_t bits) {
  return is_finite_key(type, bits) ? bits : bits ^ (type_infinity(type) & -type_infinity(type));
}

/* A whole number as a key of that value. One that is too large for the type wraps round. */
static inline uint64_t key_of_number(radixlab_key_type type, uint64_t number) {
  enum { F16_OVERFLOWS = 65520 };
  if (type == RADIXLAB_F16) number %= F16_OVERFLOWS;
  return type_is_float(type) ? real_to_bits(type, (double)number) : number;
}

/* The key at place / 2^64 of the way from the type's least finite key to its greatest. */
static inline uint64_t key_at_place(radixlab_key_type type, uint64_t place) {
  const uint64_t sign = type_sign_bit(type);
  if (!type_is_float(type)) return (place >> (64 - 8 * type_bytes(type))) ^ (type_is_signed(type) ? sign : 0);
  const uint64_t each_side = type_infinity(type), rank = below(place, 2 * each_side);
  return rank >= each_side ? rank - each_side : sign | (each_side - 1 - rank);
}

/* Different small numbers give different, unrelated, finite keys. The loop ends because it starts from a
 * finite pattern, to which the bijection must return. */
static inline uint64_t hashed_key(const generator *g, uint64_t number) {
  if (g->width < 32 && type_is_float(g->type)) number %= type_infinity(g->type);
  do number = mix_bits(g, number, g->width);
  while (!is_finite_key(g->type, number));
  return number;
}

#endif
