#ifndef RADIXLAB_PARALLEL_SELECT_H
#define RADIXLAB_PARALLEL_SELECT_H

#include "arena.h"
#include "stretches.h"

/* Two arrays of keys and two of positions, in which to sort a sample and then the candidates. */
typedef struct candidates {
  side sides[2];
  size_t room;
} candidates;

/* The candidates of BLOCK_KEYS keys, which a team stores in whatever order it finds them. */
typedef struct block {
  size_t stored, ordered, count;
} block;

/* A selection's part of the scratch. */
typedef struct select_space {
  candidates *own;   /* for each member */
  size_t own_keys;   /* the longest segment that those serve */
  candidates shared; /* for longer ones */
  block *blocks;
  size_t position_width, most_sorted;
} select_space;

/* How many keys a sort of about the same work would have, for a selection from `total`. */
size_t radixlab_cpu_select_work(const radixlab_job *job, size_t total);

select_space radixlab_cpu_take_select_space(arena *from, const radixlab_job *job, int members);

/* The sorter must be a stable one for most_sorted keys, with positions as values and the keys as its input.
 */
void radixlab_cpu_select(const sorter *sort, team crew, const radixlab_job *job, extent keys,
                         const select_space *space);

#endif
