/* Kernels that read keys as ranks. Like all kernels_*.h, this follows one of the vector_*.h. */
#ifndef RADIXLAB_PARALLEL_KERNELS_RANKS_H
#define RADIXLAB_PARALLEL_KERNELS_RANKS_H

#include "kernels.h"

/* The first test keeps code for such lanes out of the instruction sets that have none. */
VECTOR bool is_2_bytes(size_t width) { return sizeof(vec) == 64 && width == 2; }

/* Into L2. The line may lie past the end of the array, which is harmless. */
VECTOR void prefetch_to_read(const void *base, size_t offset) {
  __builtin_prefetch((const void *)((uintptr_t)base + offset), 0, 2);
}

/* Stores that miss L1 are served in turn, but prefetches overlap, even those just before their store. */
VECTOR void prefetch_to_write(const void *address) { __builtin_prefetch(address, 1, 3); }

VECTOR vec vec_encode(vec keys, key_order order, size_t width) {
  return keys ^ (vec_sign(keys, width) & vec_fill(order.negative, width)) ^ vec_fill(order.flip, width);
}

VECTOR vec vec_decode(vec codes, key_order order, size_t width) {
  codes ^= vec_fill(order.flip, width);
  return codes ^ (vec_sign(codes, width) & vec_fill(order.negative, width));
}

/* recoded() for a vector. */
VECTOR vec vec_recoded(vec v, ranking how, recoding way, size_t width) {
  if (way == DECODE)
    return vec_decode(vec_subtract(v, vec_fill(-how.rotation, width), width), how.order, width);
  return vec_subtract(vec_encode(v, how.order, width), vec_fill(how.rotation, width), width);
}

/* rank_at() for a vector of keys. */
VECTOR vec vec_ranks(const void *keys, size_t index, ranking how, size_t width, bool plain) {
  const vec loaded = vec_load(keys, index, width);
  if (plain) return loaded;
  const uint64_t negative_zero = how.order.negative ? how.order.negative + 1 : 0;
  vec whole = vec_encode(vec_clear_equal(loaded, vec_fill(negative_zero, width), width), how.order, width);
  if (how.rotation) {
    whole = vec_subtract(whole, vec_fill(how.rotation, width), width);
    whole = vec_min(vec_max(whole, vec_fill(how.least, width), width), vec_fill(how.most, width), width);
  }
  return vec_shift_down(whole, vec_fill(how.begin_bit, width), width) & vec_fill(how.mask, width);
}

/* The compiler vectorises these two well by itself. */
static TARGET __attribute__((noinline)) void widen(const void *keys, uint32_t *restrict wide, size_t count,
                                                   size_t width) {
  if (width == 1)
    for (size_t i = 0; i < count; i++) wide[i] = (uint32_t)element_get(keys, i, 1) << padding_bits(1);
  else
    for (size_t i = 0; i < count; i++) wide[i] = (uint32_t)element_get(keys, i, 2) << padding_bits(2);
}

static TARGET void narrow(const uint32_t *wide, void *restrict keys, size_t count, size_t width) {
  if (width == 1)
    for (size_t i = 0; i < count; i++) element_set(keys, i, 1, wide[i] >> padding_bits(1));
  else
    for (size_t i = 0; i < count; i++) element_set(keys, i, 2, wide[i] >> padding_bits(2));
}

/* digit_of() for a run of keys. */
VECTOR void digits_as(const void *keys, size_t count, ranking how, digit_rule rule, uint16_t *digits,
                      size_t width, bool plain, bool curved) {
  const vec low = vec_fill(rule.low, width), last = vec_fill(rule.digits - 1, width);
  const vec mirror = vec_fill(curved ? rule.mirror : 0, width);
  size_t i = 0;
  for (; i + lanes(width) <= count; i += lanes(width)) {
    const vec ranks = vec_max(vec_ranks(keys, i, how, width, plain) ^ mirror, low, width);
    vec slices = vec_shift_down(vec_subtract(ranks, low, width), vec_fill(rule.shift, width), width);
    if (curved) {
      const vec exponents =
          vec_bit_length(vec_shift_down(slices, vec_fill(rule.mantissa_bits + 1, width), width), width);
      slices = (exponents << rule.mantissa_bits) +
               vec_shift_down(slices, exponents, width); /* too small to carry */
    }
    vec_store_digits(digits + i, vec_min(slices, last, width) ^ (mirror & last), width);
  }
  for (; i < count; i++) digits[i] = (uint16_t)digit_of(rank_at(keys, i, how, width), rule);
}

