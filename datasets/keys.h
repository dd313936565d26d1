/* Arrays of keys of any of the six types, handled as bit patterns. */
#ifndef RADIXLAB_DATASETS_KEYS_H
#define RADIXLAB_DATASETS_KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Numbered as radixlab_key_type, which datasets does not depend on. */
typedef enum key_kind { KEY_U32, KEY_I32, KEY_F32, KEY_U64, KEY_I64, KEY_F64 } key_kind;

static inline size_t kind_bytes(key_kind kind) { return kind >= KEY_U64 ? 8 : 4; }
static inline bool kind_is_float(key_kind kind) { return kind == KEY_F32 || kind == KEY_F64; }
static inline bool kind_is_signed(key_kind kind) { return kind == KEY_I32 || kind == KEY_I64; }
static inline uint64_t kind_sign_bit(key_kind kind) { return UINT64_C(1) << (8 * kind_bytes(kind) - 1); }

static inline const char *kind_name(key_kind kind) {
  static const char *const names[] = {"u32", "i32", "f32", "u64", "i64", "f64"};
  return names[kind];
}

/* A float type's exponent field, which is also its pattern for infinity. */
static inline uint64_t kind_infinity(key_kind kind) {
  return kind == KEY_F32 ? UINT64_C(0xff) << 23 : UINT64_C(0x7ff) << 52;
}

static inline uint64_t kind_load(key_kind kind, const void *keys, size_t index) {
  return kind_bytes(kind) == 4 ? ((const uint32_t *)keys)[index] : ((const uint64_t *)keys)[index];
}

static inline void kind_store(key_kind kind, void *keys, size_t index, uint64_t bits) {
  if (kind_bytes(kind) == 4)
    ((uint32_t *)keys)[index] = (uint32_t)bits;
  else
    ((uint64_t *)keys)[index] = bits;
}

/* The pattern of the f32 or f64 nearest to a value, and the reverse. */
static inline uint64_t real_to_bits(key_kind kind, double value) {
  if (kind == KEY_F32) {
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
  }
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline double bits_to_real(key_kind kind, uint64_t bits) {
  if (kind == KEY_F32) {
    const uint32_t low = (uint32_t)bits;
    float single;
    memcpy(&single, &low, sizeof single);
    return single;
  }
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

#endif
