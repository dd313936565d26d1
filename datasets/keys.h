/* Arrays of keys of any type, handled as bit patterns. */
#ifndef RADIXLAB_DATASETS_KEYS_H
#define RADIXLAB_DATASETS_KEYS_H

#include "words.h"
#include <math.h>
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

static inline int type_fraction_bits(radixlab_key_type type) {
  return 8 * (int)type_bytes(type) - 1 - type_traits(type).exponent_bits;
}

static inline int type_bias(radixlab_key_type type) {
  return (1 << (type_traits(type).exponent_bits - 1)) - 1;
}

/* C has no 2-byte floats. The significand's leading bit, and a carry from rounding, add to the exponent. */
static inline uint64_t real_to_half(radixlab_key_type type, double value) {
  const int fraction = type_fraction_bits(type), bias = type_bias(type);
  const uint64_t sign = signbit(value) ? type_sign_bit(type) : 0;
  if (isnan(value)) return sign | type_infinity(type) | UINT64_C(1) << (fraction - 1);
  const int own = value == 0 ? -bias : ilogb(value), exponent = own > -bias ? own : 1 - bias;
  if (exponent > bias) return sign | type_infinity(type);
  const uint64_t significand = (uint64_t)rint(ldexp(fabs(value), fraction - exponent));
  return sign | (((uint64_t)(exponent + bias - 1) << fraction) + significand);
}

static inline double half_to_real(radixlab_key_type type, uint64_t bits) {
  const int fraction = type_fraction_bits(type);
  const uint64_t magnitude = bits & (type_sign_bit(type) - 1), infinity = type_infinity(type);
  const uint64_t steps = magnitude >> fraction ? (magnitude >> fraction) - 1 : 0;
  const double finite =
      ldexp((double)(magnitude - (steps << fraction)), (int)steps + 1 - type_bias(type) - fraction);
  return copysign(magnitude < infinity    ? finite
                  : magnitude == infinity ? INFINITY
                                          : NAN,
                  bits & type_sign_bit(type) ? -1 : 1);
}

/* The pattern of the float nearest to a value, and the reverse. */
static inline uint64_t real_to_bits(radixlab_key_type type, double value) {
  if (type == RADIXLAB_F32) {
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
  }
  if (type == RADIXLAB_F16 || type == RADIXLAB_BF16) return real_to_half(type, value);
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
  if (type == RADIXLAB_F16 || type == RADIXLAB_BF16) return half_to_real(type, bits);
  if (type != RADIXLAB_F64) stop_on_unknown_width();
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

#endif
