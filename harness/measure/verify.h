/* What a right result is, stated once for the CPU and the GPU, in code that no sort uses.
 *
 * A result is right if each element may follow the one before it, and if the sum of its elements' hashes, the
 * fingerprint, is the input's. Values are made to rise with their position in the input, so a stable sort
 * leaves them rising among equal keys; a pair is hashed as one, so a value cannot leave its key. */
#ifndef RADIXLAB_MEASURE_VERIFY_H
#define RADIXLAB_MEASURE_VERIFY_H

#include "mix.h"
#include "words.h"
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct specimen {
  const void *keys, *values;
  size_t count;
  size_t key_bytes, value_bytes;
  radixlab_key_type key_type;
  bool descending;
  /* Not null for records, of key_bytes each: they must equal these, end to end if `descending`. */
  const void *original;
} specimen;

#define NOWHERE UINT64_MAX

typedef struct finding {
  uint64_t misplaced; /* the first element that is out of place, or NOWHERE */
  uint64_t fingerprint;
} finding;

/* Both run on the device that holds the buffers. examine() waits for the stream. */
radixlab_status examine(radixlab_device where, const specimen *s, void *stream, finding *found);
radixlab_status number_values(radixlab_device where, void *values, size_t count, size_t bytes, void *stream);

/* Value i is (i >> shift) * stride. */
typedef struct numbering {
  uint64_t stride;
  unsigned shift;
} numbering;

BOTH_SIDES void number_value(numbering rule, void *values, size_t bytes, size_t i) {
  set_word(values, bytes, i, (i >> rule.shift) * rule.stride);
}

/* A signed number that orders as the key does. A float is a sign and a magnitude, which makes its two zeros
 * tie and puts NaNs outermost. */
BOTH_SIDES int64_t standing_of(radixlab_key_type type, uint64_t bits) {
  const key_traits key = key_traits_of(type);
  const uint64_t sign = word_sign_bit(key.bytes);
  if (key.reads_as == KEY_FLOAT) return bits & sign ? -(int64_t)(bits ^ sign) : (int64_t)bits;
  return (int64_t)((key.reads_as == KEY_SIGNED ? bits ^ sign : bits) - sign);
}

BOTH_SIDES bool record_in_place(const specimen *s, size_t i) {
  const size_t words = s->key_bytes / 8, from = s->descending ? s->count - 1 - i : i;
  for (size_t w = 0; w < words; w++)
    if (word_at(s->keys, 8, i * words + w) != word_at(s->original, 8, from * words + w)) return false;
  return true;
}

BOTH_SIDES bool in_place(const specimen *s, size_t i) {
  if (s->original) return record_in_place(s, i);
  if (i == 0) return true;
  const int64_t before = standing_of(s->key_type, word_at(s->keys, s->key_bytes, i - 1));
  const int64_t here = standing_of(s->key_type, word_at(s->keys, s->key_bytes, i));
  const bool stable =
      !s->value_bytes || word_at(s->values, s->value_bytes, i - 1) <= word_at(s->values, s->value_bytes, i);
  return before == here ? stable : (before < here) != s->descending;
}

BOTH_SIDES uint64_t hash_at(const specimen *s, size_t i) {
  if (s->original) return 0;
  const uint64_t hash = mix64(word_at(s->keys, s->key_bytes, i));
  return s->value_bytes ? mix64(hash ^ word_at(s->values, s->value_bytes, i)) : hash;
}

#ifdef __cplusplus
}
#endif

#endif
