/* Copies of short runs, for which a call to memcpy() would cost more than the copy. See pack.c. */
#ifndef RADIXLAB_PARALLEL_KERNELS_PACK_H
#define RADIXLAB_PARALLEL_KERNELS_PACK_H

#include "kernels_ranks.h"

VECTOR void copy_runs(const char *from, char *to, runs parts, size_t width, bool packing) {
  size_t longest = 0;
  for (size_t i = 0, begin = 0; i < parts.count; begin = parts.ends[i++])
    longest = most_of(longest, parts.ends[i] - begin);
  const size_t usual = least_of(longest * width, STEADY_COPY_BYTES);
  for (size_t i = 0, begin = 0; i < parts.count; begin = parts.ends[i++])
    copy_short(to + (packing ? begin : parts.places[i]) * width,
               from + (packing ? parts.places[i] : begin) * width, (parts.ends[i] - begin) * width, usual);
}

static TARGET void pack_runs(const char *from, char *packed, runs parts, size_t width) {
  copy_runs(from, packed, parts, width, true);
}

static TARGET void unpack_runs(const char *packed, char *to, runs parts, size_t width) {
  copy_runs(packed, to, parts, width, false);
}

#endif
