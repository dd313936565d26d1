/* The tuned CPU sort's entry: chooses the threads and the instruction set, and lays out the scratch. */
#include "parallel.h"
#include "arena.h"
#include "internal.h"
#include "routes.h"
#include "segmented.h"
#include "select.h"

static int team_size(const radixlab_job *job, size_t count) {
  if (count < TEAM_KEYS) return 1;
  return (int)least_of(least_of(threads_allowed(job), MOST_THREADS), count / THREAD_KEYS);
}

/* Rotates the codes so that minus infinity is the first, or in descending order the last. */
static void put_nans_last(ranking *how, const radixlab_job *job) {
  const size_t width = widened_bytes(how->width);
  const uint64_t step = UINT64_C(1) << padding_bits(how->width); /* from one key to the next */
  const uint64_t infinity = key_infinity(key_traits_of(job->key_type)) * step;
  const bool descending = job->order == RADIXLAB_DESCENDING;
  how->rotation =
      (recoded(infinity | word_sign_bit(width), *how, ENCODE, width) & -step) + (descending ? step : 0);
  if (descending)
    how->least = recoded(infinity, *how, ENCODE, width) - step;
  else
    how->most = recoded(infinity, *how, ENCODE, width) + step;
}

static ranking ranking_for(const radixlab_job *job) {
  static const radixlab_key_type widened[] = {
      [KEY_UNSIGNED] = RADIXLAB_U32, [KEY_SIGNED] = RADIXLAB_I32, [KEY_FLOAT] = RADIXLAB_F32};
  const key_traits key = key_traits_of(job->key_type);
  const key_order order =
      key_order_of(is_narrow(key.bytes) ? widened[key.reads_as] : job->key_type, job->order);
  const int bits = job->end_bit - job->begin_bit;
  ranking how = {.width = key.bytes,
                 .plain = !order.flip && !order.negative && !job_is_partial(job) && !is_narrow(key.bytes),
                 .order = order,
                 .most = UINT64_MAX,
                 .begin_bit = bits ? job->begin_bit + padding_bits(key.bytes) : 0,
                 .mask = low_bits(bits)};
  if (job->options & RADIXLAB_NANS_LAST) put_nans_last(&how, job);
  return how;
}

static sorter sorter_for(const radixlab_job *job, size_t count, int threads) {
  const bool one_leaf = threads == 1 && count <= LEAF_KEYS;
  const size_t value_width = radixlab_value_bytes(job->value_type);
  const bool only_values = job->options & RADIXLAB_ONLY_INDICES;
  return (sorter){
      .ranking = ranking_for(job),
      .stable = value_width || job_is_partial(job) || job->options & RADIXLAB_STABLE,
      .count = count,
      .only_values = only_values,
      .most_buckets = one_leaf ? 0 : (size_t)1 << MOST_BUCKET_BITS,
      .sides = {[FIRST] = {only_values ? job->keys_alt : job->keys, job->values, value_width},
                [SECOND] = {job->keys_alt, job->values_alt, job_alt_value_bytes(job)},
                [INPUT] = {(char *)job->keys_in, (char *)job->values_in, value_width}},
      .start = job_makes_output(job) ? INPUT : FIRST,
  };
}

static outlets take_outlets(arena *from, size_t buckets) {
  outlets out = {0};
  out.buffers = arena_take(from, buckets, OUTLET_BYTES);
  out.fill = arena_take(from, buckets, sizeof *out.fill);
  out.next = arena_take(from, buckets, sizeof *out.next);
  return out;
}

static worker take_worker(arena *from, const sorter *sort) {
  const size_t leaf = least_of(sort->count, LEAF_KEYS), buckets = sort->most_buckets,
               width = sort->ranking.width;
  worker one = {0};
  one.space.spare =
      arena_take(from, leaf + WINDOW_KEYS, sort->stable ? sizeof(uint64_t) : widened_bytes(width));
  one.space.digits = arena_take(from, leaf, sizeof *one.space.digits);
  one.space.ends =
      arena_take(from, (size_t)1 << curve_bits(group_bits(leaf), MOST_GROUP_BITS), sizeof *one.space.ends);
  one.space.pending = arena_take(from, leaf / WINDOW_KEYS, sizeof *one.space.pending);
  if (sort->stable) one.tags = arena_take(from, leaf, sizeof(uint64_t));
  if (is_narrow(width)) one.wide = arena_take(from, leaf, sizeof *one.wide);
  if (is_for_counting(sort, sort->count)) {
    one.tallies = arena_take(from, patterns_of(width), sizeof *one.tallies);
    one.starts = arena_take(from, patterns_of(width), sizeof *one.starts);
    return one;
  }
  if (!buckets) return one;
  one.outlets[0] = take_outlets(from, buckets);
  if (has_values(sort)) one.outlets[1] = take_outlets(from, buckets);
  one.counts = arena_take(from, SHARES_A_THREAD * buckets, sizeof *one.counts);
  one.starts = arena_take(from, MOST_DEPTH * (buckets + 1), sizeof *one.starts);
  if (sort->stable) return one;
  const size_t repeats = tally_samples(sort->count) / 2, slots = (size_t)1 << table_bits(repeats);
  one.repeats = arena_take(from, repeats, sizeof *one.repeats);
  one.table = arena_take(from, slots, width);
  one.tallies = arena_take(from, slots, sizeof *one.tallies);
  return one;
}

