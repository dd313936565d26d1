/* Radix sort as textbooks give it: find the largest key, then do one stable counting sort for each of its
 * decimal digits, the least significant first. */
#include "elements.h"
#include "internal.h"

enum { BASE = 10 };

SPECIALISED uint64_t largest(const void *keys, size_t count, size_t width) {
  uint64_t most = 0;
  for (size_t i = 0; i < count; i++)
    if (element_get(keys, i, width) > most) most = element_get(keys, i, width);
  return most;
}

/* Dividing 32-bit numbers is faster, so narrow keys do not pay for wide ones. */
SPECIALISED unsigned digit_of(uint64_t key, uint64_t place, size_t width) {
  return width == 4 ? (uint32_t)key / (uint32_t)place % BASE : (unsigned)(key / place % BASE);
}

SPECIALISED void counting_sort(const void *from, void *to, size_t count, uint64_t place, size_t width) {
  size_t ends[BASE] = {0};
  for (size_t i = 0; i < count; i++) ends[digit_of(element_get(from, i, width), place, width)]++;
  for (int digit = 1; digit < BASE; digit++) ends[digit] += ends[digit - 1];

  /* Filling each digit's run from its end, last key first, keeps the order that earlier passes made. */
  for (size_t i = count; i-- > 0;) {
    const uint64_t key = element_get(from, i, width);
    const size_t slot = --ends[digit_of(key, place, width)];
    if (slot < count) element_set(to, slot, width, key); /* always, unless another thread changes the keys */
  }
}

SPECIALISED void sort_keys(radixlab_job *job, size_t width) {
  uint64_t place = 1;
  for (uint64_t rest = largest(job->keys, job->count, width); rest > 0; rest /= BASE, place *= BASE) {
    const void *from = job->sorted_keys;
    job_swap_result(job);
    counting_sort(from, job->sorted_keys, job->count, place, width);
  }
}

static radixlab_status sort(radixlab_job *job) {
  if (job->key_type == RADIXLAB_U32)
    sort_keys(job, 4);
  else if (job->key_type == RADIXLAB_U64)
    sort_keys(job, 8);
  else
    return refuse_key_type(job);
  return RADIXLAB_OK;
}

const radixlab_impl radixlab_impl_serial_decimal = {
    .size = sizeof(radixlab_impl),
    .name = "serial-decimal",
    .summary = "textbook radix sort: one counting sort for each decimal digit",
    .device = RADIXLAB_CPU,
    .key_types = 1 << RADIXLAB_U32 | 1 << RADIXLAB_U64,
    .sort = sort,
    .role = RADIXLAB_ROLE_TEACHING,
};
