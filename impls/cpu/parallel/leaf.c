/* Sorts a piece that fits in the cache. Every job comes down to sorting unsigned words: the encoded keys, or
 * where stability shows, tags that hold a key's rank above its position. */
#include "leaf.h"
#include "passes.h"

/* Ties or bad luck can leave one half nearly all the words. The quicksort takes that, as it always ends. */
static void halve_run(const kernels *with, words all, run part, word_space *space) {
  const ranking plain = plain_ranking(all.width);
  char *const at = all.at + part.begin * all.width;
  const uint32_t lower = (uint32_t)with->halve(at, at, part.count, &plain);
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
  const bool exact = is_exact(rule);
  if (may_halve && !exact && too_crowded(with, some, rule)) {
    if (some.count <= CROWDED_QUICK_KEYS)
      with->quick(all, part, false, space);
    else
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

/* The piece's keys as words of 4 or 8 bytes. */
static const char *widened_keys(const sorter *sort, worker *self, piece part) {
  if (!is_narrow(sort->ranking.width)) return keys_of(sort, part);
  sort->kernels->widen(keys_of(sort, part), self->wide, part.count, sort->ranking.width);
  return (const char *)self->wide;
}

static void sort_keys(const sorter *sort, worker *self, piece part, runs parts) {
  const bool widened = leaf_widens(sort);
  const ranking how = widened ? widened_ranking(sort->ranking) : unwidened_coding(sort->ranking);
  char *const home = keys_of(sort, on_side(part, sort->home));
  const words all = {widened ? (char *)self->wide : home, part.count, how.width};
  const char *keys = widened ? widened_keys(sort, self, part) : keys_of(sort, part);
  /* On 32 lanes the quicksort beats a counting sort for a whole leaf. */
  const uint32_t whole = (uint32_t)part.count;
  if (!parts.count && all.width == 2) parts = (runs){.ends = &whole, .count = 1};
  if (parts.count) {
    /* Where several runs share a vector, each load would wait for the stores before it. */
    if (keys == all.at && !parts.places && parts.count * sort->kernels->vector_bytes > part.count * how.width)
      keys = memcpy(self->space.spare, keys, part.count * how.width);
    sort->kernels->sort_runs(keys, all, parts, &how, &self->space);
  } else {
    if (!how.plain || keys != all.at) sort->kernels->recode(keys, all.at, part.count, &how, ENCODE);
    radixlab_cpu_sort_words(sort->kernels, all, &self->space);
    if (!how.plain) sort->kernels->recode(all.at, all.at, part.count, &how, DECODE);
  }
  if (widened) sort->kernels->narrow(self->wide, home, part.count, sort->ranking.width);
}

/* Where sorted tags tie in the bits that they had room for, sorts them again by the bits left out. Only keys
 * and tags of 8 bytes come to this. */
static void break_ties(const sorter *sort, worker *self, piece part, run some, digit_rule rule) {
  const int index_bits = bit_length(part.count - 1);
  const size_t count = some.begin + some.count;
  uint64_t *tags = (uint64_t *)self->tags;
  for (size_t begin = some.begin, end = begin + 1; end < count; begin = end++) {
    while (end < count && (tags[begin] ^ tags[end]) >> index_bits == 0) end++;
    if (end - begin == 1) continue;
    for (size_t i = begin; i < end; i++) {
      const size_t index = tags[i] & low_bits(index_bits);
      const uint64_t rank = rank_at(keys_of(sort, part), index, sort->ranking, 8);
      tags[i] = ((rank - rule.low) & low_bits(rule.shift)) << index_bits | index;
    }
    radixlab_cpu_sort_words(sort->kernels, (words){(char *)&tags[begin], end - begin, sizeof *tags},
                            &self->space);
  }
}

/* Returns the piece's tags in order. They take 4 bytes where that is enough, which sorts twice as fast. */
static words sorted_tags(const sorter *sort, worker *self, piece part, runs parts, const char *keys,
                         survey ranks) {
  const ranking how = widened_ranking(sort->ranking);
  const int index_bits = bit_length(part.count - 1), bits = bit_length(ranks.high - ranks.low) + index_bits;
  const digit_rule rule = {.low = ranks.low, .shift = bits > 64 ? bits - 64 : 0};
  const words tags = {self->tags, part.count, bits <= 32 ? 4 : 8};
  sort->kernels->tag(keys, &how, rule, index_bits,
                     (words){parts.count ? self->space.spare : tags.at, tags.count, tags.width});
  const uint32_t whole = (uint32_t)part.count;
  if (parts.count) {
    const ranking plain = plain_ranking(tags.width);
    sort->kernels->sort_runs(self->space.spare, tags, parts, &plain, &self->space);
  } else {
    radixlab_cpu_sort_words(sort->kernels, tags, &self->space);
    parts = (runs){.ends = &whole, .count = 1};
  }
  for (uint32_t i = 0, begin = 0; rule.shift && i < parts.count; begin = parts.ends[i++])
    break_ties(sort, self, part, (run){begin, parts.ends[i] - begin}, rule);
  return tags;
}

/* With no `from` it writes the positions themselves. */
SPECIALISED void gather_by(const char *from, char *restrict to, words tags, size_t tag_width, size_t width) {
  const uint64_t index_mask = tag_index_mask(tags);
  if (!is_narrow(width) && !from) {
    for (size_t i = 0; i < tags.count; i++)
      element_set(to, i, width, element_get(tags.at, i, tag_width) & index_mask);
    return;
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < tags.count; i++)
    element_set(to, i, width, element_get(from, element_get(tags.at, i, tag_width) & index_mask, width));
}

SPECIALISED void gather_as(const char *from, char *to, words tags, size_t width) {
  if (tags.width == 4)
    gather_by(from, to, tags, 4, width);
  else
    gather_by(from, to, tags, 8, width);
}

/* Puts elements in the order of the tags. */
static void gather(const char *from, char *to, words tags, size_t width) {
  if (width == 8)
    gather_as(from, to, tags, 8);
  else if (width == 4)
    gather_as(from, to, tags, 4);
  else if (width == 2)
    gather_as(from, to, tags, 2);
  else
    gather_as(from, to, tags, 1);
}

/* It gathers from a copy, which lets it work in place, and turns scattered reads of memory into one stream.
 */
static void gather_home(const sorter *sort, worker *self, piece part, words tags) {
  const piece home = on_side(part, sort->home);
  const size_t key_width = sort->ranking.width, value_width = sort->sides[home.side].value_width;
  char *const copy = self->space.spare;
  if (!sort->only_values)
    gather(memcpy(copy, keys_of(sort, part), part.count * key_width), keys_of(sort, home), tags, key_width);
  if (!value_width) return;
  const value_source values = source_of(sort, part);
  if (values.at) copy_values(values, copy, part.count, value_width);
  gather(values.at ? copy : NULL, values_of(sort, home), tags, value_width);
}

/* Turns positions within a leaf into positions within its segments. */
SPECIALISED void count_from_starts(char *positions, runs parts, size_t width) {
  for (size_t i = 1; i < parts.count; i++) {
    const uint32_t begin = parts.ends[i - 1], end = parts.ends[i];
    for (size_t at = begin; at < end; at++)
      element_set(positions, at, width, element_get(positions, at, width) - begin);
  }
}

static void sort_stably(const sorter *sort, worker *self, piece part, runs parts) {
  const ranking how = widened_ranking(sort->ranking);
  const char *keys = widened_keys(sort, self, part);
  const survey ranks = sort->kernels->survey(keys, part.count, &how);
  if (ranks.falls)
    gather_home(sort, self, part, sorted_tags(sort, self, part, parts, keys, ranks));
  else
    radixlab_cpu_bring_home(sort, (team){self, 1}, part);
  if (!has_values(sort) || values_of(sort, part)) return;
  char *const positions = values_of(sort, on_side(part, sort->home));
  if (sort->sides[sort->home].value_width == 4)
    count_from_starts(positions, parts, 4);
  else
    count_from_starts(positions, parts, 8);
}

words radixlab_cpu_order_leaf(const sorter *sort, worker *self, piece part, runs parts) {
  const ranking how = widened_ranking(sort->ranking);
  const char *keys = widened_keys(sort, self, part);
  self->space.upcoming = (next_leaf){0};
  return sorted_tags(sort, self, part, parts, keys, sort->kernels->survey(keys, part.count, &how));
}

void radixlab_cpu_sort_leaf(const sorter *sort, worker *self, piece part, runs parts) {
  const piece next = {.begin = part.begin + part.count, .side = part.side};
  self->space.upcoming = (next_leaf){0};
  /* The kernels fetch a word of the next leaf for each of this one, which would overshoot widened keys. */
  if (part.followed && !leaf_widens(sort))
    self->space.upcoming = (next_leaf){keys_of(sort, next), keys_of(sort, on_side(next, sort->home))};
  if (sort->stable)
    sort_stably(sort, self, part, parts);
  else
    sort_keys(sort, self, part, parts);
}
