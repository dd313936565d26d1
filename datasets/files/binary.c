/* Raw and SOSD files, and the step from any stored array to keys. */
#include "number.h"
#include "readers.h"
#include <inttypes.h>
#include <stdlib.h>

static key_kind natural_kind(const stored_array *array) {
  const bool wide = array->item_bytes == 8;
  if (array->letter == 'f') return wide ? KEY_F64 : KEY_F32;
  if (array->letter == 'i') return wide ? KEY_I64 : KEY_I32;
  return wide ? KEY_U64 : KEY_U32;
}

static uint64_t half_to_single(uint64_t half) {
  const uint64_t sign = half >> 15 << 31, exponent = half >> 10 & 31, significand = half & 1023;
  if (exponent == 0) return sign | real_to_bits(KEY_F32, (double)significand * 0x1p-24);
  return sign | (exponent == 31 ? 255 : exponent + 127 - 15) << 23 | significand << 13;
}

/* An item as a key of its natural kind, with an integer's sign extended to 64 bits. */
static uint64_t load_item(const char *bytes, const stored_array *array, size_t index) {
  const unsigned char *item = (const unsigned char *)bytes + array->offset + index * array->stride;
  const bool big_endian = array->swapped != HOST_IS_BIG_ENDIAN;
  const size_t last = array->item_bytes - 1;
  uint64_t bits = array->letter == 'i' && item[big_endian ? 0 : last] & 0x80 ? UINT64_MAX : 0;
  for (size_t k = 0; k <= last; k++) bits = bits << 8 | item[big_endian ? k : last - k];
  return array->letter == 'f' && array->item_bytes == 2 ? half_to_single(bits) : bits;
}

static bool convert_key(key_kind from, uint64_t bits, key_kind to, uint64_t *converted) {
  if (kind_is_float(from)) return real_to_key(bits_to_real(from, bits), to, converted);
  const bool negative = kind_is_signed(from) && bits >> 63;
  return integer_to_key((integer){negative, negative ? -bits : bits}, to, converted);
}

static bool convert_array(source *in, const char *bytes, const stored_array *array, key_file *file) {
  if (!within_limit(in, array->count, kind_bytes(file->kind))) return false;
  void *keys = malloc(array->count * kind_bytes(file->kind) + 1);
  if (!keys) return out_of_memory(in);
  const key_kind natural = natural_kind(array);
  for (size_t i = 0; i < array->count; i++) {
    const uint64_t item = load_item(bytes, array, i);
    uint64_t key = item;
    if (natural != file->kind && !convert_key(natural, item, file->kind, &key)) {
      char text[KEY_TEXT_BYTES] = "";
      format_key(natural, item, text);
      free(keys);
      return refuse(in, "the number at index %zu, %s, does not fit %s exactly: leave out --type to keep %s",
                    i, text, kind_name(file->kind), kind_name(natural));
    }
    kind_store(file->kind, keys, i, key);
  }
  file->keys = keys;
  return true;
}

bool unpack_array(source *in, char *bytes, const stored_array *array, key_file *file) {
  file->kind = in->options->has_kind ? in->options->kind : natural_kind(array);
  file->count = array->count;
  if (file->kind == natural_kind(array) && array->stride == kind_bytes(file->kind) &&
      array->item_bytes == array->stride && !array->swapped) {
    file->keys = memmove(bytes, bytes + array->offset, array->count * array->stride);
    return true;
  }
  const bool done = convert_array(in, bytes, array, file);
  free(bytes);
  return done;
}

static stored_array packed_keys(key_kind kind, size_t offset, size_t size) {
  const size_t width = kind_bytes(kind);
  return (stored_array){kind_is_float(kind)    ? 'f'
                        : kind_is_signed(kind) ? 'i'
                                               : 'u',
                        width,
                        false,
                        offset,
                        width,
                        (size - offset) / width};
}

static uint64_t leading_count(const char *bytes) {
  uint64_t count;
  memcpy(&count, bytes, sizeof count);
  return count;
}

bool read_raw(source *in, const char *name, key_file *file) {
  key_kind kind = in->options->kind;
  if (!in->options->has_kind && !kind_of_name(name, FORMAT_RAW, &kind))
    return refuse(in, "raw binary does not say what it holds: give --type u32, i32, f32, u64, i64 or f64");
  size_t size = 0;
  char *bytes = source_whole(in, &size);
  if (!bytes) return false;
  if (size % kind_bytes(kind)) {
    free(bytes);
    return refuse(
        in, "its %zu bytes are not a whole number of %zu-byte %s keys: it is truncated, or --type is wrong",
        size, kind_bytes(kind), kind_name(kind));
  }
  if (!in->options->has_format && size > 8 && leading_count(bytes) == (size - 8) / kind_bytes(kind))
    remark(in,
           "read as raw keys, though it starts with its own count; if it is a SOSD file, give --format sosd");
  const stored_array array = packed_keys(kind, 0, size);
  return unpack_array(in, bytes, &array, file);
}

static bool check_sosd_size(source *in, const char *bytes, size_t size, key_kind kind) {
  if (size < 8)
    return refuse(in, "truncated: a SOSD file starts with an 8-byte count, and this has %zu bytes", size);
  if ((size - 8) % kind_bytes(kind) == 0 && (size - 8) / kind_bytes(kind) == leading_count(bytes))
    return true;
  return refuse(in,
                "its SOSD count says %" PRIu64
                " %s keys, but the %zu bytes after it hold %zu: it is truncated, "
                "of another type, or has no count (then give --format raw and --type)",
                leading_count(bytes), kind_name(kind), size - 8, (size - 8) / kind_bytes(kind));
}

bool read_sosd(source *in, const char *name, key_file *file) {
  key_kind kind;
  if (!kind_of_name(name, FORMAT_SOSD, &kind)) {
    if (!in->options->has_kind)
      return refuse(in,
                    "a SOSD file's type comes from _uint32 or _uint64 in its name; without it, give --type");
    kind = in->options->kind;
  }
  size_t size = 0;
  char *bytes = source_whole(in, &size);
  if (!bytes || !check_sosd_size(in, bytes, size, kind)) {
    free(bytes);
    return false;
  }
  const stored_array array = packed_keys(kind, 8, size);
  return unpack_array(in, bytes, &array, file);
}
