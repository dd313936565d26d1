/* The C library's comparison sort. Recoding the keys once is cheaper than a comparison that knows NaNs. */
#include "cpu/recode.h"
#include "internal.h"
#include "text_of.h"
#include <stdlib.h>

static int compare(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static int compare32(const void *a, const void *b) {
  return compare(element_get(a, 0, 4), element_get(b, 0, 4));
}

static int compare64(const void *a, const void *b) {
  return compare(element_get(a, 0, 8), element_get(b, 0, 8));
}

static radixlab_status sort(radixlab_job *job) {
  const size_t width = radixlab_key_bytes(job->key_type);
  if (width != 4 && width != 8) return refuse_key_type(job);
  recode_keys(job, ENCODE, 0, job->count);
  qsort(job->keys, job->count, width, width == 4 ? compare32 : compare64);
  recode_keys(job, DECODE, 0, job->count);
  return RADIXLAB_OK;
}

const radixlab_impl radixlab_impl_qsort = {
    .size = sizeof(radixlab_impl),
    .name = "qsort",
    .summary = "the C library's qsort",
    .device = RADIXLAB_CPU,
    .key_types = RADIXLAB_ALL_KEY_TYPES,
    .features = RADIXLAB_BOTH_ORDERS | RADIXLAB_IN_PLACE | RADIXLAB_UNSTABLE,
    .sort = sort,
    .role = RADIXLAB_ROLE_PEER,
#ifdef __GLIBC__
    .version = "glibc " TEXT_OF(__GLIBC__) "." TEXT_OF(__GLIBC_MINOR__),
#endif
};
