#include "reference.h"
#include "case.h"
#include "inputs.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct rule {
  sort_result result;
  size_t begin, end; /* of the segment being judged */
  size_t key_bytes, value_bytes;
  bool argsort;
  ordering order;
} rule;

static uint64_t rank(const rule *by, uint64_t key) { return rank_by(&by->order, key); }

static uint64_t input_at(const rule *by, size_t i) { return word_at(by->result.input, by->key_bytes, i); }
static uint64_t value_at(const rule *by, size_t i) { return word_at(by->result.values, by->value_bytes, i); }

/* The input position that value i names. The segment's end stands for any index that is too large. */
static uint64_t source_of(const rule *by, size_t i) {
  const uint64_t value = value_at(by, i);
  if (!by->argsort) return position_of_value(value, by->value_bytes);
  return value < by->end - by->begin ? by->begin + value : by->end;
}

static uint64_t key_at(const rule *by, size_t i) {
  if (by->result.keys) return word_at(by->result.keys, by->key_bytes, i);
  return source_of(by, i) < by->end ? input_at(by, source_of(by, i)) : 0;
}

/* Null if output i is right beside its neighbour. For stable pairs that settles everything: distinct
 * positions in a strict order are the one stable permutation. */
static const char *fault_at(const rule *by, size_t i) {
  if (by->argsort && source_of(by, i) == by->end) return "has an index that is past the last key";
  const uint64_t here = rank(by, key_at(by, i)), before = i > by->begin ? rank(by, key_at(by, i - 1)) : 0;
  if (before > here) return "is out of order";
  if (!by->value_bytes) return NULL;
  const uint64_t source = source_of(by, i);
  if (source < by->begin || source >= by->end || input_at(by, source) != key_at(by, i))
    return "does not have its own value";
  if (i > by->begin && before == here && !by->result.unstable && source_of(by, i - 1) >= source)
    return "is not stable: it has passed a tie, and the sort does not declare RADIXLAB_UNSTABLE";
  return NULL;
}

static void merge_sort(const rule *by, uint64_t *keys, uint64_t *spare, size_t count) {
  if (count < 2) return;
  const size_t middle = count / 2;
  if (count > PARALLEL_COUNT) {
#pragma omp task
    merge_sort(by, keys, spare, middle);
    merge_sort(by, keys + middle, spare + middle, count - middle);
#pragma omp taskwait
  } else {
    merge_sort(by, keys, spare, middle);
    merge_sort(by, keys + middle, spare + middle, count - middle);
  }
  memcpy(spare, keys, middle * sizeof *keys);
  for (size_t left = 0, right = middle, out = 0; left < middle; out++)
    keys[out] =
        right < count && rank(by, keys[right]) < rank(by, spare[left]) ? keys[right++] : spare[left++];
}

/* Keys that tie may still differ, so only a stable sort can tell where each belongs. */
static radixlab_status compare_with_merge_sort(const rule *by) {
  const size_t count = by->end - by->begin;
  uint64_t *expected = malloc(2 * count * sizeof *expected);
  if (!expected) return radixlab_fail(RADIXLAB_NO_MEMORY, "cannot allocate the reference's keys");
  for (size_t i = 0; i < count; i++) expected[i] = input_at(by, by->begin + i);
#pragma omp parallel if (count > PARALLEL_COUNT)
#pragma omp single
  merge_sort(by, expected, expected + count, count);

  radixlab_status status = RADIXLAB_OK;
  for (size_t i = by->begin; i < by->end && !status; i++)
    if (key_at(by, i) != expected[i - by->begin])
      status =
          radixlab_fail(CHECK_WRONG, "key %zu is %#" PRIx64 ", and a stable sort puts %#" PRIx64 " there", i,
                        key_at(by, i), expected[i - by->begin]);
  free(expected);
  return status;
}

ordering ordering_of(const radixlab_job *job) {
  const key_traits type = key_traits_of(job->key_type);
  ordering by = {.is_signed = type.reads_as == KEY_SIGNED,
                 .is_float = type.reads_as == KEY_FLOAT,
                 .descending = job->order == RADIXLAB_DESCENDING,
                 .nans_above = job->options & RADIXLAB_NANS_LAST ? key_infinity(type) : UINT64_MAX,
                 .half = word_sign_bit(type.bytes)};
  for (int bit = job->begin_bit; bit < job->end_bit; bit++) by.range |= UINT64_C(1) << bit;
  return by;
}

