/* The operations of vector_portable.h on 64 bytes at a time. Those that the quicksort needs also take lanes
 * of 2 bytes. */
#ifndef RADIXLAB_PARALLEL_VECTOR_AVX512_H
#define RADIXLAB_PARALLEL_VECTOR_AVX512_H

#include "../elements.h"
#include "lane_orders.h"
#include "ranking.h"
#include <immintrin.h>
#include <stdbool.h>

#define TARGET __attribute__((target("avx512f,avx512vl,avx512cd,avx512dq,avx512bw,bmi2,popcnt,prfchw")))
#define VECTOR SPECIALISED TARGET

typedef __m512i vec;

static bool usable(void) {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("bmi2");
}

static bool takes_2_bytes(void) { return __builtin_cpu_supports("avx512vbmi2"); }

VECTOR size_t lanes(size_t width) { return sizeof(vec) / width; }

VECTOR vec vec_load(const void *array, size_t index, size_t width) {
  return _mm512_loadu_si512((const char *)array + index * width);
}

VECTOR void vec_store(void *array, size_t index, size_t width, vec v) {
  _mm512_storeu_si512((char *)array + index * width, v);
}

VECTOR unsigned lanes_below(size_t index, size_t count) {
  return _bzhi_u32(UINT32_MAX, count > index ? (unsigned)least_of(count - index, 32) : 0);
}

VECTOR vec vec_load_below(const void *array, size_t index, size_t count, vec rest, size_t width) {
  const void *at = (const void *)((uintptr_t)array + index * width);
  if (width == 2) return _mm512_mask_loadu_epi16(rest, lanes_below(index, count), at);
  return width == 4 ? _mm512_mask_loadu_epi32(rest, lanes_below(index, count), at)
                    : _mm512_mask_loadu_epi64(rest, lanes_below(index, count), at);
}

VECTOR void vec_store_below(void *array, size_t index, size_t count, size_t width, vec v) {
  void *at = (void *)((uintptr_t)array + index * width);
  if (width == 2)
    _mm512_mask_storeu_epi16(at, lanes_below(index, count), v);
  else if (width == 4)
    _mm512_mask_storeu_epi32(at, lanes_below(index, count), v);
  else
    _mm512_mask_storeu_epi64(at, lanes_below(index, count), v);
}

VECTOR vec vec_gather(const void *array, vec indices, size_t width) {
  return width == 4 ? _mm512_i32gather_epi32(indices, array, 4) : _mm512_i64gather_epi64(indices, array, 8);
}

VECTOR void vec_store_digits(uint16_t *digits, vec v, size_t width) {
  if (width == 4)
    _mm256_storeu_si256((__m256i *)digits, _mm512_cvtepi32_epi16(v));
  else
    _mm_storeu_si128((__m128i *)digits, _mm512_cvtepi64_epi16(v));
}

VECTOR vec vec_fill(uint64_t number, size_t width) {
  if (width == 2) return _mm512_set1_epi16((short)number);
  return width == 4 ? _mm512_set1_epi32((int)number) : _mm512_set1_epi64((long long)number);
}

VECTOR uint64_t vec_first(vec v, size_t width) { return width == 4 ? (uint32_t)v[0] : (uint64_t)v[0]; }

VECTOR bool vec_any(vec v) { return _mm512_test_epi32_mask(v, v) != 0; }

VECTOR vec vec_min(vec a, vec b, size_t width) {
  if (width == 2) return _mm512_min_epu16(a, b);
  return width == 4 ? _mm512_min_epu32(a, b) : _mm512_min_epu64(a, b);
}

VECTOR vec vec_max(vec a, vec b, size_t width) {
  if (width == 2) return _mm512_max_epu16(a, b);
  return width == 4 ? _mm512_max_epu32(a, b) : _mm512_max_epu64(a, b);
}

VECTOR vec vec_subtract(vec a, vec b, size_t width) {
  if (width == 2) return _mm512_sub_epi16(a, b);
  return width == 4 ? _mm512_sub_epi32(a, b) : _mm512_sub_epi64(a, b);
}

VECTOR vec vec_shift_down(vec v, vec by, size_t width) {
  return width == 4 ? _mm512_srlv_epi32(v, by) : _mm512_srlv_epi64(v, by);
}

VECTOR vec vec_bit_length(vec v, size_t width) {
  return vec_subtract(vec_fill(8 * width, width), width == 4 ? _mm512_lzcnt_epi32(v) : _mm512_lzcnt_epi64(v),
                      width);
}

VECTOR vec vec_sign(vec v, size_t width) {
  if (width == 2) return _mm512_srai_epi16(v, 15);
  return width == 4 ? _mm512_srai_epi32(v, 31) : _mm512_srai_epi64(v, 63);
}

VECTOR vec vec_clear_equal(vec v, vec unwanted, size_t width) {
  return width == 4 ? _mm512_maskz_mov_epi32(_mm512_cmpneq_epi32_mask(v, unwanted), v)
                    : _mm512_maskz_mov_epi64(_mm512_cmpneq_epi64_mask(v, unwanted), v);
}

VECTOR vec vec_multiply_halves(vec a, vec b) { return _mm512_mullo_epi32(a, b); }

/* With AVX-512 BW, GCC 12 takes a comparison's mask for a wider number, and may spill only its low bytes.
 * Hiding where the mask comes from makes it widen the mask properly. */
#define WIDENED_MASK(type, comparison)                                                                       \
  __extension__({                                                                                            \
    type mask = (comparison);                                                                                \
    __asm__("" : "+k"(mask));                                                                                \
    (unsigned)mask;                                                                                          \
  })

