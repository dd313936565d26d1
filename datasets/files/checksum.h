/* The CRC of POSIX cksum(1), so that anyone can match a published result to their copy of the input. */
#ifndef RADIXLAB_DATASETS_CHECKSUM_H
#define RADIXLAB_DATASETS_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* Start from 0. */
uint32_t checksum_add(uint32_t crc, const void *bytes, size_t size);
uint32_t checksum_finish(uint32_t crc, uint64_t total_size);

#endif
