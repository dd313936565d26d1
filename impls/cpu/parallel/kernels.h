/* The inner loops. They are written once, in kernels_*.h, and compiled for each instruction set. */
#ifndef RADIXLAB_PARALLEL_KERNELS_H
#define RADIXLAB_PARALLEL_KERNELS_H

#include "digits.h"
#include "outlets.h"
#include "values.h"

/* Unsigned integers that fit in the cache. They have 4 or 8 bytes, or 2 where takes_2_bytes() says so. */
typedef struct words {
  char *at;
  size_t count, width;
} words;

typedef struct run {
  uint32_t begin, count;
} run;

/* Where the short segments of a leaf end within it. A leaf with none is sorted as a whole. */
typedef struct runs {
  const uint32_t *ends;
  size_t count;
  const size_t *places; /* where each starts, or null if they lie end to end */
} runs;

/* Where the next leaf's keys are and where they go, to fetch meanwhile. Null if that is not known. */
typedef struct next_leaf {
  const char *keys, *home;
} next_leaf;

/* The same for a leaf of scattered runs. Unused arrays have a width of 0. */
typedef struct next_runs {
  runs parts;
  size_t least_keys; /* fetched of any run, so that the loop over short ones is predicted */
  struct {
    const char *at;
    size_t width;
  } arrays[4];
} next_runs;

/* What sorting words needs. */
typedef struct word_space {
  char *spare;      /* room for the words and WINDOW_KEYS more */
  uint16_t *digits; /* one for each word */
  uint32_t *ends;   /* one for each group */
  run *pending;     /* runs that are still to be sorted */
  size_t pending_count;
  next_leaf upcoming;
  const next_runs *upcoming_runs; /* or null */
} word_space;

/* A hash table of frequent keys, with one key a slot. With 0 bits it holds only the commonest. */
typedef struct key_table {
  const char *keys;
  int bits;
  uint64_t commonest;
} key_table;

/* One for each half of a key: 2^32 times the fractions of the square root of 2 and of the golden ratio. */
static const uint64_t HASH_FACTORS = UINT64_C(0x6A09E6679E3779B9);

static inline size_t slot_of(uint64_t key, int bits) {
  const uint32_t mixed = (uint32_t)(key * HASH_FACTORS) ^ (uint32_t)((key >> 32) * (HASH_FACTORS >> 32));
  return (uint64_t)mixed >> (32 - bits);
}

/* One step of a selection's pass: which keys it wants, and what it has found so far. */
typedef struct sieve {
  uint64_t low, high; /* the least and the greatest rank wanted */
  size_t below;       /* keys of a lower rank */
  uint16_t *places;   /* of the wanted keys, with room for WINDOW_KEYS more */
  size_t found;
} sieve;

typedef struct kernels {
  const char *name;
  bool (*usable)(void);
  bool (*takes_2_bytes)(void); /* whether sort_runs does, on this processor */
  size_t vector_bytes;

  /* Between narrow keys and widened ones. Of the other kernels, count, scatter and sift take narrow keys. */
  void (*widen)(const void *keys, uint32_t *wide, size_t count, size_t width);
  void (*narrow)(const uint32_t *wide, void *keys, size_t count, size_t width);

  survey (*survey)(const void *keys, size_t count, const ranking *how);
  void (*recode)(const void *from, void *to, size_t count, const ranking *how, recoding way);
  /* Tag i is key i's rank less rule.low, shifted down by rule.shift, above index_bits that hold i. */
  void (*tag)(const void *keys, const ranking *how, digit_rule rule, int index_bits, words tags);

  /* Adds to counts[d] the number of keys with digit d. */
  void (*count)(const void *keys, size_t count, const ranking *how, digit_rule rule, size_t *counts);
  /* Sends keys and values to the outlets of the keys' digits: to[0], unless its width is 0, and to[1]. */
  void (*scatter)(const void *keys, value_source values, size_t count, const ranking *how, digit_rule rule,
                  const outlets to[2]);

  /* Moves whole keys to `to`, which may be `from`, with the lower ones in front. Returns how many those are,
   * usually about half. Needs more than quick_keys(). */
  size_t (*halve)(const void *from, void *to, size_t count, const ranking *how);

  /* Of the keys at `from`, which may be all.at, adds the table's to their slots' counts and moves the others
   * to the front of `all`. Returns how many those are. */
  size_t (*tally)(const char *from, words all, key_table table, size_t *counts);
  /* Sets the words to one key. Other threads see that after fence(). */
  void (*fill)(words all, uint64_t key);
  void (*fence)(void);

  /* Puts keys `begin` to `end` - 1, all below 2^16, through the sieve. */
  void (*sift)(const void *keys, size_t begin, size_t end, const ranking *how, sieve *through);
  /* Copy runs of elements from their places to lie end to end, and back. `packed` needs room for
   * MOST_COPY_STEPS more cache lines. */
  void (*pack)(const char *from, char *packed, runs parts, size_t longest, size_t width);
  void (*unpack)(const char *packed, char *to, runs parts, size_t longest, size_t width);

  /* Copies words to space->spare grouped by digit, with the end of each group in space->ends. */
  void (*group)(words all, digit_rule rule, word_space *space);
  /* Copies them back, each group sorted or else added to space->pending with `offset` added. */
  void (*finish)(words all, unsigned groups, uint32_t offset, word_space *space);
  /* Sorts a run of the words, which is now there or at the same place in space->spare. Overwrites both. */
  void (*quick)(words all, run part, bool in_spare, const word_space *space);
  /* Sorts each of many runs of whole keys, which are now at `from`. That may be all.at or space->spare. */
  void (*sort_runs)(const char *from, words all, runs parts, const ranking *how, const word_space *space);
} kernels;

/* The most words for which the quicksort beats a counting sort. */
static inline size_t quick_keys(size_t vector_bytes, size_t width) {
  if (vector_bytes == 64) return width == 4 ? QUICK_KEYS_16_LANES : QUICK_KEYS_8_LANES;
  if (vector_bytes == 32) return width == 4 ? QUICK_KEYS_8_LANES : QUICK_KEYS_4_LANES;
  return WINDOW_KEYS;
}

/* Whether a few halvings cost less than one pass by digit. */
static inline bool halves_quickly(const kernels *with, size_t width) {
  return with->vector_bytes / width >= 8;
}

static inline bool is_fair_half(size_t half, size_t whole) { return half <= whole - whole / 8; }

#ifdef __x86_64__
extern const kernels radixlab_cpu_avx512, radixlab_cpu_avx2;
#endif
extern const kernels radixlab_cpu_portable;

#endif
