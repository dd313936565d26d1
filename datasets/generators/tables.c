/* Synthetic columns of a database: integers with nulls, and the times of events. */
#include "generator.h"

/* Null is the type's least key. An unsigned type's values lie around the middle of its range. */
void fill_nullable(const generator *g, uint64_t first, uint64_t *out) {
  const int64_t reach = g->width == 8 ? 50 : 5000;
  const uint64_t null = key_at_place(g->type, 0), zero = key_at_place(g->type, UINT64_C(1) << 63);
  draw_batch(g->seed, 0, first, 32, out);
  for (size_t i = 0; i < BATCH; i++) {
    const int64_t value = (int64_t)below(out[i] << 32, 2 * (uint64_t)reach + 1) - reach;
    const uint64_t key =
        type_is_float(g->type) ? real_to_bits(g->type, (double)value) : zero + (uint64_t)value;
    out[i] = out[i] % 4 == 0 ? null : key;
  }
}

/* Each burst lasts a power of two of nanoseconds, from 4 ms to 1 s, and is densest at its start. */
void fill_bursts(const generator *g, uint64_t first, uint64_t *out) {
  enum { BURSTS = 200, SHORTEST_BITS = 22, LONGEST_BITS = 30 };
  _Static_assert(2 * BURSTS <= BATCH, "a burst takes two constants: its start and its length");
  const uint64_t second = 1000000000, day = 86400 * second, midnight = 20089 * day; /* 1 January 2025 */
  const uint64_t tick = g->width < 32 ? day >> (g->width - 1) : 100000;
  draw_batch(g->seed, 0, first, 64, out);
  for (size_t i = 0; i < BATCH; i++) {
    const uint64_t *burst = &g->constants[2 * below(out[i], BURSTS)], u = out[i] & UINT32_MAX;
    const uint64_t start = below(burst[0], day - (UINT64_C(1) << LONGEST_BITS));
    const uint64_t length_bits = SHORTEST_BITS + below(burst[1], LONGEST_BITS - SHORTEST_BITS + 1);
    const uint64_t time = start + (u * u >> (64 - length_bits));
    out[i] = key_of_number(g->type, g->width == 64 ? midnight + time : time / tick);
  }
}
