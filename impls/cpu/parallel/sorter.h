/* The types that the files of `parallel` share. docs/cpu.md explains the sort. */
#ifndef RADIXLAB_PARALLEL_SORTER_H
#define RADIXLAB_PARALLEL_SORTER_H

#include "../pool.h"
#include "../threads.h"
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
  char *tags;
  uint32_t *wide;     /* a leaf of narrow keys, widened */
  outlets outlets[2]; /* for keys and for values */
  size_t *counts;     /* for each of SHARES_A_THREAD shares, of each bucket */
  size_t *starts;     /* for each depth, where the buckets start; narrow.c has one for each pattern */
  survey surveyed;    /* of the shares that it took */
  repeat *repeats;    /* the rest is for tally.c */
  char *table;
  size_t *tallies; /* for each slot of the table, or each pattern of a narrow key */
  size_t kept;     /* the keys of its share that it did not count */
} worker;

typedef struct team {
  worker *workers;
  int size;
} team;

/* Where keys can be. INPUT is only read: it is a const input, or the keys of an argsort, which have no values
 * yet. */
enum { FIRST, SECOND, INPUT, SIDES };

typedef struct side {
  char *keys, *values;
  size_t value_width;
} side;

/* Keys that are in the right part of the array, but not yet in order. */
typedef struct piece {
  size_t begin, count;
  int side, depth;
  bool doubtful; /* a sample has already missed these keys, so the next partition does not rely on one */
  bool settled;  /* they all have one rank */
  bool lopsided; /* halving has failed on these keys, so a partition is next */
  bool followed; /* the same thread sorts the next piece too */
  bool keyless;  /* only its values are in place: see moves_keys() */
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
  bool stable;      /* keys of equal rank can be told apart, by their values or their other bits */
  size_t count;     /* of the keys that are being shared out among the team */
  bool only_values; /* the sorted keys are not wanted, so FIRST and SECOND share one array of keys */
  size_t most_buckets;
  side sides[SIDES];
  backlog *backlog;
  pool *threads;
  int start, home; /* the sides that the keys come from, and that the result goes to */
} sorter;

static inline bool has_values(const sorter *sort) { return sort->sides[FIRST].value_width; }

static inline char *keys_of(const sorter *sort, piece part) {
  return sort->sides[part.side].keys + part.begin * sort->ranking.width;
}

static inline char *values_of(const sorter *sort, piece part) {
  const side on = sort->sides[part.side];
  return on.values ? on.values + part.begin * on.value_width : NULL;
}

/* An argsort's positions are those within the sorter's sides, which segmented.c moves to each segment. */
static inline value_source source_of(const sorter *sort, piece part) {
  return (value_source){values_of(sort, part), sort->sides[part.side].value_width, part.begin};
}

static inline piece on_side(piece part, int side) {
  part.side = side;
  return part;
}

/* Where a pass that cannot work in place moves a piece. */
static inline piece moved_across(const sorter *sort, piece part) {
  if (sort->only_values) return on_side(part, part.side == SECOND ? FIRST : SECOND);
  return on_side(part, sort->sides[part.side].keys == sort->sides[FIRST].keys ? SECOND : FIRST);
}

/* Between two sides that share their keys, a partition moves only the values. Those are positions, so a
 * bucket that needs its keys can fetch them from the input. */
static inline bool moves_keys(const sorter *sort, piece part) {
  return !sort->only_values || part.side == INPUT;
}

static inline piece equal_share(piece whole, int share, int shares) {
  const size_t begin = share_start(whole.count, share, shares),
               end = share_start(whole.count, share + 1, shares);
  return (piece){.begin = whole.begin + begin, .count = end - begin, .side = whole.side};
}

static inline size_t patterns_of(size_t width) { return (size_t)1 << 8 * width; }

/* Other narrow keys alone are few enough for a leaf. */
static inline bool is_for_counting(const sorter *sort, size_t count) {
  const size_t width = sort->ranking.width;
  return is_narrow(width) && !sort->stable && count > (width == 1 ? FEW_BYTES : LEAF_KEYS);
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

static inline bool is_leaf(team crew, piece part) { return crew.size == 1 && part.count <= LEAF_KEYS; }

#endif
