/* The benchmark's key distributions. A seed gives the same keys on every machine and thread count. */
#ifndef RADIXLAB_DATASETS_GENERATE_H
#define RADIXLAB_DATASETS_GENERATE_H

#include "keys.h"

typedef enum distribution_set {
  SET_STANDARD = 1,    /* --dist all */
  SET_ADVERSARIAL = 2, /* written to hurt a top-down sort */
  SET_WORKLOADS = 4,   /* shaped like real jobs */
  SET_SELECTION = 8,   /* written to hurt a top-k */
} distribution_set;

typedef struct distribution {
  const char *name;
  const char *summary;
  unsigned sets; /* every distribution_set that it is in */
  /* A workload's own key type, and the bits that its job sorts on. An end_bit of 0 means whole keys. */
  radixlab_key_type type;
  int begin_bit, end_bit;
} distribution;

enum { DEFAULT_SEED = 1 };

size_t distribution_count(void);
const distribution *distribution_at(size_t index);
const distribution *distribution_find(const char *name); /* null if there is none */

/* The key type for a distribution that is named without one: u32 in the standard set, else its own. */
radixlab_key_type distribution_default_type(const distribution *which);

/* Fills keys[0..count) on all cores. */
void generate_keys(const distribution *which, radixlab_key_type type, uint64_t seed, void *keys,
                   size_t count);

/* A seeded uniform permutation of the keys. */
void shuffle_keys(radixlab_key_type type, uint64_t seed, void *keys, size_t count);

#endif
