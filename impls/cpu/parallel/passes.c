/* Passes over a piece in memory, by a team. The piece is cut into equal shares, which keep their order
 * whoever takes them: that is what makes a partition stable. */
#include "passes.h"
#include "shares.h"

typedef struct pass pass;
struct pass {
  const sorter *sort;
  team crew;
  piece part;
  digit_rule rule;
  size_t *starts;
  void (*step)(const pass *whole, worker *self, int share);
  shares shares;
  atomic_bool miscounted; /* the keys changed between a partition's two passes */
};

static pass pass_over(const sorter *sort, team crew, piece part) {
  const size_t each = most_of(least_of(part.count / crew.size / SHARE_KEYS, SHARES_A_THREAD), 1);
  return (pass){
      .sort = sort, .crew = crew, .part = part, .shares.count = crew.size == 1 ? 1 : crew.size * (int)each};
}

static int first_share(pass *whole, int member) {
  return claim_share(&whole->shares, whole->shares.count / whole->crew.size * member);
}

static piece share_of(const pass *whole, int share) {
  return equal_share(whole->part, share, whole->shares.count);
}

static void take_steps(void *context, int member) {
  pass *whole = context;
  for (int share = first_share(whole, member); share != NO_SHARE;
       share = claim_share(&whole->shares, share + 1))
    whole->step(whole, &whole->crew.workers[member], share);
}

static void for_each_share(pass whole, void (*step)(const pass *whole, worker *self, int share)) {
  whole.step = step;
  radixlab_pool_run(whole.sort->threads, whole.crew.size, take_steps, &whole);
}

static survey joined(survey a, survey b) {
  return (survey){least_of(a.low, b.low), most_of(a.high, b.high), a.rises || b.rises, a.falls || b.falls};
}

static void survey_share(const pass *whole, worker *self, int share) {
  const sorter *sort = whole->sort;
  const piece some = share_of(whole, share);
  const size_t overlap = share + 1 < whole->shares.count; /* the step from one share to the next counts too */
  const size_t width = sort->ranking.width, count = some.count + overlap;
  const char *keys = keys_of(sort, some);
  if (!is_narrow(width)) {
    self->surveyed = joined(self->surveyed, sort->kernels->survey(keys, count, &sort->ranking));
    return;
  }
  const ranking how = widened_ranking(sort->ranking);
  for (size_t done = 0; done < count; done += SHORT_KEYS) {
    const size_t batch = least_of(count - done, SHORT_KEYS + 1);
    sort->kernels->widen(keys + done * width, self->wide, batch, width);
    self->surveyed = joined(self->surveyed, sort->kernels->survey(self->wide, batch, &how));
  }
}

survey radixlab_cpu_survey(const sorter *sort, team crew, piece part) {
  survey all = {.low = UINT64_MAX};
  for (int member = 0; member < crew.size; member++) crew.workers[member].surveyed = all;
  for_each_share(pass_over(sort, crew, part), survey_share);
  for (int member = 0; member < crew.size; member++) all = joined(all, crew.workers[member].surveyed);
  return all;
}

static void copy_home(const sorter *sort, piece from) {
  const piece to = on_side(from, sort->home);
  if (!sort->only_values && keys_of(sort, to) != keys_of(sort, from))
    memcpy(keys_of(sort, to), keys_of(sort, from), from.count * sort->ranking.width);
  if (has_values(sort))
    copy_values(source_of(sort, from), values_of(sort, to), from.count, sort->sides[to.side].value_width);
}

static void copy_share(const pass *whole, worker *self, int share) {
  (void)self;
  copy_home(whole->sort, share_of(whole, share));
}

void radixlab_cpu_bring_home(const sorter *sort, team crew, piece part) {
  if (part.side == sort->home) return;
  if (crew.size == 1)
    copy_home(sort, part);
  else
    for_each_share(pass_over(sort, crew, part), copy_share);
}

SPECIALISED void fetch_as(const char *input, value_source positions, char *restrict to, size_t count,
                          size_t width) {
  for (size_t i = 0; i < count; i++) {
    const size_t later =
        element_get(positions.at, least_of(i + FETCH_AHEAD_KEYS, count - 1), positions.width);
    __builtin_prefetch(input + later * width);
    element_set(to, i, width, element_get(input, element_get(positions.at, i, positions.width), width));
  }
}

static void fetch_keys(const sorter *sort, piece part) {
  const char *input = sort->sides[INPUT].keys;
  const side on = sort->sides[part.side];
  const value_source positions = {.at = on.values + part.begin * on.value_width, .width = on.value_width};
  if (sort->ranking.width == 8)
    fetch_as(input, positions, keys_of(sort, part), part.count, 8);
  else if (sort->ranking.width == 4)
    fetch_as(input, positions, keys_of(sort, part), part.count, 4);
  else if (sort->ranking.width == 2)
    fetch_as(input, positions, keys_of(sort, part), part.count, 2);
  else
    fetch_as(input, positions, keys_of(sort, part), part.count, 1);
}

static void fetch_share(const pass *whole, worker *self, int share) {
  (void)self;
  fetch_keys(whole->sort, share_of(whole, share));
}

