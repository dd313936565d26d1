/* NumPy's .npy: a magic string, a version, the header's length, a Python dictionary, then the array. */
#include "number.h"
#include "readers.h"
#include "stored_array.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct npy_header {
  char dtype[32];
  bool structured, fortran_order;
  size_t dimensions;
  uint64_t shape[2];
} npy_header;

typedef struct cursor {
  const char *at, *end;
} cursor;

static void skip_spaces(cursor *text) {
  while (text->at < text->end && isspace((unsigned char)*text->at)) text->at++;
}

static bool take(cursor *text, const char *word) {
  skip_spaces(text);
  const size_t length = strlen(word);
  if ((size_t)(text->end - text->at) < length || memcmp(text->at, word, length) != 0) return false;
  text->at += length;
  return true;
}

static bool take_string(cursor *text, char *string, size_t capacity) {
  if (!take(text, "'") && !take(text, "\"")) return false;
  const char *close = memchr(text->at, text->at[-1], (size_t)(text->end - text->at));
  if (!close || (size_t)(close - text->at) >= capacity) return false;
  memcpy(string, text->at, (size_t)(close - text->at));
  string[close - text->at] = '\0';
  text->at = close + 1;
  return true;
}

static bool take_extent(cursor *text, uint64_t *extent) {
  skip_spaces(text);
  const char *start = text->at;
  for (*extent = 0; text->at < text->end && isdigit((unsigned char)*text->at); text->at++)
    if (__builtin_mul_overflow(*extent, 10, extent) ||
        __builtin_add_overflow(*extent, *text->at - '0', extent))
      return false;
  if (text->at == start) return false;
  take(text, "L"); /* Python 2 */
  return true;
}

static bool take_shape(cursor *text, npy_header *header) {
  if (!take(text, "(")) return false;
  for (header->dimensions = 0; !take(text, ")");) {
    uint64_t extent;
    if (!take_extent(text, &extent)) return false;
    if (header->dimensions < 2) header->shape[header->dimensions] = extent;
    header->dimensions++;
    if (!take(text, ",")) return take(text, ")");
  }
  return true;
}

enum { HAS_DTYPE = 1, HAS_ORDER = 2, HAS_SHAPE = 4, HAS_ALL = 7 };

/* Returns which entry it took, or 0. */
static int take_entry(cursor *text, npy_header *header) {
  char key[16];
  if (!take_string(text, key, sizeof key) || !take(text, ":")) return 0;
  if (strcmp(key, "shape") == 0) return take_shape(text, header) ? HAS_SHAPE : 0;
  if (strcmp(key, "fortran_order") == 0) {
    header->fortran_order = take(text, "True");
    return header->fortran_order || take(text, "False") ? HAS_ORDER : 0;
  }
  if (strcmp(key, "descr") != 0) return 0;
  header->structured = take(text, "[");
  return !header->structured && take_string(text, header->dtype, sizeof header->dtype) ? HAS_DTYPE : 0;
}

static bool parse_header(cursor text, npy_header *header) {
  int seen = 0;
  if (!take(&text, "{")) return false;
  while (!take(&text, "}")) {
    const int entry = take_entry(&text, header);
    if (!entry || seen & entry) return false;
    seen |= entry;
    if (take(&text, ",")) continue;
    if (!take(&text, "}")) return false;
    break;
  }
  skip_spaces(&text);
  return seen == HAS_ALL && text.at == text.end;
}

/* Sets *data to where the array starts. */
static bool read_header(source *in, const char *bytes, size_t size, npy_header *header, size_t *data) {
  const unsigned char *version = (const unsigned char *)bytes + NPY_MAGIC_BYTES;
  if (memcmp(bytes, NPY_MAGIC, size < NPY_MAGIC_BYTES ? size : NPY_MAGIC_BYTES) != 0)
    return refuse(in, "not a .npy file: it lacks NumPy's magic string (--format names another format)");
  if (size < NPY_MAGIC_BYTES + 6)
    return refuse(in, "truncated: %zu bytes are too few for a .npy header", size);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0)
    return refuse(in, ".npy format version %d.%d is not one of 1.0, 2.0 and 3.0", version[0], version[1]);
  const size_t length_bytes = version[0] == 1 ? 2 : 4, start = NPY_MAGIC_BYTES + 2 + length_bytes;
  size_t length = 0;
  for (size_t k = 0; k < length_bytes; k++) length |= (size_t)version[2 + k] << 8 * k;
  if (length > size - start) return refuse(in, "truncated: the file ends inside its .npy header");
  *data = start + length;
  if (parse_header((cursor){bytes + start, bytes + *data}, header)) return true;
  if (header->structured)
    return refuse(in, "a structured array: save one field, numpy.save(file, array['name'])");
  return refuse(in, "the .npy header is damaged: it is not a dictionary of descr, fortran_order and shape");
}

