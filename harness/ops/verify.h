/* What a right result is, stated once for the CPU and the GPU, in code that no sort uses.
 *
 * A result is right if each element may follow the one before it, and if the sum of its elements' hashes, the
 * fingerprint, is the input's. Values are made to rise with their position in the input, so a stable sort
 * leaves them rising among equal keys; a pair is hashed as one, so a value cannot leave its key. The hash
 * includes the segment, so neither can leave that. An argsort's keys are those that its indices name, and its
 * indices must have the hashes of all the positions. */
#ifndef RADIXLAB_OPS_VERIFY_H
#define RADIXLAB_OPS_VERIFY_H

#include "mix.h"
#include "words.h"
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What makes a specimen a selection, which verify_selection.h judges. */
typedef struct slice {
  size_t first, k; /* k is 0 for a whole sort */
  bool unsorted;
  void *tallies; /* selection_tally_bytes() of the device's memory */
} slice;

typedef struct specimen {
  const void *keys, *values;
  size_t count;
  size_t key_bytes, value_bytes;
  radixlab_key_type key_type;
  bool descending;
  /* Not null for records, of key_bytes each: they must equal these, in reverse order if `descending`. */
  const void *original;
  bool unstable;         /* ties may be in any order */
  uint64_t ignored_bits; /* outside the bit range */
  size_t row_length;
  const void *row_ends; /* null, or where each row's keys end; the padding after them is not examined */
  const void *offsets;  /* from 0 to count */
  size_t segment_count, offset_bytes;
  bool nans_last;
  /* Not null for an argsort or a selection: the values are indices into these, and keys may be null. */
  const void *indexed;
  struct slice slice;
} specimen;

#define NOWHERE UINT64_MAX

typedef struct finding {
  uint64_t misplaced; /* the first element that is out of place, or NOWHERE */
  uint64_t fingerprint;
} finding;

/* Both run on the device that holds the buffers. examine() waits for the stream. */
radixlab_status examine(radixlab_device where, const specimen *s, void *stream, finding *found);
radixlab_status number_values(radixlab_device where, void *values, size_t count, size_t bytes, void *stream);

/* Value i is first + (i >> shift) * stride, with some bits cleared and then some set. */
typedef struct numbering {
  uint64_t stride;
  unsigned shift;
  uint64_t first, cleared, set;
} numbering;

/* In verify_cuda.cu. */
radixlab_status gpu_examine(const specimen *s, void *stream, finding *found);
radixlab_status gpu_number_values(numbering rule, void *values, size_t count, size_t bytes, void *stream);

HOST_DEVICE void number_value(numbering rule, void *values, size_t bytes, size_t i) {
  set_word(values, bytes, i, ((rule.first + (i >> rule.shift) * rule.stride) & ~rule.cleared) | rule.set);
}

/* The position that an argsort's element i names, in a segment that starts at `start`. If that is past the
 * last key, it is the count. */
HOST_DEVICE size_t position_at(const specimen *s, size_t i, size_t start) {
  const uint64_t index = word_at(s->values, s->value_bytes, i);
  return index < s->count - start ? start + index : s->count;
}

HOST_DEVICE uint64_t key_at(const specimen *s, size_t i, size_t start) {
  if (!s->indexed) return word_at(s->keys, s->key_bytes, i);
  const size_t position = position_at(s, i, start);
  return position < s->count ? word_at(s->indexed, s->key_bytes, position) : 0;
}

/* An unsigned number that orders as the key does, cut to the bit range. A float is a sign and a magnitude,
 * which puts NaNs outermost, and -0.0 counts as +0.0. */
HOST_DEVICE uint64_t rank_of_key(const specimen *s, uint64_t bits) {
  const key_class reads_as = key_traits_of(s->key_type).reads_as;
  const uint64_t sign = word_sign_bit(s->key_bytes);
  if (s->nans_last && key_is_nan(key_traits_of(s->key_type), bits)) return UINT64_MAX;
  uint64_t rank = reads_as == KEY_UNSIGNED ? bits : bits ^ sign;
  if (reads_as == KEY_FLOAT && bits >= sign) rank = bits == sign ? sign : sign - 1 - (bits - sign);
  return rank & ~s->ignored_bits;
}

/* The segment that holds element i, or whose padding does. */
HOST_DEVICE size_t segment_holding(const specimen *s, size_t i) {
  if (s->row_length) return i / s->row_length;
  size_t low = 0, high = s->offsets ? s->segment_count : 1; /* offsets[low] <= i < offsets[high] */
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    *(word_at(s->offsets, s->offset_bytes, middle) <= i ? &low : &high) = middle;
  }
  return low;
}

HOST_DEVICE size_t segment_start(const specimen *s, size_t segment) {
  return s->offsets ? word_at(s->offsets, s->offset_bytes, segment) : segment * s->row_length;
}

HOST_DEVICE size_t segment_end(const specimen *s, size_t segment) {
  if (s->row_ends) return word_at(s->row_ends, s->offset_bytes, segment);
  return s->offsets || s->row_length ? segment_start(s, segment + 1) : s->count;
}

HOST_DEVICE bool record_in_place(const specimen *s, size_t i) {
  const size_t words = s->key_bytes / 8, from = s->descending ? s->count - 1 - i : i;
  for (size_t w = 0; w < words; w++)
    if (word_at(s->keys, 8, i * words + w) != word_at(s->original, 8, from * words + w)) return false;
  return true;
}

HOST_DEVICE bool may_follow(const specimen *s, size_t i, size_t start, uint64_t key) {
  const uint64_t before = rank_of_key(s, key_at(s, i - 1, start)), here = rank_of_key(s, key);
  if (before != here) return (before < here) != s->descending;
  return !s->value_bytes || s->unstable ||
         word_at(s->values, s->value_bytes, i - 1) <= word_at(s->values, s->value_bytes, i);
}

/* Element i's part of a finding. */
HOST_DEVICE finding examine_one(const specimen *s, size_t i) {
  finding found = {NOWHERE, 0};
  if (s->original) {
    if (!record_in_place(s, i)) found.misplaced = i;
    return found;
  }
  const size_t segment = segment_holding(s, i), start = segment_start(s, segment);
  if (s->row_ends && i >= segment_end(s, segment)) return found;
  const uint64_t key = key_at(s, i, start);
  if (i > start && !may_follow(s, i, start, key)) found.misplaced = i;
  found.fingerprint = mix64(s->keys ? word_at(s->keys, s->key_bytes, i) : key);
  if (s->value_bytes && !s->indexed)
    found.fingerprint = mix64(found.fingerprint ^ word_at(s->values, s->value_bytes, i));
  if (start) found.fingerprint = mix64(found.fingerprint + start);
  if (!s->indexed) return found;
  if (s->keys && word_at(s->keys, s->key_bytes, i) != key) found.misplaced = i;
  found.fingerprint += mix64(mix64(start) + position_at(s, i, start)) - mix64(mix64(start) + i);
  return found;
}

#ifdef __cplusplus
}
#endif

#endif
