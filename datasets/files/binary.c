/* Raw and SOSD files. */
#include "readers.h"
#include "stored_array.h"
#include <inttypes.h>
#include <stdlib.h>

static stored_array packed_keys(radixlab_key_type type, size_t offset, size_t size) {
  const size_t width = type_bytes(type), count = (size - offset) / width;
  return (stored_array){.item = item_type_of(type), .offset = offset, .stride = width, .count = count};
}

static uint64_t leading_count(const char *bytes) {
  uint64_t count;
  memcpy(&count, bytes, sizeof count);
  return count;
}

/* An argsort's result may start with its count too, but has no greater number, and a name that says raw. */
static bool may_be_sosd(const char *name, const char *bytes, size_t size, radixlab_key_type type) {
  const size_t count = (size - 8) / type_bytes(type), last = size / type_bytes(type) - 1;
  if (size <= 8 || leading_count(bytes) != count) return false;
  return format_of_name(name) != FORMAT_RAW ||
         (type_load(type, bytes, last) > count && !type_of_name(name, FORMAT_RAW, &type));
}

bool read_raw(source *in, const char *name, key_file *file) {
  radixlab_key_type type = in->options->type;
  if (!in->options->has_type && !type_of_name(name, FORMAT_RAW, &type))
    return refuse(in, "raw binary does not say what it holds: give --type, such as --type u32, or end "
                      "its name so, as in keys.u32");
  size_t size = 0;
  char *bytes = source_whole(in, &size);
  if (!bytes) return false;
  const stored_array array = packed_keys(type, 0, size);
  if (size % type_bytes(type))
    refuse(in,
           "its %zu bytes are not a whole number of %zu-byte %s keys: it is truncated, or --type is wrong",
           size, type_bytes(type), type_name(type));
  else if (!in->options->has_format && may_be_sosd(name, bytes, size, type))
    refuse(in, "its first 8 bytes may be a key or the count of the rest: give --format raw or --format sosd");
  return unpack_array(in, bytes, &array, file);
}

bool read_sosd(source *in, const char *name, key_file *file) {
  radixlab_key_type type;
  if (!type_of_name(name, FORMAT_SOSD, &type)) {
    if (!in->options->has_type)
      return refuse(in,
                    "a SOSD file's type comes from _uint32 or _uint64 in its name; without it, give --type");
    type = in->options->type;
  }
  size_t size = 0;
  char *bytes = source_whole(in, &size);
  if (!bytes) return false;
  const stored_array array = packed_keys(type, 8, size);
  if (size < 8)
    refuse(in, "truncated: a SOSD file starts with an 8-byte count, and this has %zu bytes", size);
  else if ((size - 8) % type_bytes(type) || array.count != leading_count(bytes))
    refuse(in,
           "its SOSD count says %" PRIu64 " %s keys, but the %zu bytes after it hold %zu: it is truncated, "
           "of another type, or has no count (then give --format raw and --type)",
           leading_count(bytes), type_name(type), size - 8, array.count);
  return unpack_array(in, bytes, &array, file);
}