static const char *dtype_advice(char letter) {
  if (letter == 'O')
    return "is an object array, which needs Python's pickle: save array.astype('int64') or 'float64'";
  if (letter == 'M' || letter == 'm') return "holds dates or durations: save array.view('int64')";
  if (letter == 'c') return "holds complex numbers, which have no order: save array.real or abs(array)";
  return "is not an integer or float of up to 64 bits: save array.astype('int64') or 'float64'";
}

static bool describe_items(source *in, const char *dtype, stored_array *array) {
  static const char *const known[] = {"b1", "u1", "u2", "u4", "u8", "i1", "i2",
                                      "i4", "i8", "f2", "f4", "f8", "V2"};
  const char *code = *dtype && strchr("<>|=", *dtype) ? dtype + 1 : dtype;
  if (strcmp(code, "V2") == 0 && !(in->options->has_type && in->options->type == RADIXLAB_BF16))
    return refuse(
        in, "dtype '%s' says only that an item has two bytes: if they are bfloat16, give --type bf16", dtype);
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    if (strcmp(code, known[i]) != 0) continue;
    array->item.letter = code[0];
    array->item.bytes = (size_t)(code[1] - '0');
    array->item.swapped = *dtype == (HOST_IS_BIG_ENDIAN ? '<' : '>');
    return true;
  }
  return refuse(in, "dtype '%s' %s", excerpt_of(dtype).text, dtype_advice(*code));
}

/* Sets *column, from 0. */
static bool choose_column(source *in, uint64_t columns, uint64_t *column) {
  const char *asked = in->options->column;
  *column = 1;
  if (!asked && columns != 1)
    return refuse(in,
                  "a two-dimensional array of %" PRIu64
                  " columns: choose one with --column, sort with --each-row, or save array.ravel()",
                  columns);
  if (asked && (!column_number(asked, column) || *column < 1 || *column > columns))
    return refuse(in, "--column %s: this array's columns are numbered from 1 to %" PRIu64,
                  excerpt_of(asked).text, columns);
  --*column;
  return true;
}

static bool locate_column(source *in, const npy_header *header, stored_array *array, key_file *file) {
  const uint64_t rows = header->shape[0], columns = header->shape[1];
  uint64_t column = 0;
  if (!choose_column(in, columns, &column)) return false;
  array->count = rows;
  array->stride = array->item.bytes * (header->fortran_order ? 1 : columns);
  array->offset += column * array->item.bytes * (header->fortran_order || !rows ? rows : 1);
  file->other_columns = columns > 1;
  file->columns = 1;
  return true;
}

static bool locate_matrix(source *in, const npy_header *header, stored_array *array, key_file *file) {
  if (header->dimensions != 2) return refuse(in, "--each-row: this array has one dimension, not two");
  file->columns = header->shape[1];
  array->count = file->rows * file->columns;
  array->stride = array->item.bytes;
  array->columns = header->fortran_order ? file->columns : 0;
  array->column_stride = array->item.bytes * file->rows;
  return true;
}

static bool locate_keys(source *in, const char *bytes, size_t size, stored_array *array, key_file *file) {
  npy_header header = {.shape = {0, 1}};
  size_t data = 0, needed = 0;
  if (!read_header(in, bytes, size, &header, &data) || !describe_items(in, header.dtype, array)) return false;
  if (header.dimensions < 1 || header.dimensions > 2)
    return refuse(in,
                  "an array of %zu dimensions, not one or two: save array.ravel(), or array.reshape(-1, "
                  "array.shape[-1]) for its rows",
                  header.dimensions);
  const uint64_t rows = header.shape[0], columns = header.shape[1];
  if (__builtin_mul_overflow(rows, columns, &needed) ||
      __builtin_mul_overflow(needed, array->item.bytes, &needed))
    return refuse(in, "the .npy header is damaged: its shape is larger than any file");
  if (needed != size - data)
    return refuse(in, "%s: the header's shape needs %zu bytes of data, and the file has %zu",
                  needed > size - data ? "truncated" : "more than one array, or damaged", needed,
                  size - data);
  array->offset = data;
  file->dtype = array->item;
  file->is_matrix = header.dimensions == 2;
  file->rows = rows;
  return in->options->whole_matrix ? locate_matrix(in, &header, array, file)
                                   : locate_column(in, &header, array, file);
}

bool read_npy(source *in, key_file *file) {
  size_t size = 0;
  stored_array array = {0};
  char *bytes = source_whole(in, &size);
  if (bytes && locate_keys(in, bytes, size, &array, file)) return unpack_array(in, bytes, &array, file);
  free(bytes);
  return false;
}
