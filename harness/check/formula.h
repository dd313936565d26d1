/* Inputs whose key i is a formula of i, so that billions of them can be made and verified where they lie.
 * The CPU and the GPU share this code. Keys are unsigned and ascend; value i is i. */
#ifndef RADIXLAB_HARNESS_CHECK_FORMULA_H
#define RADIXLAB_HARNESS_CHECK_FORMULA_H

#include "mix.h"
#include "words.h"
#include <stdbool.h>
#include <stdint.h>

typedef enum formula_kind { FORMULA_COUNTDOWN, FORMULA_SEVENS, FORMULA_SCRAMBLED } formula_kind;

typedef struct formula {
  formula_kind kind;
  size_t count, key_bytes, value_bytes;
  void *keys, *values;
  size_t row_length; /* 0 for one array */
  bool unstable;
} formula;

/* Both are 0 for a right result. */
typedef struct formula_faults {
  unsigned long long misplaced; /* keys out of order, or parted from their values */
  unsigned long long checksum;  /* over the output, less that over the input's */
} formula_faults;

HOST_DEVICE uint64_t formula_key(const formula *f, uint64_t i) {
  if (f->kind == FORMULA_SEVENS) return i ? 7 : 9;
  const uint64_t key = f->kind == FORMULA_COUNTDOWN ? f->count - 1 - i : mix64(i);
  return key & word_mask(f->key_bytes);
}

HOST_DEVICE void formula_fill_one(const formula *f, size_t i) {
  set_word(f->keys, f->key_bytes, i, formula_key(f, i));
  set_word(f->values, f->value_bytes, i, i);
}

HOST_DEVICE formula_faults formula_verify_one(const formula *f, size_t i) {
  const uint64_t key = word_at(f->keys, f->key_bytes, i);
  const uint64_t start = f->row_length ? i - i % f->row_length : 0, row = mix64(start);
  const uint64_t previous = i > start ? word_at(f->keys, f->key_bytes, i - 1) : 0;
  formula_faults faults = {previous > key, mix64(row ^ key) - mix64(row ^ formula_key(f, i))};
  if (!f->value_bytes) return faults;
  const uint64_t source = word_at(f->values, f->value_bytes, i);
  const bool must_follow = i > start && previous == key && !f->unstable;
  faults.misplaced |= source >= f->count || key != formula_key(f, source) ||
                      (must_follow && word_at(f->values, f->value_bytes, i - 1) >= source);
  faults.checksum += mix64(~row ^ source) - mix64(~row ^ i);
  return faults;
}

#endif
