/* A plugin of selections with one planted fault each, which both check and run must find. */
#include "radixlab.h"
#include "words.h"
#include <stdbool.h>
#include <string.h>

typedef enum fault {
  NONE,
  BACKWARDS, /* the right elements, last first */
  LAST_TIES, /* ties go to the last by position */
  NEXT_RANK, /* the last place has the rank after its own */
  IGNORES_FIRST,
  REPEATS, /* the second place is a copy of the first */
  WRONG_KEY,
  NO_PADDING,
  IGNORES_ENDS, /* a padded row's padding counts as keys */
  WRITES_INPUT
} fault;

static uint64_t number_at(const radixlab_job *job, const void *numbers, size_t i) {
  return word_at(numbers, radixlab_value_bytes(job->offset_type), i);
}

/* Fills `order` with the stable permutation, or with the one whose ties are backwards. */
static radixlab_status argsort(const radixlab_job *job, const void *keys, size_t count, bool last_ties,
                               uint64_t *order) {
  radixlab_job whole = radixlab_argsort_init(job->key_type, count, keys, RADIXLAB_VALUES_U64, order);
  whole.order = (job->order == RADIXLAB_DESCENDING) != last_ties ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING;
  whole.begin_bit = job->begin_bit;
  whole.end_bit = job->end_bit;
  whole.options |= job->options & RADIXLAB_NANS_LAST;
  const radixlab_status status = radixlab_sort_host(radixlab_find("serial"), &whole);
  for (size_t i = 0; last_ties && i < count / 2; i++) {
    const uint64_t held = order[i];
    order[i] = order[count - 1 - i];
    order[count - 1 - i] = held;
  }
  return status;
}

static radixlab_status select_from(const radixlab_job *job, fault planted, size_t segment, size_t begin,
                                   size_t count) {
  const size_t key_bytes = radixlab_key_bytes(job->key_type),
               value_bytes = radixlab_value_bytes(job->value_type);
  const char *keys = count ? (const char *)job->keys_in + begin * key_bytes : NULL;
  const size_t first = planted == IGNORES_FIRST ? 0 : job->first, rest = count > first ? count - first : 0;
  const size_t present = rest < job->k ? rest : job->k;
  uint64_t *order = job->scratch;
  const radixlab_status status = argsort(job, keys, count, planted == LAST_TIES, order);
  for (size_t i = 0; i < (planted == NO_PADDING ? present : job->k); i++) {
    size_t rank = first + (planted == BACKWARDS ? present - 1 - i : planted == REPEATS && i == 1 ? 0 : i);
    if (planted == NEXT_RANK && i + 1 == job->k && rest > job->k) rank++;
    const uint64_t key = i < present ? word_at(keys, key_bytes, order[rank]) ^ (planted == WRONG_KEY) : 0;
    if (job->keys) set_word(job->keys, key_bytes, segment * job->k + i, key);
    set_word(job->values, value_bytes, segment * job->k + i, i < present ? order[rank] : UINT64_MAX);
  }
  return status;
}

static radixlab_status select_with(const radixlab_job *job, fault planted) {
  const size_t length = job->row_length ? job->row_length : job->count;
  const size_t segments = job->offsets || job->ends ? job->segment_count
                          : job->row_length         ? job->count / length
                                                    : 1;
  const size_t limit = job->count_at ? number_at(job, job->count_at, 0) : job->count;
  radixlab_status status = RADIXLAB_OK;
  if (planted == WRITES_INPUT && job->count) *(char *)job->keys_in ^= 1;
  for (size_t i = 0; i < segments && !status; i++) {
    size_t begin = i * length, end = begin + length;
    if (job->offsets) begin = number_at(job, job->offsets, i), end = number_at(job, job->offsets, i + 1);
    if (job->ends) begin = number_at(job, job->begins, i), end = number_at(job, job->ends, i);
    if (job->ends && planted == IGNORES_ENDS && i + 1 < segments) end = number_at(job, job->begins, i + 1);
    if (end > limit) end = limit;
    status = select_from(job, planted, i, begin, end > begin ? end - begin : 0);
  }
  return status;
}

static radixlab_status right(radixlab_job *job) { return select_with(job, NONE); }
static radixlab_status backwards(radixlab_job *job) { return select_with(job, BACKWARDS); }
static radixlab_status last_ties(radixlab_job *job) { return select_with(job, LAST_TIES); }
static radixlab_status next_rank(radixlab_job *job) { return select_with(job, NEXT_RANK); }
static radixlab_status ignores_first(radixlab_job *job) { return select_with(job, IGNORES_FIRST); }
static radixlab_status repeats(radixlab_job *job) { return select_with(job, REPEATS); }
static radixlab_status wrong_key(radixlab_job *job) { return select_with(job, WRONG_KEY); }
static radixlab_status no_padding(radixlab_job *job) { return select_with(job, NO_PADDING); }
static radixlab_status ignores_ends(radixlab_job *job) { return select_with(job, IGNORES_ENDS); }
static radixlab_status writes_input(radixlab_job *job) { return select_with(job, WRITES_INPUT); }

static radixlab_status scratch(const radixlab_job *job, size_t *bytes) {
  *bytes = job->count * sizeof(uint64_t);
  return RADIXLAB_OK;
}

static const struct {
  const char *name;
  radixlab_status (*sort)(radixlab_job *job);
  unsigned features;
} selections[] = {{"selects", right, 0},
                  {"admits-unsorted", backwards, RADIXLAB_UNSORTED},
                  {"admits-last-ties", last_ties, RADIXLAB_UNSTABLE},
                  {"backwards", backwards, 0},
                  {"last-ties", last_ties, 0},
                  {"unsorted-last-ties", last_ties, RADIXLAB_UNSORTED},
                  {"next-rank", next_rank, RADIXLAB_UNSORTED | RADIXLAB_UNSTABLE},
                  {"ignores-first", ignores_first, 0},
                  {"repeats", repeats, RADIXLAB_UNSORTED | RADIXLAB_UNSTABLE},
                  {"wrong-key", wrong_key, 0},
                  {"no-padding", no_padding, 0},
                  {"ignores-ends", ignores_ends, 0},
                  {"changes-input", writes_input, 0}};

enum { SELECTIONS = sizeof selections / sizeof *selections };

const radixlab_impl *const *radixlab_plugin(void) {
  static radixlab_impl impls[SELECTIONS];
  static const radixlab_impl *list[SELECTIONS + 1];
  for (size_t i = 0; i < SELECTIONS; i++) {
    impls[i] = (radixlab_impl){.size = sizeof(radixlab_impl),
                               .name = selections[i].name,
                               .summary = "a test selection",
                               .key_types = (1 << RADIXLAB_KEY_TYPES) - 1,
                               .features = RADIXLAB_SELECTS | RADIXLAB_ONLY_SELECTS | RADIXLAB_PAIRS |
                                           RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_SEGMENTS |
                                           RADIXLAB_SEGMENT_ENDS | RADIXLAB_COUNT_AT |
                                           RADIXLAB_TAKES_NANS_LAST | selections[i].features,
                               .scratch_bytes = scratch,
                               .sort = selections[i].sort};
    list[i] = &impls[i];
  }
  return list;
}
