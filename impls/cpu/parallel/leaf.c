/* Sorts a piece that fits in the cache. Every job comes down to sorting unsigned words: the encoded keys, or
 * where stability shows, tags that hold a key's rank above its position. */
#include "parallel.h"

/* Ties or bad luck can leave one half nearly all the words. The quicksort takes that, as it always ends. */
static void halve_run(const kernels *with, words all, run part, word_space *space) {
  const ranking plain = plain_ranking(all.width);
  const uint32_t lower = (uint32_t)with->halve(all.at + part.begin * all.width, part.count, &plain);
  const run halves[] = {{part.begin + lower, part.count - lower}, {part.begin, lower}};
  for (int i = 0; i < 2; i++)
    if (is_fair_half(halves[i].count, part.count))
      space->pending[space->pending_count++] = halves[i];
    else
      with->quick(all, halves[i], false, space);
}

/* Whether a counting sort would leave groups so large that halvings get there sooner. Those cost less with
 * more lanes: a counting sort is worth about seven of them with 16 lanes, and five with 8. */
static bool too_crowded(const kernels *with, words some, digit_rule rule) {
  const size_t lanes = with->vector_bytes / some.width;
  return crowding(some.at, some.count, plain_ranking(some.width), rule, PROBES) * lanes * lanes / 2 >
         some.count;
}

/* Reads all words only if a few of them are in order. Short runs do not repay even that. */
static bool is_in_order(const kernels *with, words some) {
  if (some.count < CURVE_KEYS) return false;
  const ranking plain = plain_ranking(some.width);
  return !survey_strided(some.at, ORDER_PROBES, sample_stride(some.count, ORDER_PROBES), plain).falls &&
         !with->survey(some.at, some.count, &plain).falls;
}

/* Sorts one run of the words, except for the parts that it adds to space->pending. */
static void sort_run(const kernels *with, words all, run part, word_space *space) {
  const words some = {all.at + part.begin * all.width, part.count, all.width};
  if (is_in_order(with, some)) return;
  if (some.count <= quick_keys(with->vector_bytes, some.width)) {
    with->quick(all, part, false, space);
    return;
  }
  const bool may_halve = halves_quickly(with, some.width);
  if (may_halve && some.count > COUNTING_KEYS) {
    halve_run(with, all, part, space);
    return;
  }
  const ranking plain = plain_ranking(some.width);
  const survey ranks = with->survey(some.at, some.count, &plain);
  if (!ranks.falls) return;
  const digit_rule rule =
      fitted_rule(some.at, some.count, plain, ranks, group_bits(some.count), MOST_GROUP_BITS);
  const bool exact = rule.shift == 0 && !rule.mantissa_bits;
  if (may_halve && !exact && too_crowded(with, some, rule)) {
    halve_run(with, all, part, space);
    return;
  }
  with->group(some, rule, space);
  if (exact)
    memcpy(some.at, space->spare, some.count * some.width);
  else
    with->finish(some, rule.digits, part.begin, space);
}

void radixlab_cpu_sort_words(const kernels *with, words all, word_space *space) {
  space->pending_count = 0;
  sort_run(with, all, (run){0, (uint32_t)all.count}, space);
  while (space->pending_count) sort_run(with, all, space->pending[--space->pending_count], space);
  space->upcoming = (next_leaf){0};
}

static void sort_keys(const sorter *sort, worker *self, piece part, runs parts) {
  const ranking *how = &sort->ranking;
  const words home = {keys_of(sort, on_side(part, sort->home)), part.count, how->width};
  const char *keys = keys_of(sort, part);
  if (parts.count) {
    /* Where several runs share a vector, each load would wait for the stores before it. */
    if (parts.count * sort->kernels->vector_bytes > part.count * how->width)
      keys = memcpy(self->space.spare, keys, part.count * how->width);
    sort->kernels->sort_runs(keys, home, parts, how, &self->space);
    return;
  }
  if (!how->plain || keys != home.at) sort->kernels->recode(keys, home.at, part.count, how, ENCODE);
  radixlab_cpu_sort_words(sort->kernels, home, &self->space);
  if (!how->plain) sort->kernels->recode(home.at, home.at, part.count, how, DECODE);
}

