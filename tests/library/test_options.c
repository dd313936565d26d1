/* Narrow keys, a const input, argsort and NaNs last, with every sort of the named device that takes them. */
#include "cpu/elements.h"
#include "key_types.h"
#include "support.h"
#include <math.h>
#include <sys/mman.h>

enum { CONST = RADIXLAB_CONST_INPUT, ARGSORT = RADIXLAB_ARGSORT, PATTERNS = 1 << 16, UNTOUCHED = 0xA5 };

static radixlab_device device;

/* A key as a number, from its fields. A long double holds every 64-bit integer. */
static long double number_of(uint64_t key, key_traits type) {
  const uint64_t sign = word_sign_bit(type.bytes);
  if (type.reads_as == KEY_UNSIGNED) return key;
  if (type.reads_as == KEY_SIGNED) return (long double)(key & ~sign) - (key & sign);
  const int fraction_bits = 8 * (int)type.bytes - 1 - type.exponent_bits, top = (1 << type.exponent_bits) - 1;
  const int exponent = (int)((key & ~sign) >> fraction_bits);
  const long double fraction = ldexpl(key & ((UINT64_C(1) << fraction_bits) - 1), -fraction_bits);
  /* The NaNs lie past infinity in the order of their fractions, which the formula for normal numbers gives.
   */
  return (key & sign ? -1 : 1) *
         (exponent ? ldexpl(1 + fraction, exponent - top / 2) : ldexpl(fraction, 1 - top / 2));
}

typedef struct entry {
  long double number;
  size_t at;
} entry;

static int compare(const void *left, const void *right) {
  const entry *a = left, *b = right;
  return a->number != b->number ? (a->number > b->number) - (a->number < b->number) : a->at < b->at ? -1 : 1;
}

static long double place_of(const radixlab_job *job, uint64_t key) {
  const key_traits type = key_traits_of(job->key_type);
  if (job->end_bit == 0) return 0;
  const long double number =
      job->options & RADIXLAB_NANS_LAST && key_is_nan(type, key) ? INFINITY : number_of(key, type);
  return job->order == RADIXLAB_DESCENDING ? -number : number;
}

static int compare_words(const void *a, const void *b) { return memcmp(a, b, sizeof(uint64_t)); }

/* Keys alone may have ties in any order, so their bits are compared as sets. */
static void expect_segment(const radixlab_job *job, const void *keys, const void *values, size_t begin,
                           size_t count) {
  const size_t key = radixlab_key_bytes(job->key_type), value = radixlab_value_bytes(job->value_type);
  entry *order = calloc(count + 1, sizeof *order);
  uint64_t *wanted = calloc(2 * count + 1, sizeof *wanted), *found = wanted + count;
  for (size_t i = 0; i < count; i++) order[i] = (entry){place_of(job, element_get(keys, begin + i, key)), i};
  qsort(order, count, sizeof *order, compare);
  for (size_t i = 0; i < count; i++) {
    if (value)
      assert_int_equal(element_get(job->values, begin + i, value),
                       job->options & ARGSORT ? order[i].at
                                              : element_get(values, begin + order[i].at, value));
    if (!job->keys) continue;
    wanted[i] = element_get(keys, begin + order[i].at, key);
    found[i] = element_get(job->keys, begin + i, key);
    assert_true(value || job->end_bit == 0 ? found[i] == wanted[i]
                                           : place_of(job, found[i]) == order[i].number);
  }
  qsort(wanted, count, sizeof *wanted, compare_words);
  qsort(found, count, sizeof *found, compare_words);
  assert_memory_equal(found, wanted, count * sizeof *found);
  free(order);
  free(wanted);
}

static void *read_only_copy(const void *data, size_t bytes) {
  void *copy = mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(copy != MAP_FAILED);
  assert_int_equal(mprotect(memcpy(copy, data, bytes), bytes + 1, PROT_READ), 0);
  return copy;
}

static void expect_untouched(const char *array, const char *before, size_t begin, size_t end, size_t width) {
  for (size_t i = begin * width; array && i < end * width; i++)
    assert_int_equal(array[i], before ? before[i] : (char)UNTOUCHED);
}

/* The job has rows, u32 offsets or neither, and all of its bits or none. */
static void expect_sorted_by(const radixlab_impl *sort, radixlab_job job, const void *keys) {
  const size_t key = radixlab_key_bytes(job.key_type), value = radixlab_value_bytes(job.value_type);
  const size_t count = job.count;
  char *values = random_bytes(count * value, 5);
  const void *keys_before = job.options & CONST ? NULL : keys;
  const void *values_before = job.options & (CONST | ARGSORT) ? NULL : values;
  job.keys_in = read_only_copy(keys, count * key);
  job.values_in = read_only_copy(values, count * value);
  job.keys = job.options & RADIXLAB_ONLY_INDICES ? NULL : memset(malloc(count * key), UNTOUCHED, count * key);
  job.values = value ? memset(malloc(count * value), UNTOUCHED, count * value) : NULL;
  if (keys_before) memcpy(job.keys, keys, count * key);
  if (values_before && value) memcpy(job.values, values, count * value);
  expect_ok(radixlab_sort_host(sort, &job));

  const uint32_t *offsets = job.offsets;
  const size_t length = job.row_length ? job.row_length : count;
  for (size_t i = 0; i < (offsets ? job.segment_count : count / length); i++)
    expect_segment(&job, keys, values, offsets ? offsets[i] : i * length,
                   offsets ? offsets[i + 1] - offsets[i] : length);
  for (int end = 0; offsets && end < 2; end++) {
    const size_t from = end ? offsets[job.segment_count] : 0, to = end ? count : offsets[0];
    expect_untouched(job.keys, keys_before, from, to, key);
    expect_untouched(job.values, values_before, from, to, value);
  }
  munmap((void *)job.keys_in, count * key + 1);
  munmap((void *)job.values_in, count * value + 1);
  free(job.keys);
  free(job.values);
  free(values);
}

