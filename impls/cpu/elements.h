/* Arrays whose elements have 4 or 8 bytes. With a constant width each of these is one instruction. */
#ifndef RADIXLAB_CPU_ELEMENTS_H
#define RADIXLAB_CPU_ELEMENTS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For a function that callers specialise by passing constants. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED uint64_t element_get(const void *array, size_t index, size_t width) {
  if (width == 4) {
    uint32_t narrow;
    memcpy(&narrow, (const char *)array + index * 4, 4);
    return narrow;
  }
  uint64_t wide;
  memcpy(&wide, (const char *)array + index * 8, 8);
  return wide;
}

SPECIALISED void element_set(void *array, size_t index, size_t width, uint64_t element) {
  const uint32_t narrow = (uint32_t)element;
  if (width == 4)
    memcpy((char *)array + index * 4, &narrow, 4);
  else
    memcpy((char *)array + index * 8, &element, 8);
}

#endif
