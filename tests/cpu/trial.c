#include "trial.h"
#include "segments.h"
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

const kernels *const *usable_kernels(void) {
  static const kernels *usable[4] = {&radixlab_cpu_portable};
#ifdef __x86_64__
  size_t count = 1;
  if (radixlab_cpu_avx2.usable()) usable[count++] = &radixlab_cpu_avx2;
  if (radixlab_cpu_avx512.usable()) usable[count] = &radixlab_cpu_avx512;
#endif
  return usable;
}

radixlab_job trial_job(radixlab_key_type key_type, radixlab_value_type value_type, size_t count,
                       int threads) {
  radixlab_job job = radixlab_job_init(key_type, count);
  job.value_type = value_type;
  job.end_bit = 8 * (int)radixlab_key_bytes(key_type);
  job.threads = threads;
  return job;
}

uint64_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (state ^ state >> 32) * 0xD6E8FEB86659FD93U ^ state >> 29;
}

radixlab_job random_job(size_t count) {
  static const int threads[] = {1, 2, 3, 16};
  const radixlab_key_type type = next_random() % RADIXLAB_KEY_TYPES;
  const radixlab_value_type values = next_random() % 2 ? RADIXLAB_NO_VALUES : 1 + next_random() % 2;
  radixlab_job job = trial_job(type, values, count, threads[next_random() % 4]);
  job.order = next_random() % 2;
  if (next_random() % 4 == 0) {
    job.begin_bit = (int)(next_random() % job.end_bit);
    job.end_bit -= (int)(next_random() % (job.end_bit - job.begin_bit));
  }
  if (next_random() % 3 == 0) job.options |= RADIXLAB_CONST_INPUT;
  if (values && next_random() % 2) job.options |= RADIXLAB_ARGSORT;
  if (job.options == (RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT) && next_random() % 2)
    job.options |= RADIXLAB_ONLY_INDICES;
  if (key_traits_of(type).reads_as == KEY_FLOAT && !job_is_partial(&job) && next_random() % 2)
    job.options |= RADIXLAB_NANS_LAST;
  if (key_traits_of(type).reads_as == KEY_FLOAT && next_random() % 4 == 0) job.options |= RADIXLAB_STABLE;
  return job;
}

radixlab_job as_selection(radixlab_job job, size_t first, size_t k) {
  job.options |= RADIXLAB_SELECT | RADIXLAB_CONST_INPUT | (job.value_type ? RADIXLAB_ARGSORT : 0);
  job.first = first;
  job.k = k;
  return job;
}

enum { DIRT = 0xA5 };

static char *allocate(size_t bytes) {
  void *memory = memalign(SCRATCH_ALIGNMENT, bytes);
  if (!memory) abort();
  return memset(memory, DIRT, bytes);
}

/* Gives the job buffers that hold the keys, with their positions as values. */
static radixlab_job loaded(const radixlab_impl *sort, radixlab_job job, const void *keys, size_t offset) {
  const size_t key = radixlab_key_bytes(job.key_type), value = radixlab_value_bytes(job.value_type);
  const size_t alt_value = job_alt_value_bytes(&job), results = job_result_count(&job);
  if (!(job.options & RADIXLAB_ONLY_INDICES))
    job.sorted_keys = job.keys = allocate((offset + results) * key) + offset * key;
  job.keys_alt = allocate((offset + job.count) * key) + offset * key;
  job.sorted_values = job.values = allocate((offset + results) * value) + offset * value;
  job.values_alt = allocate((offset + job.count) * alt_value) + offset * alt_value;
  const bool apart = job.options & RADIXLAB_CONST_INPUT, numbered = job.options & RADIXLAB_ARGSORT;
  job.keys_in = memcpy(apart ? allocate(job.count * key) : job.keys, keys, job.count * key);
  void *values = numbered ? NULL : apart ? allocate(job.count * value) : job.values;
  for (size_t i = 0; values && value && i < job.count; i++) element_set(values, i, value, i << 32 | i);
  job.values_in = values;
  sort->scratch_bytes(&job, &job.scratch_bytes);
  job.scratch = allocate(job.scratch_bytes);
  return job;
}

