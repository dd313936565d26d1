#include "checksum.h"
#include "mix.h"
#include <stdio.h>
#include <string.h>

uint64_t checksum_bytes(uint64_t sum, const void *bytes, size_t count) {
  const char *at = bytes;
  uint64_t word = 0;
  sum = mix64(sum ^ count);
  for (; count >= sizeof word; count -= sizeof word, at += sizeof word) {
    memcpy(&word, at, sizeof word);
    sum = mix64(sum ^ word);
  }
  word = 0;
  if (count) memcpy(&word, at, count);
  return mix64(sum ^ word);
}

uint64_t checksum_text(uint64_t sum, const char *text) { return checksum_bytes(sum, text, strlen(text)); }

uint64_t checksum_file(uint64_t sum, const char *path) {
  FILE *file = fopen(path, "rbe");
  if (!file) return sum;
  char block[1 << 16];
  for (size_t got; (got = fread(block, 1, sizeof block, file));) sum = checksum_bytes(sum, block, got);
  fclose(file);
  return sum;
}
