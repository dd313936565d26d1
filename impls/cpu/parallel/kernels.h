/* The inner loops. They are written once, in kernels_*.h, and compiled for each instruction set. */
#ifndef RADIXLAB_PARALLEL_KERNELS_H
#define RADIXLAB_PARALLEL_KERNELS_H

#include "../recode.h"
#include "digits.h"
#include "outlets.h"

/* The most words that any sorting network takes. A network may read that far past its last word. */
enum { NETWORK_KEYS = 128 };

/* Unsigned integers of 4 or 8 bytes that fit in the cache. */
typedef struct words {
  char *at;
  size_t count, width;
} words;

typedef struct run {
  uint32_t begin, count;
} run;

/* What sorting words needs. */
typedef struct word_space {
  char *spare;      /* room for the words and NETWORK_KEYS more */
  uint16_t *digits; /* one for each word */
  uint32_t *ends;   /* one for each group */
  run *pending;     /* groups that no network could take */
  size_t pending_count;
  const char *upcoming; /* memory to fetch meanwhile, as long as the words; may be null */
} word_space;

typedef struct kernels {
  const char *name;
  bool (*usable)(void);

  survey (*survey)(const void *keys, size_t count, const ranking *how);
  void (*recode)(const void *from, void *to, size_t count, const ranking *how, recoding way);
  /* tags[i] is key i's rank less rule.low, shifted down by rule.shift, above index_bits that hold i. */
  void (*tag)(const void *keys, size_t count, const ranking *how, digit_rule rule, int index_bits,
              uint64_t *tags);

  /* Adds to counts[d] the number of keys with digit d. */
  void (*count)(const void *keys, size_t count, const ranking *how, digit_rule rule, size_t *counts);
  /* Sends keys, and values unless null, to the outlets of the keys' digits: to[0] and to[1]. */
  void (*scatter)(const void *keys, const void *values, size_t count, const ranking *how, digit_rule rule,
                  const outlets to[2]);

  /* Copies words to space->spare grouped by digit, with the end of each group in space->ends. */
  void (*group)(words all, digit_rule rule, word_space *space);
  /* Copies them back, each group sorted or else added to space->pending with `offset` added. */
  void (*finish)(words all, unsigned groups, uint32_t offset, word_space *space);
} kernels;

#ifdef __x86_64__
extern const kernels radixlab_cpu_avx512, radixlab_cpu_avx2;
#endif
extern const kernels radixlab_cpu_portable;

#endif
