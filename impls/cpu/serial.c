/* A plain radix sort, least significant digit first. It differs from serial-decimal in its base, 256: a digit
 * is a shift and a mask where it was two divisions, and a 32-bit key takes four passes where it took ten.
 * Digits come from the key's rank (key_order.h), which takes care of signs, floats and descending order. */
#include "elements.h"
#include "internal.h"
#include "key_order.h"
#include "segments.h"

enum { DIGIT_BITS = 8, BASE = 1 << DIGIT_BITS };

typedef struct digit_place {
  key_order order;
  int shift;
  unsigned mask;
} digit_place;

SPECIALISED unsigned digit_of(uint64_t key, digit_place place, size_t key_bytes) {
  const uint64_t rank =
      key_bytes == 4 ? key_rank32(place.order, (uint32_t)key) : key_rank64(place.order, key);
  return (unsigned)(rank >> place.shift) & place.mask;
}

/* One pass: moves the keys and values to their other buffers, ordered by one digit. */
SPECIALISED void counting_sort(radixlab_job *job, digit_place place, size_t key_bytes) {
  const size_t count = job->count, value_bytes = radixlab_value_bytes(job->value_type);
  const void *keys = job->sorted_keys, *values = job->sorted_values;
  job_swap_result(job);
  void *keys_out = job->sorted_keys, *values_out = job->sorted_values;

  /* Count: how many keys have each digit. */
  size_t counts[BASE] = {0};
  for (size_t i = 0; i < count; i++) counts[digit_of(element_get(keys, i, key_bytes), place, key_bytes)]++;

  /* Scan: a digit's keys start where those of the smaller digits end. */
  size_t next[BASE] = {0};
  for (int digit = 1; digit < BASE; digit++) next[digit] = next[digit - 1] + counts[digit - 1];

  /* Scatter: keys with the same digit keep their order, so the work of earlier passes survives. */
  for (size_t i = 0; i < count; i++) {
    const uint64_t key = element_get(keys, i, key_bytes);
    const size_t slot = next[digit_of(key, place, key_bytes)]++;
    element_set(keys_out, slot, key_bytes, key);
    if (value_bytes) element_set(values_out, slot, value_bytes, element_get(values, i, value_bytes));
  }
}

static void radix_sort(radixlab_job *job) {
  const key_order order = key_order_of(job->key_type, job->order);
  for (int shift = job->begin_bit; shift < job->end_bit; shift += DIGIT_BITS) {
    const int bits = job->end_bit - shift < DIGIT_BITS ? job->end_bit - shift : DIGIT_BITS;
    const digit_place place = {order, shift, (1U << bits) - 1};
    if (radixlab_key_bytes(job->key_type) == 4)
      counting_sort(job, place, 4);
    else
      counting_sort(job, place, 8);
  }
}

/* Sorts a segment as an array of its own, and copies it back if an odd number of passes left it elsewhere. */
static void sort_segment(radixlab_job job, segment part) {
  const size_t key_bytes = radixlab_key_bytes(job.key_type),
               value_bytes = radixlab_value_bytes(job.value_type);
  job.count = part.count;
  job.sorted_keys = job.keys = (char *)job.keys + part.begin * key_bytes;
  if (value_bytes) job.sorted_values = job.values = (char *)job.values + part.begin * value_bytes;
  radix_sort(&job);
  if (job.sorted_keys == job.keys) return;
  memcpy(job.keys, job.sorted_keys, part.count * key_bytes);
  if (value_bytes) memcpy(job.values, job.sorted_values, part.count * value_bytes);
}

static radixlab_status sort(radixlab_job *job) {
  const size_t key_bytes = radixlab_key_bytes(job->key_type);
  if (key_bytes != 4 && key_bytes != 8) return refuse_key_type(job);
  if (job_is_one_array(job))
    radix_sort(job);
  else
    for (size_t i = 0; i < job_segment_count(job); i++)
      if (job_segment(job, i).count > 1) sort_segment(*job, job_segment(job, i));
  return RADIXLAB_OK;
}

const radixlab_impl radixlab_impl_serial = {
    .size = sizeof(radixlab_impl),
    .name = "serial",
    .summary = "plain base-256 radix sort, least significant digit first",
    .device = RADIXLAB_CPU,
    .key_types = RADIXLAB_ALL_KEY_TYPES,
    .features =
        RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_SEGMENTS | RADIXLAB_COUNT_AT,
    .sort = sort,
    .role = RADIXLAB_ROLE_TEACHING,
};
