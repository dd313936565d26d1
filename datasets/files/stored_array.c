#include "stored_array.h"
#include "number.h"
#include <stdlib.h>

item_type item_type_of(radixlab_key_type type) {
  static const char letters[] = {[KEY_UNSIGNED] = 'u', [KEY_SIGNED] = 'i', [KEY_FLOAT] = 'f'};
  return (item_type){type == RADIXLAB_BF16 ? 'V' : letters[type_traits(type).reads_as], type_bytes(type),
                     false};
}

/* The type whose keys are stored so. Booleans are u8. */
static radixlab_key_type stored_type(item_type item) {
  for (radixlab_key_type type = 0; (int)type < RADIXLAB_KEY_TYPES; type++)
    if (item_type_of(type).letter == item.letter && type_bytes(type) == item.bytes) return type;
  return RADIXLAB_U8;
}

static radixlab_key_type widened(radixlab_key_type type) {
  if (type_bytes(type) >= 4) return type;
  return type_is_float(type) ? RADIXLAB_F32 : type_is_signed(type) ? RADIXLAB_I32 : RADIXLAB_U32;
}

static uint64_t half_to_single(uint64_t half) {
  const uint64_t sign = half >> 15 << 31, exponent = half >> 10 & 31, significand = half & 1023;
  if (exponent == 0) return sign | real_to_bits(RADIXLAB_F32, (double)significand * 0x1p-24);
  return sign | (exponent == 31 ? 255 : exponent + 127 - 15) << 23 | significand << 13;
}

void pack_item(item_type type, radixlab_key_type from, uint64_t key, unsigned char *item) {
  const bool big_endian = type.swapped != HOST_IS_BIG_ENDIAN;
  if (from == RADIXLAB_F32 && type.bytes == 2) /* a NaN gets its payload back */
    key = isnan(bits_to_real(from, key)) ? key >> 31 << 15 | (key >> 13 & 0x7fff)
                                         : real_to_bits(RADIXLAB_F16, bits_to_real(from, key));
  for (size_t k = 0; k < type.bytes; k++)
    item[big_endian ? type.bytes - 1 - k : k] = (unsigned char)(key >> 8 * k);
}

static size_t item_offset(const stored_array *array, size_t index) {
  if (!array->columns) return array->offset + index * array->stride;
  return array->offset + index / array->columns * array->stride +
         index % array->columns * array->column_stride;
}

/* An item with an integer's sign extended to 64 bits. */
static uint64_t load_item(const char *bytes, const stored_array *array, size_t index) {
  const unsigned char *item = (const unsigned char *)bytes + item_offset(array, index);
  const bool big_endian = array->item.swapped != HOST_IS_BIG_ENDIAN;
  const size_t last = array->item.bytes - 1;
  uint64_t bits = array->item.letter == 'i' && item[big_endian ? 0 : last] & 0x80 ? UINT64_MAX : 0;
  for (size_t k = 0; k <= last; k++) bits = bits << 8 | item[big_endian ? k : last - k];
  return bits;
}

static bool convert_key(radixlab_key_type from, uint64_t bits, radixlab_key_type to, uint64_t *converted) {
  if (from == RADIXLAB_F16 && to == RADIXLAB_F32) {
    *converted = half_to_single(bits); /* a NaN keeps its payload */
    return true;
  }
  if (type_is_float(from)) return real_to_key(bits_to_real(from, bits), to, converted);
  const bool negative = type_is_signed(from) && bits >> 63;
  return integer_to_key((integer){negative, negative ? -bits : bits}, to, converted);
}

static bool convert_array(source *in, const char *bytes, const stored_array *array, key_file *file) {
  if (!within_limit(in, array->count, type_bytes(file->type))) return false;
  void *keys = malloc(array->count * type_bytes(file->type) + 1);
  if (!keys) return out_of_memory(in);
  const radixlab_key_type stored = stored_type(array->item);
  for (size_t i = 0; i < array->count; i++) {
    const uint64_t item = load_item(bytes, array, i);
    uint64_t key = item;
    if (stored != file->type && !convert_key(stored, item, file->type, &key)) {
      char text[KEY_TEXT_BYTES] = "";
      format_key(stored, item, text);
      free(keys);
      return refuse(in, "the number at index %zu, %s, does not fit %s exactly: leave out --type to keep %s",
                    i, text, type_name(file->type), type_name(widened(stored)));
    }
    type_store(file->type, keys, i, key);
  }
  file->keys = keys;
  return true;
}

bool unpack_array(source *in, char *bytes, const stored_array *array, key_file *file) {
  const radixlab_key_type stored = stored_type(array->item);
  file->type = in->options->has_type                                                   ? in->options->type
               : file->format != FORMAT_NPY || in->options->narrow_types >> stored & 1 ? stored
                                                                                       : widened(stored);
  file->count = array->count;
  if (!in->failed && file->type == stored && array->item.bytes == array->stride && !array->item.swapped &&
      !array->columns) {
    file->keys = memmove(bytes, bytes + array->offset, array->count * array->stride);
    return true;
  }
  const bool done = !in->failed && convert_array(in, bytes, array, file);
  free(bytes);
  return done;
}
