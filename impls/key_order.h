/* The order-preserving transform that C and CUDA share: every key type and both orders become ascending
 * unsigned integers. The encoding is a bijection, so every bit of a key survives. */
#ifndef RADIXLAB_KEY_ORDER_H
#define RADIXLAB_KEY_ORDER_H

#include "key_types.h"

typedef struct key_order {
  uint64_t flip;     /* bits flipped in every key */
  uint64_t negative; /* bits flipped as well where the sign bit is set: a float's magnitude */
} key_order;

KEY_INLINE key_order key_order_of(radixlab_key_type type, radixlab_order order) {
  const key_traits key = key_traits_of(type);
  const uint64_t all = word_mask(key.bytes), magnitude = all >> 1;
  key_order o = {0, 0};
  if (key.reads_as != KEY_UNSIGNED) o.flip = all ^ magnitude;
  if (key.reads_as == KEY_FLOAT) o.negative = magnitude;
  if (order == RADIXLAB_DESCENDING) o.flip ^= all;
  return o;
}

KEY_INLINE uint32_t key_encode32(key_order o, uint32_t key) {
  return key ^ ((uint32_t)((int32_t)key >> 31) & (uint32_t)o.negative) ^ (uint32_t)o.flip;
}

KEY_INLINE uint64_t key_encode64(key_order o, uint64_t key) {
  return key ^ ((uint64_t)((int64_t)key >> 63) & o.negative) ^ o.flip;
}

KEY_INLINE uint32_t key_decode32(key_order o, uint32_t code) {
  code ^= (uint32_t)o.flip;
  return code ^ ((uint32_t)((int32_t)code >> 31) & (uint32_t)o.negative);
}

KEY_INLINE uint64_t key_decode64(key_order o, uint64_t code) {
  code ^= o.flip;
  return code ^ ((uint64_t)((int64_t)code >> 63) & o.negative);
}

/* What a stable sort ranks by: the encoding, with -0.0 counted as +0.0 so that they tie. Not reversible. */
KEY_INLINE uint32_t key_rank32(key_order o, uint32_t key) {
  return key_encode32(o, o.negative && key == UINT32_C(1) << 31 ? 0 : key);
}

KEY_INLINE uint64_t key_rank64(key_order o, uint64_t key) {
  return key_encode64(o, o.negative && key == UINT64_C(1) << 63 ? 0 : key);
}

/* The same for a key of any width, in the low bits of a word. */
KEY_INLINE uint64_t key_rank(key_order o, uint64_t key, size_t bytes) {
  if (bytes == 8) return key_rank64(o, key);
  if (bytes == 4) return key_rank32(o, (uint32_t)key);
  const uint64_t sign = word_sign_bit(bytes);
  return (o.negative && key == sign ? 0 : key ^ (key & sign ? o.negative : 0)) ^ o.flip;
}

/* For RADIXLAB_NANS_LAST: a float to rank in place of this one. Every NaN becomes the greatest NaN. */
KEY_INLINE uint64_t key_with_one_nan(key_order o, uint64_t key, uint64_t infinity) {
  return (key & o.negative) > infinity ? o.negative : key;
}

#endif
