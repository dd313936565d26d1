/* A 64-bit checksum that tells plans and builds apart. It is no defence against forgery. */
#ifndef RADIXLAB_RESULTS_CHECKSUM_H
#define RADIXLAB_RESULTS_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* Each goes on from `sum`, which is 0 at the start. */
uint64_t checksum_bytes(uint64_t sum, const void *bytes, size_t count);
uint64_t checksum_text(uint64_t sum, const char *text);
uint64_t checksum_file(uint64_t sum, const char *path); /* one that cannot be read counts as empty */

#endif
