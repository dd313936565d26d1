/* The writers of all four formats. */
#include "number.h"
#include "stored_array.h"
#include <errno.h>

static bool write_npy_header(FILE *stream, key_kind kind, size_t count) {
  enum { PREAMBLE = NPY_MAGIC_BYTES + 4, LENGTH = 128 - PREAMBLE }; /* NumPy aligns the data to 64 bytes */
  char dictionary[LENGTH];
  snprintf(dictionary, sizeof dictionary, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%zu,), }",
           HOST_IS_BIG_ENDIAN ? '>' : '<', *kind_name(kind), kind_bytes(kind), count);
  return fprintf(stream, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, LENGTH, 0, LENGTH - 1, dictionary) > 0;
}

enum { LINES_AT_ONCE = 2048, WORTH_THREADS = 1 << 16 };

static size_t format_lines(key_kind kind, const void *keys, size_t first, size_t count, char *text) {
  size_t length = 0;
  for (size_t i = first; i < count && i < first + LINES_AT_ONCE; i++) {
    length += format_key(kind, kind_load(kind, keys, i), text + length);
    text[length++] = '\n';
  }
  return length;
}

/* Printing a float exactly takes far longer than sorting it, so every core formats and they write in turn. */
static bool write_lines(FILE *stream, key_kind kind, const void *keys, size_t count) {
  _Atomic int error = 0;
#pragma omp parallel for ordered schedule(dynamic) if (kind_is_float(kind) && count >= WORTH_THREADS)
  for (size_t first = 0; first < count; first += LINES_AT_ONCE) {
    char text[LINES_AT_ONCE * KEY_TEXT_BYTES];
    const size_t length = error ? 0 : format_lines(kind, keys, first, count, text);
#pragma omp ordered
    if (!error && fwrite(text, 1, length, stream) != length) error = errno ? errno : EIO;
  }
  errno = error;
  return !error;
}

bool write_keys(FILE *stream, file_format format, key_kind kind, const void *keys, size_t count) {
  if (format == FORMAT_TEXT) return write_lines(stream, kind, keys, count);
  if (format == FORMAT_NPY && !write_npy_header(stream, kind, count)) return false;
  if (format == FORMAT_SOSD && fwrite(&(uint64_t){count}, sizeof(uint64_t), 1, stream) != 1) return false;
  return !count || fwrite(keys, kind_bytes(kind), count, stream) == count;
}
