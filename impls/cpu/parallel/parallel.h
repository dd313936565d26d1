/* What the files of `parallel` share. docs/cpu.md explains the sort. */
#ifndef RADIXLAB_PARALLEL_H
#define RADIXLAB_PARALLEL_H

#include "../pool.h"
#include "kernels.h"
#include "radixlab.h"
#include <stdatomic.h>

/* At least every second partition narrows the ranks by as many bits as the coarsest curve: see
 * piece.doubtful. */
enum { MOST_DEPTH = 2 * 64 / (LEAST_BUCKET_BITS / 2 + 1) };

/* One thread's part of the scratch. */
typedef struct worker {
  _Alignas(CACHE_LINE) word_space space;
  uint64_t *tags;
  outlets outlets[2]; /* for keys and for values */
  size_t *counts;     /* for each of SHARES_A_THREAD shares, of each bucket */
  size_t *starts;     /* for each depth, where the buckets start */
  survey surveyed;    /* of the shares that it took */
} worker;

typedef struct team {
  worker *workers;
  int size;
} team;

/* Keys that are in the right part of the array, but not yet in order. */
typedef struct piece {
  size_t begin, count;
  int side, depth;
  bool doubtful; /* a sample has already missed these keys, so the next partition does not rely on one */
  bool followed; /* the same thread sorts the next piece too */
} piece;

/* Pieces that the team has made and left for single members to sort. */
typedef struct backlog {
  team crew;
  size_t *starts; /* as a worker's, for the team's partitions */
  piece *pieces;
  size_t capacity, count, large;
  atomic_size_t turn;
} backlog;

/* One call of the sort. */
typedef struct sorter {
  const kernels *kernels;
  ranking ranking;
  bool stable; /* keys of equal rank can be told apart, by their values or their other bits */
  size_t count, value_width;
  size_t most_buckets;
  char *keys[2], *values[2]; /* the two sides: the input, and the second buffers */
  backlog *backlog;
  pool *threads;
  int home; /* the side that the result goes to */
} sorter;

static inline char *keys_of(const sorter *sort, piece part) {
  return sort->keys[part.side] + part.begin * sort->ranking.width;
}

static inline char *values_of(const sorter *sort, piece part) {
  return sort->value_width ? sort->values[part.side] + part.begin * sort->value_width : NULL;
}

static inline piece on_side(piece part, int side) {
  part.side = side;
  return part;
}

/* The bits of digit that cut `count` keys into buckets of the best size. Two threads may share an L2, so a
 * team takes the last bit only where that keeps the buckets well within a leaf. */
static inline int bucket_bits(size_t count, int threads) {
  const size_t wanted = most_of(count / BUCKET_KEYS, (size_t)threads * 8);
  const bool all_bits = threads == 1 || count >> (MOST_BUCKET_BITS - 1) > LEAF_KEYS / 2;
  return (int)least_of(most_of(bit_length(wanted - 1), LEAST_BUCKET_BITS), MOST_BUCKET_BITS - !all_bits);
}

/* The same for the groups of a leaf. */
static inline int group_bits(size_t count) {
  return (int)least_of(bit_length(count / GROUP_KEYS), MOST_GROUP_BITS);
}

/* parallel.c: sorts a validated job with the given kernels. */
void radixlab_cpu_sort(radixlab_job *job, const kernels *with);

/* pieces.c: sorts all keys, and sets sort->home. */
void radixlab_cpu_sort_all(sorter *sort, team crew);

/* passes.c: whole passes over a piece. */
survey radixlab_cpu_survey(const sorter *sort, team crew, piece part);
void radixlab_cpu_bring_home(const sorter *sort, team crew, piece part);
/* These two move the piece to the other side. `starts` gets rule.digits + 1 offsets within the piece. */
void radixlab_cpu_reverse(const sorter *sort, team crew, piece part);
void radixlab_cpu_partition(const sorter *sort, team crew, piece part, digit_rule rule, size_t *starts);

/* leaf.c: sorts at most LEAF_KEYS keys into their home. */
void radixlab_cpu_sort_leaf(const sorter *sort, worker *self, piece part);

#endif
