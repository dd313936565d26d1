/* What the library's tests share. */
#ifndef RADIXLAB_TESTS_LIBRARY_SUPPORT_H
#define RADIXLAB_TESTS_LIBRARY_SUPPORT_H

#include "radixlab.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { EXIT_SKIPPED = 77 };

static inline void expect_ok(radixlab_status status) {
  if (status) fail_msg("status %d: %s", status, radixlab_last_error());
}

/* The call failed in this way, with a message that holds these words. */
static inline void expect_refusal(radixlab_status status, radixlab_status expected, const char *words) {
  assert_int_equal(status, expected);
  if (!strstr(radixlab_last_error(), words)) fail_msg("'%s' lacks '%s'", radixlab_last_error(), words);
}

/* Seeded bytes from Knuth's 64-bit linear congruential generator. */
static inline void *random_bytes(size_t count, uint64_t seed) {
  unsigned char *bytes = malloc(count + 1);
  if (!bytes) abort();
  for (size_t i = 0; i < count; i++) {
    seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    bytes[i] = seed >> 56;
  }
  return bytes;
}

/* The device that the test's argument names. Ends the test as skipped if that is a GPU and there is none. */
static inline radixlab_device device_under_test(int argc, char **argv) {
  if (argc < 2 || strcmp(argv[1], "gpu") != 0) return RADIXLAB_CPU;
  if (radixlab_available(radixlab_default(RADIXLAB_GPU)) == RADIXLAB_UNAVAILABLE) {
    fprintf(stderr, "skipped: %s\n", radixlab_last_error());
    exit(EXIT_SKIPPED);
  }
  return RADIXLAB_GPU;
}

#endif
