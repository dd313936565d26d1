#include "sort_nans.h"
#include <stdlib.h>

/* The first NaN from this index on, or the count if there is none. */
static size_t next_nan(const key_file *file, size_t index) {
  if (!type_is_float(file->type)) return file->count;
  const uint64_t magnitude = type_sign_bit(file->type) - 1, infinity = type_infinity(file->type);
  const size_t bytes = type_bytes(file->type);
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
    const uint64_t nan = type_load(file->type, file->keys, i);
    if (nan & type_sign_bit(file->type) || nan != type_load(file->type, file->keys, first)) return true;
  }
  return false;
}

void swap_nans(const key_file *file, void *saved) {
  size_t count = 0;
  for (size_t i = next_nan(file, 0); i < file->count; i = next_nan(file, i + 1)) {
    const uint64_t nan = type_load(file->type, file->keys, i);
    type_store(file->type, file->keys, i, type_load(file->type, saved, count));
    type_store(file->type, saved, count++, nan);
  }
}

void *greatest_nans(radixlab_key_type type, size_t count) {
  void *nans = malloc((count + 1) * type_bytes(type));
  for (size_t i = 0; nans && i < count; i++) type_store(type, nans, i, type_sign_bit(type) - 1);
  return nans;
}
