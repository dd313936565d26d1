/* Selection in one read. A sorted sample gives two bounds that very likely enclose the wanted keys. One pass
 * counts the keys below the bounds and keeps those between them, the candidates, and only those are sorted.
 * Bounds compare positions where ranks tie, so equal keys are no harder than distinct ones. */
#include "select.h"
#include "../selection.h"
#include "../serial_select.h"
#include "leaf.h"
#include "margins.h"
#include "pack.h"
#include "routes.h"

static size_t longest_possible(const radixlab_job *job) {
  return job->row_length ? least_of(job->row_length, job->count) : job->count;
}

size_t radixlab_cpu_select_work(const radixlab_job *job, size_t total) {
  const size_t segments = job_segment_count(job);
  return least_of(total, total / SIFTED_A_SORTED + segments * job->k +
                             least_of(segments, total / UNSAMPLED_KEYS + 1) * UNSAMPLED_KEYS);
}

static candidates take_candidates(arena *from, const radixlab_job *job, size_t longest,
                                  size_t position_width) {
  candidates some = {.room = candidate_room(longest, job->first, job->k)};
  for (int i = 0; i < 2; i++) {
    some.sides[i].keys = arena_take(from, some.room, radixlab_key_bytes(job->key_type));
    some.sides[i].values = arena_take(from, some.room, position_width);
    some.sides[i].value_width = position_width;
  }
  return some;
}

select_space radixlab_cpu_take_select_space(arena *from, const radixlab_job *job, int members) {
  const size_t longest = longest_possible(job);
  select_space space = {
      .own = arena_take(from, members, sizeof *space.own),
      .own_keys = least_of(longest, long_segment_keys(job->count, members)),
      .position_width = longest > UINT32_MAX ? 8 : 4,
      .most_sorted = most_of(candidate_room(longest, job->first, job->k), least_of(job->count, SHORT_KEYS))};
  for (int member = 0; member < members; member++) {
    const candidates some = take_candidates(from, job, space.own_keys, space.position_width);
    if (space.own) space.own[member] = some;
  }
  if (members == 1 || longest <= TEAM_KEYS) return space;
  space.shared = take_candidates(from, job, longest, space.position_width);
  space.blocks = arena_take(from, longest / BLOCK_KEYS + 1, sizeof *space.blocks);
  return space;
}

/* The keys that come before a cut are those of a lower rank, and those of its rank at a lower position. */
typedef struct cut {
  uint64_t rank;
  size_t position;
} cut;

/* The selection from one segment. */
typedef struct search {
  sorter sort; /* its input is the segment, and its other sides hold the candidates */
  team crew;
  block *blocks;
  size_t room;
  slice wanted;
  cut low, high; /* the candidates lie between these */
  atomic_size_t below, found;
} search;

static void sort_candidates(const search *one, size_t count) {
  const team crew = {one->crew.workers, count < TEAM_KEYS ? 1 : one->crew.size};
  radixlab_cpu_sort_segment(&one->sort, crew, (piece){.count = count});
}

SPECIALISED void sample_as(const search *one, int stride_bits, uint64_t random, size_t width) {
  const side to = one->sort.sides[FIRST];
  const char *keys = one->sort.sides[INPUT].keys;
  const size_t samples = one->wanted.count >> stride_bits;
  for (size_t i = 0; i < samples; i++) {
    random = random * UINT64_C(6364136223846793005) + 1; /* Knuth's multiplier; the top bits are the best */
    const size_t position = i << stride_bits | random >> (64 - stride_bits);
    element_set(to.keys, i, width, element_get(keys, position, width));
    element_set(to.values, i, to.value_width, position);
  }
}

static cut cut_before_sample(const search *one, size_t index) {
  const side sample = one->sort.sides[FIRST];
  return (cut){rank_at(sample.keys, index, one->sort.ranking, one->sort.ranking.width),
               element_get(sample.values, index, sample.value_width)};
}

static void choose_bounds(search *one, int stride_bits, double margin, uint64_t seed) {
  const size_t samples = one->wanted.count >> stride_bits, width = one->sort.ranking.width;
  const trim off = trim_for(one->wanted, stride_bits, margin);
  if (width == 4)
    sample_as(one, stride_bits, seed, 4);
  else if (width == 8)
    sample_as(one, stride_bits, seed, 8);
  else
    sample_as(one, stride_bits, seed, width);
  sort_candidates(one, samples);
  one->low = off.low ? cut_before_sample(one, off.low - 1) : (cut){0, 0};
  one->high = off.high ? cut_before_sample(one, samples - off.high) : (cut){one->sort.ranking.mask, SIZE_MAX};
}

/* Between the cuts' positions, each cut comes down to a bound on the ranks alone. */
static void sift_block(const search *one, size_t start, size_t end, sieve *through) {
  const ranking *how = &one->sort.ranking;
  const char *keys = one->sort.sides[INPUT].keys + start * how->width;
  for (size_t at = start, stop; at < end; at = stop) {
    const bool ties_are_below = at < one->low.position, ties_are_above = at >= one->high.position;
    stop = least_of(ties_are_below ? least_of(end, one->low.position) : end,
                    ties_are_above ? end : one->high.position);
    through->low = one->low.rank + ties_are_below;
    through->high = one->high.rank - ties_are_above;
    /* Where that step would leave the range of the ranks, all keys lie on one side. */
    if (ties_are_below && one->low.rank == how->mask)
      through->below += stop - at;
    else if (!ties_are_above || one->high.rank > 0)
      one->sort.kernels->sift(keys, at - start, stop - start, how, through);
  }
}

