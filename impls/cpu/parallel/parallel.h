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

/* A key that occurs many times. */
typedef struct repeat {
  uint64_t key;
  size_t count, before; /* of this key, and of the repeated keys that sort before it */
} repeat;

/* One thread's part of the scratch. */
typedef struct worker {
  _Alignas(CACHE_LINE) word_space space;
  uint64_t *tags;
  outlets outlets[2]; /* for keys and for values */
  size_t *counts;     /* for each of SHARES_A_THREAD shares, of each bucket */
  size_t *starts;     /* for each depth, where the buckets start */
  survey surveyed;    /* of the shares that it took */
  repeat *repeats;    /* the rest is for tally.c */
  char *table;
  size_t *tallies; /* for each slot of the table */
  size_t kept;     /* the keys of its share that it did not count */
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
  bool lopsided; /* halving has failed on these keys, so a partition is next */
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
  bool stable;  /* keys of equal rank can be told apart, by their values or their other bits */
  size_t count; /* of the keys that are being shared out among the team */
  size_t value_width;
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

/* A piece of more keys than this takes the whole team. */
static inline size_t team_keys(const sorter *sort, team crew) {
  return most_of(sort->count / crew.size / TEAM_PART, LEAF_KEYS);
}

static inline size_t tally_samples(size_t count) {
  return least_of(count / TALLY_STRIDE, MOST_TALLY_SAMPLES);
}

static inline int table_bits(size_t repeats) {
  return repeats == 1 ? 0 : (int)least_of(bit_length(repeats) + TABLE_EXTRA_BITS, MOST_TABLE_BITS);
}

/* parallel.c: sorts a validated job with the given kernels. */
void radixlab_cpu_sort(radixlab_job *job, const kernels *with);

/* segments.c: sorts each of the job's segments. */
void radixlab_cpu_sort_segments(const sorter *sort, team crew, const radixlab_job *job);

/* pieces.c: these sort all keys into a home of their choice, a segment in the first buffers, and any piece.
 */
void radixlab_cpu_sort_all(sorter *sort, team crew);
void radixlab_cpu_sort_segment(const sorter *sort, team crew, piece part);
void radixlab_cpu_sort_piece(const sorter *sort, team crew, piece part);

/* tally.c: sorts keys alone in the first buffer if many repeat. Otherwise it returns false and leaves them.
 */
bool radixlab_cpu_sort_by_tally(const sorter *sort, team crew, piece whole);

/* passes.c: whole passes over a piece. */
survey radixlab_cpu_survey(const sorter *sort, team crew, piece part);
void radixlab_cpu_bring_home(const sorter *sort, team crew, piece part);
/* These two move the piece to the other side. `starts` gets rule.digits + 1 offsets within the piece. */
void radixlab_cpu_reverse(const sorter *sort, team crew, piece part);
void radixlab_cpu_partition(const sorter *sort, team crew, piece part, digit_rule rule, size_t *starts);

/* leaf.c: sorts at most LEAF_KEYS keys into their home. */
void radixlab_cpu_sort_leaf(const sorter *sort, worker *self, piece part, runs parts);
void radixlab_cpu_sort_words(const kernels *with, words all, word_space *space);

#endif