/* Where sorted tags tie in the bits that they had room for, sorts them again by the bits left out. */
static void break_ties(const sorter *sort, worker *self, piece part, run some, digit_rule rule) {
  const int index_bits = bit_length(part.count - 1);
  const size_t count = some.begin + some.count;
  uint64_t *tags = self->tags;
  for (size_t begin = some.begin, end = begin + 1; end < count; begin = end++) {
    while (end < count && (tags[begin] ^ tags[end]) >> index_bits == 0) end++;
    if (end - begin == 1) continue;
    for (size_t i = begin; i < end; i++) {
      const size_t index = tags[i] & low_bits(index_bits);
      const uint64_t rank = rank_at(keys_of(sort, part), index, sort->ranking, sort->ranking.width);
      tags[i] = ((rank - rule.low) & low_bits(rule.shift)) << index_bits | index;
    }
    radixlab_cpu_sort_words(sort->kernels, (words){(char *)&tags[begin], end - begin, sizeof *tags},
                            &self->space);
  }
}

SPECIALISED void gather_as(const char *from, char *to, const uint64_t *tags, size_t count, size_t width) {
  const uint64_t index_mask = low_bits(bit_length(count - 1));
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++)
    element_set(to, i, width, element_get(from, tags[i] & index_mask, width));
}

/* Puts elements in the order of the tags. `from` may be `to`. */
static void gather(const char *from, char *to, size_t count, size_t width, const worker *self) {
  /* Copying first also turns scattered reads of memory into one stream. */
  char *copy = memcpy(self->space.spare, from, count * width);
  if (width == 4)
    gather_as(copy, to, self->tags, count, 4);
  else
    gather_as(copy, to, self->tags, count, 8);
}

static void sort_stably(const sorter *sort, worker *self, piece part, runs parts) {
  const char *keys = keys_of(sort, part);
  const survey ranks = sort->kernels->survey(keys, part.count, &sort->ranking);
  if (!ranks.falls) {
    radixlab_cpu_bring_home(sort, (team){self, 1}, part);
    return;
  }
  const int index_bits = bit_length(part.count - 1);
  const digit_rule rule = {.low = ranks.low,
                           .shift = bit_length((ranks.high - ranks.low) >> (64 - index_bits))};
  const words tags = {(char *)self->tags, part.count, sizeof *self->tags};
  sort->kernels->tag(keys, part.count, &sort->ranking, rule, index_bits,
                     parts.count ? (uint64_t *)self->space.spare : self->tags);
  const uint32_t whole = (uint32_t)part.count;
  if (parts.count) {
    const ranking plain = plain_ranking(tags.width);
    sort->kernels->sort_runs(self->space.spare, tags, parts, &plain, &self->space);
  } else {
    radixlab_cpu_sort_words(sort->kernels, tags, &self->space);
    parts = (runs){&whole, 1};
  }
  for (uint32_t i = 0, begin = 0; rule.shift && i < parts.count; begin = parts.ends[i++])
    break_ties(sort, self, part, (run){begin, parts.ends[i] - begin}, rule);

  const piece home = on_side(part, sort->home);
  gather(keys, keys_of(sort, home), part.count, sort->ranking.width, self);
  if (sort->value_width)
    gather(values_of(sort, part), values_of(sort, home), part.count, sort->value_width, self);
}

void radixlab_cpu_sort_leaf(const sorter *sort, worker *self, piece part, runs parts) {
  const piece next = {.begin = part.begin + part.count, .side = part.side};
  self->space.upcoming = (next_leaf){0};
  if (part.followed)
    self->space.upcoming = (next_leaf){keys_of(sort, next), keys_of(sort, on_side(next, sort->home))};
  if (sort->stable)
    sort_stably(sort, self, part, parts);
  else
    sort_keys(sort, self, part, parts);
}