SPECIALISED void fetch_as(const char *keys, const sieve *sifted, char *restrict to, size_t width) {
  for (size_t i = 0; i < sifted->found; i++)
    element_set(to, i, width, element_get(keys, sifted->places[i], width));
}

SPECIALISED void number_as(size_t start, const sieve *sifted, char *restrict to, size_t width) {
  for (size_t i = 0; i < sifted->found; i++) element_set(to, i, width, start + sifted->places[i]);
}

static void store_candidates(const sorter *sort, size_t start, const sieve *sifted, piece to) {
  const size_t width = sort->ranking.width;
  const char *keys = sort->sides[INPUT].keys + start * width;
  if (width == 4)
    fetch_as(keys, sifted, keys_of(sort, to), 4);
  else if (width == 8)
    fetch_as(keys, sifted, keys_of(sort, to), 8);
  else
    fetch_as(keys, sifted, keys_of(sort, to), width);
  if (sort->sides[to.side].value_width == 4)
    number_as(start, sifted, values_of(sort, to), 4);
  else
    number_as(start, sifted, values_of(sort, to), 8);
}

static int share_count(const search *one) {
  return one->crew.size == 1 ? 1 : one->crew.size * SHARES_A_THREAD;
}

static size_t block_count(const search *one) { return (one->wanted.count + BLOCK_KEYS - 1) / BLOCK_KEYS; }

static size_t first_block(const search *one, int share) {
  if (one->crew.size == 1) return share * block_count(one); /* short rows would notice the divisions */
  return share_start(block_count(one), share, share_count(one));
}

static void sift_share(void *context, int share) {
  search *one = context;
  uint16_t places[BLOCK_KEYS + WINDOW_KEYS];
  sieve through = {.places = places};
  for (size_t i = first_block(one, share), end = first_block(one, share + 1); i < end; i++) {
    through.found = 0;
    sift_block(one, i * BLOCK_KEYS, least_of((i + 1) * BLOCK_KEYS, one->wanted.count), &through);
    const piece to = {.begin = through.found ? atomic_fetch_add(&one->found, through.found) : 0,
                      .side = one->crew.size == 1 ? FIRST : SECOND};
    if (to.begin + through.found > one->room) return;
    store_candidates(&one->sort, i * BLOCK_KEYS, &through, to);
    if (to.side == SECOND) one->blocks[i] = (block){.stored = to.begin, .count = through.found};
  }
  one->below += through.below;
}

static void order_share(void *context, int share) {
  const search *one = context;
  const sorter *sort = &one->sort;
  for (size_t i = first_block(one, share), end = first_block(one, share + 1); i < end; i++) {
    const block some = one->blocks[i];
    const piece from = {.begin = some.stored, .side = SECOND}, to = {.begin = some.ordered, .side = FIRST};
    memcpy(keys_of(sort, to), keys_of(sort, from), some.count * sort->ranking.width);
    memcpy(values_of(sort, to), values_of(sort, from), some.count * sort->sides[FIRST].value_width);
  }
}

/* Leaves the candidates on the first side in input order, unless they overflow it or miss a wanted key. */
static bool find_candidates(search *one) {
  atomic_init(&one->below, 0);
  atomic_init(&one->found, 0);
  radixlab_pool_run(one->sort.threads, share_count(one), sift_share, one);
  if (one->found > one->room || one->below > one->wanted.first || one->below + one->found < one->wanted.end)
    return false;
  if (one->crew.size == 1) return true;
  for (size_t i = 0, total = 0; i < block_count(one); total += one->blocks[i++].count)
    one->blocks[i].ordered = total;
  radixlab_pool_run(one->sort.threads, share_count(one), order_share, one);
  return true;
}

/* Sorts some of the segment's keys onto the first side, and returns where the wanted ones start there. */
static size_t sort_enough(search *one, const radixlab_job *job, segment part) {
  const int stride_bits = best_stride_bits(one->wanted);
  if (part.count <= one->room && keys_to_sort(one->wanted, stride_bits) > part.count - part.count / 4) {
    const team crew = {one->crew.workers, part.count < TEAM_KEYS ? 1 : one->crew.size};
    radixlab_cpu_sort_segment(&one->sort, crew, (piece){.count = part.count, .side = INPUT});
    return one->wanted.first;
  }
  for (size_t try = 0; try < sizeof MARGINS / sizeof *MARGINS; try++) {
    choose_bounds(one, stride_bits, MARGINS[try], (2 * part.begin + try + 1) * HASH_FACTORS);
    if (!find_candidates(one)) continue;
    sort_candidates(one, one->found);
    return one->wanted.first - one->below;
  }
  /* The keys were made to mislead both samples, or they are changing. A radix select needs no luck. */
  const side to = one->sort.sides[FIRST];
  radixlab_job numbered = *job;
  numbered.value_type = to.value_width == 4 ? RADIXLAB_VALUES_U32 : RADIXLAB_VALUES_U64;
  radixlab_serial_pick(&numbered, part, one->wanted.end - one->wanted.first, to.keys, to.values);
  sort_candidates(one, one->wanted.end - one->wanted.first);
  return 0;
}

