/* Sorting networks on vector registers. While they sort, word i is lane i / registers of register i %
 * registers, so that most comparisons are between whole registers and need no shuffle. With constant sizes
 * every loop here unrolls, which leaves straight code with no branch. */
#ifndef RADIXLAB_PARALLEL_KERNELS_NETWORK_H
#define RADIXLAB_PARALLEL_KERNELS_NETWORK_H

#include "kernels_ranks.h"

/* As many as the instruction set has. */
enum { MOST_REGISTERS = sizeof(vec) == 64 ? 32 : 16 };

/* Sorts each lane across the registers, by Batcher's odd-even merges. */
VECTOR void sort_lanes(vec *v, size_t registers, size_t width) {
#pragma GCC unroll 5
  for (int level = 0; level < __builtin_ctzll(registers); level++) {
#pragma GCC unroll 5
    for (int step = 0; step <= level; step++) {
      const size_t gap = (size_t)1 << (level - step);
#pragma GCC unroll 32
      for (size_t r = 0; r < registers - gap; r++)
        if ((r ^ (r + gap)) >> level <= 1 && (step == 0) == !(r & gap)) vec_order(&v[r], &v[r + gap], width);
    }
  }
}

/* A bitonic merge of neighbouring sorted runs that each fill `half` lanes of all registers. */
VECTOR void merge_lanes(vec *v, size_t registers, size_t half, size_t width) {
#pragma GCC unroll 16
  for (size_t r = 0; r < (registers + 1) / 2; r++) {
    const vec mine = v[r], mirrored = vec_swap(v[registers - 1 - r], 2 * half - 1, width);
    v[r] = vec_min_or_max(mine, mirrored, half, width);
    if (registers > 1) v[registers - 1 - r] = vec_swap(vec_other(mine, mirrored, v[r]), 2 * half - 1, width);
  }
#pragma GCC unroll 4
  for (int step = 1; step <= __builtin_ctzll(half); step++) {
#pragma GCC unroll 32
    for (size_t r = 0; r < registers; r++)
      v[r] = vec_min_or_max(v[r], vec_swap(v[r], half >> step, width), half >> step, width);
  }
#pragma GCC unroll 5
  for (int step = 1; step <= __builtin_ctzll(registers); step++) {
#pragma GCC unroll 32
    for (size_t r = 0; r < registers; r++)
      if (r & registers >> step) vec_order(&v[r ^ registers >> step], &v[r], width);
  }
}

/* Puts word i in lane i % lanes of register i / lanes, as it is in memory. */
VECTOR void transpose(vec *v, size_t registers, size_t width) {
#pragma GCC unroll 5
  for (int round = 0; round < __builtin_ctzll(registers); round++) {
    vec zipped[MOST_REGISTERS];
#pragma GCC unroll 32
    for (size_t r = 0; r < registers; r++)
      zipped[r] = vec_zip(v[r / 2], v[(r + registers) / 2], r % 2, width);
#pragma GCC unroll 32
    for (size_t r = 0; r < registers; r++) v[r] = zipped[r];
  }
}

VECTOR size_t registers_for(size_t size, size_t width) { return most_of(size / lanes(width), 1); }

/* Sorts the first `size` words in the registers, a power of two. */
VECTOR void sort_registers(vec *v, size_t size, size_t width) {
  const size_t registers = registers_for(size, width);
  const int levels = __builtin_ctzll(size / registers);
  sort_lanes(v, registers, width);
#pragma GCC unroll 5
  for (int level = 0; level < levels; level++) merge_lanes(v, registers, (size_t)1 << level, width);
  if (lanes(width) > 1) transpose(v, registers, width);
}

VECTOR void recode_registers(vec *v, size_t registers, const ranking *how, recoding way, size_t width) {
  if (!how) return;
  if (how->order.negative) {
#pragma GCC unroll 32
    for (size_t r = 0; r < registers; r++) v[r] = vec_recoded(v[r], *how, way, width);
  } else {
#pragma GCC unroll 32
    for (size_t r = 0; r < registers; r++) v[r] ^= vec_fill(how->order.flip, width);
  }
}

/* Sorts `count` words, which are at most `size` and more than half of it. `from` may be `to`. Given a
 * ranking, it encodes them as they are loaded and decodes them as they are stored. */
VECTOR void network(const char *from, char *to, size_t count, const ranking *how, size_t size, size_t width) {
  const size_t registers = registers_for(size, width), each = lanes(width);
  const vec ones = vec_fill(UINT64_MAX, width), last = how ? vec_recoded(ones, *how, DECODE, width) : ones;
  vec v[MOST_REGISTERS];
#pragma GCC unroll 32
  for (size_t r = 0; r < registers; r++)
    v[r] = r < registers / 2 ? vec_load(from, r * each, width)
                             : vec_load_below(from, r * each, count, last, width);
  recode_registers(v, registers, how, ENCODE, width);
  sort_registers(v, size, width);
  recode_registers(v, registers, how, DECODE, width);
#pragma GCC unroll 32
  for (size_t r = 0; r < registers; r++)
    if (r < registers / 2)
      vec_store(to, r * each, width, v[r]);
    else
      vec_store_below(to, r * each, count, width, v[r]);
}

/* Sorts exactly `size` words, and so needs no masks, which some processors are slow to store with. */
VECTOR void full_network(const char *from, char *to, size_t size, size_t width) {
  const size_t registers = registers_for(size, width);
  vec v[MOST_REGISTERS];
#pragma GCC unroll 32
  for (size_t r = 0; r < registers; r++) v[r] = vec_load(from, r * lanes(width), width);
  sort_registers(v, size, width);
#pragma GCC unroll 32
  for (size_t r = 0; r < registers; r++) vec_store(to, r * lanes(width), width, v[r]);
}

VECTOR size_t largest_network(size_t width) { return MOST_REGISTERS * lanes(width); }

/* Sorts at most largest_network() words, with the smallest network that holds them. */
VECTOR void fitting_network_as(const char *from, char *to, size_t count, const ranking *how, size_t width) {
  const size_t most = largest_network(width);
  if (most >= 1024 && count > 512)
    network(from, to, count, how, 1024, width);
  else if (most >= 512 && count > 256)
    network(from, to, count, how, 512, width);
  else if (most >= 256 && count > 128)
    network(from, to, count, how, 256, width);
  else if (most >= 128 && count > 64)
    network(from, to, count, how, 128, width);
  else if (most >= 64 && count > 32)
    network(from, to, count, how, 64, width);
  else if (most >= 32 && count > 16)
    network(from, to, count, how, 32, width);
  else if (count > 8)
    network(from, to, count, how, 16, width);
  else if (count > 4)
    network(from, to, count, how, 8, width);
  else if (count > 2)
    network(from, to, count, how, 4, width);
  else if (count > 0)
    network(from, to, count, how, 2, width);
}

static TARGET __attribute__((noinline)) void fitting_network(const char *from, char *to, size_t count,
                                                             const ranking *how, size_t width) {
  if (width == 4)
    fitting_network_as(from, to, count, how, 4);
  else if (is_2_bytes(width))
    fitting_network_as(from, to, count, how, 2);
  else
    fitting_network_as(from, to, count, how, 8);
}

#endif
