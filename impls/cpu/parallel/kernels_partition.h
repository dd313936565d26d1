/* The two passes of a partition. Both work out a batch of digits with vectors and then use them one by one,
 * so key types, orders and bit ranges cost next to nothing and need no loops of their own. */
#ifndef RADIXLAB_PARALLEL_KERNELS_PARTITION_H
#define RADIXLAB_PARALLEL_KERNELS_PARTITION_H

#include "kernels_ranks.h"

VECTOR void count_batch(const char *keys, size_t count, ranking how, digit_rule rule, size_t *counts,
                        size_t width) {
  _Alignas(CACHE_LINE) uint16_t digits[BATCH_KEYS];
  find_digits(keys, count, how, rule, digits, width);
  const size_t line_keys = CACHE_LINE / width;
  size_t i = 0;
  for (; i + line_keys <= count; i += line_keys) {
    prefetch_to_read(keys + i * width, READ_AHEAD_BYTES);
#pragma GCC unroll 16
    for (size_t j = 0; j < line_keys; j++) counts[digits[i + j]]++;
  }
  for (; i < count; i++) counts[digits[i]]++;
}

/* Reads several stretches of the keys in turn. A little is added to their length, so that a count that is a
 * power of two does not put them all in the same sets of the cache. */
VECTOR void count_as(const char *keys, size_t count, ranking how, digit_rule rule, size_t *counts,
                     size_t width) {
  const size_t length = (count / COUNT_STREAMS / BATCH_KEYS + 3) * BATCH_KEYS;
  for (size_t done = 0; done < length; done += BATCH_KEYS)
    for (size_t at = done; at < count; at += length)
      count_batch(keys + at * width, least_of(BATCH_KEYS, count - at), how, rule, counts, width);
}

static TARGET void count_digits(const void *keys, size_t count, const ranking *how, digit_rule rule,
                                size_t *counts) {
  if (how->width == 4)
    count_as(keys, count, *how, rule, counts, 4);
  else
    count_as(keys, count, *how, rule, counts, 8);
}

VECTOR void flush(outlets to, size_t bucket) {
  char *destination = to.next[bucket];
  if (outlet_phase(destination)) {
    outlet_drain(&to, bucket, OUTLET_BYTES);
    return;
  }
  to.next[bucket] += OUTLET_BYTES;
  for (size_t line = 0; line < OUTLET_BYTES; line += CACHE_LINE)
    stream_line(destination + line, to.buffers + bucket * OUTLET_BYTES + line);
}

VECTOR void spread_few(const char *elements, size_t count, const uint16_t *digits, outlets to, size_t width) {
  size_t slots[SPREAD_KEYS];
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    const size_t bucket = digits[i], offset = to.fill[bucket];
    to.fill[bucket] = (uint8_t)(offset + width);
    slots[i] = bucket * OUTLET_BYTES + offset;
    prefetch_to_write(to.buffers + slots[i]);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    element_set(to.buffers + slots[i], 0, width, element_get(elements, i, width));
    if (__builtin_expect((uint8_t)slots[i] == OUTLET_BYTES - width, 0)) flush(to, slots[i] / OUTLET_BYTES);
  }
}

VECTOR void spread(const char *elements, size_t count, const uint16_t *digits, outlets to, size_t width) {
  size_t i = 0;
  for (; i + SPREAD_KEYS <= count; i += SPREAD_KEYS) {
    prefetch_to_read(elements + i * width, READ_AHEAD_BYTES);
    spread_few(elements + i * width, SPREAD_KEYS, digits + i, to, width);
  }
  for (; i < count; i++) spread_few(elements + i * width, 1, digits + i, to, width);
}

VECTOR void scatter_as(const char *keys, const char *values, size_t count, ranking how, digit_rule rule,
                       const outlets to[2], size_t width) {
  _Alignas(CACHE_LINE) uint16_t digits[BATCH_KEYS];
  for (size_t done = 0; done < count; done += BATCH_KEYS) {
    const size_t batch = least_of(BATCH_KEYS, count - done);
    find_digits(keys + done * width, batch, how, rule, digits, width);
    spread(keys + done * width, batch, digits, to[0], width);
    if (values && to[1].width == 4) spread(values + done * 4, batch, digits, to[1], 4);
    if (values && to[1].width == 8) spread(values + done * 8, batch, digits, to[1], 8);
  }
}

static TARGET void scatter(const void *keys, const void *values, size_t count, const ranking *how,
                           digit_rule rule, const outlets to[2]) {
  if (how->width == 4)
    scatter_as(keys, values, count, *how, rule, to, 4);
  else
    scatter_as(keys, values, count, *how, rule, to, 8);
  stream_fence();
}

#endif
