/* Sorts keys alone among which many repeat. Equal keys cannot be told apart, so counting them is sorting
 * them: one pass counts the keys that a sample has shown to be frequent, and keeps the rest. The rest is
 * sorted as usual, and the counted keys are written back between its keys. */
#include "tally.h"
#include "leaf.h"
#include "pieces.h"

/* One call of radixlab_cpu_sort_by_tally(). */
typedef struct census {
  const sorter *sort;
  team crew;
  piece whole;
  key_table table;
  repeat *repeats; /* in sorted order */
  size_t repeat_count;
  piece rest;
} census;

/* Sorts a sample into the second buffer, which is free. Its keys lie at irregular steps, or periodic keys
 * might seem not to repeat. */
static words sorted_sample(const census *all, size_t samples) {
  const sorter *sort = all->sort;
  const size_t width = sort->ranking.width, stride = all->whole.count / samples;
  const char *keys = keys_of(sort, all->whole);
  const words sample = {keys_of(sort, on_side(all->whole, SECOND)), samples, width};
  for (size_t i = 0; i < samples; i++) {
    const size_t jitter = slot_of(i * i, 16) * stride >> 16;
    element_set(sample.at, i, width, element_get(keys, i * stride + jitter, width));
  }
  sort->kernels->recode(sample.at, sample.at, samples, &sort->ranking, ENCODE);
  all->crew.workers->space.upcoming = (next_leaf){0};
  radixlab_cpu_sort_words(sort->kernels, sample, &all->crew.workers->space);
  sort->kernels->recode(sample.at, sample.at, samples, &sort->ranking, DECODE);
  return sample;
}

/* Lists the keys that a sample holds more than once. Returns how much of it they make up. */
static size_t list_repeats(census *all, size_t samples) {
  const words sample = sorted_sample(all, samples);
  size_t covered = 0;
  all->repeat_count = 0;
  for (size_t begin = 0, end = 1; end < samples; begin = end++) {
    const uint64_t key = element_get(sample.at, begin, sample.width);
    while (end < samples && element_get(sample.at, end, sample.width) == key) end++;
    if (end - begin == 1) continue;
    all->repeats[all->repeat_count++] = (repeat){.key = key, .count = end - begin};
    covered += end - begin;
  }
  return covered;
}

static repeat commonest_of(const census *all) {
  repeat commonest = all->repeats[0];
  for (size_t i = 1; i < all->repeat_count; i++)
    if (all->repeats[i].count > commonest.count) commonest = all->repeats[i];
  return commonest;
}

/* A key that a sample holds twice may well be rare, so each counts once less, as in Good and Turing's
 * estimate. */
static bool find_repeats(census *all) {
  const size_t samples = tally_samples(all->whole.count), glance = least_of(samples / 4, GLANCE_KEYS);
  size_t covered = list_repeats(all, glance);
  if (covered * GLANCE_PART < glance) return false;
  covered = list_repeats(all, samples);
  if ((covered - all->repeat_count) * TALLY_PART < samples) return false;
  const repeat commonest = commonest_of(all);
  all->table.commonest = commonest.key;
  if ((covered - all->repeat_count - (commonest.count - 1)) * LOOKUP_PART < samples) {
    all->repeats[0] = commonest;
    all->repeat_count = 1;
  }
  return true;
}

/* Of keys that want the same slot, the more frequent gets it. Free slots hold the commonest key. */
static void fill_table(census *all) {
  const size_t width = all->sort->ranking.width;
  const worker *first = all->crew.workers;
  const int bits = all->table.bits = table_bits(all->repeat_count);
  all->table.keys = first->table;
  size_t *sampled = memset(first->tallies, 0, sizeof *sampled << bits);
  for (size_t slot = 0; slot < (size_t)1 << bits; slot++)
    element_set(first->table, slot, width, all->table.commonest);
  for (const repeat *one = all->repeats; one < all->repeats + all->repeat_count; one++) {
    const size_t slot = slot_of(one->key, bits);
    if (one->count <= sampled[slot]) continue;
    sampled[slot] = one->count;
    element_set(first->table, slot, width, one->key);
  }
}

/* Where a member leaves the keys that it does not count. */
static char *kept_by(const census *all, int member) {
  return keys_of(all->sort, on_side(equal_share(all->whole, member, all->crew.size), FIRST));
}

static void tally_share(void *context, int member) {
  const census *all = context;
  worker *self = &all->crew.workers[member];
  const piece some = equal_share(all->whole, member, all->crew.size);
  memset(self->tallies, 0, sizeof *self->tallies << all->table.bits);
  self->kept = all->sort->kernels->tally(keys_of(all->sort, some),
                                         (words){kept_by(all, member), some.count, all->sort->ranking.width},
                                         all->table, self->tallies);
}

