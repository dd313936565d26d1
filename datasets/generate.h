/* The benchmark's key distributions. A seed gives the same keys on every machine and thread count. */
#ifndef RADIXLAB_DATASETS_GENERATE_H
#define RADIXLAB_DATASETS_GENERATE_H

#include "keys.h"

typedef struct distribution {
  const char *name;
  const char *summary;
  bool adversarial; /* written to hurt a top-down sort, and not one of the standard set */
} distribution;

enum { DEFAULT_SEED = 1 };

size_t distribution_count(void);
const distribution *distribution_at(size_t index);
const distribution *distribution_find(const char *name); /* null if there is none */

/* Fills keys[0..count) on all cores. */
void generate_keys(const distribution *which, key_kind kind, uint64_t seed, void *keys, size_t count);

/* A seeded uniform permutation of the keys. */
void shuffle_keys(key_kind kind, uint64_t seed, void *keys, size_t count);

#endif
