/* Copies of short runs, for which a call to memcpy() would cost more than the copy. See pack.c. */
#ifndef RADIXLAB_PARALLEL_KERNELS_PACK_H
#define RADIXLAB_PARALLEL_KERNELS_PACK_H

#include "kernels_ranks.h"

VECTOR void copy_runs_as(const char *from, char *to, runs parts, size_t width, bool packing, size_t steps) {
  for (size_t i = 0, begin = 0; i < parts.count; begin = parts.ends[i++]) {
    const size_t placed = parts.places[i] * width, packed = begin * width,
                 bytes = (parts.ends[i] - begin) * width;
    const char *source = from + (packing ? placed : packed);
    char *target = to + (packing ? packed : placed);
    if (steps)
      copy_short(target, source, bytes, steps, packing);
    else
      memcpy(target, source, bytes);
  }
}

/* All runs take the steps of the longest, so that no branch depends on a length. */
VECTOR void copy_runs(const char *from, char *to, runs parts, size_t longest, size_t width, bool packing) {
  if (longest * width <= CACHE_LINE)
    copy_runs_as(from, to, parts, width, packing, 1);
  else if (longest * width <= 2 * (size_t)CACHE_LINE)
    copy_runs_as(from, to, parts, width, packing, 2);
  else if (longest * width <= MOST_COPY_STEPS * (size_t)CACHE_LINE)
    copy_runs_as(from, to, parts, width, packing, MOST_COPY_STEPS);
  else
    copy_runs_as(from, to, parts, width, packing, 0);
}

static TARGET void pack_runs(const char *from, char *packed, runs parts, size_t longest, size_t width) {
  copy_runs(from, packed, parts, longest, width, true);
}

static TARGET void unpack_runs(const char *packed, char *to, runs parts, size_t longest, size_t width) {
  copy_runs(packed, to, parts, longest, width, false);
}

#endif
