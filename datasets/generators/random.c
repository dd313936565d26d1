/* Random words at any position of any stream, from the counter-based generator Philox 4x64-10. */
#include "generator.h"
#include <Random123/philox.h>

static inline philox4x64_ctr_t four_words(uint64_t seed, uint64_t stream, uint64_t index, uint64_t attempt) {
  const philox4x64_ctr_t counter = {{index, attempt, 0, 0}};
  const philox4x64_key_t key = {{seed, stream}};
  return philox4x64(counter, key);
}

void draw_batch(uint64_t seed, uint64_t stream, uint64_t first, int bits, uint64_t *out) {
  if (bits == 64) {
    for (size_t i = 0; i < BATCH; i += 4) {
      const philox4x64_ctr_t words = four_words(seed, stream, (first + i) / 4, 0);
      for (size_t w = 0; w < 4; w++) out[i + w] = words.v[w];
    }
    return;
  }
  for (size_t i = 0; i < BATCH; i += 8) {
    const philox4x64_ctr_t words = four_words(seed, stream, (first + i) / 8, 0);
    for (size_t w = 0; w < 4; w++) {
      out[i + 2 * w] = words.v[w] & UINT32_MAX;
      out[i + 2 * w + 1] = words.v[w] >> 32;
    }
  }
}

uint64_t draw_one(uint64_t seed, uint64_t stream, uint64_t index, uint64_t attempt) {
  return four_words(seed, stream, index, attempt).v[0];
}
