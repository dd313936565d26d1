/* Splits keys around a pivot, a vector at a time and with no branch on a key. No split is stable. */
#ifndef RADIXLAB_PARALLEL_KERNELS_SPLIT_H
#define RADIXLAB_PARALLEL_KERNELS_SPLIT_H

#include "kernels_network.h"

VECTOR vec vec_codes(const char *keys, size_t index, ranking how, size_t width, bool plain) {
  const vec loaded = vec_load(keys, index, width);
  return plain ? loaded : vec_recoded(loaded, how, ENCODE, width);
}

/* Takes the median of three vectors in each lane, sorts those, and returns the one at `place`. */
VECTOR uint64_t sampled_code(const char *keys, size_t count, size_t place, ranking how, size_t width,
                             bool plain) {
  const size_t stride = (count - lanes(width)) / 2;
  vec a = vec_codes(keys, 0, how, width, plain), b = vec_codes(keys, stride, how, width, plain);
  vec_order(&a, &b, width);
  vec medians = vec_max(a, vec_min(b, vec_codes(keys, 2 * stride, how, width, plain), width), width);
  sort_registers(&medians, lanes(width), width);
  char sorted[sizeof medians];
  vec_store(sorted, 0, width, medians);
  return element_get(sorted, place, width);
}

/* A split in progress. Keys up to the pivot have filled `to` below `front`, and the others from `back` on. */
typedef struct splitter {
  char *to;
  size_t front, back;
  uint64_t pivot;
  ranking how;
} splitter;

VECTOR unsigned lanes_above(const splitter *split, const char *from, size_t index, size_t width, bool plain) {
  return vec_above(vec_codes(from, index, split->how, width, plain), vec_fill(split->pivot, width), width);
}

/* Stores a vector whole at both ends, where later ones overwrite the lanes that do not belong. */
VECTOR void deal(splitter *split, vec v, unsigned above, size_t width) {
  const vec parted = vec_part(v, above, width);
  vec_store(split->to, split->front, width, parted);
  vec_store(split->to, split->back - lanes(width), width, parted);
  split->front += lanes(width) - lane_count(above);
  split->back -= lane_count(above);
}

/* Loads all of its vectors before it stores any, so that they may lie where it writes. */
VECTOR void deal_batch(splitter *split, const char *from, size_t index, size_t width, bool plain) {
  vec v[SPLIT_VECTORS];
  unsigned above[SPLIT_VECTORS];
#pragma GCC unroll 8
  for (size_t i = 0; i < SPLIT_VECTORS; i++) {
    v[i] = vec_load(from, index + i * lanes(width), width);
    above[i] = lanes_above(split, from, index + i * lanes(width), width, plain);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < SPLIT_VECTORS; i++) deal(split, v[i], above[i], width);
}

/* Deals the first keys, so that the rest are whole batches, and returns how many those were. This comes
 * first, because the last vector must fill the gap between the ends exactly. */
VECTOR size_t deal_odd_keys(splitter *split, const char *from, size_t count, size_t width, bool plain) {
  size_t done = count % lanes(width);
  deal(split, vec_load(from, 0, width), lanes_above(split, from, 0, width, plain) & ((1U << done) - 1),
       width);
  split->front -= lanes(width) - done;
  for (; done < count % (SPLIT_VECTORS * lanes(width)); done += lanes(width))
    deal(split, vec_load(from, done, width), lanes_above(split, from, done, width, plain), width);
  return done;
}

/* Splits words into another buffer, and returns how many are at most the pivot. */
VECTOR size_t split_across(const char *from, char *to, size_t count, uint64_t pivot, size_t width) {
  splitter split = {.to = to, .back = count, .pivot = pivot};
  for (size_t i = deal_odd_keys(&split, from, count, width, true); i < count;
       i += SPLIT_VECTORS * lanes(width))
    deal_batch(&split, from, i, width, true);
  return split.front;
}

/* Splitting in place takes half as much cache. Setting a batch aside at each end makes room to write in, and
 * each further batch is read from the end that has less room left. */
VECTOR size_t halve_as(const char *from, char *to, size_t count, ranking how, size_t width, bool plain) {
  const size_t batch = SPLIT_VECTORS * lanes(width);
  splitter split = {to, 0, count, sampled_code(from, count, lanes(width) / 2, how, width, plain), how};
  char aside[2][SPLIT_VECTORS * sizeof(vec)];
  size_t begin = batch, end = count - batch;
  memcpy(aside[0], from, batch * width);
  memcpy(aside[1], from + end * width, batch * width);
  begin += deal_odd_keys(&split, from + begin * width, end - begin, width, plain);
  while (begin < end) {
    size_t next, ahead;
    if (begin - split.front <= batch) {
      next = begin;
      begin += batch;
      ahead = next * width + HALVE_AHEAD_BYTES;
    } else {
      next = end -= batch;
      ahead = next * width - HALVE_AHEAD_BYTES;
    }
#pragma GCC unroll 8
    for (size_t line = 0; line < batch * width; line += CACHE_LINE)
      prefetch_to_write((char *)((uintptr_t)to + ahead + line));
    deal_batch(&split, from, next, width, plain);
  }
  for (int i = 0; i < 2; i++) deal_batch(&split, aside[i], 0, width, plain);
  return split.front;
}

static TARGET size_t halve(const void *from, void *to, size_t count, const ranking *how) {
  if (how->width == 4)
    return how->plain ? halve_as(from, to, count, *how, 4, true) : halve_as(from, to, count, *how, 4, false);
  return how->plain ? halve_as(from, to, count, *how, 8, true) : halve_as(from, to, count, *how, 8, false);
}

#endif
