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
  bool is_signed, is_float, descending, argsort;
  uint64_t nans_above; /* with NaNs last, the greatest magnitude that is a number */
  uint64_t half;       /* the sign bit, and so the rank of zero in a signed type */
  uint64_t range;
} rule;

/* Keys must come out by ascending rank. */
static uint64_t rank(const rule *by, uint64_t key) {
  if (by->is_float) {
    const uint64_t magnitude = key & (by->half - 1);
    const bool negative = key > by->half; /* so -0.0 counts as +0.0 */
    key = negative ? by->half - 1 - magnitude : by->half + magnitude;
    if (magnitude > by->nans_above) key = UINT64_MAX;
  } else if (by->is_signed) {
    key += by->half;
  }
  return by->descending ? by->range - (key & by->range) : key & by->range;
}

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

/* Keys that tie on a partial range still differ, so only a stable sort can tell where each belongs. */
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

static rule rule_of(const sort_result *result) {
  const radixlab_job *job = result->job;
  const key_traits type = key_traits_of(job->key_type);
  rule by = {.result = *result,
             .key_bytes = type.bytes,
             .value_bytes = radixlab_value_bytes(job->value_type),
             .is_signed = type.reads_as == KEY_SIGNED,
             .is_float = type.reads_as == KEY_FLOAT,
             .descending = job->order == RADIXLAB_DESCENDING,
             .argsort = job->options & RADIXLAB_ARGSORT,
             .nans_above = job->options & RADIXLAB_NANS_LAST ? key_infinity(type) : UINT64_MAX};
  by.half = word_sign_bit(type.bytes);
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
  const bool partial = by->range != (by->half | (by->half - 1));
  return partial && !by->value_bytes && !by->result.unstable && end - begin > 1 ? compare_with_merge_sort(by)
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

static radixlab_status judge_outside(const rule *by, size_t begin, size_t end) {
  for (size_t i = begin; i < end && !by->result.second_buffers; i++)
    if (!is_untouched(by, i))
      return radixlab_fail(CHECK_WRONG, "element %zu has changed, though it is not among those to be sorted",
                           i);
  return RADIXLAB_OK;
}

/* Where segment i starts, or the one before it ends. */
static size_t boundary(const radixlab_job *job, size_t i) {
  const size_t bytes = radixlab_value_bytes(job->offset_type);
  const uint64_t limit = job->count_at ? word_at(job->count_at, bytes, 0) : job->count;
  const uint64_t at =
      job->offsets ? word_at(job->offsets, bytes, i) : i * (job->row_length ? job->row_length : job->count);
  return at < limit ? at : limit;
}

radixlab_status judge(const sort_result *result) {
  const radixlab_job *job = result->job;
  const size_t segments = job->offsets      ? job->segment_count
                          : job->row_length ? job->count / job->row_length
                                            : 1;
  rule by = rule_of(result);
  for (size_t i = 0; i < segments; i++) {
    by.begin = boundary(job, i);
    by.end = boundary(job, i + 1);
    const radixlab_status status = judge_segment(&by);
    if (!status) continue;
    if (!job->offsets && !job->row_length && !job->count_at) return status;
    return radixlab_fail(status, "%s, in segment %zu of %zu, which has %zu keys from key %zu",
                         phrase_of("%s", radixlab_last_error()).text, i, segments, by.end - by.begin,
                         by.begin);
  }
  const radixlab_status status = judge_outside(&by, 0, boundary(job, 0));
  return status ? status : judge_outside(&by, boundary(job, segments), job->count);
}
