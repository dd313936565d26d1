/* Arrays whose elements have 1, 2, 4 or 8 bytes. With a constant width each of these is one instruction. */
#ifndef RADIXLAB_CPU_ELEMENTS_H
#define RADIXLAB_CPU_ELEMENTS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For a function that callers specialise by passing constants. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED uint64_t element_get(const void *array, size_t index, size_t width) {
  const unsigned char *at = (const unsigned char *)array + index * width;
  uint16_t half;
  uint32_t single;
  uint64_t twice;
  if (width == 8) return memcpy(&twice, at, 8), twice;
  if (width == 4) return memcpy(&single, at, 4), single;
  if (width == 2) return memcpy(&half, at, 2), half;
  return *at;
}

SPECIALISED void element_set(void *array, size_t index, size_t width, uint64_t element) {
  unsigned char *at = (unsigned char *)array + index * width;
  const uint16_t half = (uint16_t)element;
  const uint32_t single = (uint32_t)element;
  if (width == 8)
    memcpy(at, &element, 8);
  else if (width == 4)
    memcpy(at, &single, 4);
  else if (width == 2)
    memcpy(at, &half, 2);
  else
    *at = (unsigned char)element;
}

#endif
