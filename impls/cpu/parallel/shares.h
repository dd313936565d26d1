/* Deals the shares of a pass to a team whose members run at different speeds, as they do on a shared machine.
 * A member works through consecutive shares for as long as it can, since starting elsewhere has a cost. */
#ifndef RADIXLAB_PARALLEL_SHARES_H
#define RADIXLAB_PARALLEL_SHARES_H

#include "tuning.h"
#include <stdatomic.h>
#include <stdbool.h>

enum { NO_SHARE = -1 };

typedef struct shares {
  int count;
  atomic_bool taken[MOST_THREADS * SHARES_A_THREAD];
} shares;

static inline int middle_of_longest_gap(shares *all) {
  int middle = NO_SHARE, longest = 0;
  for (int share = 0, gap = 0; share < all->count; share++) {
    gap = atomic_load_explicit(&all->taken[share], memory_order_relaxed) ? 0 : gap + 1;
    if (gap <= longest) continue;
    longest = gap;
    middle = share - (gap - 1) / 2;
  }
  return middle;
}

/* Takes the wanted share if it is free, and otherwise starts on half of what the slowest member has left. */
static inline int claim_share(shares *all, int wanted) {
  int share = wanted < all->count ? wanted : middle_of_longest_gap(all);
  while (share != NO_SHARE && atomic_exchange_explicit(&all->taken[share], true, memory_order_relaxed))
    share = middle_of_longest_gap(all);
  return share;
}

#endif