static void expect_sorted(radixlab_job job, const void *keys) {
  for (size_t i = 0; radixlab_impl_at(i); i++) {
    const radixlab_impl *sort = radixlab_impl_at(i);
    if (sort->device == device && sort->features & RADIXLAB_TAKES_ARGSORT && sort->role != RADIXLAB_ROLE_PEER)
      expect_sorted_by(sort, job, keys);
  }
}

static void all_half_floats_order_as_their_values(void **state) {
  (void)state;
  assert_true(number_of(0x7BFF, key_traits_of(RADIXLAB_F16)) == 65504);
  assert_true(number_of(0xC049, key_traits_of(RADIXLAB_BF16)) == -3.140625);
  static uint16_t keys[PATTERNS];
  uint32_t *dice = random_bytes(PATTERNS * sizeof *dice, 1);
  for (uint32_t i = 0; i < PATTERNS; i++) {
    keys[i] = keys[dice[i] % (i + 1)];
    keys[dice[i] % (i + 1)] = (uint16_t)i;
  }
  free(dice);
  for (int way = 0; way < 4; way++) {
    radixlab_job job = radixlab_job_init(way & 1 ? RADIXLAB_F16 : RADIXLAB_BF16, PATTERNS);
    job.value_type = way & 2 ? RADIXLAB_VALUES_U32 : RADIXLAB_NO_VALUES;
    job.options = way == 1 || way == 2 ? RADIXLAB_NANS_LAST : 0;
    expect_sorted(job, keys);
  }
}

/* Random bits, with many ties, and with zeros, infinities and NaNs of both signs. */
static void *awkward_keys(key_traits type, size_t count, uint64_t seed) {
  void *keys = random_bytes(count * type.bytes, seed);
  unsigned char *dice = random_bytes(count, ~seed);
  const uint64_t sign = word_sign_bit(type.bytes), infinity = key_infinity(type);
  for (size_t i = 0; i < count; i++) {
    const uint64_t key = element_get(keys, i, type.bytes);
    const uint64_t choices[] = {key & sign, (key & sign) | infinity, key | infinity, key & (sign | 3), key};
    element_set(keys, i, type.bytes, choices[dice[i] % LENGTH(choices)]);
  }
  free(dice);
  return keys;
}

static void every_option_works_with_every_type_and_layout(void **state) {
  (void)state;
  const unsigned options[] = {0, CONST, ARGSORT, CONST | ARGSORT, CONST | ARGSORT | RADIXLAB_ONLY_INDICES};
  const uint32_t offsets[] = {2, 3, 3, 20, 21, 280};
  const int trials = device == RADIXLAB_CPU ? 1800 : 120;
  for (int trial = 0; trial < trials; trial++) {
    unsigned char *dice = random_bytes(8, trial);
    radixlab_job job = radixlab_job_init(trial % RADIXLAB_KEY_TYPES, 300);
    job.options = options[trial % LENGTH(options)];
    job.value_type = job.options & ARGSORT ? 1 + dice[1] % 2 : dice[1] % 3;
    job.order = dice[2] % 2;
    if (dice[3] % 8 == 0) job.end_bit = 0;
    if (dice[3] % 2) job.options |= RADIXLAB_NANS_LAST;
    switch (dice[4] % 8) {
    case 0:
      job.count = 1;
      break;
    case 1:
      job.row_length = 1;
      break;
    case 2:
      job.row_length = 60;
      break;
    case 3:
    case 4:
      job.offsets = offsets;
      job.segment_count = LENGTH(offsets) - 1;
      job.offset_type = RADIXLAB_VALUES_U32;
      break;
    default:
      break;
    }
    void *keys = awkward_keys(key_traits_of(job.key_type), job.count, trial);
    expect_sorted(job, keys);
    free(keys);
    free(dice);
  }
}

int main(int argc, char **argv) {
  device = device_under_test(argc, argv);
  if (!(radixlab_default(device)->features & RADIXLAB_TAKES_ARGSORT) && device == RADIXLAB_GPU) {
    fprintf(stderr, "skipped: no GPU sort takes these options\n");
    return EXIT_SKIPPED;
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(all_half_floats_order_as_their_values),
      cmocka_unit_test(every_option_works_with_every_type_and_layout),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
