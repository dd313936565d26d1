/* Structs that end where an unreadable page begins, so that touching a member that they lack is a crash. */
#ifndef RADIXLAB_TESTS_COMPATIBILITY_FENCE_H
#define RADIXLAB_TESTS_COMPATIBILITY_FENCE_H

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void *fenced_copy(const void *original, size_t bytes) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE)) abort();
  return memcpy(pages + page - bytes, original, bytes);
}

#endif
