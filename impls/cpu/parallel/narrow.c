/* Sorts whole keys of 1 or 2 bytes alone. They have so few bit patterns that counting them is sorting them:
 * one pass counts each pattern, and another writes the patterns out in order. Where that table is
 * most of the work, a quicksort on wide vectors takes over. */
#include "narrow.h"

typedef struct histogram {
  const sorter *sort;
  team crew;
  piece whole;
  size_t patterns;
  size_t *ends; /* for each place in the order of the patterns, where its keys end in the result */
} histogram;

/* The pattern at a place in the order: its code is the place, widened like a key. */
SPECIALISED uint64_t pattern_at(ranking how, size_t place, size_t width) {
  return recoded(place << padding_bits(width), how, DECODE, 4) >> padding_bits(width);
}

/* Neighbouring bytes go to different tables, or each addition to a frequent one would wait for the last. */
static void count_bytes(const unsigned char *keys, size_t count, size_t *counts) {
  size_t tables[BYTE_TABLES][UINT8_MAX + 1] = {{0}}, i = 0;
  for (; i + BYTE_TABLES <= count; i += BYTE_TABLES)
    for (size_t table = 0; table < BYTE_TABLES; table++) tables[table][keys[i + table]]++;
  for (; i < count; i++) tables[0][keys[i]]++;
  for (size_t table = 0; table < BYTE_TABLES; table++)
    for (size_t key = 0; key <= UINT8_MAX; key++) counts[key] += tables[table][key];
}

static void count_share(void *context, int member) {
  const histogram *all = context;
  const piece some = equal_share(all->whole, member, all->crew.size);
  const char *keys = keys_of(all->sort, some);
  size_t *counts = memset(all->crew.workers[member].tallies, 0, all->patterns * sizeof *counts);
  if (all->sort->ranking.width == 1) {
    count_bytes((const unsigned char *)keys, some.count, counts);
    return;
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < some.count; i++) counts[element_get(keys, i, 2)]++;
}

/* Adds up a share of the patterns in the first member's table. */
static void add_up_share(void *context, int member) {
  const histogram *all = context;
  const size_t begin = share_start(all->patterns, member, all->crew.size);
  const size_t end = share_start(all->patterns, member + 1, all->crew.size);
  size_t *totals = all->crew.workers->tallies;
  for (int other = 1; other < all->crew.size; other++)
    for (size_t key = begin; key < end; key++) totals[key] += all->crew.workers[other].tallies[key];
}

/* Runs are written in whole blocks, at least one even if they are empty, which saves a mispredicted branch on
 * short ones. The next run overwrites the excess. */
SPECIALISED void write_runs(const histogram *all, char *result, size_t at, size_t end, size_t width) {
  const size_t block_keys = RUN_BLOCK_BYTES / width;
  const ranking how = all->sort->ranking;
  const size_t *ends = all->ends;
  size_t place = 0;
  while (ends[place] < at) place++;
  for (; at < end; place++) {
    const size_t run_end = least_of(ends[place], end);
    const uint64_t key = pattern_at(how, place, width);
    while (at + block_keys <= end) {
      for (size_t i = 0; i < block_keys; i++) element_set(result + at * width, i, width, key);
      at += block_keys;
      if (at >= run_end) break;
    }
    for (; at < run_end; at++) element_set(result, at, width, key);
    at = run_end;
  }
}

static void write_share(void *context, int member) {
  const histogram *all = context;
  char *result = keys_of(all->sort, on_side(all->whole, FIRST));
  const size_t begin = share_start(all->whole.count, member, all->crew.size);
  const size_t end = share_start(all->whole.count, member + 1, all->crew.size);
  if (all->sort->ranking.width == 1)
    write_runs(all, result, begin, end, 1);
  else
    write_runs(all, result, begin, end, 2);
}

/* The keys are too many for a leaf's spare words, so the second buffer stands in. */
static void quicksort(const sorter *sort, piece whole) {
  const ranking how = unwidened_coding(sort->ranking);
  const uint32_t end = (uint32_t)whole.count;
  const words result = {keys_of(sort, on_side(whole, FIRST)), whole.count, how.width};
  const word_space space = {.spare = keys_of(sort, on_side(whole, SECOND))};
  sort->kernels->sort_runs(keys_of(sort, whole), result, (runs){.ends = &end, .count = 1}, &how, &space);
}

void radixlab_cpu_sort_narrow(const sorter *sort, team crew, piece whole) {
  if (sort->ranking.width == 2 && whole.count <= QUICK_KEYS_32_LANES && sort->kernels->takes_2_bytes()) {
    quicksort(sort, whole);
    return;
  }
  crew.size = (int)least_of(crew.size, most_of(whole.count / COUNTING_THREAD_KEYS, 1));
  histogram all = {sort, crew, whole, patterns_of(sort->ranking.width), crew.workers->starts};
  radixlab_pool_run(sort->threads, crew.size, count_share, &all);
  radixlab_pool_run(sort->threads, crew.size, add_up_share, &all);
  const ranking how = sort->ranking;
  size_t total = 0;
  for (size_t place = 0; place < all.patterns; place++)
    all.ends[place] = total += crew.workers->tallies[pattern_at(how, place, how.width)];
  radixlab_pool_run(sort->threads, crew.size, write_share, &all);
}
