#include "arguments.h"
#include <stdint.h>
#include <string.h>

/* No release will come near this, and a larger size is garbage that must not be read through. */
enum { MOST_STRUCT_BYTES = 4096 };

/* Whether a struct from a newer header sets any member past the bytes that this release knows. */
static bool sets_newer_member(const void *given, size_t known_size) {
  for (size_t i = known_size; i < *(const size_t *)given; i++)
    if (((const char *)given)[i]) return true;
  return false;
}

radixlab_status radixlab_adopt_struct(void *ours, size_t size, const void *given, size_t least,
                                      const char *what) {
  memset(ours, 0, size);
  const size_t given_size = given ? *(const size_t *)given : 0;
  if (!given || given_size < least || given_size > MOST_STRUCT_BYTES)
    return radixlab_fail(RADIXLAB_INVALID, "the size of the %s is not set: start from radixlab_%s_init()",
                         what, what);
  if (sets_newer_member(given, size))
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "an option of the %s is newer than radixlab %s", what,
                         radixlab_version());
  memcpy(ours, given, given_size < size ? given_size : size);
  *(size_t *)ours = size;
  return RADIXLAB_OK;
}

radixlab_status radixlab_check_impl(const radixlab_impl *impl) {
  if (!impl) return radixlab_fail(RADIXLAB_INVALID, "the implementation is null");
  if (impl->size < SIZE_THROUGH(radixlab_impl, version) || impl->size > MOST_STRUCT_BYTES)
    return radixlab_fail(RADIXLAB_INVALID, "an implementation's size must be sizeof(radixlab_impl)");
  if (sets_newer_member(impl, sizeof *impl))
    return radixlab_fail(RADIXLAB_UNSUPPORTED,
                         "the implementation sets a member that is newer than radixlab %s",
                         radixlab_version());
  return RADIXLAB_OK;
}

static bool overlap(const buffer *a, const buffer *b) {
  const uintptr_t a_at = (uintptr_t)a->at, b_at = (uintptr_t)b->at;
  return a->bytes && b->bytes && a_at < b_at + b->bytes && b_at < a_at + a->bytes;
}

radixlab_status radixlab_check_buffers(const buffer *buffers, size_t count) {
  for (const buffer *b = buffers; b < buffers + count; b++) {
    if (!b->bytes) continue;
    if (!b->at) return radixlab_fail(RADIXLAB_INVALID, "%s is null", b->name);
    if ((uintptr_t)b->at % b->alignment)
      return radixlab_fail(RADIXLAB_INVALID, "%s is not aligned to %zu bytes", b->name, b->alignment);
    for (const buffer *earlier = buffers; earlier < b; earlier++)
      if (overlap(b, earlier))
        return radixlab_fail(RADIXLAB_INVALID, "%s overlaps %s", b->name, earlier->name);
  }
  return RADIXLAB_OK;
}

radixlab_status radixlab_check_scratch(size_t given, size_t needed) {
  if (given >= needed) return RADIXLAB_OK;
  return radixlab_fail(RADIXLAB_INVALID, "scratch is %zu bytes, and the sort needs %zu", given, needed);
}
