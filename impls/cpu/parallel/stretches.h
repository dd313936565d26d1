#ifndef RADIXLAB_PARALLEL_STRETCHES_H
#define RADIXLAB_PARALLEL_STRETCHES_H

#include "segments.h"
#include "sorter.h"

/* The keys in all of a job's segments, and a bound on those in one. */
typedef struct extent {
  size_t total, longest;
} extent;

extent radixlab_cpu_extent(const radixlab_job *job);

/* Work on each segment of a job. */
typedef struct segment_work {
  const radixlab_job *job;
  extent keys;
  size_t long_keys; /* a segment of more keys than this is long */
  void *context;
  /* For each long segment in turn, with the threads free to help. */
  void (*on_long)(void *context, size_t index);
  /* For segments `first` to `end` - 1, on one member's thread. It must skip the long ones. */
  void (*on_stretch)(void *context, int member, size_t first, size_t end);
} segment_work;

void radixlab_cpu_deal_segments(const segment_work *work, pool *threads, int members);

/* A segment of more keys than this would hold up the others if one member had it. */
static inline size_t long_segment_keys(size_t total, int members) {
  return members == 1 ? total : most_of(total / members / TEAM_PART, TEAM_KEYS);
}

#endif
