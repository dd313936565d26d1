/* The top-down recursion: partitions a piece until its buckets fit in the cache. The whole team works on a
 * piece that would keep the others waiting if one member had it. All other pieces go to the backlog. */
#include "pieces.h"
#include "leaf.h"
#include "passes.h"

static void sort_piece(const sorter *sort, team crew, piece part);

/* Large pieces are claimed one by one, and small ones a few at a time. */
static void work_off_backlog(void *context, int member) {
  const sorter *sort = context;
  backlog *all = sort->backlog;
  for (;;) {
    const size_t turn = atomic_fetch_add_explicit(&all->turn, 1, memory_order_relaxed);
    const size_t begin = turn < all->large ? turn : all->large + (turn - all->large) * PIECES_A_TURN;
    const size_t end = least_of(begin + (turn < all->large ? 1 : PIECES_A_TURN), all->count);
    if (begin >= end) return;
    for (size_t i = begin; i < end; i++) {
      piece part = all->pieces[i];
      part.followed = i + 1 < end;
      sort_piece(sort, (team){&all->crew.workers[member], 1}, part);
    }
  }
}

static void clear_backlog(const sorter *sort) {
  backlog *all = sort->backlog;
  if (all->count) radixlab_pool_run(sort->threads, all->crew.size, work_off_backlog, (void *)sort);
  all->count = all->large = 0;
  all->turn = 0;
}

/* Large pieces go first, the largest foremost, so that all members finish at about the same time. */
static void add_to_backlog(const sorter *sort, piece part) {
  backlog *all = sort->backlog;
  if (all->count == all->capacity) clear_backlog(sort);
  size_t slot = all->count++;
  all->pieces[slot] = part;
  if (part.count <= sort->count / all->crew.size / LARGE_PART) return;
  all->pieces[slot] = all->pieces[all->large];
  for (slot = all->large++; slot > 0 && all->pieces[slot - 1].count < part.count; slot--)
    all->pieces[slot] = all->pieces[slot - 1];
  all->pieces[slot] = part;
}

/* Widens a rule to a power of two digits, on both sides, for the keys that a sample has missed. */
static digit_rule widened(digit_rule rule) {
  const int bits = bit_length(rule.digits - 1);
  const uint64_t below = (uint64_t)(((1U << bits) - rule.digits) / 2) << rule.shift;
  rule.low -= least_of(rule.low, below);
  rule.digits = 1U << bits;
  return rule;
}

/* Clusters leave most buckets empty and overfill the others, so they get a finer digit. */
static digit_rule partition_rule(const sorter *sort, team crew, piece part, survey ranks) {
  const char *keys = keys_of(sort, part);
  const int bits = bucket_bits(part.count, crew.size);
  const digit_rule rule = fitted_rule(keys, part.count, sort->ranking, ranks, bits, MOST_BUCKET_BITS);
  const size_t excess = crowding(keys, part.count, sort->ranking, rule, SAMPLE_KEYS) / CROWDED_BUCKET_KEYS;
  const int more_bits = (int)least_of(bits + bit_length(excess), MOST_BUCKET_BITS);
  return more_bits == bits ? rule
                           : fitted_rule(keys, part.count, sort->ranking, ranks, more_bits, MOST_BUCKET_BITS);
}

static void split(const sorter *sort, team crew, piece part, survey ranks, bool sampled) {
  digit_rule rule = partition_rule(sort, crew, part, ranks);
  if (sampled && !rule.mantissa_bits) rule = widened(rule);
  size_t *starts =
      (crew.size > 1 ? sort->backlog->starts : crew.workers->starts) + part.depth * (sort->most_buckets + 1);
  /* Only keys that another thread is changing can cause either. Any order will do for those. */
  if (part.depth == MOST_DEPTH || !radixlab_cpu_partition(sort, crew, part, rule, starts)) {
    radixlab_cpu_bring_home(sort, crew, part);
    return;
  }

  for (unsigned digit = 0; digit < rule.digits; digit++) {
    const bool doubtful = sampled && (digit == 0 || digit == rule.digits - 1);
    const piece bucket = {.begin = part.begin + starts[digit],
                          .count = starts[digit + 1] - starts[digit],
                          .side = moved_across(sort, part).side,
                          .depth = part.depth + 1,
                          .doubtful = doubtful,
                          .settled = is_exact(rule) && !doubtful,
                          .followed = starts[digit + 1] < part.count,
                          .keyless = !moves_keys(sort, part)};
    if (bucket.count == 0) continue;
    if (crew.size == 1 || bucket.count > team_keys(sort, crew))
      sort_piece(sort, crew, bucket);
    else
      add_to_backlog(sort, bucket);
  }
}

/* A pass that only reads or copies is over, for a small array, before the other threads have started. */
static team for_light_work(const sorter *sort, team crew) {
  return sort->count < LIGHT_KEYS ? (team){crew.workers, 1} : crew;
}

inspection radixlab_cpu_inspect(const sorter *sort, team crew, piece part) {
  const size_t stride = sample_stride(part.count, SAMPLE_KEYS);
  const survey sample = survey_strided(keys_of(sort, part), SAMPLE_KEYS, stride, sort->ranking);
  if (!part.doubtful && sample.rises && sample.falls) return (inspection){sample, true};
  return (inspection){radixlab_cpu_survey(sort, for_light_work(sort, crew), part), false};
}

static void halve(const sorter *sort, team crew, piece part) {
  piece half = on_side(part, part.side == INPUT ? sort->home : part.side);
  const size_t lower =
      sort->kernels->halve(keys_of(sort, part), keys_of(sort, half), part.count, &sort->ranking);
  const size_t counts[] = {lower, part.count - lower};
  for (int i = 0; i < 2; half.begin += counts[i++]) {
    half.count = counts[i];
    half.followed = part.followed || i == 0;
    half.lopsided = !is_fair_half(half.count, part.count);
    if (half.count) sort_piece(sort, crew, half);
  }
}

static void sort_inspected(const sorter *sort, team crew, piece part, inspection seen) {
  const survey ranks = seen.ranks;
  const team light = for_light_work(sort, crew);
  if (!ranks.falls) {
    radixlab_cpu_bring_home(sort, light, part);
  } else if (!ranks.rises && !sort->stable) {
    radixlab_cpu_reverse(sort, light, part);
    radixlab_cpu_bring_home(sort, light, moved_across(sort, part));
  } else if (is_for_halving(sort, crew, part)) {
    halve(sort, crew, part);
  } else {
    split(sort, crew, part, ranks, seen.sampled);
  }
}

static void sort_piece(const sorter *sort, team crew, piece part) {
  if (part.settled) {
    radixlab_cpu_bring_home(sort, for_light_work(sort, crew), part);
    return;
  }
  if (part.keyless) radixlab_cpu_fetch_keys(sort, crew, part);
  if (is_leaf(crew, part)) {
    radixlab_cpu_sort_leaf(sort, crew.workers, part, (runs){0});
    return;
  }
  sort_inspected(sort, crew, part, radixlab_cpu_inspect(sort, crew, part));
}

void radixlab_cpu_sort_inspected(const sorter *sort, team crew, piece part, inspection seen) {
  sort_inspected(sort, crew, part, seen);
  if (crew.size > 1) clear_backlog(sort);
}

void radixlab_cpu_sort_piece(const sorter *sort, team crew, piece part) {
  sort_piece(sort, part.count <= LEAF_KEYS ? (team){crew.workers, 1} : crew, part);
  if (crew.size > 1) clear_backlog(sort);
}
