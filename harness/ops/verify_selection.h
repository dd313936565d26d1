/* What a right selection is, stated once for the CPU and the GPU, with no sort.
 *
 * A segment's selected elements must be distinct elements of it. The least and the greatest of them then part
 * the segment into five zones, and the selection is right if it has as many elements in each zone as that
 * slice of the sort would. An element is a key's rank and its index. Where ties may go either way, or there
 * are no indices, it is the rank alone. */
#ifndef RADIXLAB_OPS_VERIFY_SELECTION_H
#define RADIXLAB_OPS_VERIFY_SELECTION_H

#include "verify.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long long counter; /* CUDA has no atomics for uint64_t */

typedef enum zone { BELOW_LEAST, AT_LEAST, BETWEEN, AT_GREATEST, ABOVE_GREATEST } zone;

/* One for each segment. It starts as zeros and the bounds only rise, so the least is kept inverted. */
typedef struct tally {
  counter least_rank, least_index, greatest_rank, greatest_index;
  counter input[ABOVE_GREATEST], selected[ABOVE_GREATEST];
  counter between_hash; /* of the input's keys, less that of the selected ones */
} tally;

/* In the order that they run. Each ends before the next begins. */
typedef enum selection_step {
  BOUND_RANKS,
  BOUND_INDICES,
  COUNT_SELECTED,
  COUNT_INPUT,
  COMPARE_COUNTS,
  STEPS
} selection_step;

/* A thread takes this many elements in a row, so that it seldom has to add to a shared tally. */
enum { STRETCH = 64 };

/* slice.tallies holds the first wrong place, inverted; then the tallies; then a bit for each key. */
static inline size_t selection_tally_bytes(size_t count, size_t segments) {
  return sizeof(counter) + segments * sizeof(tally) + (count / 64 + 1) * sizeof(counter);
}

/* Finds the first wrong place in the result, or NOWHERE. For a wrong count that is its segment's first. */
radixlab_status examine_selection(radixlab_device where, const specimen *s, void *stream,
                                  uint64_t *misplaced);

/* In verify_selection_cuda.cu: queues take_step() for each item. */
radixlab_status gpu_take_step(const specimen *s, selection_step step, size_t items, void *stream);

HOST_DEVICE void count_up(counter *at, counter more) {
  if (!more) return;
#ifdef __CUDA_ARCH__
  atomicAdd(at, more);
#else
  __atomic_fetch_add(at, more, __ATOMIC_RELAXED);
#endif
}