typedef struct selector {
  const sorter *sort;
  const radixlab_job *job;
  team crew;
  const select_space *space;
  size_t long_keys;
} selector;

static void write_selection(const selector *all, selection out, side sorted, size_t first) {
  const size_t width = all->sort->ranking.width;
  if (out.keys) memcpy(out.keys, sorted.keys + first * width, out.count * width);
  if (out.positions)
    copy_values(values_after((value_source){.at = sorted.values, .width = sorted.value_width}, first),
                out.positions, out.count, radixlab_value_bytes(all->job->value_type));
}

static void select_from(const selector *all, size_t index, team crew, const candidates *some) {
  const segment part = job_segment(all->job, index);
  const selection out = selection_of(all->job, index, part.count);
  selection_pad(all->job, out);
  if (!out.count) return;
  search one = {.sort = *all->sort,
                .crew = crew,
                .blocks = all->space->blocks,
                .room = some->room,
                .wanted = {part.count, all->job->first, all->job->first + out.count}};
  one.sort.sides[FIRST] = some->sides[0];
  one.sort.sides[SECOND] = some->sides[1];
  one.sort.sides[INPUT].keys += part.begin * one.sort.ranking.width;
  write_selection(all, out, some->sides[0], sort_enough(&one, all->job, part));
}

/* Writes the selections of segments `first` to `end` - 1, whose keys lie end to end and have sorted tags. */
SPECIALISED void write_by_tags(const radixlab_job *given, size_t first, size_t end, const char *keys,
                               words tags, size_t width) {
  const radixlab_job job = *given; /* so that the stores below do not force its members to be read again */
  const size_t value_width = radixlab_value_bytes(job.value_type);
  const uint64_t index_mask = tag_index_mask(tags);
  for (size_t i = first, begin = 0; i < end; i++) {
    const size_t count = job_segment(&job, i).count, wanted = selected_count(&job, count);
    if (wanted < job.k) selection_pad(given, selection_of(given, i, count));
    for (size_t j = 0; j < wanted; j++) {
      const size_t index = element_get(tags.at, begin + job.first + j, tags.width) & index_mask;
      if (job.keys) element_set(job.keys, i * job.k + j, width, element_get(keys, index, width));
      if (value_width) element_set(job.values, i * job.k + j, value_width, index - begin);
    }
    begin += count;
  }
}

/* Orders short segments from `first` on as one leaf, as many as fit, and returns the next. */
static size_t select_from_short_segments(const selector *all, worker *self, size_t first, size_t end) {
  pack some;
  packed_array copy;
  const size_t next = radixlab_cpu_list_pack(&some, all->job, first, end, UNSAMPLED_KEYS);
  if (!some.count) {
    for (size_t i = first; i < next; i++) selection_pad(all->job, selection_of(all->job, i, 0));
    return next;
  }
  const size_t width = all->sort->ranking.width;
  sorter packed = *all->sort;
  side *input = &packed.sides[INPUT];
  if (job_has_ends(all->job)) {
    packed.kernels->pack(input->keys, copy.at, runs_of(&some), some.longest, width);
    input->keys = copy.at;
  } else {
    input->keys += some.places[0] * width;
  }
  const words tags =
      radixlab_cpu_order_leaf(&packed, self, (piece){.count = packed_keys(&some), .side = INPUT},
                              (runs){.ends = some.ends, .count = some.count});
  if (width == 4)
    write_by_tags(all->job, first, next, input->keys, tags, 4);
  else
    write_by_tags(all->job, first, next, input->keys, tags, width);
  return next;
}

static void select_from_stretch(void *context, int member, size_t first, size_t end) {
  const selector *all = context;
  worker *self = &all->crew.workers[member];
  for (size_t i = first; i < end;) {
    const size_t count = job_segment(all->job, i).count;
    if (count <= UNSAMPLED_KEYS) {
      i = select_from_short_segments(all, self, i, end);
      continue;
    }
    if (count <= all->long_keys) select_from(all, i, (team){self, 1}, &all->space->own[member]);
    i++;
  }
}

static void select_from_long_segment(void *context, size_t index) {
  const selector *all = context;
  select_from(all, index, all->crew, &all->space->shared);
}

void radixlab_cpu_select(const sorter *sort, team crew, const radixlab_job *job, extent keys,
                         const select_space *space) {
  selector all = {sort, job, crew, space,
                  least_of(space->own_keys, long_segment_keys(keys.total, crew.size))};
  const segment_work work = {job, keys, all.long_keys, &all, select_from_long_segment, select_from_stretch};
  radixlab_cpu_deal_segments(&work, sort->threads, crew.size);
}
