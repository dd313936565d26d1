/* The writers of all four formats. */
#include "number.h"
#include "stored_array.h"

enum { KEYS_AT_ONCE = 2048 };

static size_t format_lines(const key_file *file, size_t first, char *text) {
  size_t length = 0;
  for (size_t i = first; i < file->count && i < first + KEYS_AT_ONCE; i++) {
    length += format_key(file->type, type_load(file->type, file->keys, i), text + length);
    text[length++] = (char)(file->is_matrix && (i + 1) % file->columns ? file->separator : '\n');
  }
  return length;
}

static bool write_text(FILE *stream, const key_file *file) {
  if (file->heading && fputs(file->heading, stream) < 0) return false;
  for (size_t first = 0; first < file->count; first += KEYS_AT_ONCE) {
    char text[KEYS_AT_ONCE * KEY_TEXT_BYTES];
    const size_t length = format_lines(file, first, text);
    if (fwrite(text, 1, length, stream) != length) return false;
  }
  return true;
}

static bool write_raw(FILE *stream, const key_file *file) {
  return !file->count || fwrite(file->keys, type_bytes(file->type), file->count, stream) == file->count;
}

static bool write_npy_header(FILE *stream, const key_file *file, item_type dtype) {
  enum { PREAMBLE = NPY_MAGIC_BYTES + 4, LENGTH = 128 - PREAMBLE }; /* NumPy aligns the data to 64 bytes */
  char shape[48], dictionary[LENGTH];
  if (file->is_matrix)
    snprintf(shape, sizeof shape, "%zu, %zu", file->rows, file->columns);
  else
    snprintf(shape, sizeof shape, "%zu,", file->count);
  const char *order = dtype.bytes == 1 ? "|" : dtype.swapped != HOST_IS_BIG_ENDIAN ? ">" : "<";
  snprintf(dictionary, sizeof dictionary, "{'descr': '%s%c%c', 'fortran_order': False, 'shape': (%s), }",
           order, dtype.letter, (int)('0' + dtype.bytes), shape);
  return fprintf(stream, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, LENGTH, 0, LENGTH - 1, dictionary) > 0;
}

static bool write_npy(FILE *stream, const key_file *file) {
  const item_type dtype = file->dtype.bytes ? file->dtype : item_type_of(file->type);
  if (!write_npy_header(stream, file, dtype)) return false;
  if (dtype.bytes == type_bytes(file->type) && !dtype.swapped) return write_raw(stream, file);
  for (size_t i = 0; i < file->count; i++) {
    unsigned char item[sizeof(uint64_t)];
    pack_item(dtype, file->type, type_load(file->type, file->keys, i), item);
    if (fwrite_unlocked(item, dtype.bytes, 1, stream) != 1) return false;
  }
  return true;
}

bool write_keys(FILE *stream, const key_file *file) {
  if (file->format == FORMAT_TEXT) return write_text(stream, file);
  if (file->format == FORMAT_NPY) return write_npy(stream, file);
  const uint64_t count = file->count;
  if (file->format == FORMAT_SOSD && fwrite(&count, sizeof count, 1, stream) != 1) return false;
  return write_raw(stream, file);
}
