/* Bitonic sorting networks on vector registers. Word i is lane i % lanes of register i / lanes. With constant
 * sizes every loop here unrolls, which leaves straight code with no branch. */
#ifndef RADIXLAB_PARALLEL_KERNELS_NETWORK_H
#define RADIXLAB_PARALLEL_KERNELS_NETWORK_H

#include "kernels.h"

enum { MOST_REGISTERS = 16 };

/* Compares each word i with word i ^ pattern. The one whose number has `bit` set takes the larger. */
VECTOR void compare_words(vec *v, size_t registers, size_t pattern, size_t bit, size_t width) {
#pragma GCC unroll 16
  for (size_t r = 0; r < registers; r++) {
    const size_t partner = r ^ pattern / lanes(width);
    if (partner < r) continue;
    const vec swapped = vec_swap(v[partner], pattern % lanes(width), width);
    if (partner == r) {
      v[r] = vec_min_or_max(v[r], swapped, bit, width);
    } else {
      v[partner] = swapped; /* it need not be swapped back: a bitonic sequence reversed is still bitonic */
      vec_order(&v[r], &v[partner], width);
    }
  }
}

/* Sorts `count` words, a power of two. */
VECTOR void network(const char *from, char *to, size_t count, size_t width) {
  const size_t registers = count / lanes(width);
  vec v[MOST_REGISTERS];
#pragma GCC unroll 16
  for (size_t r = 0; r < registers; r++) v[r] = vec_load(from, r * lanes(width), width);
#pragma GCC unroll 7
  for (int level = 0; level < __builtin_ctzll(count); level++) {
    const size_t half = (size_t)1 << level;
    compare_words(v, registers, 2 * half - 1, half, width);
#pragma GCC unroll 6
    for (int step = 1; step <= level; step++) compare_words(v, registers, half >> step, half >> step, width);
  }
#pragma GCC unroll 16
  for (size_t r = 0; r < registers; r++) vec_store(to, r * lanes(width), width, v[r]);
}

VECTOR size_t largest_network(size_t width) { return least_of(NETWORK_KEYS, MOST_REGISTERS * lanes(width)); }

/* Sorts `count` words with the smallest network that holds them. The words that follow them in `from` must be
 * no smaller; they fill the network up, and are written after them if `to` has that much `room`. */
VECTOR void fitting_network(const char *from, char *to, size_t count, size_t room, size_t width) {
  _Alignas(CACHE_LINE) char overflow[NETWORK_KEYS * sizeof(uint64_t)];
  char *sorted = room < largest_network(width) ? overflow : to;
  if (count <= 16 || largest_network(width) == 16)
    network(from, sorted, 16, width);
  else if (count <= 32)
    network(from, sorted, 32, width);
  else if (count <= 64 || largest_network(width) == 64)
    network(from, sorted, 64, width);
  else
    network(from, sorted, NETWORK_KEYS, width);
  if (sorted != to) memcpy(to, sorted, count * width);
}

#endif
