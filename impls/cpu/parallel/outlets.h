/* Write combining. Storing each key straight to its bucket would touch a different page every time, and read
 * every line before overwriting it. So each bucket has a small buffer in the cache, its outlet, which is
 * written out whole. An outlet mirrors an aligned block of the destination; only its first and last are
 * partial. */
#ifndef RADIXLAB_PARALLEL_OUTLETS_H
#define RADIXLAB_PARALLEL_OUTLETS_H

#include "tuning.h"

#include <stdint.h>
#include <string.h>

_Static_assert(OUTLET_BYTES == UINT8_MAX + 1,
               "an offset in an outlet is a byte, which wraps around by itself");

typedef struct outlets {
  char *buffers; /* OUTLET_BYTES for each bucket */
  uint8_t *fill; /* for each bucket, the offset in its buffer of the next element */
  char **next;   /* for each bucket, the first byte of the destination that is not yet written */
  char *end;     /* of the destination. Keys that change after they are counted could overrun it. */
  size_t width;  /* bytes of an element */
} outlets;

static inline uint8_t outlet_phase(const char *destination) { return (uintptr_t)destination % OUTLET_BYTES; }

static inline void outlet_open(const outlets *to, size_t bucket, char *destination) {
  to->next[bucket] = destination;
  to->fill[bucket] = outlet_phase(destination);
}

/* Writes out what an outlet holds below the offset `end`. */
static inline void outlet_drain(const outlets *to, size_t bucket, size_t end) {
  const size_t begin = outlet_phase(to->next[bucket]);
  if (end - begin > (size_t)(to->end - to->next[bucket])) return;
  memcpy(to->next[bucket], to->buffers + bucket * OUTLET_BYTES + begin, end - begin);
  to->next[bucket] += end - begin;
}

static inline void outlet_close(const outlets *to, size_t bucket) {
  outlet_drain(to, bucket, to->fill[bucket]);
}

#endif
