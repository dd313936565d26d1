/* A plain radix select. It counts digits as the sort does, but from the most significant one down, and moves
 * no key: after each count it follows only the digit that holds the wanted place. */
#include "serial_select.h"
#include "elements.h"
#include "key_order.h"
#include <stdbool.h>

enum { DIGIT_BITS = 8, BASE = 1 << DIGIT_BITS };

/* A segment, and how to read its keys as ranks. */
typedef struct ranked {
  const char *keys;
  size_t count, key_bytes;
  key_order order;
  uint64_t infinity; /* a float's pattern for it if NaNs go last, else 0 */
  uint64_t mask;     /* of the job's bit range */
} ranked;

static inline uint64_t rank_of(ranked in, uint64_t key) {
  if (in.infinity) key = key_with_one_nan(in.order, key, in.infinity);
  return key_rank(in.order, key, in.key_bytes) & in.mask;
}

/* A boundary in the stable order. Before it come all keys of a lower rank, and the first `ties` of this one.
 */
typedef struct cut {
  uint64_t rank;
  size_t ties;
} cut;

/* Finds the cut that has `before` keys before it, one digit of its rank at a time. */
static cut find_cut(ranked in, size_t before) {
  if (before == 0) return (cut){0, 0};
  uint64_t rank = 0, known = 0; /* the digits found so far, and their bits */
  for (int shift = 8 * (int)in.key_bytes - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
    /* Count: of the keys that start with those digits, how many go on with each digit. */
    size_t counts[BASE] = {0};
    for (size_t i = 0; i < in.count; i++) {
      const uint64_t candidate = rank_of(in, element_get(in.keys, i, in.key_bytes));
      if ((candidate & known) == rank) counts[(candidate >> shift) % BASE]++;
    }

    /* Skip the digits whose keys all come before the cut. */
    uint64_t digit = 0;
    for (; digit < BASE - 1 && counts[digit] <= before; digit++) before -= counts[digit];
    rank |= digit << shift;
    known |= (uint64_t)(BASE - 1) << shift;
  }
  return (cut){rank, before};
}

/* Call it for each key in input order: it uses up the cut's ties. */
static bool comes_before(cut *boundary, uint64_t rank) {
  if (rank != boundary->rank || !boundary->ties) return rank < boundary->rank;
  boundary->ties--;
  return true;
}

void radixlab_serial_pick(const radixlab_job *job, segment part, size_t count, void *keys, void *positions) {
  const key_traits type = key_traits_of(job->key_type);
  const int bits = job->end_bit - job->begin_bit;
  const ranked in = {.keys = (const char *)job->keys_in + part.begin * type.bytes,
                     .count = part.count,
                     .key_bytes = type.bytes,
                     .order = key_order_of(job->key_type, job->order),
                     .infinity = job->options & RADIXLAB_NANS_LAST ? key_infinity(type) : 0,
                     .mask = bits ? UINT64_MAX >> (64 - bits) << job->begin_bit : 0};
  const size_t value_bytes = radixlab_value_bytes(job->value_type);

  /* The wanted keys lie between two cuts. */
  cut start = find_cut(in, job->first), end = find_cut(in, job->first + count);
  for (size_t i = 0, picked = 0; picked < count; i++) {
    const uint64_t key = element_get(in.keys, i, in.key_bytes), rank = rank_of(in, key);
    const bool before_start = comes_before(&start, rank), before_end = comes_before(&end, rank);
    /* If another thread has changed the keys, too few may lie there. The last ones then make up the count. */
    if ((before_start || !before_end) && in.count - i > count - picked) continue;
    element_set(keys, picked, in.key_bytes, key);
    if (value_bytes) element_set(positions, picked, value_bytes, i);
    picked++;
  }
}
