/* The two steps that sort words in the cache: one counting sort into groups of a few words, then a sorting
 * network on each window of neighbouring groups. */
#ifndef RADIXLAB_PARALLEL_KERNELS_WORDS_H
#define RADIXLAB_PARALLEL_KERNELS_WORDS_H

#include "kernels_quick.h"
#include <stdatomic.h>

/* The next two do their loads first, so that none waits to learn where a store goes. The fences only keep the
 * compiler from undoing that. */
VECTOR void count_few(const uint16_t *digits, size_t count, uint32_t *sizes) {
  size_t few[COUNTED_KEYS];
#pragma GCC unroll 8
  for (size_t i = 0; i < count; i++) few[i] = digits[i];
  atomic_signal_fence(memory_order_seq_cst);
#pragma GCC unroll 8
  for (size_t i = 0; i < count; i++) sizes[few[i]]++;
}

VECTOR void place_few(const char *from, size_t count, const uint16_t *digits, uint32_t *next, char *to,
                      size_t width) {
  size_t slots[SPREAD_KEYS];
  uint64_t few[SPREAD_KEYS];
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    slots[i] = digits[i];
    few[i] = element_get(from, i, width);
  }
  atomic_signal_fence(memory_order_seq_cst);
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    slots[i] = next[slots[i]]++;
    prefetch_to_write(to + slots[i] * width);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) element_set(to, slots[i], width, few[i]);
}

VECTOR void group_as(words all, digit_rule rule, word_space *space, size_t width) {
  uint32_t *next = space->ends;
  uint16_t *digits = space->digits;
  char *spare = space->spare;
  find_digits(all.at, all.count, plain_ranking(width), rule, digits, width);
  memset(next, 0, rule.digits * sizeof *next);
  size_t i = 0;
  for (; i + COUNTED_KEYS <= all.count; i += COUNTED_KEYS) count_few(digits + i, COUNTED_KEYS, next);
  for (; i < all.count; i++) count_few(digits + i, 1, next);

  uint32_t total = 0;
#pragma GCC unroll 4
  for (size_t digit = 0; digit < rule.digits; digit++) {
    const uint32_t size = next[digit];
    next[digit] = total;
    total += size;
  }

  for (i = 0; i + SPREAD_KEYS <= all.count; i += SPREAD_KEYS)
    place_few(all.at + i * width, SPREAD_KEYS, digits + i, next, spare, width);
  for (; i < all.count; i++) place_few(all.at + i * width, 1, digits + i, next, spare, width);
}

static TARGET void group(words all, digit_rule rule, word_space *space) {
  if (all.width == 4)
    group_as(all, rule, space, 4);
  else
    group_as(all, rule, space, 8);
}

/* Turns the ends of groups into the ends of windows, and returns how many there are. A window is as many
 * whole groups as fit in WINDOW_KEYS, or a single larger group. There is no branch, as none could be
 * predicted. */
VECTOR size_t pack_windows(uint32_t *ends, size_t groups) {
  size_t windows = 0;
  uint32_t limit = WINDOW_KEYS, previous = ends[0];
#pragma GCC unroll 4
  for (size_t i = 1; i < groups; i++) {
    const uint32_t end = ends[i], next_limit = previous + WINDOW_KEYS;
    const bool full = end > limit;
    ends[windows] = previous;
    windows += full;
    limit = full ? next_limit : limit;
    previous = end;
  }
  ends[windows] = previous;
  return windows + 1;
}

/* A window that is larger than usual, or too near the end to be overrun. One that holds all the words means
 * that another thread is changing them, and only the quicksort is then sure to end. */
VECTOR void finish_odd(words all, run window, uint32_t offset, word_space *space) {
  if (window.count <= quick_keys(sizeof(vec), all.width) || window.count == all.count) {
    quick(all, window, true, space);
    return;
  }
  memcpy(all.at + window.begin * all.width, space->spare + window.begin * all.width,
         window.count * all.width);
  space->pending[space->pending_count++] = (run){offset + window.begin, window.count};
}

/* A network always takes WINDOW_KEYS words. Those past its window belong to later groups, so they sort to the
 * end, where the next window overwrites them. */
VECTOR void finish_as(words all, unsigned groups, uint32_t offset, word_space *space, size_t width) {
  const uint32_t *ends = space->ends;
  const char *spare = space->spare;
  const next_leaf upcoming = space->upcoming.keys ? space->upcoming : (next_leaf){spare, spare};
  const size_t ahead = space->upcoming.keys ? offset : 0;
  memset(space->spare + all.count * width, UINT8_MAX, WINDOW_KEYS * width);
  const size_t windows = pack_windows(space->ends, groups);
  size_t begin = 0;
  for (size_t i = 0; i < windows; begin = ends[i++]) {
    for (size_t line = 0; line < WINDOW_KEYS * width; line += CACHE_LINE)
      prefetch_upcoming(upcoming, (ahead + begin) * width + line);
    if (ends[i] - begin <= WINDOW_KEYS && begin + WINDOW_KEYS <= all.count)
      full_network(spare + begin * width, all.at + begin * width, WINDOW_KEYS, width);
    else
      finish_odd(all, (run){(uint32_t)begin, (uint32_t)(ends[i] - begin)}, offset, space);
  }
}

static TARGET void finish(words all, unsigned groups, uint32_t offset, word_space *space) {
  if (all.width == 4)
    finish_as(all, groups, offset, space, 4);
  else
    finish_as(all, groups, offset, space, 8);
}

#endif
