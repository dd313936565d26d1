/* Hands out aligned parts of one block of memory. With no base it only adds up their sizes, so the same code
 * both measures a layout and makes it. */
#ifndef RADIXLAB_ARENA_H
#define RADIXLAB_ARENA_H

#include "arguments.h"

typedef struct arena {
  char *base;
  size_t used;
} arena;

static inline void *arena_take(arena *from, size_t count, size_t each) {
  void *part = from->base ? from->base + from->used : NULL;
  from->used += aligned_size(count * each);
  return part;
}

#endif
