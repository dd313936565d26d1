/* Judges a selection against that slice of each segment's stable sort. */
#include "case.h"
#include "mix.h"
#include "reference.h"
#include "words.h"
#include <inttypes.h>
#include <stdlib.h>

typedef struct ranked {
  uint64_t rank, index;
} ranked;

typedef struct judgement {
  const sort_result *result;
  ordering order;
  size_t key_bytes, value_bytes;
  ranked *expected, *found; /* each with room for any segment's */
  span keys;                /* of the segment being judged */
  size_t place;             /* where its selection starts */
} judgement;

static bool precedes(ranked a, ranked b) { return a.rank != b.rank ? a.rank < b.rank : a.index < b.index; }

static void swap(ranked *a, ranked *b) {
  const ranked held = *a;
  *a = *b;
  *b = held;
}

/* A quicksort that leaves alone every part which holds none of the wanted ranks. */
static void sort_ranks(ranked *all, span part, span wanted) {
  while (part.end - part.begin > 1 && part.begin < wanted.end && wanted.begin < part.end) {
    const ranked pivot = all[part.begin + mix64(mix64(part.begin) + part.end) % (part.end - part.begin)];
    size_t less = part.begin, greater = part.end;
    for (size_t i = less; i < greater;) {
      if (precedes(all[i], pivot))
        swap(&all[i++], &all[less++]);
      else if (precedes(pivot, all[i]))
        swap(&all[i], &all[--greater]);
      else
        i++;
    }
    sort_ranks(all, (span){part.begin, less}, wanted);
    part.begin = greater;
  }
}

static uint64_t input_at(const judgement *by, size_t index) {
  return word_at(by->result->input, by->key_bytes, by->keys.begin + index);
}

static uint64_t index_at(const judgement *by, size_t i) {
  return word_at(by->result->values, by->value_bytes, by->place + i);
}

static uint64_t key_at(const judgement *by, size_t i) {
  return by->result->keys ? word_at(by->result->keys, by->key_bytes, by->place + i)
                          : input_at(by, index_at(by, i));
}

/* Fills by->found with the first `count` places, and checks each by itself. */
static radixlab_status read_places(const judgement *by, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const uint64_t index = index_at(by, i);
    if (index >= by->keys.end - by->keys.begin)
      return radixlab_fail(CHECK_WRONG, "place %zu has the index %" PRIu64 ", which is past the last key", i,
                           index);
    if (by->value_bytes && key_at(by, i) != input_at(by, index))
      return radixlab_fail(CHECK_WRONG, "place %zu does not have the key that its index names", i);
    by->found[i] = (ranked){rank_by(&by->order, key_at(by, i)), index};
    if (i && !by->result->unsorted && by->found[i].rank < by->found[i - 1].rank)
      return radixlab_fail(CHECK_WRONG,
                           "place %zu is out of order, and the sort does not declare RADIXLAB_UNSORTED", i);
  }
  return RADIXLAB_OK;
}

static radixlab_status compare_places(const judgement *by, const ranked *expected, size_t count) {
  const bool stable = !by->result->unstable, in_place = stable && !by->result->unsorted;
  if (!in_place) sort_ranks(by->found, (span){0, count}, (span){0, count});
  uint64_t keys_sum = 0;
  for (size_t i = 0; i < count; i++) {
    const ranked found = by->found[i];
    const uint64_t key = input_at(by, expected[i].index);
    const bool same_tie =
        by->value_bytes ? found.index == expected[i].index : !in_place || key_at(by, i) == key;
    if (found.rank != expected[i].rank || (stable && !same_tie))
      return radixlab_fail(CHECK_WRONG, "rank %zu is key %" PRIu64 " (%#" PRIx64 "), and it selected %s",
                           by->result->job->first + i, expected[i].index, key,
                           found.rank == expected[i].rank ? "a tie of that key" : "another");
    if (by->value_bytes && i && found.index == by->found[i - 1].index)
      return radixlab_fail(CHECK_WRONG, "it selected key %" PRIu64 " twice", found.index);
    keys_sum += mix64(key_at(by, i)) - mix64(key);
  }
  return stable && keys_sum
             ? radixlab_fail(CHECK_WRONG, "it selected a tie in place of the first by position")
             : RADIXLAB_OK;
}

static radixlab_status judge_padding(const judgement *by, size_t from) {
  for (size_t i = from; i < by->result->job->k; i++)
    if (index_at(by, i) != word_mask(by->value_bytes) || (by->result->keys && key_at(by, i)))
      return radixlab_fail(
          CHECK_WRONG,
          "place %zu is past the last rank, so its index must have all bits set and its key none", i);
  return RADIXLAB_OK;
}

static radixlab_status judge_slice(const judgement *by) {
  const radixlab_job *job = by->result->job;
  const size_t length = by->keys.end - by->keys.begin, first = job->first < length ? job->first : length;
  const size_t count = job->k < length - first ? job->k : length - first;
  for (size_t i = 0; i < length; i++) by->expected[i] = (ranked){rank_by(&by->order, input_at(by, i)), i};
  sort_ranks(by->expected, (span){0, length}, (span){first, first + count});
  radixlab_status status = read_places(by, count);
  if (!status) status = compare_places(by, by->expected + first, count);
  return status ? status : judge_padding(by, count);
}

radixlab_status judge_selection(const sort_result *result) {
  const radixlab_job *job = result->job;
  ranked *room = malloc((job->count + (job->k < job->count ? job->k : job->count) + 1) * sizeof *room);
  if (!room) return radixlab_fail(RADIXLAB_NO_MEMORY, "cannot allocate the reference's keys");
  judgement by = {.result = result,
                  .order = ordering_of(job),
                  .key_bytes = radixlab_key_bytes(job->key_type),
                  .value_bytes = radixlab_value_bytes(job->value_type),
                  .expected = room,
                  .found = room + job->count};
  radixlab_status status = RADIXLAB_OK;
  for (size_t i = 0; i < count_segments(job) && !status; i++) {
    by.keys = segment_at(job, i);
    by.place = i * job->k;
    status = judge_slice(&by);
    if (status) status = blame_segment(status, job, i);
  }
  free(room);
  return status;
}
