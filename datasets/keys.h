/* Arrays of keys of any type, handled as bit patterns. */
#ifndef RADIXLAB_DATASETS_KEYS_H
#define RADIXLAB_DATASETS_KEYS_H

#include "words.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline key_traits kind_traits(radixlab_key_type kind) {
  const key_traits traits = key_traits_of(kind);
  if (!traits.bytes) stop_on_unknown_width();
  return traits;
}

static inline const char *kind_name(radixlab_key_type kind) { return kind_traits(kind).name; }
static inline size_t kind_bytes(radixlab_key_type kind) { return kind_traits(kind).bytes; }
static inline bool kind_is_float(radixlab_key_type kind) { return kind_traits(kind).reads_as == KEY_FLOAT; }
static inline bool kind_is_signed(radixlab_key_type kind) { return kind_traits(kind).reads_as == KEY_SIGNED; }
static inline uint64_t kind_sign_bit(radixlab_key_type kind) { return word_sign_bit(kind_bytes(kind)); }
static inline uint64_t kind_infinity(radixlab_key_type kind) { return key_infinity(kind_traits(kind)); }

static inline uint64_t kind_load(radixlab_key_type kind, const void *keys, size_t index) {
  return word_at(keys, kind_bytes(kind), index);
}

static inline void kind_store(radixlab_key_type kind, void *keys, size_t index, uint64_t bits) {
  set_word(keys, kind_bytes(kind), index, bits);
}

/* The pattern of the f32 or f64 nearest to a value, and the reverse. */
static inline uint64_t real_to_bits(radixlab_key_type kind, double value) {
  if (kind == RADIXLAB_F32) {
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
  }
  if (kind != RADIXLAB_F64) stop_on_unknown_width();
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline double bits_to_real(radixlab_key_type kind, uint64_t bits) {
  if (kind == RADIXLAB_F32) {
    const uint32_t low = (uint32_t)bits;
    float single;
    memcpy(&single, &low, sizeof single);
    return single;
  }
  if (kind != RADIXLAB_F64) stop_on_unknown_width();
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

#endif
