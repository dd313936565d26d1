#include "checksum.h"
#include <threads.h>

enum { STRIDE = 8 };

/* tables[k][b] is the CRC of byte b followed by k zeros, so that a stride's look-ups are independent. */
static uint32_t tables[STRIDE][256];
static once_flag tables_made = ONCE_FLAG_INIT;

static void make_tables(void) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte << 24;
    for (int k = 0; k < STRIDE; k++) {
      for (int bit = 0; bit < 8; bit++) crc = crc << 1 ^ (crc >> 31 ? UINT32_C(0x04c11db7) : 0);
      tables[k][byte] = crc;
    }
  }
}

uint32_t checksum_add(uint32_t crc, const void *bytes, size_t size) {
  call_once(&tables_made, make_tables);
  const unsigned char *at = bytes;
  for (; size >= STRIDE; size -= STRIDE, at += STRIDE) {
    uint32_t next = 0;
    for (int k = 0; k < STRIDE; k++, crc <<= 8) next ^= tables[STRIDE - 1 - k][at[k] ^ crc >> 24];
    crc = next;
  }
  for (; size; size--, at++) crc = crc << 8 ^ tables[0][*at ^ crc >> 24];
  return crc;
}

uint32_t checksum_finish(uint32_t crc, uint64_t total_size) {
  for (; total_size; total_size >>= 8) crc = checksum_add(crc, &(unsigned char){total_size & 0xff}, 1);
  return ~crc;
}
