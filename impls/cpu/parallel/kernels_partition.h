/* The two passes of a partition. Both work out a batch of digits with vectors and then use them one by one,
 * so key types, orders and bit ranges cost next to nothing and need no loops of their own. */
#ifndef RADIXLAB_PARALLEL_KERNELS_PARTITION_H
#define RADIXLAB_PARALLEL_KERNELS_PARTITION_H

#include "kernels_ranks.h"

static TARGET __attribute__((noinline)) void find_narrow_digits(const char *keys, size_t count, ranking how,
                                                                digit_rule rule, uint16_t *digits) {
  _Alignas(CACHE_LINE) uint32_t wide[BATCH_KEYS];
  widen(keys, wide, count, how.width);
  if (rule.mantissa_bits)
    digits_as(wide, count, how, rule, digits, 4, false, true);
  else
    digits_as(wide, count, how, rule, digits, 4, false, false);
}

VECTOR void find_batch_digits(const char *keys, size_t count, ranking how, digit_rule rule, uint16_t *digits,
                              size_t width) {
  if (is_narrow(width))
    find_narrow_digits(keys, count, how, rule, digits);
  else
    find_digits(keys, count, how, rule, digits, width);
}

VECTOR void count_batch(const char *keys, size_t count, ranking how, digit_rule rule, size_t *counts,
                        size_t width) {
  _Alignas(CACHE_LINE) uint16_t digits[BATCH_KEYS];
  find_batch_digits(keys, count, how, rule, digits, width);
  const size_t line_keys = CACHE_LINE / widened_bytes(width);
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
  else if (how->width == 8)
    count_as(keys, count, *how, rule, counts, 8);
  else if (how->width == 2)
    count_as(keys, count, *how, rule, counts, 2);
  else
    count_as(keys, count, *how, rule, counts, 1);
}

VECTOR void flush(outlets to, size_t bucket) {
  char *destination = to.next[bucket];
  if (outlet_phase(destination) || to.end - destination < OUTLET_BYTES) {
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

static TARGET __attribute__((noinline)) void spread_values(const value_source *all, size_t done, size_t count,
                                                           const uint16_t *digits, const outlets *to) {
  _Alignas(CACHE_LINE) char made[BATCH_KEYS * sizeof(uint64_t)];
  value_source values = values_after(*all, done);
  if (!values.at || values.width != to->width) {
    copy_values(values, made, count, to->width);
    values.at = made;
  }
  if (to->width == 4)
    spread(values.at, count, digits, *to, 4);
  else
    spread(values.at, count, digits, *to, 8);
}

VECTOR void scatter_as(const char *keys, value_source values, size_t count, ranking how, digit_rule rule,
                       const outlets to[2], size_t width) {
  _Alignas(CACHE_LINE) uint16_t digits[BATCH_KEYS];
  for (size_t done = 0; done < count; done += BATCH_KEYS) {
    const size_t batch = least_of(BATCH_KEYS, count - done);
    find_batch_digits(keys + done * width, batch, how, rule, digits, width);
    if (to[0].width) spread(keys + done * width, batch, digits, to[0], width);
    if (values.width) spread_values(&values, done, batch, digits, &to[1]);
  }
}

static TARGET void scatter(const void *keys, value_source values, size_t count, const ranking *how,
                           digit_rule rule, const outlets to[2]) {
  if (how->width == 4)
    scatter_as(keys, values, count, *how, rule, to, 4);
  else if (how->width == 8)
    scatter_as(keys, values, count, *how, rule, to, 8);
  else if (how->width == 2)
    scatter_as(keys, values, count, *how, rule, to, 2);
  else
    scatter_as(keys, values, count, *how, rule, to, 1);
  stream_fence();
}

#endif