VECTOR unsigned vec_equal(vec a, vec b, size_t width) {
  if (width == 4) return WIDENED_MASK(__mmask16, _mm512_cmpeq_epi32_mask(a, b));
  return WIDENED_MASK(__mmask8, _mm512_cmpeq_epi64_mask(a, b));
}

VECTOR unsigned vec_above(vec a, vec b, size_t width) {
  if (width == 2) return WIDENED_MASK(__mmask32, _mm512_cmpgt_epu16_mask(a, b));
  if (width == 4) return WIDENED_MASK(__mmask16, _mm512_cmpgt_epu32_mask(a, b));
  return WIDENED_MASK(__mmask8, _mm512_cmpgt_epu64_mask(a, b));
}

VECTOR size_t lane_count(unsigned mask) { return __builtin_popcount(mask); }

VECTOR vec vec_select(vec v, unsigned mask, size_t width) {
  return width == 4 ? _mm512_mask_compress_epi32(v, mask, v) : _mm512_mask_compress_epi64(v, mask, v);
}

/* 0 to 31, in lanes of 2 bytes. */
VECTOR vec lane_numbers(void) {
  return _mm512_set_epi16(31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11,
                          10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

/* The one instruction of VBMI2, in assembly so that the other kernels still run without that extension. */
VECTOR vec compress_2_bytes(vec rest, __mmask32 mask, vec v) {
  __asm__("vpcompressw %1, %0%{%2%}" : "+v"(rest) : "v"(v), "Yk"(mask));
  return rest;
}

VECTOR vec vec_part(vec v, unsigned mask, size_t width) {
  if (width == 2)
    return compress_2_bytes(_mm512_permutexvar_epi16(~lane_numbers(), compress_2_bytes(v, mask, v)),
                            _knot_mask32(mask), v);
  if (width == 8) {
    const vec order = _mm512_set1_epi32((int)LANE_ORDERS[mask]);
    return _mm512_permutexvar_epi64(_mm512_srlv_epi64(order, _mm512_set_epi64(28, 24, 20, 16, 12, 8, 4, 0)),
                                    v);
  }
  const vec reversal = _mm512_set_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const vec back = _mm512_permutexvar_epi32(reversal, vec_select(v, mask, 4));
  return _mm512_mask_compress_epi32(back, _knot_mask16(mask), v);
}

VECTOR vec vec_zip(vec a, vec b, bool upper, size_t width) {
  const vec half = vec_fill(upper ? lanes(width) / 2 : 0, width);
  if (width == 2) {
    const vec lower = _mm512_srli_epi16(lane_numbers(), 1) | _mm512_set1_epi32(32 << 16);
    return _mm512_permutex2var_epi16(a, lower | half, b);
  }
  if (width == 8) return _mm512_permutex2var_epi64(a, _mm512_set_epi64(11, 3, 10, 2, 9, 1, 8, 0) | half, b);
  const vec lower = _mm512_set_epi32(23, 7, 22, 6, 21, 5, 20, 4, 19, 3, 18, 2, 17, 1, 16, 0);
  return _mm512_permutex2var_epi32(a, lower | half, b);
}

VECTOR vec vec_swap(vec v, size_t pattern, size_t width) {
  if (width == 2 && pattern == 1) return _mm512_rol_epi32(v, 16);
  if (width == 2 && pattern % 2) return _mm512_permutexvar_epi16(lane_numbers() ^ vec_fill(pattern, 2), v);
  const size_t quads = pattern * width / 4; /* the same exchange, of 4-byte lanes */
  if (quads == 0) return v;
  if (quads == 1) return _mm512_rol_epi64(v, 32);
  if (quads == 2) return _mm512_shuffle_epi32(v, _MM_PERM_BADC);
  if (quads == 3) return _mm512_shuffle_epi32(v, _MM_PERM_ABCD);
  const vec numbers = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  return _mm512_permutexvar_epi32(numbers ^ vec_fill(quads, 4), v);
}

/* Intel runs 512-bit minima and maxima on one port and logic on two, so the maximum is a ^ b ^ minimum. */
enum { XOR_OF_THREE = 0x96 };

VECTOR vec vec_other(vec a, vec b, vec chosen) {
  return _mm512_ternarylogic_epi32(b, a, chosen, XOR_OF_THREE);
}

VECTOR void vec_order(vec *low, vec *high, size_t width) {
  const vec least = vec_min(*low, *high, width);
  *high = vec_other(*low, *high, least);
  *low = least;
}

VECTOR vec vec_min_or_max(vec a, vec b, size_t bit, size_t width) {
  if (width == 2 && bit == 1) return _mm512_mask_max_epu16(vec_min(a, b, 2), 0xAAAAAAAA, a, b);
  const size_t quads = bit * width / 4;
  const __mmask16 upper = quads == 1 ? 0xAAAA : quads == 2 ? 0xCCCC : quads == 4 ? 0xF0F0 : 0xFF00;
  return _mm512_mask_ternarylogic_epi32(vec_min(a, b, width), upper, a, b, XOR_OF_THREE);
}

VECTOR void copy_short(char *to, const char *from, size_t bytes, size_t lines, bool may_overrun) {
#pragma GCC unroll 4
  for (size_t line = 0; line < lines; line++) {
    const size_t at = least_of(line * sizeof(vec), bytes);
    const __mmask64 wanted = _bzhi_u64(UINT64_MAX, (unsigned)least_of(bytes - at, sizeof(vec)));
    const vec v = _mm512_maskz_loadu_epi8(wanted, from + at);
    if (may_overrun)
      _mm512_storeu_si512(to + at, v);
    else
      _mm512_mask_storeu_epi8(to + at, wanted, v);
  }
}

VECTOR void stream_line(char *to, const char *from) {
  _mm512_stream_si512((void *)to, _mm512_load_si512(from));
}

VECTOR void stream_fence(void) { _mm_sfence(); }

#endif