static radixlab_status judge_segment(const rule *by) {
  const size_t begin = by->begin, end = by->end;
  size_t first = end;
  uint64_t keys_sum = 0, values_sum = 0;
#pragma omp parallel for reduction(min : first) reduction(+ : keys_sum, values_sum) if (end - begin > PARALLEL_COUNT)
  for (size_t i = begin; i < end; i++) {
    if (i < first && fault_at(by, i)) first = i;
    keys_sum += mix64(key_at(by, i)) - mix64(input_at(by, i));
    if (by->value_bytes) values_sum += mix64(source_of(by, i)) - mix64(i);
  }
  if (first < end)
    return radixlab_fail(CHECK_WRONG, "key %zu (%#" PRIx64 ", after %#" PRIx64 ") %s", first,
                         key_at(by, first), key_at(by, first ? first - 1 : 0), fault_at(by, first));
  if (keys_sum) return radixlab_fail(CHECK_WRONG, "the keys are in order, but they are not the input's keys");
  if (values_sum)
    return radixlab_fail(CHECK_WRONG, "one value has taken the place of another with the same key");
  const bool stable =
      by->order.range != word_mask(by->key_bytes) || by->result.job->options & RADIXLAB_STABLE;
  return stable && !by->value_bytes && !by->result.unstable && end - begin > 1 ? compare_with_merge_sort(by)
                                                                               : RADIXLAB_OK;
}

static bool is_untouched(const rule *by, size_t i) {
  const bool const_input = by->result.job->options & RADIXLAB_CONST_INPUT;
  const uint64_t rubbish = by->result.rubbish;
  if (by->result.keys &&
      key_at(by, i) != (const_input ? rubbish & word_mask(by->key_bytes) : input_at(by, i)))
    return false;
  if (const_input || by->argsort) return value_at(by, i) == (rubbish & word_mask(by->value_bytes));
  return !by->value_bytes || source_of(by, i) == i;
}

static radixlab_status judge_outside(const rule *by) {
  const radixlab_job *job = by->result.job;
  bool *inside = calloc(job->count + 1, sizeof *inside);
  if (!inside) return radixlab_fail(RADIXLAB_NO_MEMORY, "cannot allocate the reference's map of segments");
  for (size_t i = 0; i < count_segments(job); i++) {
    const span keys = segment_at(job, i);
    memset(inside + keys.begin, true, keys.end - keys.begin);
  }
  size_t i = 0;
  while (i < job->count && (inside[i] || is_untouched(by, i))) i++;
  free(inside);
  if (i == job->count) return RADIXLAB_OK;
  return radixlab_fail(CHECK_WRONG, "element %zu has changed, though it is not among those to be sorted", i);
}

size_t count_segments(const radixlab_job *job) {
  if (job->offsets || job->ends) return job->segment_count;
  return job->row_length ? job->count / job->row_length : 1;
}

span segment_at(const radixlab_job *job, size_t i) {
  const size_t bytes = radixlab_value_bytes(job->offset_type),
               length = job->row_length ? job->row_length : job->count;
  span keys = {i * length, (i + 1) * length};
  if (job->offsets) keys = (span){word_at(job->offsets, bytes, i), word_at(job->offsets, bytes, i + 1)};
  if (job->ends) keys = (span){word_at(job->begins, bytes, i), word_at(job->ends, bytes, i)};
  if (job->count_at && word_at(job->count_at, bytes, 0) < keys.end)
    keys.end = word_at(job->count_at, bytes, 0);
  return keys.end > keys.begin ? keys : (span){0, 0};
}

radixlab_status blame_segment(radixlab_status status, const radixlab_job *job, size_t i) {
  if (!job->offsets && !job->ends && !job->row_length && !job->count_at) return status;
  const span keys = segment_at(job, i);
  return radixlab_fail(status, "%s, in segment %zu of %zu, which has %zu keys from key %zu",
                       phrase_of("%s", radixlab_last_error()).text, i, count_segments(job),
                       keys.end - keys.begin, keys.begin);
}

radixlab_status judge(const sort_result *result) {
  const radixlab_job *job = result->job;
  rule by = {.result = *result,
             .key_bytes = radixlab_key_bytes(job->key_type),
             .value_bytes = radixlab_value_bytes(job->value_type),
             .argsort = job->options & RADIXLAB_ARGSORT,
             .order = ordering_of(job)};
  size_t sorted = 0;
  for (size_t i = 0; i < count_segments(job); i++) {
    const span keys = segment_at(job, i);
    by.begin = keys.begin;
    by.end = keys.end;
    sorted += keys.end - keys.begin;
    const radixlab_status status = judge_segment(&by);
    if (status) return blame_segment(status, job, i);
  }
  return sorted == job->count || result->second_buffers ? RADIXLAB_OK : judge_outside(&by);
}
