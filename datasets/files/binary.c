/* Raw and SOSD files. */
#include "readers.h"
#include "stored_array.h"
#include <inttypes.h>
#include <stdlib.h>

static stored_array packed_keys(radixlab_key_type type, size_t offset, size_t size) {
  const size_t width = type_bytes(type);
  return (stored_array){
      .item = item_type_of(type), .offset = offset, .stride = width, .count = (size - offset) / width};
}

static uint64_t leading_count(const char *bytes) {
  uint64_t count;
  memcpy(&count, bytes, sizeof count);
  return count;
}

bool read_raw(source *in, const char *name, key_file *file) {
  radixlab_key_type type = in->options->type;
  if (!in->options->has_type && !type_of_name(name, FORMAT_RAW, &type))
    return refuse(in, "raw binary does not say what it holds: give --type, such as --type u32, or end "
                      "its name so, as in keys.u32");
  size_t size = 0;
  char *bytes = source_whole(in, &size);
  if (!bytes) return false;
  if (size % type_bytes(type)) {
    free(bytes);
    return refuse(
        in, "its %zu bytes are not a whole number of %zu-byte %s keys: it is truncated, or --type is wrong",
        size, type_bytes(type), type_name(type));
  }
  if (!in->options->has_format && size > 8 && leading_count(bytes) == (size - 8) / type_bytes(type))
    remark(in,
           "read as raw keys, though it starts with its own count; if it is a SOSD file, give --format sosd");
  const stored_array array = packed_keys(type, 0, size);
  return unpack_array(in, bytes, &array, file);
}

static bool check_sosd_size(source *in, const char *bytes, size_t size, radixlab_key_type type) {
  if (size < 8)
    return refuse(in, "truncated: a SOSD file starts with an 8-byte count, and this has %zu bytes", size);
  if ((size - 8) % type_bytes(type) == 0 && (size - 8) / type_bytes(type) == leading_count(bytes))
    return true;
  return refuse(in,
                "its SOSD count says %" PRIu64
                " %s keys, but the %zu bytes after it hold %zu: it is truncated, "
                "of another type, or has no count (then give --format raw and --type)",
                leading_count(bytes), type_name(type), size - 8, (size - 8) / type_bytes(type));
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
  if (!bytes || !check_sosd_size(in, bytes, size, type)) {
    free(bytes);
    return false;
  }
  const stored_array array = packed_keys(type, 8, size);
  return unpack_array(in, bytes, &array, file);
}
