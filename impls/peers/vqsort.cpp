/* Highway's vectorised quicksort, on one thread. */
#include "cpu/recode.h"
#include "internal.h"
#include "text_of.h"
#include <cstdint>
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

namespace {

template <class Key> radixlab_status sort_as(const radixlab_job &job, radixlab_order order) {
  /* In Highway 1.0 making a Sorter allocates. Later ones only forward to VQSort(). */
  static thread_local const hwy::Sorter sorter;
  auto *keys = static_cast<Key *>(job.keys);
  if (order == RADIXLAB_DESCENDING)
    sorter(keys, job.count, hwy::SortDescending());
  else
    sorter(keys, job.count, hwy::SortAscending());
  return RADIXLAB_OK;
}

/* Whether any key is a NaN, an infinity or -0.0. It has no comparisons, so that plain SSE2 vectorises it. */
template <class Word> bool has_special_floats(const radixlab_job &job) {
  const auto exponent = static_cast<Word>(key_infinity(key_traits_of(job.key_type)));
  const Word exponent_step = exponent & -exponent;
  Word found = 0;
  for (size_t i = 0; i < job.count; i++) {
    const auto key = static_cast<Word>(element_get(job.keys, i, sizeof(Word)));
    /* The first term has the sign bit if the exponent is all ones, and the second if the key is only that
     * bit. */
    found |= ((key & exponent) + exponent_step) | (key & -key);
  }
  return found & word_sign_bit(sizeof(Word));
}

/* Highway's float sort rewrites NaNs and may swap one zero for the other, and 1.0 loses infinities. An array
 * that holds any of those is sorted as integers. */
template <class Float, class Word> radixlab_status sort_floats(const radixlab_job &job) {
  if (!has_special_floats<Word>(job)) return sort_as<Float>(job, job.order);
  recode_keys(&job, ENCODE, 0, job.count);
  sort_as<Word>(job, RADIXLAB_ASCENDING);
  recode_keys(&job, DECODE, 0, job.count);
  return RADIXLAB_OK;
}

radixlab_status sort(radixlab_job *job) {
  switch (job->key_type) {
  case RADIXLAB_U32:
    return sort_as<uint32_t>(*job, job->order);
  case RADIXLAB_I32:
    return sort_as<int32_t>(*job, job->order);
  case RADIXLAB_U64:
    return sort_as<uint64_t>(*job, job->order);
  case RADIXLAB_I64:
    return sort_as<int64_t>(*job, job->order);
  case RADIXLAB_F32:
    return sort_floats<float, uint32_t>(*job);
  case RADIXLAB_F64:
    return sort_floats<double, uint64_t>(*job);
  case RADIXLAB_U16:
    return sort_as<uint16_t>(*job, job->order);
  case RADIXLAB_I16:
    return sort_as<int16_t>(*job, job->order);
  default:
    return refuse_key_type(job);
  }
}

constexpr radixlab_impl describe() {
  radixlab_impl impl{};
  impl.size = sizeof impl;
  impl.name = "vqsort";
  impl.summary = "Highway's vectorised quicksort, on one thread";
  impl.device = RADIXLAB_CPU;
  impl.key_types = RADIXLAB_ALL_KEY_TYPES | 1 << RADIXLAB_U16 | 1 << RADIXLAB_I16;
  impl.features = RADIXLAB_BOTH_ORDERS | RADIXLAB_IN_PLACE | RADIXLAB_UNSTABLE;
  impl.sort = sort;
  impl.role = RADIXLAB_ROLE_PEER;
  impl.version = "Highway " TEXT_OF(HWY_MAJOR) "." TEXT_OF(HWY_MINOR) "." TEXT_OF(HWY_PATCH);
  return impl;
}

} // namespace

const radixlab_impl radixlab_impl_vqsort = describe();
