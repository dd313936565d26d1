/* The top-down recursion: partitions a piece until its buckets fit in the cache, and shares the buckets out.
 */
#include "parallel.h"
#include <stdatomic.h>

/* A piece that has been partitioned. */
typedef struct buckets {
  const sorter *sort;
  team crew;
  piece whole;
  const size_t *starts;
  unsigned count;
  bool sampled;
  atomic_size_t next_stripe;
} buckets;

static void sort_piece(const sorter *sort, team crew, piece part);

static piece bucket_at(const buckets *all, unsigned index) {
  return (piece){.begin = all->whole.begin + all->starts[index],
                 .count = all->starts[index + 1] - all->starts[index],
                 .side = !all->whole.side,
                 .depth = all->whole.depth + 1,
                 .doubtful = all->sampled && (index == 0 || index == all->count - 1)};
}

/* Whether the others would be left waiting if one member had this bucket. */
static bool needs_team(const buckets *all, piece bucket) {
  const size_t members = all->crew.size;
  return members > 1 && bucket.count > most_of(all->whole.count / (4 * members), TEAM_KEYS);
}

/* Members claim stripes of the piece in turn, and sort the buckets that start in them. */
static void sort_stripes(void *context, int member) {
  buckets *all = context;
  const team alone = {&all->crew.workers[member], 1};
  const size_t stripe =
      all->whole.count / (all->crew.size == 1 ? 1 : (size_t)all->crew.size * STRIPES_A_THREAD) + 1;
  for (unsigned index = 0; index < all->count;) {
    const size_t begin = stripe * atomic_fetch_add_explicit(&all->next_stripe, 1, memory_order_relaxed);
    for (; index < all->count && all->starts[index] < begin + stripe; index++) {
      piece bucket = bucket_at(all, index);
      bucket.followed = all->starts[index + 1] < begin + stripe;
      if (all->starts[index] >= begin && bucket.count && !needs_team(all, bucket))
        sort_piece(all->sort, alone, bucket);
    }
  }
}

/* Widens a rule to all of its 2^bits digits, on both sides, for the keys that a sample has missed. */
static digit_rule widened(digit_rule rule, int bits) {
  const uint64_t below = (uint64_t)(((1U << bits) - rule.digits) / 2) << rule.shift;
  rule.low -= least_of(rule.low, below);
  rule.digits = 1U << bits;
  return rule;
}

static void split(const sorter *sort, team crew, piece part, survey ranks, bool sampled) {
  const int bits = bucket_bits(part.count, crew.size);
  const digit_rule rule = sampled ? widened(rule_covering(ranks, bits), bits) : rule_covering(ranks, bits);
  size_t *starts = crew.workers[0].starts + part.depth * (sort->most_buckets + 1);
  radixlab_cpu_partition(sort, crew, part, rule, starts);

  buckets all = {
      .sort = sort, .crew = crew, .whole = part, .starts = starts, .count = rule.digits, .sampled = sampled};
  radixlab_cpu_together(crew, sort_stripes, &all);
  for (unsigned index = 0; index < all.count; index++)
    if (needs_team(&all, bucket_at(&all, index))) sort_piece(sort, crew, bucket_at(&all, index));
}

/* Surveys a sample if that is enough, and all keys if they may be in order already. */
static survey inspect(const sorter *sort, team crew, piece part, bool *sampled) {
  const size_t stride = (part.count / SAMPLE_KEYS - 1) | 1; /* odd, to keep out of step with periodic keys */
  const survey sample = survey_strided(keys_of(sort, part), SAMPLE_KEYS, stride, sort->ranking);
  *sampled = !part.doubtful && sample.rises && sample.falls;
  return *sampled ? sample : radixlab_cpu_survey(sort, crew, part);
}

static void sort_inspected(const sorter *sort, team crew, piece part, survey ranks, bool sampled) {
  if (!ranks.falls) {
    radixlab_cpu_bring_home(sort, crew, part);
  } else if (!ranks.rises && !sort->stable) {
    radixlab_cpu_reverse(sort, crew, part);
    radixlab_cpu_bring_home(sort, crew, on_side(part, !part.side));
  } else {
    split(sort, crew, part, ranks, sampled);
  }
}

static bool is_leaf(team crew, piece part) { return crew.size == 1 && part.count <= LEAF_KEYS; }

static void sort_piece(const sorter *sort, team crew, piece part) {
  if (is_leaf(crew, part)) {
    radixlab_cpu_sort_leaf(sort, crew.workers, part);
    return;
  }
  bool sampled = false;
  const survey ranks = inspect(sort, crew, part, &sampled);
  sort_inspected(sort, crew, part, ranks, sampled);
}

/* Home is where the first partition leaves the keys, so that most leaves write to lines that they have just
 * read. */
void radixlab_cpu_sort_all(sorter *sort, team crew) {
  const piece all = {.count = sort->count};
  if (is_leaf(crew, all)) {
    radixlab_cpu_sort_leaf(sort, crew.workers, all);
    return;
  }
  bool sampled = false;
  const survey ranks = inspect(sort, crew, all, &sampled);
  sort->home = ranks.falls;
  sort_inspected(sort, crew, all, ranks, sampled);
}
