/* Lets short segments that are not neighbours share a leaf: its set-up, its tags and its gather. */
#include "pack.h"
#include "leaf.h"
#include "segments.h"

size_t radixlab_cpu_list_pack(pack *some, const radixlab_job *job, size_t first, size_t end,
                              size_t most_keys) {
  const radixlab_job own = *job; /* so that the stores below do not force its members to be read again */
  size_t listed = 0, keys = 0, longest = 0;
  for (; first < end && listed < PACK_RUNS; first++) {
    const segment one = job_segment(&own, first);
    if (one.count > most_keys || keys + one.count > SHORT_KEYS) break;
    keys += one.count;
    longest = most_of(longest, one.count);
    some->places[listed] = one.begin;
    some->ends[listed] = (uint32_t)keys;
    listed += one.count > 0;
  }
  some->count = listed;
  some->longest = longest;
  return first;
}

static next_runs to_fetch(const sorter *sort, const pack *next) {
  next_runs ahead = {.parts = runs_of(next), .least_keys = least_of(next->longest, STEADY_FETCH_KEYS)};
  const side from = sort->sides[sort->start], home = sort->sides[FIRST];
  const char *const arrays[] = {from.keys, sort->only_values || home.keys == from.keys ? NULL : home.keys,
                                home.values, from.values == home.values ? NULL : from.values};
  for (size_t i = 0, listed = 0; i < 4; i++) {
    if (!arrays[i] || (i >= 2 && !has_values(sort))) continue;
    ahead.arrays[listed].at = arrays[i];
    ahead.arrays[listed++].width = i < 2 ? sort->ranking.width : home.value_width;
  }
  return ahead;
}

static void sort_copy(const sorter *sort, worker *self, const pack *some) {
  const side from = sort->sides[sort->start], home = sort->sides[FIRST];
  const bool numbered = has_values(sort) && !from.values;
  packed_array keys, values;
  sort->kernels->pack(from.keys, keys.at, runs_of(some), some->longest, sort->ranking.width);
  if (has_values(sort) && !numbered)
    sort->kernels->pack(from.values, values.at, runs_of(some), some->longest, home.value_width);
  sorter packed = *sort;
  packed.sides[FIRST] = (side){keys.at, values.at, home.value_width};
  packed.sides[INPUT] = (side){keys.at, NULL, home.value_width};
  radixlab_cpu_sort_leaf(&packed, self, (piece){.count = packed_keys(some), .side = numbered ? INPUT : FIRST},
                         (runs){.ends = some->ends, .count = some->count});
  if (!sort->only_values)
    sort->kernels->unpack(keys.at, home.keys, runs_of(some), some->longest, sort->ranking.width);
  if (has_values(sort))
    sort->kernels->unpack(values.at, home.values, runs_of(some), some->longest, home.value_width);
}

/* The kernels sort whole keys alone wherever they lie. Other keys are packed, sorted and copied back. */
void radixlab_cpu_sort_pack(const sorter *sort, worker *self, const pack *some, const pack *next) {
  if (!some->count) return;
  const next_runs ahead = to_fetch(sort, next);
  /* The hardware keeps up with the shortest. */
  self->space.upcoming_runs = next->longest > UNFETCHED_KEYS ? &ahead : NULL;
  if (sort->stable || leaf_widens(sort))
    sort_copy(sort, self, some);
  else
    radixlab_cpu_sort_leaf(sort, self, (piece){.count = packed_keys(some), .side = sort->start},
                           runs_of(some));
  self->space.upcoming_runs = NULL;
}