static void release(const radixlab_job *job, size_t offset) {
  const size_t key = radixlab_key_bytes(job->key_type), value = radixlab_value_bytes(job->value_type);
  if (job->keys) free((char *)job->keys - offset * key);
  free((char *)job->keys_alt - offset * key);
  free((char *)job->values - offset * value);
  free((char *)job->values_alt - offset * job_alt_value_bytes(job));
  free(job->scratch);
  if (!(job->options & RADIXLAB_CONST_INPUT)) return;
  free((void *)job->keys_in);
  free((void *)job->values_in);
}

/* A sort of whole floats alone may put zeros, and NaNs that go last, in any order. Makes those of each kind
 * alike, and returns a checksum of what they were. */
static uint64_t level_ties(const radixlab_job *job) {
  const key_traits type = key_traits_of(job->key_type);
  if (type.reads_as != KEY_FLOAT || job->value_type != RADIXLAB_NO_VALUES || job_is_partial(job)) return 0;
  if (job->options & (RADIXLAB_STABLE | RADIXLAB_SELECT)) return 0;
  uint64_t checksum = 0;
  for (size_t i = 0; i < job->count; i++) {
    const uint64_t key = element_get(job->sorted_keys, i, type.bytes);
    const bool nan = job->options & RADIXLAB_NANS_LAST && key_is_nan(type, key);
    if (!nan && key != word_sign_bit(type.bytes)) continue;
    element_set(job->sorted_keys, i, type.bytes, nan ? UINT64_MAX : 0);
    checksum += (key ^ key >> 33) * 0xD6E8FEB86659FD93U;
  }
  return checksum;
}

static bool same_result(const radixlab_job *a, const radixlab_job *b) {
  const size_t keys = a->count * radixlab_key_bytes(a->key_type),
               values = a->count * radixlab_value_bytes(a->value_type);
  if (a->options & RADIXLAB_CONST_INPUT &&
      (memcmp(a->keys_in, b->keys_in, keys) != 0 ||
       (a->values_in && memcmp(a->values_in, b->values_in, values) != 0)))
    return false;
  const size_t results = job_result_count(a);
  return (a->options & RADIXLAB_ONLY_INDICES ||
          memcmp(a->sorted_keys, b->sorted_keys, results * radixlab_key_bytes(a->key_type)) == 0) &&
         memcmp(a->sorted_values, b->sorted_values, results * radixlab_value_bytes(a->value_type)) == 0;
}

/* Whether a second buffer is as it was allocated, outside the segments. */
static bool keeps_gaps(const radixlab_job *job, char *second, size_t width) {
  for (size_t i = 0; !job_selects(job) && i < job_segment_count(job); i++)
    memset(second + job_segment(job, i).begin * width, DIRT, job_segment(job, i).count * width);
  const size_t bytes = job->count * width;
  return !bytes || ((unsigned char)second[0] == DIRT && memcmp(second, second + 1, bytes - 1) == 0);
}

static bool keeps_all_gaps(const radixlab_job *job) {
  return job_is_one_array(job) || (keeps_gaps(job, job->keys_alt, radixlab_key_bytes(job->key_type)) &&
                                   keeps_gaps(job, job->values_alt, job_alt_value_bytes(job)));
}

bool sorts_rightly(const char *label, radixlab_job job, const void *keys, size_t offset,
                   const kernels *const *sets) {
  radixlab_job expected = loaded(&radixlab_impl_serial, job, keys, 0);
  radixlab_impl_serial.sort(&expected);
  const uint64_t ties = level_ties(&expected);
  bool right = keeps_all_gaps(&expected);
  if (!right) fprintf(stderr, "serial wrote between the segments of %s\n", label);
  for (; *sets; sets++) {
    radixlab_job got = loaded(&radixlab_impl_parallel, job, keys, offset);
    radixlab_cpu_sort(&got, *sets);
    if (level_ties(&got) != ties || !same_result(&got, &expected) || !keeps_all_gaps(&got)) {
      fprintf(stderr,
              "%s is wrong on %s: %zu %s keys, values %s, order %d, bits %d:%d, options %u, %d threads, "
              "first %zu, k %zu\n",
              (*sets)->name, label, job.count, radixlab_key_name(job.key_type),
              radixlab_value_name(job.value_type), (int)job.order, job.begin_bit, job.end_bit, job.options,
              job.threads, job.first, job.k);
      right = false;
    }
    release(&got, offset);
  }
  release(&expected, 0);
  return right;
}
