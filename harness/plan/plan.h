/* The list of cases that a run measures. */
#ifndef RADIXLAB_PLAN_PLAN_H
#define RADIXLAB_PLAN_PLAN_H

#include "axes.h"

/* A block size that `tune` found best. */
typedef struct winner {
  const radixlab_impl *impl;
  radixlab_key_type key_type;
  radixlab_value_type value_type;
  int begin_bit, end_bit;
  layout segments;
  size_t n;
  int block;
} winner;

typedef struct plan {
  const machine *machine;
  uint64_t seed;
  int shared_kib;  /* 0 for the card's own limit */
  winner *winners; /* stand in for the default block sizes */
  size_t winner_count;
  bench_case *cases; /* after plan_order(), in the order that they run */
  size_t count, capacity;
  void *outcomes;
  size_t outcome_bytes;
} plan;

/* Exits with a message if an axis has a bad value. */
void plan_add(plan *p, const sweep *s);

/* Sorts the cases and merges repeats. */
void plan_order(plan *p);

/* Keeps shard `index` of `shards`, counted from 1. Cases with the same keys go to one shard, so rivals
 * stay together. */
void plan_shard(plan *p, size_t index, size_t shards);

/* Of a sort that cannot run here, keeps one case to say so. */
void plan_trim_unavailable(plan *p);

/* Drops the cases whose sort does not take their layout, and those that would have a top-k sort everything.
 */
void plan_trim_mismatched(plan *p);

/* Gives each case its outcome, and ends those that are unavailable or unsupported. */
void plan_open(plan *p);
void plan_free(plan *p);

/* The first case after cases[first] that is not alike to that level. */
size_t plan_group_end(const plan *p, size_t first, likeness level);

/* Null if the case's implementation can run here. */
const char *plan_why_unavailable(const plan *p, const bench_case *c);
bool plan_is_all_unavailable(const plan *p);

#endif
