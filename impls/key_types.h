/* The table of key types, which the library, the datasets and the harness all read, in C and in CUDA. */
#ifndef RADIXLAB_KEY_TYPES_H
#define RADIXLAB_KEY_TYPES_H

#include "radixlab.h"
#include <stdint.h>

#ifdef __CUDACC__
#define KEY_INLINE __host__ __device__ __forceinline__
#else
#define KEY_INLINE static inline
#endif

/* How a key's bits are read as a number. */
typedef enum key_class { KEY_UNSIGNED, KEY_SIGNED, KEY_FLOAT } key_class;

typedef struct key_traits {
  const char *name;
  size_t bytes;
  key_class reads_as;
  int exponent_bits; /* of a float */
} key_traits;

KEY_INLINE key_traits key_row(const char *name, size_t bytes, key_class reads_as, int exponent_bits) {
  const key_traits row = {name, bytes, reads_as, exponent_bits};
  return row;
}

/* An unknown type has a null name and 0 bytes. The switch has no default, so that the compiler reports a
 * type without a row. */
KEY_INLINE key_traits key_traits_of(radixlab_key_type type) {
  /* clang-format off */
  switch (type) {
  case RADIXLAB_U32: return key_row("u32", 4, KEY_UNSIGNED, 0);
  case RADIXLAB_I32: return key_row("i32", 4, KEY_SIGNED,   0);
  case RADIXLAB_F32: return key_row("f32", 4, KEY_FLOAT,    8);
  case RADIXLAB_U64: return key_row("u64", 8, KEY_UNSIGNED, 0);
  case RADIXLAB_I64: return key_row("i64", 8, KEY_SIGNED,   0);
  case RADIXLAB_F64: return key_row("f64", 8, KEY_FLOAT,    11);
  case RADIXLAB_U8:  return key_row("u8",  1, KEY_UNSIGNED, 0);
  case RADIXLAB_I8:  return key_row("i8",  1, KEY_SIGNED,   0);
  case RADIXLAB_U16: return key_row("u16", 2, KEY_UNSIGNED, 0);
  case RADIXLAB_I16: return key_row("i16", 2, KEY_SIGNED,   0);
  case RADIXLAB_F16: return key_row("f16", 2, KEY_FLOAT,    5);
  case RADIXLAB_BF16: return key_row("bf16", 2, KEY_FLOAT,  8);
  }
  /* clang-format on */
  return key_row(NULL, 0, KEY_UNSIGNED, 0);
}

/* All the bits of a word of so many bytes, and the top one of them. */
KEY_INLINE uint64_t word_mask(size_t bytes) {
  return bytes < 8 ? (UINT64_C(1) << 8 * bytes) - 1 : UINT64_MAX;
}
KEY_INLINE uint64_t word_sign_bit(size_t bytes) { return word_mask(bytes) ^ word_mask(bytes) >> 1; }

/* A float's exponent field, which is also its pattern for infinity; 0 for an integer. */
KEY_INLINE uint64_t key_infinity(key_traits key) {
  const uint64_t sign = word_sign_bit(key.bytes);
  return sign - (sign >> key.exponent_bits);
}

KEY_INLINE int key_is_nan(key_traits key, uint64_t bits) {
  return key.reads_as == KEY_FLOAT && (bits & ~word_sign_bit(key.bytes)) > key_infinity(key);
}

#endif
