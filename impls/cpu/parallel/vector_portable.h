/* The vector operations that the kernels use, in plain C: a vector of one lane. A lane is an unsigned number
 * of `width` bytes, which is always a constant. The operators & | ^ work on the vectors of every instruction
 * set, and so do + and << where no lane overflows. */
#ifndef RADIXLAB_PARALLEL_VECTOR_PORTABLE_H
#define RADIXLAB_PARALLEL_VECTOR_PORTABLE_H

#include "../elements.h"
#include "tuning.h"
#include <stdbool.h>

#define TARGET
#define VECTOR SPECIALISED

typedef uint64_t vec;

static bool usable(void) { return true; }

/* Whether lanes may have 2 bytes too, in the operations that the quicksort needs. */
static bool takes_2_bytes(void) { return false; }

VECTOR size_t lanes(size_t width) { return (void)width, 1; }

VECTOR vec vec_load(const void *array, size_t index, size_t width) {
  return element_get(array, index, width);
}

VECTOR void vec_store(void *array, size_t index, size_t width, vec v) { element_set(array, index, width, v); }

/* The same, but only for elements whose index is below `count`. The other lanes load as `rest`. */
VECTOR vec vec_load_below(const void *array, size_t index, size_t count, vec rest, size_t width) {
  return index < count ? element_get(array, index, width) : rest;
}

VECTOR void vec_store_below(void *array, size_t index, size_t count, size_t width, vec v) {
  if (index < count) element_set(array, index, width, v);
}

VECTOR vec vec_gather(const void *array, vec indices, size_t width) {
  return element_get(array, indices, width);
}

/* Stores each lane, which must be below 2^16, in 16 bits. */
VECTOR void vec_store_digits(uint16_t *digits, vec v, size_t width) { (void)width, *digits = (uint16_t)v; }

VECTOR vec vec_fill(uint64_t number, size_t width) { return width == 4 ? (uint32_t)number : number; }

VECTOR uint64_t vec_first(vec v, size_t width) { return (void)width, v; }

VECTOR bool vec_any(vec v) { return v != 0; }

VECTOR vec vec_min(vec a, vec b, size_t width) { return (void)width, a < b ? a : b; }

VECTOR vec vec_max(vec a, vec b, size_t width) { return (void)width, a < b ? b : a; }

VECTOR vec vec_subtract(vec a, vec b, size_t width) { return vec_fill(a - b, width); }

VECTOR vec vec_shift_down(vec v, vec by, size_t width) { return (void)width, v >> by; }

/* For lanes whose top bit is clear. */
VECTOR vec vec_bit_length(vec v, size_t width) { return (void)width, 63 - __builtin_clzll(2 * v + 1); }

/* Copies each lane's top bit to all of its bits. */
VECTOR vec vec_sign(vec v, size_t width) { return vec_fill(-(v >> (8 * width - 1)), width); }

VECTOR vec vec_clear_equal(vec v, vec unwanted, size_t width) { return (void)width, v == unwanted ? 0 : v; }

/* Multiplies each 32 bits on their own. */
VECTOR vec vec_multiply_halves(vec a, vec b) { return (a >> 32) * (b >> 32) << 32 | (uint32_t)(a * b); }

/* Comparisons give a mask with a bit for each lane. */
VECTOR unsigned vec_equal(vec a, vec b, size_t width) { return (void)width, a == b; }

VECTOR unsigned vec_above(vec a, vec b, size_t width) { return (void)width, a > b; }

VECTOR size_t lane_count(unsigned mask) { return mask; }

/* Moves the lanes of the mask to the back. The others stay in order. */
VECTOR vec vec_part(vec v, unsigned mask, size_t width) { return (void)mask, (void)width, v; }

/* Moves the lanes of the mask to the front, and leaves anything behind them. */
VECTOR vec vec_select(vec v, unsigned mask, size_t width) { return (void)mask, (void)width, v; }

/* Takes lanes from a and b in turn: their lower halves, or their upper ones. */
VECTOR vec vec_zip(vec a, vec b, bool upper, size_t width) { return (void)width, upper ? b : a; }

/* In each lane, the one of a and b that `chosen` does not hold. */
VECTOR vec vec_other(vec a, vec b, vec chosen) { return a ^ b ^ chosen; }

/* Lane i changes places with lane i ^ pattern. */
VECTOR vec vec_swap(vec v, size_t pattern, size_t width) { return (void)pattern, (void)width, v; }

/* Leaves each lane's minimum in low and its maximum in high. */
VECTOR void vec_order(vec *low, vec *high, size_t width) {
  const vec least = vec_min(*low, *high, width);
  *high ^= *low ^ least;
  *low = least;
}

/* The maximum in the lanes whose number has `bit` set, and the minimum in the others. */
VECTOR vec vec_min_or_max(vec a, vec b, size_t bit, size_t width) { return (void)bit, vec_min(a, b, width); }

/* memcpy() of at most `lines` cache lines, a constant. With may_overrun it may write all of them. */
VECTOR void copy_short(char *to, const char *from, size_t bytes, size_t lines, bool may_overrun) {
  (void)lines, (void)may_overrun;
  memcpy(to, from, bytes);
}

/* Copies an aligned cache line, past the cache if possible. Other threads see it after stream_fence(). */
VECTOR void stream_line(char *to, const char *from) {
  memcpy(to, from, CACHE_LINE);
  /* An ordinary store must first read its line, so ask for the one that the next flush will write. */
  __builtin_prefetch((const void *)((uintptr_t)to + OUTLET_BYTES), 1, 2);
}

VECTOR void stream_fence(void) {}

#endif
