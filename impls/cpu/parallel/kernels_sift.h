/* The pass of a selection: counts the keys below a range of ranks, and lists those within it. */
#ifndef RADIXLAB_PARALLEL_KERNELS_SIFT_H
#define RADIXLAB_PARALLEL_KERNELS_SIFT_H

#include "kernels_ranks.h"

VECTOR vec vec_lane_numbers(size_t width) {
  char numbers[sizeof(vec)];
  for (size_t lane = 0; lane < lanes(width); lane++) element_set(numbers, lane, width, lane);
  return vec_load(numbers, 0, width);
}

/* Key 0 has the place `first`. No branch depends on a key, so every input takes the same time. */
VECTOR void sift_as(const char *keys, size_t count, size_t first, ranking how, sieve *through, size_t width) {
  sieve now = *through;
  const vec low = vec_fill(now.low, width), high = vec_fill(now.high, width);
  vec places = vec_lane_numbers(width) + vec_fill(first, width);
  size_t i = 0;
#pragma GCC unroll 2
  for (; i + lanes(width) <= count; i += lanes(width)) {
    prefetch_to_read(keys, i * width + READ_AHEAD_BYTES);
    const vec ranks = vec_ranks(keys, i, how, width, false);
    const unsigned below = vec_above(low, ranks, width);
    const unsigned wanted = (below | vec_above(ranks, high, width)) ^ ((1U << lanes(width)) - 1);
    vec_store_digits(now.places + now.found, vec_select(places, wanted, width), width);
    now.found += lane_count(wanted);
    now.below += lane_count(below);
    places += vec_fill(lanes(width), width);
  }
  for (; i < count; i++) {
    const uint64_t rank = rank_at(keys, i, how, width);
    now.places[now.found] = (uint16_t)(first + i);
    now.found += (rank >= now.low) & (rank <= now.high);
    now.below += rank < now.low;
  }
  *through = now;
}

static TARGET void sift_narrow(const char *keys, size_t begin, size_t end, const ranking *how,
                               sieve *through) {
  _Alignas(CACHE_LINE) uint32_t wide[SIFT_BATCH_KEYS];
  for (; begin < end; begin += SIFT_BATCH_KEYS) {
    const size_t count = least_of(end - begin, SIFT_BATCH_KEYS);
    for (size_t byte = 0; byte < count * how->width; byte += CACHE_LINE)
      prefetch_to_read(keys, begin * how->width + byte + READ_AHEAD_BYTES);
    widen(keys + begin * how->width, wide, count, how->width);
    sift_as((const char *)wide, count, begin, *how, through, 4);
  }
}

static TARGET void sift(const void *keys, size_t begin, size_t end, const ranking *how, sieve *through) {
  const char *from = (const char *)keys + begin * how->width;
  if (is_narrow(how->width))
    sift_narrow(keys, begin, end, how, through);
  else if (how->width == 4)
    sift_as(from, end - begin, begin, *how, through, 4);
  else
    sift_as(from, end - begin, begin, *how, through, 8);
}

#endif
