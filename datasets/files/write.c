/* The writers of all four formats. */
#include "number.h"
#include "stored_array.h"

static bool is_absent(const key_file *file, size_t i) { return file->positions && file->positions[i] < 0; }

static size_t format_cell(const key_file *file, size_t i, char text[KEY_TEXT_BYTES]) {
  const size_t length =
      is_absent(file, i) ? 0 : format_key(file->type, type_load(file->type, file->keys, i), text);
  text[length] = '\0';
  return length;
}

/* Whether a reader could take the points of some column for marks between thousands. */
static bool points_are_in_doubt(const key_file *file, size_t columns) {
  char text[KEY_TEXT_BYTES];
  number parsed;
  unsigned hints = 0;
  for (size_t first = 0; first < columns && hints != POINT_IN_DOUBT; first++) {
    hints = 0;
    for (size_t i = first; i < file->count && hints <= POINT_IN_DOUBT; i += columns)
      if (format_cell(file, i, text) && parse_number(text, 0, &parsed)) hints |= point_hint(&parsed);
  }
  return hints == POINT_IN_DOUBT;
}

/* Leaves a reader nothing to doubt: 950 beside 1.234 is 950.0, and a space tells a first 0 from a header. */
static bool write_text(FILE *stream, const key_file *file) {
  const size_t columns = file->is_matrix ? file->columns : 1;
  const bool add_points = type_is_float(file->type) && points_are_in_doubt(file, columns);
  if (file->heading) fputs(file->heading, stream);
  for (size_t i = 0; i < file->count && !ferror_unlocked(stream); i++) {
    char text[KEY_TEXT_BYTES];
    const size_t length = format_cell(file, i, text);
    if (!i && file->separator != ' ' && !file->has_header && strcmp(text, "0") == 0) fputc(' ', stream);
    fwrite_unlocked(text, 1, length, stream);
    if (add_points && length && strspn(text, "-0123456789") == length) fputs(".0", stream);
    const int after = (i + 1) % columns ? file->separator : '\n';
    if (after != ' ' || !is_absent(file, i + 1)) fputc_unlocked(after, stream);
  }
  return !ferror(stream);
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
