/* Random words at any position of any stream, from the counter-based generator Philox 4x64-10. */
#include "generator.h"
#include "portable_math.h"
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
  for (size_t i = 0; bits < 32 && i < BATCH; i++) out[i] >>= 32 - bits;
}

uint64_t draw_one(uint64_t seed, uint64_t stream, uint64_t index, uint64_t attempt) {
  return four_words(seed, stream, index, attempt).v[0];
}

/* Box and Muller's transform, on half a circle with a random sign. */
void draw_normals(uint64_t seed, uint64_t stream, uint64_t first, double *out) {
  uint64_t words[BATCH];
  draw_batch(seed, stream, first, 64, words);
  for (size_t i = 0; i < BATCH; i += 2) {
    const double sign = 1 - 2 * (double)(int)(words[i] & 1);
    const double radius = sign * sqrt(-2 * portable_log(1 - unit_real(words[i])));
    const double angle = (unit_real(words[i + 1]) - 0.5) * M_PI;
    out[i] = radius * alternating_series(angle, 20);
    out[i + 1] = radius * angle * alternating_series(angle, 21);
  }
}
