/* Sorts a piece that fits in the cache. Every job comes down to sorting unsigned words: the encoded keys, or
 * where stability shows, tags that hold a key's rank above its position. */
#include "parallel.h"

/* Sorts one run of the words, except for the groups that it adds to space->pending. */
static void sort_run(const kernels *with, words all, run part, word_space *space) {
  const words some = {all.at + part.begin * all.width, part.count, all.width};
  if (some.count <= WINDOW_KEYS) {
    memcpy(space->spare, some.at, some.count * some.width);
    space->ends[0] = part.count;
    with->finish(some, 1, part.begin, space);
    return;
  }
  const ranking plain = plain_ranking(some.width);
  const survey ranks = with->survey(some.at, some.count, &plain);
  if (!ranks.falls) return;
  const digit_rule rule =
      fitted_rule(some.at, some.count, plain, ranks, group_bits(some.count), MOST_GROUP_BITS);
  with->group(some, rule, space);
  if (rule.shift == 0 && !rule.mantissa_bits)
    memcpy(some.at, space->spare, some.count * some.width);
  else
    with->finish(some, rule.digits, part.begin, space);
}

static void sort_words(const kernels *with, words all, word_space *space) {
  space->pending_count = 0;
  sort_run(with, all, (run){0, (uint32_t)all.count}, space);
  space->upcoming = NULL;
  while (space->pending_count) sort_run(with, all, space->pending[--space->pending_count], space);
}

static void sort_keys(const sorter *sort, worker *self, piece part) {
  const ranking *how = &sort->ranking;
  const words home = {keys_of(sort, on_side(part, sort->home)), part.count, how->width};
  if (!how->plain || part.side != sort->home)
    sort->kernels->recode(keys_of(sort, part), home.at, part.count, how, ENCODE);
  sort_words(sort->kernels, home, &self->space);
  if (!how->plain) sort->kernels->recode(home.at, home.at, part.count, how, DECODE);
}

/* Where sorted tags tie in the bits that they had room for, sorts them again by the bits left out. */
static void break_ties(const sorter *sort, worker *self, piece part, digit_rule rule, int index_bits) {
  uint64_t *tags = self->tags;
  for (size_t begin = 0, end = 1; end < part.count; begin = end++) {
    while (end < part.count && (tags[begin] ^ tags[end]) >> index_bits == 0) end++;
    if (end - begin == 1) continue;
    for (size_t i = begin; i < end; i++) {
      const size_t index = tags[i] & low_bits(index_bits);
      const uint64_t rank = rank_at(keys_of(sort, part), index, sort->ranking, sort->ranking.width);
      tags[i] = ((rank - rule.low) & low_bits(rule.shift)) << index_bits | index;
    }
    sort_words(sort->kernels, (words){(char *)&tags[begin], end - begin, sizeof *tags}, &self->space);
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

static void sort_stably(const sorter *sort, worker *self, piece part) {
  const char *keys = keys_of(sort, part);
  const survey ranks = sort->kernels->survey(keys, part.count, &sort->ranking);
  if (!ranks.falls) {
    radixlab_cpu_bring_home(sort, (team){self, 1}, part);
    return;
  }
  const int index_bits = bit_length(part.count - 1);
  const digit_rule rule = {.low = ranks.low,
                           .shift = bit_length((ranks.high - ranks.low) >> (64 - index_bits))};
  sort->kernels->tag(keys, part.count, &sort->ranking, rule, index_bits, self->tags);
  sort_words(sort->kernels, (words){(char *)self->tags, part.count, sizeof *self->tags}, &self->space);
  if (rule.shift) break_ties(sort, self, part, rule, index_bits);

  const piece home = on_side(part, sort->home);
  gather(keys, keys_of(sort, home), part.count, sort->ranking.width, self);
  if (sort->value_width)
    gather(values_of(sort, part), values_of(sort, home), part.count, sort->value_width, self);
}

void radixlab_cpu_sort_leaf(const sorter *sort, worker *self, piece part) {
  self->space.upcoming = part.followed ? keys_of(sort, part) + part.count * sort->ranking.width : NULL;
  if (sort->stable)
    sort_stably(sort, self, part);
  else
    sort_keys(sort, self, part);
}
