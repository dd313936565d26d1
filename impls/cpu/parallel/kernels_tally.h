/* The pass that counts frequent keys and keeps the rest. See tally.c. */
#ifndef RADIXLAB_PARALLEL_KERNELS_TALLY_H
#define RADIXLAB_PARALLEL_KERNELS_TALLY_H

#include "kernels_ranks.h"

/* slot_of() for a vector of keys. */
VECTOR vec vec_slots(vec keys, int bits, size_t width) {
  vec mixed = vec_multiply_halves(keys, vec_fill(HASH_FACTORS, width));
  if (width == 8) mixed = (mixed ^ vec_shift_down(mixed, vec_fill(32, 8), 8)) & vec_fill(UINT32_MAX, 8);
  return vec_shift_down(mixed, vec_fill(32 - bits, width), width);
}

/* How far a tally has got. The commonest key is counted here, as each addition to a counter in memory would
 * wait for the last. */
typedef struct tally_state {
  size_t kept, common, hits;
} tally_state;

/* Sorts out a few vectors of keys, and adds the slots of those in the table to `found`. All loads come first,
 * so that none waits to learn where a store goes. */
VECTOR void tally_vectors(const char *keys, char *rest, size_t index, key_table table, tally_state *so_far,
                          uint16_t *found, size_t width, bool hashed) {
  vec v[TALLY_VECTORS], slots[TALLY_VECTORS];
  unsigned common[TALLY_VECTORS], listed[TALLY_VECTORS];
#pragma GCC unroll 8
  for (size_t j = 0; j < TALLY_VECTORS; j++) {
    prefetch_to_read(keys, (index + j * lanes(width)) * width + READ_AHEAD_BYTES);
    v[j] = vec_load(keys, index + j * lanes(width), width);
    common[j] = listed[j] = vec_equal(v[j], vec_fill(table.commonest, width), width);
    slots[j] = vec_slots(v[j], hashed ? table.bits : 1, width);
    if (hashed) listed[j] = vec_equal(v[j], vec_gather(table.keys, slots[j], width), width);
  }
#pragma GCC unroll 8
  for (size_t j = 0; j < TALLY_VECTORS; j++) {
    so_far->common += lane_count(common[j]);
    if (hashed) {
      vec_store_digits(found + so_far->hits, vec_select(slots[j], listed[j] ^ common[j], width), width);
      so_far->hits += lane_count(listed[j] ^ common[j]);
    }
    vec_store(rest, so_far->kept, width, vec_select(v[j], listed[j] ^ ((1U << lanes(width)) - 1), width));
    so_far->kept += lanes(width) - lane_count(listed[j]);
  }
}

VECTOR size_t tally_as(const char *keys, char *rest, size_t count, key_table table, size_t *counts,
                       size_t width, bool hashed) {
  tally_state so_far = {0};
  size_t i = 0;
  while (i + TALLY_BATCH_KEYS <= count) {
    uint16_t found[TALLY_BATCH_KEYS];
    so_far.hits = 0;
    for (const size_t end = i + TALLY_BATCH_KEYS; i < end; i += TALLY_VECTORS * lanes(width))
      tally_vectors(keys, rest, i, table, &so_far, found, width, hashed);
#pragma GCC unroll 4
    for (size_t hit = 0; hit < so_far.hits; hit++) counts[found[hit]]++;
  }
  counts[slot_of(table.commonest, table.bits)] += so_far.common;
  memmove(rest + so_far.kept * width, keys + i * width, (count - i) * width);
  return so_far.kept + count - i;
}

static TARGET size_t tally(const char *from, words all, key_table table, size_t *counts) {
  if (all.width == 4)
    return table.bits ? tally_as(from, all.at, all.count, table, counts, 4, true)
                      : tally_as(from, all.at, all.count, table, counts, 4, false);
  return table.bits ? tally_as(from, all.at, all.count, table, counts, 8, true)
                    : tally_as(from, all.at, all.count, table, counts, 8, false);
}

VECTOR void fill_as(char *to, size_t count, uint64_t key, size_t width) {
  size_t i = 0;
  if (count * width >= STREAM_BYTES) {
    _Alignas(CACHE_LINE) char line[CACHE_LINE];
    for (size_t j = 0; j < CACHE_LINE / width; j++) element_set(line, j, width, key);
    for (; (uintptr_t)(to + i * width) % CACHE_LINE; i++) element_set(to, i, width, key);
    for (; i + CACHE_LINE / width <= count; i += CACHE_LINE / width) stream_line(to + i * width, line);
  }
  for (; i < count; i++) element_set(to, i, width, key);
}

static TARGET void fill(words all, uint64_t key) {
  if (all.width == 4)
    fill_as(all.at, all.count, key, 4);
  else
    fill_as(all.at, all.count, key, 8);
}

static TARGET void fence(void) { stream_fence(); }

#endif