static void close_gap(void *context, int member) {
  const census *all = context;
  piece to = all->rest;
  for (int earlier = 0; earlier < member; earlier++) to.begin += all->crew.workers[earlier].kept;
  memcpy(keys_of(all->sort, to), kept_by(all, member),
         all->crew.workers[member].kept * all->sort->ranking.width);
}

/* Replaces the sample's counts with the true ones, and drops the keys that got no slot. */
static size_t add_up_tallies(census *all) {
  size_t listed = 0, total = 0;
  for (size_t i = 0; i < all->repeat_count; i++) {
    repeat one = {.key = all->repeats[i].key, .before = total};
    const size_t slot = slot_of(one.key, all->table.bits);
    if (element_get(all->table.keys, slot, all->sort->ranking.width) != one.key) continue;
    for (int member = 0; member < all->crew.size; member++)
      one.count += all->crew.workers[member].tallies[slot];
    one.count = least_of(one.count, all->whole.count - total); /* a key that changed may have counted twice */
    all->repeats[listed++] = one;
    total += one.count;
  }
  all->repeat_count = listed;
  return total;
}

/* How many of the sorted rest come before a repeated key, given that the first `low` do. Steps that double
 * keep a search for the next key near the last. */
static size_t place_in_rest(const census *all, const repeat *one, size_t low) {
  const ranking how = all->sort->ranking;
  const char *rest = keys_of(all->sort, on_side(all->rest, SECOND));
  char key[sizeof one->key];
  element_set(key, 0, how.width, one->key);
  const uint64_t rank = rank_at(key, 0, how, how.width);
  size_t step = 1;
  for (; low + step <= all->rest.count && rank_at(rest, low + step - 1, how, how.width) < rank; step *= 2)
    low += step;
  for (step /= 2; step; step /= 2)
    if (low + step <= all->rest.count && rank_at(rest, low + step - 1, how, how.width) < rank) low += step;
  return low;
}

/* The first repeated key whose run ends past a position of the result. */
static size_t repeat_after(const census *all, size_t position) {
  size_t low = 0, high = position ? all->repeat_count : 0;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    const repeat *one = &all->repeats[middle];
    if (place_in_rest(all, one, 0) + one->before + one->count > position)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

/* Writes a member's share of the result: stretches of the rest, and runs of repeated keys, in turn. */
static void merge_share(void *context, int member) {
  const census *all = context;
  const sorter *sort = all->sort;
  const size_t width = sort->ranking.width, end = share_start(all->whole.count, member + 1, all->crew.size);
  const char *rest = keys_of(sort, on_side(all->rest, SECOND));
  char *result = keys_of(sort, on_side(all->whole, FIRST));
  size_t at = share_start(all->whole.count, member, all->crew.size), place = 0;
  for (size_t i = repeat_after(all, at); at < end; i++) {
    const bool last = i == all->repeat_count;
    const repeat one = last ? (repeat){.before = all->whole.count - all->rest.count} : all->repeats[i];
    place = last ? all->rest.count : place_in_rest(all, &one, place);
    const size_t run_begin = least_of(most_of(place + one.before, at), end);
    const size_t run_end = least_of(place + one.before + one.count, end);
    if (at < run_begin)
      memcpy(result + at * width, rest + (at - one.before) * width, (run_begin - at) * width);
    sort->kernels->fill((words){result + run_begin * width, run_end - run_begin, width}, one.key);
    at = run_end;
  }
  sort->kernels->fence();
}

bool radixlab_cpu_sort_by_tally(const sorter *sort, team crew, piece whole) {
  census all = {.sort = sort, .crew = crew, .whole = whole, .repeats = crew.workers->repeats};
  if (!find_repeats(&all)) return false;
  fill_table(&all);
  radixlab_pool_run(sort->threads, crew.size, tally_share, &all);
  all.rest = (piece){.begin = whole.begin,
                     .count = whole.count - add_up_tallies(&all),
                     .side = crew.size > 1 ? SECOND : FIRST};
  if (crew.size > 1) radixlab_pool_run(sort->threads, crew.size, close_gap, &all);

  sorter into_second = *sort;
  into_second.home = SECOND;
  into_second.count = all.rest.count;
  if (all.rest.count) radixlab_cpu_sort_piece(&into_second, crew, all.rest);
  radixlab_pool_run(sort->threads, crew.size, merge_share, &all);
  return true;
}
