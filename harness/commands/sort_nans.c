#include "sort_nans.h"
#include <stdlib.h>

/* The first NaN from this index on, or the count if there is none. */
static size_t next_nan(const key_file *file, size_t index) {
  if (!kind_is_float(file->kind)) return file->count;
  const uint64_t magnitude = kind_sign_bit(file->kind) - 1, infinity = kind_infinity(file->kind);
  const size_t bytes = kind_bytes(file->kind);
  while (index < file->count && (word_at(file->keys, bytes, index) & magnitude) <= infinity) index++;
  return index;
}

size_t count_nans(const key_file *file) {
  size_t count = 0;
  for (size_t i = next_nan(file, 0); i < file->count; i = next_nan(file, i + 1)) count++;
  return count;
}

bool nans_are_ordered_by_bits(const key_file *file) {
  const size_t first = next_nan(file, 0);
  for (size_t i = first; i < file->count; i = next_nan(file, i + 1)) {
    const uint64_t nan = kind_load(file->kind, file->keys, i);
    if (nan & kind_sign_bit(file->kind) || nan != kind_load(file->kind, file->keys, first)) return true;
  }
  return false;
}

void swap_nans(const key_file *file, void *saved) {
  size_t count = 0;
  for (size_t i = next_nan(file, 0); i < file->count; i = next_nan(file, i + 1)) {
    const uint64_t nan = kind_load(file->kind, file->keys, i);
    kind_store(file->kind, file->keys, i, kind_load(file->kind, saved, count));
    kind_store(file->kind, saved, count++, nan);
  }
}

void *greatest_nans(radixlab_key_type kind, size_t count) {
  void *nans = malloc((count + 1) * kind_bytes(kind));
  for (size_t i = 0; nans && i < count; i++) kind_store(kind, nans, i, kind_sign_bit(kind) - 1);
  return nans;
}