VECTOR void find_digits(const char *keys, size_t count, ranking how, digit_rule rule, uint16_t *digits,
                        size_t width) {
  if (rule.mantissa_bits && how.plain)
    digits_as(keys, count, how, rule, digits, width, true, true);
  else if (rule.mantissa_bits)
    digits_as(keys, count, how, rule, digits, width, false, true);
  else if (how.plain)
    digits_as(keys, count, how, rule, digits, width, true, false);
  else
    digits_as(keys, count, how, rule, digits, width, false, false);
}

VECTOR survey survey_as(const void *keys, size_t count, ranking how, size_t width, bool plain) {
  const size_t last = count - 1 - lanes(width); /* the last step overlaps the one before, which is harmless */
  vec low = vec_ranks(keys, last + 1, how, width, plain), high = low;
  vec rises = vec_fill(0, width), falls = rises;
  for (size_t step = 0; step < count - 1; step += lanes(width)) {
    const size_t i = least_of(step, last);
    prefetch_to_read(keys, i * width + READ_AHEAD_BYTES);
    const vec these = vec_ranks(keys, i, how, width, plain), next = vec_ranks(keys, i + 1, how, width, plain);
    const vec larger = vec_max(these, next, width);
    rises |= larger ^ these;
    falls |= larger ^ next;
    low = vec_min(low, these, width);
    high = vec_max(high, these, width);
  }
#pragma GCC unroll 4
  for (int bit = 0; bit < __builtin_ctzll(lanes(width)); bit++) {
    low = vec_min(low, vec_swap(low, (size_t)1 << bit, width), width);
    high = vec_max(high, vec_swap(high, (size_t)1 << bit, width), width);
  }
  return (survey){vec_first(low, width), vec_first(high, width), vec_any(rises), vec_any(falls)};
}

static TARGET survey survey_keys(const void *keys, size_t count, const ranking *how) {
  if (count <= lanes(4)) return survey_strided(keys, count, 1, *how);
  if (how->width == 4)
    return how->plain ? survey_as(keys, count, *how, 4, true) : survey_as(keys, count, *how, 4, false);
  return how->plain ? survey_as(keys, count, *how, 8, true) : survey_as(keys, count, *how, 8, false);
}

VECTOR void recode_as(const void *from, void *to, size_t count, ranking how, recoding way, size_t width) {
  size_t i = 0;
  for (; i + lanes(width) <= count; i += lanes(width))
    vec_store(to, i, width, vec_recoded(vec_load(from, i, width), how, way, width));
  const vec rest = vec_load_below(from, i, count, vec_fill(0, width), width);
  vec_store_below(to, i, count, width, vec_recoded(rest, how, way, width));
}

static TARGET void recode(const void *from, void *to, size_t count, const ranking *how, recoding way) {
  if (is_2_bytes(how->width))
    recode_as(from, to, count, *how, way, 2);
  else if (how->width == 4)
    recode_as(from, to, count, *how, way, 4);
  else
    recode_as(from, to, count, *how, way, 8);
}

/* The compiler vectorises this one too. Tags of 4 bytes leave out no bit of a rank. */
VECTOR void tag_as(const void *keys, ranking how, digit_rule rule, int index_bits, words all, size_t width) {
  char *restrict tags = all.at;
  const uint32_t count = (uint32_t)all.count;
  if (all.width == 4)
    for (uint32_t i = 0; i < count; i++)
      element_set(tags, i, 4, (uint32_t)(rank_at(keys, i, how, width) - rule.low) << index_bits | i);
  else
    for (size_t i = 0; i < count; i++)
      element_set(tags, i, 8, (rank_at(keys, i, how, width) - rule.low) >> rule.shift << index_bits | i);
}

static TARGET void tag(const void *keys, const ranking *how, digit_rule rule, int index_bits, words tags) {
  if (how->width == 4)
    tag_as(keys, *how, rule, index_bits, tags, 4);
  else
    tag_as(keys, *how, rule, index_bits, tags, 8);
}

#endif
