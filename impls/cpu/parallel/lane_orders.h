/* For each mask of eight lanes, the shuffle that puts its lanes behind the others and otherwise keeps their
 * order: four bits for each place, holding the lane that goes there. */
#ifndef RADIXLAB_PARALLEL_LANE_ORDERS_H
#define RADIXLAB_PARALLEL_LANE_ORDERS_H

#include <stdint.h>

#define LANE_PLACE(m, i)                                                                                     \
  ((m) >> (i)&1 ? 8 - __builtin_popcount((m) >> (i)) : (i)-__builtin_popcount((m) % (1 << (i))))
#define LANE(m, i) ((uint32_t)(i) << 4 * LANE_PLACE(m, i))
#define ORDER(m) (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
#define ORDERS_4(m) ORDER(m), ORDER((m) + 1), ORDER((m) + 2), ORDER((m) + 3)
#define ORDERS_16(m) ORDERS_4(m), ORDERS_4((m) + 4), ORDERS_4((m) + 8), ORDERS_4((m) + 12)
#define ORDERS_64(m) ORDERS_16(m), ORDERS_16((m) + 16), ORDERS_16((m) + 32), ORDERS_16((m) + 48)

static const uint32_t LANE_ORDERS[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};

#endif
