#ifndef RADIXLAB_PARALLEL_PACK_H
#define RADIXLAB_PARALLEL_PACK_H

#include "sorter.h"

/* Short segments that lie anywhere, listed to share one leaf. */
typedef struct pack {
  size_t count; /* of the segments; empty ones are not listed */
  size_t longest;
  size_t places[PACK_RUNS];
  uint32_t ends[PACK_RUNS];
} pack;

/* Room for a pack's keys, or its values, end to end. */
typedef struct packed_array {
  _Alignas(CACHE_LINE) char at[SHORT_KEYS * sizeof(uint64_t) + (size_t)MOST_COPY_STEPS * CACHE_LINE];
} packed_array;

/* Lists segments from `first` on, while they fit and have at most `most_keys` each. Returns the next. */
size_t radixlab_cpu_list_pack(pack *some, const radixlab_job *job, size_t first, size_t end,
                              size_t most_keys);

/* Sorts each listed segment into the first buffers, and meanwhile fetches those of the next pack. */
void radixlab_cpu_sort_pack(const sorter *sort, worker *self, const pack *some, const pack *next);

static inline runs runs_of(const pack *some) { return (runs){some->ends, some->count, some->places}; }

static inline size_t packed_keys(const pack *some) { return some->count ? some->ends[some->count - 1] : 0; }

#endif
