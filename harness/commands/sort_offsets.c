#include "sort_offsets.h"
#include "input.h"
#include "messages.h"
#include <inttypes.h>
#include <math.h>

/* False if it is negative or not whole. Floats are taken, since numpy.savetxt writes integers as 3.0e+00. */
static bool offset_at(const key_file *offsets, size_t index, uint64_t *offset) {
  *offset = type_load(offsets->type, offsets->keys, index);
  if (!type_is_float(offsets->type))
    return !(type_is_signed(offsets->type) && *offset & type_sign_bit(offsets->type));
  const double real = bits_to_real(offsets->type, *offset);
  if (real < 0 || real != trunc(real) || real > (double)word_mask(type_bytes(offsets->type)) / 2)
    return false;
  *offset = (uint64_t)real;
  return true;
}

int load_offsets(const char *path, size_t key_count, key_file *offsets) {
  const int status = load_keys(path, &(read_options){.starts_at_zero = true}, offsets);
  if (status == EXIT_USAGE)
    note("--offsets takes one number a line or a one-dimensional array; the options for input apply to the "
         "keys alone");
  if (status) return status;
  if (!offsets->count) return fail(EXIT_USAGE, "--offsets %s: it holds no offsets", path);
  if (type_bytes(offsets->type) < sizeof(uint32_t))
    return fail(EXIT_USAGE, "--offsets %s: raw offsets have 4 or 8 bytes each, and these are %s", path,
                type_name(offsets->type));
  uint64_t previous = 0, offset = 0;
  for (size_t i = 0; i < offsets->count; i++, previous = offset) {
    if (!offset_at(offsets, i, &offset))
      return fail(EXIT_USAGE, "--offsets %s: the number at index %zu is not a whole number from 0 to %zu",
                  path, i, key_count);
    if (offset < previous)
      return fail(EXIT_USAGE,
                  "--offsets %s: they fall from %" PRIu64 " to %" PRIu64
                  " at index %zu; give where segments start, not their lengths",
                  path, previous, offset, i);
    if (offset > key_count)
      return fail(EXIT_USAGE, "--offsets %s: %" PRIu64 ", at index %zu, passes the %zu keys", path, offset, i,
                  key_count);
    type_store(offsets->type, offsets->keys, i, offset);
  }
  offsets->type = type_bytes(offsets->type) == sizeof(uint32_t) ? RADIXLAB_U32 : RADIXLAB_U64;
  const uint64_t first = type_load(offsets->type, offsets->keys, 0);
  if (first || offset < key_count)
    return fail(EXIT_USAGE,
                "--offsets %s: they run from %" PRIu64 " to %" PRIu64
                ", and must span the keys: start with 0 and end with %zu",
                path, first, offset, key_count);
  return EXIT_DONE;
}
