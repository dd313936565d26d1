/* A key's rank: the unsigned number that the job orders it by. */
#ifndef RADIXLAB_PARALLEL_RANKING_H
#define RADIXLAB_PARALLEL_RANKING_H

#include "../elements.h"
#include "key_order.h"
#include <stdbool.h>

typedef struct ranking {
  size_t width; /* bytes of a key */
  bool plain;   /* a key is its own rank, and the rest can be ignored */
  key_order order;
  int begin_bit;
  uint64_t mask; /* of the bit range, once it is shifted down */
} ranking;

/* What one look at some keys tells about their ranks. */
typedef struct survey {
  uint64_t low, high;
  bool rises, falls; /* anywhere, from one key to the next */
} survey;

static inline uint64_t least_of(uint64_t a, uint64_t b) { return a < b ? a : b; }

static inline uint64_t most_of(uint64_t a, uint64_t b) { return a > b ? a : b; }

static inline int bit_length(uint64_t number) { return number ? 64 - __builtin_clzll(number) : 0; }

static inline uint64_t low_bits(int bits) { return bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX; }

SPECIALISED uint64_t rank_at(const void *keys, size_t index, ranking how, size_t width) {
  const uint64_t key = element_get(keys, index, width);
  const uint64_t whole = width == 4 ? key_rank32(how.order, (uint32_t)key) : key_rank64(how.order, key);
  return whole >> how.begin_bit & how.mask;
}

static inline ranking plain_ranking(size_t width) {
  return (ranking){.width = width, .plain = true, .mask = UINT64_MAX};
}

/* Spreads a sample over the keys. It is odd, to keep out of step with periodic ones. */
static inline size_t sample_stride(size_t count, size_t samples) { return (count / samples - 1) | 1; }

/* Surveys `count` keys that lie `stride` apart. */
static inline survey survey_strided(const void *keys, size_t count, size_t stride, ranking how) {
  uint64_t previous = rank_at(keys, 0, how, how.width);
  survey found = {.low = previous, .high = previous};
  for (size_t i = 1; i < count; i++) {
    const uint64_t rank = rank_at(keys, i * stride, how, how.width);
    found.low = least_of(found.low, rank);
    found.high = most_of(found.high, rank);
    found.rises |= rank > previous;
    found.falls |= rank < previous;
    previous = rank;
  }
  return found;
}

#endif
