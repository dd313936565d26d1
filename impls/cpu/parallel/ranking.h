/* A key's code and rank. The code is an unsigned number in the job's order, from which the key can be had
 * back. The rank is the code made equal for keys that tie, and cut to the job's bit range.
 *
 * A key of 1 or 2 bytes is widened first: it becomes the top of a 4-byte key of its kind. */
#ifndef RADIXLAB_PARALLEL_RANKING_H
#define RADIXLAB_PARALLEL_RANKING_H

#include "../recode.h"
#include <stdbool.h>

typedef struct ranking {
  size_t width; /* bytes of a key */
  bool plain;   /* a key is its own rank, and the rest can be ignored */
  key_order order;
  /* For NaNs last, and otherwise 0. Taking this from every code wraps the negative NaNs round to the others.
   */
  uint64_t rotation;
  uint64_t least, most; /* the codes beyond these are NaNs, which all tie */
  int begin_bit;        /* in the widened key */
  uint64_t mask;        /* of the bit range, once it is shifted down */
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

static inline bool is_narrow(size_t width) { return width < 4; }

static inline size_t widened_bytes(size_t width) { return is_narrow(width) ? 4 : width; }

static inline int padding_bits(size_t width) { return 8 * (int)(widened_bytes(width) - width); }

/* Encodes a widened key, or decodes a code. */
SPECIALISED uint64_t recoded(uint64_t word, ranking how, recoding way, size_t width) {
  if (way == DECODE) return recode_key(word + how.rotation, how.order, DECODE, width);
  return (recode_key(word, how.order, ENCODE, width) - how.rotation) & word_mask(width);
}

SPECIALISED uint64_t rank_at(const void *keys, size_t index, ranking how, size_t width) {
  const uint64_t key = element_get(keys, index, width) << padding_bits(width);
  if (width == 8)
    return least_of(most_of(key_rank64(how.order, key) - how.rotation, how.least), how.most) >>
               how.begin_bit &
           how.mask;
  /* In 32 bits throughout, for loops that the compiler vectorises. */
  const uint32_t code = key_rank32(how.order, (uint32_t)key) - (uint32_t)how.rotation;
  const uint32_t least = (uint32_t)how.least, most = (uint32_t)how.most, raised = code < least ? least : code;
  return (raised > most ? most : raised) >> how.begin_bit & (uint32_t)how.mask;
}

static inline ranking plain_ranking(size_t width) {
  return (ranking){.width = width, .plain = true, .most = UINT64_MAX, .mask = UINT64_MAX};
}

/* For the same keys once they are stored widened. */
static inline ranking widened_ranking(ranking how) {
  how.width = widened_bytes(how.width);
  return how;
}

/* For encoding and decoding whole keys in lanes of their own width. It cannot rank them. */
static inline ranking unwidened_coding(ranking how) {
  const int padding = padding_bits(how.width);
  return (ranking){.width = how.width,
                   .plain = !how.order.flip && !how.order.negative,
                   .order = {how.order.flip >> padding, how.order.negative >> padding},
                   .rotation = how.rotation >> padding};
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
