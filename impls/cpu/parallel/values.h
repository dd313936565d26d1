/* The values that a pass reads. In an argsort they start as positions that are stored nowhere, and may have 4
 * bytes in the second buffer but 8 in the result. */
#ifndef RADIXLAB_PARALLEL_VALUES_H
#define RADIXLAB_PARALLEL_VALUES_H

#include "../elements.h"

typedef struct value_source {
  const char *at; /* null if value i is first + i */
  size_t width;   /* 0 if the job has no values */
  size_t first;
} value_source;

SPECIALISED value_source values_after(value_source from, size_t count) {
  return (value_source){from.at ? from.at + count * from.width : NULL, from.width, from.first + count};
}

SPECIALISED void copy_values_as(value_source from, char *restrict to, size_t count, size_t width) {
  const size_t other_width = width == 4 ? 8 : 4;
  if (!from.at)
    for (size_t i = 0; i < count; i++) element_set(to, i, width, from.first + i);
  else if (from.width == other_width)
    for (size_t i = 0; i < count; i++) element_set(to, i, width, element_get(from.at, i, other_width));
  else
    memcpy(to, from.at, count * width);
}

SPECIALISED void copy_values(value_source from, char *to, size_t count, size_t width) {
  if (width == 4)
    copy_values_as(from, to, count, 4);
  else
    copy_values_as(from, to, count, 8);
}

#endif
