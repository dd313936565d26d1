/* Arrays of keys of any type, handled as bit patterns. */
#ifndef RADIXLAB_DATASETS_KEYS_H
#define RADIXLAB_DATASETS_KEYS_H

#include "words.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline key_traits type_traits(radixlab_key_type type) {
  const key_traits traits = key_traits_of(type);
  if (!traits.bytes) stop_on_unknown_width();
  return traits;
}

static inline const char *type_name(radixlab_key_type type) { return type_traits(type).name; }
static inline size_t type_bytes(radixlab_key_type type) { return type_traits(type).bytes; }
static inline bool type_is_float(radixlab_key_type type) { return type_traits(type).reads_as == KEY_FLOAT; }
static inline bool type_is_signed(radixlab_key_type type) { return type_traits(type).reads_as == KEY_SIGNED; }
static inline uint64_t type_sign_bit(radixlab_key_type type) { return word_sign_bit(type_bytes(type)); }
static inline uint64_t type_infinity(radixlab_key_type type) { return key_infinity(type_traits(type)); }

static inline uint64_t type_load(radixlab_key_type type, const void *keys, size_t index) {
  return word_at(keys, type_bytes(type), index);
}

static inline void type_store(radixlab_key_type type, void *keys, size_t index, uint64_t bits) {
  set_word(keys, type_bytes(type), index, bits);
}

/* The pattern of the f32 or f64 nearest to a value, and the reverse. */
static inline uint64_t real_to_bits(radixlab_key_type type, double value) {
  if (type == RADIXLAB_F32) {
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
  }
  if (type != RADIXLAB_F64) stop_on_unknown_width();
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline double bits_to_real(radixlab_key_type type, uint64_t bits) {
  if (type == RADIXLAB_F32) {
    const uint32_t low = (uint32_t)bits;
    float single;
    memcpy(&single, &low, sizeof single);
    return single;
  }
  if (type != RADIXLAB_F64) stop_on_unknown_width();
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

#endif
