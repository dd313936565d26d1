/* Passes over a piece in memory. Each member of a team takes an equal share, and the shares are in order,
 * which is what makes a partition stable. */
#include "../threads.h"
#include "parallel.h"

typedef struct pass {
  const sorter *sort;
  team crew;
  piece part;
  digit_rule rule;
} pass;

static piece share_of(const pass *whole, int member) {
  const size_t begin = share_start(whole->part.count, member, whole->crew.size);
  const size_t end = share_start(whole->part.count, member + 1, whole->crew.size);
  return (piece){.begin = whole->part.begin + begin, .count = end - begin, .side = whole->part.side};
}

static void survey_share(void *context, int member) {
  const pass *whole = context;
  const sorter *sort = whole->sort;
  const piece share = share_of(whole, member);
  const size_t overlap = member + 1 < whole->crew.size; /* the step from one share to the next counts too */
  whole->crew.workers[member].surveyed =
      sort->kernels->survey(keys_of(sort, share), share.count + overlap, &sort->ranking);
}

survey radixlab_cpu_survey(const sorter *sort, team crew, piece part) {
  radixlab_cpu_together(crew, survey_share, &(pass){.sort = sort, .crew = crew, .part = part});
  survey all = crew.workers[0].surveyed;
  for (int member = 1; member < crew.size; member++) {
    const survey share = crew.workers[member].surveyed;
    all = (survey){least_of(all.low, share.low), most_of(all.high, share.high), all.rises || share.rises,
                   all.falls || share.falls};
  }
  return all;
}

static void copy_share(void *context, int member) {
  const pass *whole = context;
  const sorter *sort = whole->sort;
  const piece from = share_of(whole, member), to = on_side(from, !from.side);
  memcpy(keys_of(sort, to), keys_of(sort, from), from.count * sort->ranking.width);
  if (sort->value_width) memcpy(values_of(sort, to), values_of(sort, from), from.count * sort->value_width);
}

void radixlab_cpu_bring_home(const sorter *sort, team crew, piece part) {
  if (part.side != sort->home)
    radixlab_cpu_together(crew, copy_share, &(pass){.sort = sort, .crew = crew, .part = part});
}

SPECIALISED void reverse_as(const char *restrict from, char *restrict to, size_t count, size_t width) {
  for (size_t i = 0; i < count; i++) element_set(to, i, width, element_get(from, count - 1 - i, width));
}

static void reverse_share(void *context, int member) {
  const pass *whole = context;
  const sorter *sort = whole->sort;
  const piece from = share_of(whole, member);
  piece to = on_side(from, !from.side);
  to.begin = whole->part.begin + (whole->part.begin + whole->part.count) - (from.begin + from.count);
  if (sort->ranking.width == 4)
    reverse_as(keys_of(sort, from), keys_of(sort, to), from.count, 4);
  else
    reverse_as(keys_of(sort, from), keys_of(sort, to), from.count, 8);
}

void radixlab_cpu_reverse(const sorter *sort, team crew, piece part) {
  radixlab_cpu_together(crew, reverse_share, &(pass){.sort = sort, .crew = crew, .part = part});
}

static void count_share(void *context, int member) {
  const pass *whole = context;
  const sorter *sort = whole->sort;
  const piece share = share_of(whole, member);
  size_t *counts = whole->crew.workers[member].counts;
  memset(counts, 0, whole->rule.digits * sizeof *counts);
  sort->kernels->count(keys_of(sort, share), share.count, &sort->ranking, whole->rule, counts);
}

/* Replaces each member's count of each digit with the place of the first such key. */
static void scan_counts(team crew, unsigned digits, size_t *starts) {
  size_t total = 0;
  for (unsigned digit = 0; digit < digits; digit++) {
    starts[digit] = total;
    for (int member = 0; member < crew.size; member++) {
      size_t *count = &crew.workers[member].counts[digit];
      total += *count;
      *count = total - *count;
    }
  }
  starts[digits] = total;
}

static void scatter_share(void *context, int member) {
  const pass *whole = context;
  const sorter *sort = whole->sort;
  worker *self = &whole->crew.workers[member];
  const piece share = share_of(whole, member), to = on_side(whole->part, !share.side);
  const int arrays = sort->value_width ? 2 : 1;
  char *const destinations[2] = {keys_of(sort, to), values_of(sort, to)};

  for (int array = 0; array < arrays; array++) {
    outlets *out = &self->outlets[array];
    out->streaming = to.count * (sort->ranking.width + sort->value_width) >= STREAMING_BYTES;
    for (unsigned digit = 0; digit < whole->rule.digits; digit++)
      outlet_open(out, digit, destinations[array] + self->counts[digit] * out->width);
  }
  sort->kernels->scatter(keys_of(sort, share), values_of(sort, share), share.count, &sort->ranking,
                         whole->rule, self->outlets);
  for (int array = 0; array < arrays; array++)
    for (unsigned digit = 0; digit < whole->rule.digits; digit++) outlet_close(&self->outlets[array], digit);
}

void radixlab_cpu_partition(const sorter *sort, team crew, piece part, digit_rule rule, size_t *starts) {
  pass whole = {sort, crew, part, rule};
  radixlab_cpu_together(crew, count_share, &whole);
  scan_counts(crew, rule.digits, starts);
  radixlab_cpu_together(crew, scatter_share, &whole);
}