static backlog take_all(arena *from, const sorter *sort, int threads) {
  const team crew = {arena_take(from, threads, sizeof(worker)), threads};
  for (int member = 0; member < threads; member++) {
    const worker one = take_worker(from, sort);
    if (crew.workers) crew.workers[member] = one;
  }
  backlog all = {.crew = crew};
  if (threads == 1) return all;
  all.capacity = (size_t)BACKLOG_PARTITIONS << bucket_bits(sort->count, threads);
  all.pieces = arena_take(from, all.capacity, sizeof *all.pieces);
  all.starts = arena_take(from, MOST_DEPTH * (sort->most_buckets + 1), sizeof *all.starts);
  return all;
}

/* What sorts a selection's samples and candidates, whose places select.c fills in. */
static sorter selecting_sorter(const radixlab_job *job, const select_space *space) {
  const side unplaced = {.value_width = space->position_width};
  return (sorter){.ranking = ranking_for(job),
                  .stable = true,
                  .count = space->most_sorted,
                  .most_buckets = space->most_sorted <= LEAF_KEYS ? 0 : (size_t)1 << MOST_BUCKET_BITS,
                  .sides = {unplaced, unplaced, {(char *)job->keys_in, NULL, space->position_width}},
                  .start = INPUT};
}

/* What one call keeps in the scratch, and its sorter. */
typedef struct call {
  sorter sort;
  backlog pieces;
  select_space selecting;
} call;

/* For `count` keys in the job's segments. The scratch for job->count serves every smaller count. */
static call lay_out(arena *from, const radixlab_job *job, size_t count) {
  call all = {0};
  if (!job_selects(job)) {
    const int threads = team_size(job, count);
    all.sort = sorter_for(job, count, threads);
    all.pieces = take_all(from, &all.sort, threads);
    return all;
  }
  const int most_threads = team_size(job, radixlab_cpu_select_work(job, job->count));
  all.selecting = radixlab_cpu_take_select_space(from, job, most_threads);
  all.sort = selecting_sorter(job, &all.selecting);
  all.pieces = take_all(from, &all.sort, most_threads);
  all.pieces.crew.size = (int)least_of(most_threads, team_size(job, radixlab_cpu_select_work(job, count)));
  return all;
}

static radixlab_status scratch_bytes(const radixlab_job *job, size_t *bytes) {
  arena sizes = {0};
  lay_out(&sizes, job, job->count);
  *bytes = sizes.used;
  return RADIXLAB_OK;
}

void radixlab_cpu_sort(radixlab_job *job, const kernels *with) {
  const extent keys = radixlab_cpu_extent(job);
  call all = lay_out(&(arena){.base = job->scratch}, job, keys.total);
  const team crew = all.pieces.crew;
  pool helpers = pool_of(crew.size);
  sorter *sort = &all.sort;
  sort->kernels = with;
  sort->backlog = &all.pieces;
  sort->threads = &helpers;
  if (job_selects(job))
    radixlab_cpu_select(sort, crew, job, keys, &all.selecting);
  else if (job_may_end_in_second_buffers(job))
    radixlab_cpu_sort_all(sort, crew);
  else if (job_is_one_array(job))
    radixlab_cpu_sort_segment(sort, crew, (piece){.count = keys.total, .side = sort->start});
  else
    radixlab_cpu_sort_segments(sort, crew, job, keys);
  radixlab_pool_close(&helpers);
  if (sort->home == SECOND) job_swap_result(job);
}

static const kernels *best_kernels(void) {
#ifdef __x86_64__
  if (radixlab_cpu_avx512.usable()) return &radixlab_cpu_avx512;
  if (radixlab_cpu_avx2.usable()) return &radixlab_cpu_avx2;
#endif
  return &radixlab_cpu_portable;
}

static radixlab_status sort(radixlab_job *job) {
  /* The kernels tell only these widths apart. */
  const size_t width = radixlab_key_bytes(job->key_type);
  if (width != 1 && width != 2 && width != 4 && width != 8) return refuse_key_type(job);
  radixlab_cpu_sort(job, best_kernels());
  return RADIXLAB_OK;
}

static radixlab_status shape(const radixlab_job *job, radixlab_shape *found) {
  found->tiles[0] = WINDOW_KEYS;
  found->tiles[1] =
      quick_keys(best_kernels()->vector_bytes, widened_bytes(radixlab_key_bytes(job->key_type)));
  found->tiles[2] = LEAF_KEYS;
  found->tiles[3] = threads_allowed(job) > 1 ? TEAM_KEYS : 0;
  return RADIXLAB_OK;
}

const radixlab_impl radixlab_impl_parallel = {
    .size = sizeof(radixlab_impl),
    .name = "parallel",
    .summary = "the tuned CPU sort: a top-down partition, then buckets finished in the cache",
    .device = RADIXLAB_CPU,
    .key_types = EVERY_KEY_TYPE,
    .features = RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_THREADS |
                RADIXLAB_SEGMENTS | RADIXLAB_SEGMENT_ENDS | RADIXLAB_COUNT_AT | RADIXLAB_SELECTS |
                RADIXLAB_LEAN | RADIXLAB_TAKES_STABLE | TAKES_EVERY_OPTION,
    .scratch_bytes = scratch_bytes,
    .sort = sort,
    .shape = shape,
    .role = RADIXLAB_ROLE_TUNED,
};
