/* Arrays of unsigned words whose width is known only at run time, for C and CUDA. No sort uses this code, so
 * the verifiers may. */
#ifndef RADIXLAB_DATASETS_WORDS_H
#define RADIXLAB_DATASETS_WORDS_H

#include "key_types.h"
#include <stdlib.h>

/* Widths come from the table of key types, so any other is a bug, and must not pass for one of them. */
KEY_INLINE void stop_on_unknown_width(void) {
#ifdef __CUDA_ARCH__
  __trap();
#else
  abort();
#endif
}

/* Absent values have 0 bytes: they read as 0, and writing one does nothing. */
KEY_INLINE uint64_t word_at(const void *words, size_t bytes, size_t i) {
  if (bytes == 4) return ((const uint32_t *)words)[i];
  if (bytes == 8) return ((const uint64_t *)words)[i];
  if (bytes == 2) return ((const uint16_t *)words)[i];
  if (bytes == 1) return ((const uint8_t *)words)[i];
  if (bytes) stop_on_unknown_width();
  return 0;
}

KEY_INLINE void set_word(void *words, size_t bytes, size_t i, uint64_t word) {
  if (bytes == 4)
    ((uint32_t *)words)[i] = (uint32_t)word;
  else if (bytes == 8)
    ((uint64_t *)words)[i] = word;
  else if (bytes == 2)
    ((uint16_t *)words)[i] = (uint16_t)word;
  else if (bytes == 1)
    ((uint8_t *)words)[i] = (uint8_t)word;
  else if (bytes)
    stop_on_unknown_width();
}

#endif
