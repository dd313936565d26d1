/* The two passes of a partition. Both work out a batch of digits with vectors and then use them one by one,
 * so key types, orders and bit ranges cost next to nothing and need no loops of their own. */
#ifndef RADIXLAB_PARALLEL_KERNELS_PARTITION_H
#define RADIXLAB_PARALLEL_KERNELS_PARTITION_H

#include "kernels_ranks.h"

/* Hardware prefetching stops at the end of each page. */
VECTOR void read_ahead(const char *batch, size_t width) {
  for (size_t line = 0; line < BATCH_KEYS * width; line += CACHE_LINE)
    __builtin_prefetch(batch + READ_AHEAD_BYTES + line, 0, 2);
}

VECTOR void digits_as(const void *keys, size_t count, ranking how, digit_rule rule, uint16_t *digits,
                      size_t width, bool plain) {
  const vec low = vec_fill(rule.low, width), last = vec_fill(rule.digits - 1, width);
  size_t i = 0;
  for (; i + lanes(width) <= count; i += lanes(width)) {
    const vec above = vec_subtract(vec_max(vec_ranks(keys, i, how, width, plain), low, width), low, width);
    vec_store_digits(digits + i, vec_min(vec_shift_down(above, rule.shift, width), last, width), width);
  }
  for (; i < count; i++) {
    const uint64_t above = most_of(rank_at(keys, i, how, width), rule.low) - rule.low;
    digits[i] = (uint16_t)least_of(above >> rule.shift, rule.digits - 1);
  }
}

VECTOR void find_digits(const char *keys, size_t count, ranking how, digit_rule rule, uint16_t *digits,
                        size_t width) {
  read_ahead(keys, width);
  if (how.plain)
    digits_as(keys, count, how, rule, digits, width, true);
  else
    digits_as(keys, count, how, rule, digits, width, false);
}

VECTOR void count_as(const char *keys, size_t count, ranking how, digit_rule rule, size_t *counts,
                     size_t width) {
  _Alignas(CACHE_LINE) uint16_t digits[BATCH_KEYS];
  for (size_t done = 0; done < count; done += BATCH_KEYS) {
    const size_t batch = least_of(BATCH_KEYS, count - done);
    find_digits(keys + done * width, batch, how, rule, digits, width);
#pragma GCC unroll 8
    for (size_t i = 0; i < batch; i++) counts[digits[i]]++;
  }
}

static TARGET void count_digits(const void *keys, size_t count, const ranking *how, digit_rule rule,
                                size_t *counts) {
  if (how->width == 4)
    count_as(keys, count, *how, rule, counts, 4);
  else
    count_as(keys, count, *how, rule, counts, 8);
}

VECTOR void flush(const outlets *to, size_t bucket) {
  char *destination = to->next[bucket];
  const char *buffer = to->buffers + bucket * OUTLET_BYTES;
  if (outlet_phase(destination)) {
    outlet_drain(to, bucket, (bucket + 1) * OUTLET_BYTES);
    return;
  }
  to->next[bucket] += OUTLET_BYTES;
  if (to->streaming)
    for (size_t line = 0; line < OUTLET_BYTES; line += CACHE_LINE)
      stream_line(destination + line, buffer + line);
  else
    for (size_t i = 0; i < OUTLET_BYTES / 8; i += lanes(8))
      vec_store(destination, i, 8, vec_load(buffer, i, 8));
}

VECTOR void spread(const char *elements, size_t count, const uint16_t *digits, const outlets *to,
                   size_t width) {
  char *buffers = to->buffers;
  uint32_t *fill = to->fill;
  if (SPREAD_AHEAD == 1) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) __builtin_prefetch(buffers + fill[digits[i]], 1, 3);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    const size_t bucket = digits[i];
    if (SPREAD_AHEAD > 2) __builtin_prefetch(buffers + fill[digits[i + SPREAD_AHEAD]], 1, 3);
    uint32_t offset = fill[bucket];
    if (SPREAD_AHEAD == 2) __builtin_prefetch(buffers + offset, 1, 3);
    element_set(buffers + offset, 0, width, element_get(elements, i, width));
    offset += width;
    if (__builtin_expect(offset % OUTLET_BYTES == 0, 0)) {
      flush(to, bucket);
      offset -= OUTLET_BYTES;
    }
    fill[bucket] = offset;
  }
}

VECTOR void scatter_as(const char *keys, const char *values, size_t count, ranking how, digit_rule rule,
                       const outlets to[2], size_t width) {
  _Alignas(CACHE_LINE) uint16_t digits[BATCH_KEYS + 32] = {0};
  for (size_t done = 0; done < count; done += BATCH_KEYS) {
    const size_t batch = least_of(BATCH_KEYS, count - done);
    find_digits(keys + done * width, batch, how, rule, digits, width);
    spread(keys + done * width, batch, digits, &to[0], width);
    if (!values) continue;
    read_ahead(values + done * to[1].width, to[1].width);
    if (to[1].width == 4)
      spread(values + done * 4, batch, digits, &to[1], 4);
    else
      spread(values + done * 8, batch, digits, &to[1], 8);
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