HOST_DEVICE void raise_to(counter *at, counter least) {
#ifdef __CUDA_ARCH__
  if (least > *at) atomicMax(at, least);
#else
  counter seen = __atomic_load_n(at, __ATOMIC_RELAXED);
  while (least > seen &&
         !__atomic_compare_exchange_n(at, &seen, least, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

HOST_DEVICE tally *tally_of(const specimen *s, size_t segment) {
  return (tally *)((counter *)s->slice.tallies + 1) + segment;
}

HOST_DEVICE void blame(const specimen *s, size_t place) {
  raise_to((counter *)s->slice.tallies, ~(counter)place);
}

/* False if the key at this position was selected already. */
HOST_DEVICE bool claim(const specimen *s, size_t position) {
  counter *at = (counter *)tally_of(s, s->segment_count) + position / 64;
  const counter bit = (counter)1 << position % 64;
#ifdef __CUDA_ARCH__
  return !(atomicOr(at, bit) & bit);
#else
  return !(__atomic_fetch_or(at, bit, __ATOMIC_RELAXED) & bit);
#endif
}

typedef struct element {
  uint64_t key, rank, index;
} element;

HOST_DEVICE element element_of(const specimen *s, uint64_t key, uint64_t index) {
  const uint64_t rank = rank_of_key(s, key);
  const element made = {key, s->descending ? ~rank : rank, s->value_bytes && !s->unstable ? index : 0};
  return made;
}

/* -1, 0 or 1. */
HOST_DEVICE int compare_element(element e, uint64_t rank, uint64_t index) {
  if (e.rank != rank) return e.rank < rank ? -1 : 1;
  return (e.index > index) - (e.index < index);
}

HOST_DEVICE zone zone_of(const tally *t, element e) {
  const int to_least = compare_element(e, ~t->least_rank, ~t->least_index);
  if (to_least <= 0) return to_least ? BELOW_LEAST : AT_LEAST;
  const int to_greatest = compare_element(e, t->greatest_rank, t->greatest_index);
  return to_greatest < 0 ? BETWEEN : to_greatest ? ABOVE_GREATEST : AT_GREATEST;
}

/* How many of the slice's ranks the segment has. */
HOST_DEVICE size_t ranks_present(const specimen *s, size_t segment) {
  const size_t length = segment_end(s, segment) - segment_start(s, segment);
  const size_t rest = length > s->slice.first ? length - s->slice.first : 0;
  return rest < s->slice.k ? rest : s->slice.k;
}

/* With no keys in the result, an index past the segment stands for its first key. */
HOST_DEVICE element selected_at(const specimen *s, size_t segment, size_t place) {
  const uint64_t index = word_at(s->values, s->value_bytes, place), start = segment_start(s, segment);
  if (s->keys) return element_of(s, word_at(s->keys, s->key_bytes, place), index);
  const bool within = index < segment_end(s, segment) - start;
  return element_of(s, word_at(s->indexed, s->key_bytes, within ? start + index : start), index);
}

HOST_DEVICE bool is_padding(const specimen *s, size_t place) {
  return word_at(s->values, s->value_bytes, place) == word_mask(s->value_bytes) &&
         !(s->keys && word_at(s->keys, s->key_bytes, place));
}

/* Whether the place follows the one before it, and names a key of its segment that no other place does. */
HOST_DEVICE bool is_sound(const specimen *s, size_t segment, size_t place, element e) {
  if (!s->slice.unsorted && place > segment * s->slice.k &&
      compare_element(selected_at(s, segment, place - 1), e.rank, e.index) > 0)
    return false;
  if (!s->value_bytes) return true;
  const uint64_t index = word_at(s->values, s->value_bytes, place), start = segment_start(s, segment);
  return index < segment_end(s, segment) - start &&
         word_at(s->indexed, s->key_bytes, start + index) == e.key && claim(s, start + index);
}

/* One thread's part of a tally. */
typedef struct partial_tally {
  counter zones[ABOVE_GREATEST], between_hash;
} partial_tally;

HOST_DEVICE void count_element(partial_tally *own, const tally *t, element e) {
  const zone where = zone_of(t, e);
  for (int each = 0; each < ABOVE_GREATEST; each++) own->zones[each] += (int)where == each;
  if (where == BETWEEN) own->between_hash += mix64(e.key);
}

HOST_DEVICE void hand_in(const partial_tally *own, tally *t, bool of_input) {
  for (int each = 0; each < ABOVE_GREATEST; each++)
    count_up(&(of_input ? t->input : t->selected)[each], own->zones[each]);
  count_up(&t->between_hash, of_input ? own->between_hash : -own->between_hash);
}

/* Places `from` to `to` of the result, which are in one segment. */
HOST_DEVICE void visit_selected(const specimen *s, selection_step step, size_t segment, size_t from,
                                size_t to) {
  const size_t padding = segment * s->slice.k + ranks_present(s, segment);
  tally *t = tally_of(s, segment);
  partial_tally own = {{0}, 0};
  counter least = 0, greatest = 0;
  for (size_t place = from; place < to; place++) {
    if (place >= padding) {
      if (step == COUNT_SELECTED && !is_padding(s, place)) blame(s, place);
      continue;
    }
    const element e = selected_at(s, segment, place);
    const counter value = step == BOUND_RANKS ? e.rank : e.index;
    if (step == COUNT_SELECTED) {
      if (!is_sound(s, segment, place, e)) blame(s, place);
      count_element(&own, t, e);
      continue;
    }
    if ((step == BOUND_RANKS || e.rank == ~t->least_rank) && ~value > least) least = ~value;
    if ((step == BOUND_RANKS || e.rank == t->greatest_rank) && value > greatest) greatest = value;
  }
  raise_to(step == BOUND_RANKS ? &t->least_rank : &t->least_index, least);
  raise_to(step == BOUND_RANKS ? &t->greatest_rank : &t->greatest_index, greatest);
  hand_in(&own, t, false);
}

HOST_DEVICE void count_input(const specimen *s, size_t from, size_t to) {
  for (size_t segment = segment_holding(s, from);
       segment < s->segment_count && segment_start(s, segment) < to; segment++) {
    const size_t start = segment_start(s, segment), end = segment_end(s, segment);
    partial_tally own = {{0}, 0};
    for (size_t i = start > from ? start : from; i < end && i < to; i++)
      count_element(&own, tally_of(s, segment),
                    element_of(s, word_at(s->indexed, s->key_bytes, i), i - start));
    hand_in(&own, tally_of(s, segment), true);
  }
}

HOST_DEVICE bool counts_agree(const specimen *s, size_t segment) {
  const tally *t = tally_of(s, segment);
  const counter first = s->slice.first, end = first + ranks_present(s, segment);
  const counter past_least = t->input[BELOW_LEAST] + t->input[AT_LEAST];
  return end == first || (t->input[BELOW_LEAST] <= first &&
                          first + t->selected[AT_LEAST] == (past_least < end ? past_least : end) &&
                          t->selected[BETWEEN] == t->input[BETWEEN] && !t->between_hash &&
                          t->selected[AT_GREATEST] <= t->input[AT_GREATEST]);
}

/* An item is a segment for COMPARE_COUNTS, and otherwise a stretch of the input or of the result. */
HOST_DEVICE void take_step(const specimen *s, selection_step step, size_t item) {
  const size_t k = s->slice.k, from = item * STRETCH, to = from + STRETCH;
  if (step == COMPARE_COUNTS) {
    if (!counts_agree(s, item)) blame(s, item * k);
  } else if (step == COUNT_INPUT) {
    count_input(s, from, to);
  } else {
    for (size_t segment = from / k; segment < s->segment_count && segment * k < to; segment++)
      visit_selected(s, step, segment, segment * k > from ? segment * k : from,
                     (segment + 1) * k < to ? (segment + 1) * k : to);
  }
}

#ifdef __cplusplus
}
#endif

#endif
