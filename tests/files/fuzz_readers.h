#ifndef RADIXLAB_TESTS_FUZZ_READERS_H
#define RADIXLAB_TESTS_FUZZ_READERS_H

#include <stddef.h>
#include <stdint.h>

enum { OPTION_BYTES = 4 };

/* The first bytes choose the options, one digit each for format, type, column and the text rules. The rest is
 * the file. Aborts if a reader breaks a promise. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