void radixlab_cpu_fetch_keys(const sorter *sort, team crew, piece part) {
  if (crew.size == 1)
    fetch_keys(sort, part);
  else
    for_each_share(pass_over(sort, crew, part), fetch_share);
}

SPECIALISED void reverse_as(const char *restrict from, char *restrict to, size_t count, size_t width) {
  for (size_t i = 0; i < count; i++) element_set(to, i, width, element_get(from, count - 1 - i, width));
}

static void reverse_share(const pass *whole, worker *self, int share) {
  (void)self;
  const sorter *sort = whole->sort;
  const piece from = share_of(whole, share);
  piece to = moved_across(sort, from);
  to.begin = whole->part.begin + (whole->part.begin + whole->part.count) - (from.begin + from.count);
  if (sort->ranking.width == 4)
    reverse_as(keys_of(sort, from), keys_of(sort, to), from.count, 4);
  else
    reverse_as(keys_of(sort, from), keys_of(sort, to), from.count, 8);
}

void radixlab_cpu_reverse(const sorter *sort, team crew, piece part) {
  for_each_share(pass_over(sort, crew, part), reverse_share);
}

/* A share's counts are kept by the member that is likeliest to take it. */
static size_t *counts_of(const pass *whole, int share) {
  const int each = whole->shares.count / whole->crew.size;
  return whole->crew.workers[share / each].counts + (size_t)(share % each) * whole->rule.digits;
}

static void count_share(const pass *whole, worker *self, int share) {
  (void)self;
  const sorter *sort = whole->sort;
  const piece some = share_of(whole, share);
  size_t *counts = memset(counts_of(whole, share), 0, whole->rule.digits * sizeof *counts);
  sort->kernels->count(keys_of(sort, some), some.count, &sort->ranking, whole->rule, counts);
}

/* Replaces each share's count of a digit with that of all earlier shares, and works out where the buckets
 * start. */
static void scan_counts(const pass *whole) {
  const unsigned digits = whole->rule.digits;
  size_t *starts = memset(whole->starts, 0, (digits + 1) * sizeof *starts), *totals = starts + 1;
  for (int share = 0; share < whole->shares.count; share++) {
    size_t *counts = counts_of(whole, share);
    for (unsigned digit = 0; digit < digits; digit++) {
      const size_t count = counts[digit];
      counts[digit] = totals[digit];
      totals[digit] += count;
    }
  }
  for (unsigned digit = 0; digit < digits; digit++) starts[digit + 1] += starts[digit];
}

static void open_outlets(const pass *whole, outlets *out, char *destination, int share) {
  const size_t *earlier = counts_of(whole, share);
  out->end = destination + whole->part.count * out->width;
  for (unsigned digit = 0; digit < whole->rule.digits; digit++)
    outlet_open(out, digit, destination + (whole->starts[digit] + earlier[digit]) * out->width);
}

/* Each outlet should have got to where the keys of the next share start. */
static void close_outlets(pass *whole, const outlets *out, const char *destination, int next_share) {
  const size_t *earlier = next_share < whole->shares.count ? counts_of(whole, next_share) : NULL;
  bool miscounted = false;
  for (unsigned digit = 0; digit < whole->rule.digits; digit++) {
    outlet_close(out, digit);
    const size_t end = earlier ? whole->starts[digit] + earlier[digit] : whole->starts[digit + 1];
    miscounted |= out->next[digit] != destination + end * out->width;
  }
  if (miscounted) whole->miscounted = true;
}

/* The outlets stay open from one share to the next, whose keys go straight after. */
static void scatter_shares(void *context, int member) {
  pass *whole = context;
  const sorter *sort = whole->sort;
  outlets *out = whole->crew.workers[member].outlets;
  const piece to = moved_across(sort, whole->part);
  out[0].width = moves_keys(sort, whole->part) ? sort->ranking.width : 0;
  out[1].width = sort->sides[to.side].value_width;
  for (int share = first_share(whole, member); share != NO_SHARE;) {
    if (out[0].width) open_outlets(whole, &out[0], keys_of(sort, to), share);
    if (has_values(sort)) open_outlets(whole, &out[1], values_of(sort, to), share);
    int next = share;
    for (; share == next; share = claim_share(&whole->shares, ++next)) {
      const piece some = share_of(whole, share);
      sort->kernels->scatter(keys_of(sort, some), source_of(sort, some), some.count, &sort->ranking,
                             whole->rule, out);
    }
    if (out[0].width) close_outlets(whole, &out[0], keys_of(sort, to), next);
    if (has_values(sort)) close_outlets(whole, &out[1], values_of(sort, to), next);
  }
}

bool radixlab_cpu_partition(const sorter *sort, team crew, piece part, digit_rule rule, size_t *starts) {
  pass whole = pass_over(sort, crew, part);
  whole.rule = rule;
  whole.starts = starts;
  for_each_share(whole, count_share);
  scan_counts(&whole);
  radixlab_pool_run(sort->threads, crew.size, scatter_shares, &whole);
  return !whole.miscounted;
}
