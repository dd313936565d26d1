/* The list of distributions, and the loop that fills an array from one. */
#include "generate.h"
#include "generators/generator.h"

typedef struct recipe {
  distribution about; /* first, so that a pointer to it is a pointer to the recipe */
  batch_filler *fill;
  array_editor *edit;
} recipe;

/* The last four members of a distribution. */
#define STANDARD SET_STANDARD, RADIXLAB_U32, 0, 0
#define ADVERSARIAL SET_ADVERSARIAL, RADIXLAB_U32, 0, 0
#define WORKLOAD(type, end_bit) SET_WORKLOADS, type, 0, end_bit

static const recipe recipes[] = {
    {{"uniform", "all bit patterns; reals in [0,1) for floats", STANDARD}, fill_uniform, NULL},
    {{"gaussian", "mean of four uniforms; standard normal for floats", STANDARD}, fill_gaussian, NULL},
    {{"and2", "AND of 2 uniform words: 0.811 bits of entropy a bit", STANDARD}, fill_and2, NULL},
    {{"and3", "AND of 3 uniform words: 0.544 bits of entropy a bit", STANDARD}, fill_and3, NULL},
    {{"and5", "AND of 5 uniform words: 0.201 bits of entropy a bit", STANDARD}, fill_and5, NULL},
    {{"zipf", "exponent 0.75 over a million hashed values", STANDARD}, fill_zipf, NULL},
    {{"exponential", "2^e plus a uniform below 2^e, with e uniform", STANDARD}, fill_exponential, NULL},
    {{"rootdup", "i mod floor(sqrt n)", STANDARD}, fill_rootdup, NULL},
    {{"few", "16 distinct random keys", STANDARD}, fill_few, NULL},
    {{"equal", "one key", STANDARD}, fill_equal, NULL},
    {{"sorted", "ascending over the whole range", STANDARD}, fill_sorted, NULL},
    {{"reversed", "descending over the whole range", STANDARD}, fill_reversed, NULL},
    {{"nearly-sorted", "sorted, then floor(sqrt n) random swaps", STANDARD}, fill_sorted, swap_a_few},
    {{"staggered", "128 blocks, each uniform in its own slice of the range", STANDARD}, fill_staggered, NULL},
    {{"narrow", "uniform below 2^20", STANDARD}, fill_narrow, NULL},
    {{"outlier", "narrow, with 8 keys at the top of the range", STANDARD}, fill_narrow, plant_outliers},
    {{"morton", "synthetic Z-order codes of clustered 3-D points", SET_STANDARD | WORKLOAD(RADIXLAB_U32, 30)},
     fill_morton,
     NULL},
    {{"splat", "synthetic Gaussian splatting: screen tile above float depth",
      SET_STANDARD | WORKLOAD(RADIXLAB_U64, 45)},
     fill_splat,
     NULL},
    {{"overfull", "groups of 4,097 to 20,481 keys that share a long prefix", ADVERSARIAL},
     fill_overfull,
     NULL},
    {{"tiny-buckets", "groups of 2 to 65 keys that differ in the last byte", ADVERSARIAL},
     fill_tiny_buckets,
     NULL},
    {{"long-prefix", "8 long shared prefixes of different lengths", ADVERSARIAL}, fill_long_prefix, NULL},
    {{"half-equal", "half the keys equal, the rest any bit pattern", ADVERSARIAL}, fill_half_equal, NULL},
    {{"nested", "clusters within clusters at every scale", ADVERSARIAL}, fill_nested, NULL},
    {{"logits", "normal with deviation 4, rounded to bf16", WORKLOAD(RADIXLAB_F32, 0)}, fill_logits, NULL},
    {{"activations", "60% zeros, the rest a normal's absolute value", WORKLOAD(RADIXLAB_F32, 0)},
     fill_activations,
     NULL},
    {{"scores", "probabilities piled up at 0 and 1", WORKLOAD(RADIXLAB_F32, 0)}, fill_scores, NULL},
    {{"nullable", "a quarter nulls, the rest within 5,000 of zero", WORKLOAD(RADIXLAB_I32, 0)},
     fill_nullable,
     NULL},
    {{"experts", "128 ids, unevenly popular", WORKLOAD(RADIXLAB_I32, 7)}, fill_experts, NULL},
    {{"cells", "grid cells of particles in 8 blobs", WORKLOAD(RADIXLAB_U32, 21)}, fill_cells, NULL},
    {{"tokens", "Zipf's law over 5 million ids", WORKLOAD(RADIXLAB_I64, 0)}, fill_tokens, NULL},
    {{"edges", "an R-MAT graph's edges, source above target", WORKLOAD(RADIXLAB_U64, 0)}, fill_edges, NULL},
    {{"bursts", "nanosecond times in 200 short bursts", WORKLOAD(RADIXLAB_I64, 0)}, fill_bursts, NULL},
    {{"coo", "row and column in a banded sparse matrix", WORKLOAD(RADIXLAB_U64, 40)}, fill_coo, NULL},
    {{"masked", "standard normal, with 99.9% of the keys set to -inf", SET_SELECTION, RADIXLAB_F32, 0, 0},
     fill_masked,
     NULL},
};

size_t distribution_count(void) { return sizeof recipes / sizeof *recipes; }

const distribution *distribution_at(size_t index) {
  return index < distribution_count() ? &recipes[index].about : NULL;
}

const distribution *distribution_find(const char *name) {
  for (size_t i = 0; i < distribution_count(); i++)
    if (strcmp(recipes[i].about.name, name) == 0) return &recipes[i].about;
  return NULL;
}

radixlab_key_type distribution_default_type(const distribution *which) {
  return which->sets & SET_STANDARD ? RADIXLAB_U32 : which->type;
}

static size_t batch_length(size_t first, size_t count) {
  return count - first < BATCH ? count - first : BATCH;
}

void generate_keys(const distribution *which, radixlab_key_type type, uint64_t seed, void *keys,
                   size_t count) {
  enum { WORTH_THREADS = 1 << 17 };
  const recipe *how = (const recipe *)which;
  generator g = {.type = type, .width = 8 * (int)type_bytes(type), .seed = seed, .count = count};
  draw_batch(seed, STREAM_CONSTANTS, 0, 64, g.constants);

#pragma omp parallel for schedule(static) if (count >= WORTH_THREADS)
  for (size_t first = 0; first < count; first += BATCH) {
    uint64_t batch[BATCH];
    how->fill(&g, first, batch);
    const size_t length = batch_length(first, count);
    for (size_t i = 0; i < length; i++) type_store(type, keys, first + i, batch[i]);
  }
  if (how->edit) how->edit(&g, keys);
}

/* Fisher and Yates. Partners are drawn a batch ahead, so that their cache misses overlap. */
void shuffle_keys(radixlab_key_type type, uint64_t seed, void *keys, size_t count) {
  uint64_t partners[BATCH];
  for (size_t first = 0; first < count; first += BATCH) {
    const size_t length = batch_length(first, count);
    draw_batch(seed, STREAM_SHUFFLE, first, 64, partners);
    for (size_t i = 0; i < length; i++) {
      partners[i] = below(partners[i], first + i + 1);
      __builtin_prefetch((char *)keys + partners[i] * type_bytes(type), 1);
    }
    for (size_t i = 0; i < length; i++) {
      const uint64_t held = type_load(type, keys, first + i);
      type_store(type, keys, first + i, type_load(type, keys, partners[i]));
      type_store(type, keys, partners[i], held);
    }
  }
}
