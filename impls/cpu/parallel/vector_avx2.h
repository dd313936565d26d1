/* The operations of vector_portable.h on 32 bytes at a time. */
#ifndef RADIXLAB_PARALLEL_VECTOR_AVX2_H
#define RADIXLAB_PARALLEL_VECTOR_AVX2_H

#include "../elements.h"
#include "lane_orders.h"
#include <immintrin.h>
#include <stdbool.h>

#define TARGET __attribute__((target("avx2,bmi2,popcnt")))
#define VECTOR SPECIALISED TARGET

typedef __m256i vec;

static bool usable(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"); }

static bool takes_2_bytes(void) { return false; }

VECTOR size_t lanes(size_t width) { return sizeof(vec) / width; }

VECTOR vec vec_load(const void *array, size_t index, size_t width) {
  return _mm256_loadu_si256((const void *)((const char *)array + index * width));
}

VECTOR void vec_store(void *array, size_t index, size_t width, vec v) {
  _mm256_storeu_si256((void *)((char *)array + index * width), v);
}

VECTOR vec lanes_below(size_t index, size_t count, size_t width) {
  const vec quads = _mm256_set1_epi32(((int)count - (int)index) * (int)(width / 4));
  return _mm256_cmpgt_epi32(quads, _mm256_set_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

VECTOR vec vec_load_below(const void *array, size_t index, size_t count, vec rest, size_t width) {
  const vec wanted = lanes_below(index, count, width);
  return _mm256_maskload_epi32((const int *)((uintptr_t)array + index * width), wanted) | (rest & ~wanted);
}

VECTOR void vec_store_below(void *array, size_t index, size_t count, size_t width, vec v) {
  _mm256_maskstore_epi32((int *)((uintptr_t)array + index * width), lanes_below(index, count, width), v);
}

VECTOR vec vec_gather(const void *array, vec indices, size_t width) {
  return width == 4 ? _mm256_i32gather_epi32(array, indices, 4) : _mm256_i64gather_epi64(array, indices, 8);
}

VECTOR void vec_store_digits(uint16_t *digits, vec v, size_t width) {
  const __m128i halved = _mm_packus_epi32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1));
  if (width == 4)
    _mm_storeu_si128((void *)digits, halved);
  else
    _mm_storel_epi64((void *)digits, _mm_packus_epi32(halved, halved));
}

VECTOR vec vec_fill(uint64_t number, size_t width) {
  return width == 4 ? _mm256_set1_epi32((int)number) : _mm256_set1_epi64x((long long)number);
}

VECTOR uint64_t vec_first(vec v, size_t width) { return width == 4 ? (uint32_t)v[0] : (uint64_t)v[0]; }

VECTOR bool vec_any(vec v) { return !_mm256_testz_si256(v, v); }

/* AVX2 compares 64-bit lanes only as signed numbers, and has no minimum for them. */
VECTOR vec above64(vec a, vec b) {
  const vec sign = _mm256_set1_epi64x(INT64_MIN);
  return _mm256_cmpgt_epi64(a ^ sign, b ^ sign);
}

VECTOR vec vec_min(vec a, vec b, size_t width) {
  return width == 4 ? _mm256_min_epu32(a, b) : _mm256_blendv_epi8(a, b, above64(a, b));
}

VECTOR vec vec_max(vec a, vec b, size_t width) {
  return width == 4 ? _mm256_max_epu32(a, b) : _mm256_blendv_epi8(b, a, above64(a, b));
}

VECTOR vec vec_subtract(vec a, vec b, size_t width) {
  return width == 4 ? _mm256_sub_epi32(a, b) : _mm256_sub_epi64(a, b);
}

VECTOR vec vec_shift_down(vec v, vec by, size_t width) {
  return width == 4 ? _mm256_srlv_epi32(v, by) : _mm256_srlv_epi64(v, by);
}

/* Converts each 32 bits to a float for its exponent. Clearing the second bit stops it rounding up. */
VECTOR vec vec_bit_length(vec v, size_t width) {
  const vec floats = _mm256_castps_si256(_mm256_cvtepi32_ps(v & ~_mm256_srli_epi32(v, 1)));
  const vec lengths =
      _mm256_min_epu32(_mm256_subs_epu16(_mm256_srli_epi32(floats, 23), vec_fill(126, 4)), vec_fill(32, 4));
  if (width == 4) return lengths;
  const vec upper = _mm256_srli_epi64(lengths, 32);
  return _mm256_blendv_epi8(upper + vec_fill(32, 8), lengths,
                            _mm256_cmpeq_epi64(upper, _mm256_setzero_si256()));
}

VECTOR vec vec_sign(vec v, size_t width) {
  return width == 4 ? _mm256_srai_epi32(v, 31) : _mm256_cmpgt_epi64(_mm256_setzero_si256(), v);
}

VECTOR vec vec_clear_equal(vec v, vec unwanted, size_t width) {
  return v & ~(width == 4 ? _mm256_cmpeq_epi32(v, unwanted) : _mm256_cmpeq_epi64(v, unwanted));
}

VECTOR vec vec_multiply_halves(vec a, vec b) { return _mm256_mullo_epi32(a, b); }

VECTOR unsigned top_bits(vec v, size_t width) {
  return width == 4 ? _mm256_movemask_ps(_mm256_castsi256_ps(v)) : _mm256_movemask_pd(_mm256_castsi256_pd(v));
}

VECTOR unsigned vec_equal(vec a, vec b, size_t width) {
  return top_bits(width == 4 ? _mm256_cmpeq_epi32(a, b) : _mm256_cmpeq_epi64(a, b), width);
}

VECTOR unsigned vec_above(vec a, vec b, size_t width) {
  const vec sign = _mm256_set1_epi32(INT32_MIN);
  return top_bits(width == 4 ? _mm256_cmpgt_epi32(a ^ sign, b ^ sign) : above64(a, b), width);
}

VECTOR size_t lane_count(unsigned mask) { return __builtin_popcount(mask); }

VECTOR vec vec_part(vec v, unsigned mask, size_t width) {
  static const uint8_t bits_doubled[] = {0x00, 0x03, 0x0C, 0x0F, 0x30, 0x33, 0x3C, 0x3F,
                                         0xC0, 0xC3, 0xCC, 0xCF, 0xF0, 0xF3, 0xFC, 0xFF};
  const vec order = vec_fill(LANE_ORDERS[width == 4 ? mask : bits_doubled[mask]], 4);
  return _mm256_permutevar8x32_epi32(v,
                                     _mm256_srlv_epi32(order, _mm256_set_epi32(28, 24, 20, 16, 12, 8, 4, 0)));
}

VECTOR vec vec_select(vec v, unsigned mask, size_t width) {
  return vec_part(v, mask ^ ((1U << lanes(width)) - 1), width);
}

VECTOR vec vec_zip(vec a, vec b, bool upper, size_t width) {
  const vec first = width == 4 ? _mm256_unpacklo_epi32(a, b) : _mm256_unpacklo_epi64(a, b);
  const vec second = width == 4 ? _mm256_unpackhi_epi32(a, b) : _mm256_unpackhi_epi64(a, b);
  return upper ? _mm256_permute2x128_si256(first, second, 0x31)
               : _mm256_permute2x128_si256(first, second, 0x20);
}

VECTOR vec vec_other(vec a, vec b, vec chosen) { return a ^ b ^ chosen; }

VECTOR vec vec_swap(vec v, size_t pattern, size_t width) {
  const size_t quads = pattern * width / 4; /* the same exchange, of 4-byte lanes */
  if (quads & 4) v = _mm256_permute2x128_si256(v, v, 1);
  if (quads % 4 == 1) return _mm256_shuffle_epi32(v, _MM_SHUFFLE(2, 3, 0, 1));
  if (quads % 4 == 2) return _mm256_shuffle_epi32(v, _MM_SHUFFLE(1, 0, 3, 2));
  if (quads % 4 == 3) return _mm256_shuffle_epi32(v, _MM_SHUFFLE(0, 1, 2, 3));
  return v;
}

VECTOR void vec_order(vec *low, vec *high, size_t width) {
  const vec least = vec_min(*low, *high, width);
  *high = vec_max(*low, *high, width);
  *low = least;
}

VECTOR vec vec_min_or_max(vec a, vec b, size_t bit, size_t width) {
  if (width == 8) {
    const vec upper = bit == 1 ? _mm256_set_epi64x(-1, 0, -1, 0) : _mm256_set_epi64x(-1, -1, 0, 0);
    return _mm256_blendv_epi8(a, b, above64(a, b) ^ upper);
  }
  vec_order(&a, &b, width);
  if (bit == 1) return _mm256_blend_epi32(a, b, 0xAA);
  if (bit == 2) return _mm256_blend_epi32(a, b, 0xCC);
  return _mm256_blend_epi32(a, b, 0xF0);
}

VECTOR void copy_short(char *to, const char *from, size_t bytes, size_t lines, bool may_overrun) {
  (void)lines, (void)may_overrun;
  memcpy(to, from, bytes);
}

VECTOR void stream_line(char *to, const char *from) {
  _mm256_stream_si256((void *)to, vec_load(from, 0, 1));
  _mm256_stream_si256((void *)(to + sizeof(vec)), vec_load(from, sizeof(vec), 1));
}

VECTOR void stream_fence(void) { _mm_sfence(); }

#endif
