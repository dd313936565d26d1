/* radixlab_sort_host with every sort of the device that the argument names. */
#include "peer_limits.h"
#include "support.h"

static radixlab_device device;

static void every_sort_leaves_its_result_in_the_callers_arrays(void **state) {
  (void)state;
  enum { COUNT = 1000, STRIDE = 7919 };
  for (size_t i = 0; i < radixlab_impl_count(); i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    if (impl->device != device || !impl->sort ||
        impl->features & (RADIXLAB_ONLY_SEGMENTS | RADIXLAB_ONLY_SELECTS))
      continue;
    uint32_t keys[COUNT];
    uint64_t values[COUNT];
    for (uint32_t k = 0; k < COUNT; k++) values[k] = ~(uint64_t)(keys[k] = k * STRIDE % COUNT);
    radixlab_job job = radixlab_job_init(RADIXLAB_U32, COUNT);
    job.value_type = impl->features & RADIXLAB_PAIRS ? RADIXLAB_VALUES_U64 : RADIXLAB_NO_VALUES;
    job.keys = job.keys_alt = job.scratch = job.stream = keys; /* all but keys are ignored */
    job.values = values;
    expect_ok(radixlab_sort_host(impl, &job));
    for (uint64_t k = 0; k < COUNT; k++) {
      assert_int_equal(keys[k], k);
      if (job.value_type) assert_int_equal(values[k], ~k);
    }
  }
}

static void order_and_bit_range_are_passed_on(void **state) {
  (void)state;
  for (int named = 0; named < 2; named++) {
    uint64_t keys[] = {0x100000009, 0x200000000, 0x100000003, 0x200000001};
    const uint64_t expected[] = {0x200000000, 0x200000001, 0x100000009, 0x100000003};
    radixlab_job job = radixlab_job_init(RADIXLAB_U64, LENGTH(keys));
    job.keys = keys;
    job.order = RADIXLAB_DESCENDING;
    job.begin_bit = 32;
    expect_ok(radixlab_sort_host(named ? radixlab_default(device) : NULL, &job));
    assert_memory_equal(keys, expected, sizeof keys);
  }
}

/* On bits 0:8 both zeros count as +0.0, whose digit is 0. Large enough to leave CUB's one-block sort. */
static void zeros_keep_their_place_in_a_descending_bit_range(void **state) {
  (void)state;
  enum { THIRD = 3000, COUNT = 3 * THIRD };
  static const uint32_t given[] = {0x80000000, 0x3f800001, 0};
  static uint32_t keys[COUNT];
  for (size_t i = 0; i < radixlab_impl_count(); i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    radixlab_job job = radixlab_job_init(RADIXLAB_F32, COUNT);
    job.keys = keys;
    job.order = RADIXLAB_DESCENDING;
    job.end_bit = 8;
    if (impl->device != device || radixlab_supports(impl, &job) || peer_declines(impl, &job)) continue;
    for (size_t k = 0; k < COUNT; k++) keys[k] = given[k % 3];
    expect_ok(radixlab_sort_host(impl, &job));
    for (size_t k = 0; k < COUNT; k++) assert_int_equal(keys[k], k < THIRD ? given[1] : given[k % 2 * 2]);
  }
}

static void bad_arrays_are_refused(void **state) {
  (void)state;
  uint32_t keys[] = {2, 1};
  const radixlab_impl *impl = radixlab_default(device);
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, 0);
  expect_ok(radixlab_sort_host(impl, &job));
  job.count = 2;
  expect_refusal(radixlab_sort_host(impl, &job), RADIXLAB_INVALID, "keys is null");
  job.keys = job.values = keys;
  job.value_type = RADIXLAB_VALUES_U32;
  expect_refusal(radixlab_sort_host(impl, &job), RADIXLAB_INVALID, "values overlaps keys");
  expect_refusal(radixlab_sort_host(NULL, NULL), RADIXLAB_INVALID, "radixlab_job_init");
  assert_int_equal(keys[0], 2);
}

static void floats_alone_are_sorted_stably_on_request(void **state) {
  (void)state;
  enum { COUNT = 3000 };
  static const float given[] = {0.0F, -1, -0.0F};
  static float keys[COUNT];
  for (int named = 0; named < 2; named++) {
    for (size_t i = 0; i < COUNT; i++) keys[i] = given[i % 3];
    radixlab_job job = radixlab_job_init(RADIXLAB_F32, COUNT);
    job.keys = keys;
    job.options = RADIXLAB_STABLE;
    expect_ok(radixlab_sort_host(named ? radixlab_default(device) : NULL, &job));
    for (size_t i = 0; i < COUNT; i++)
      assert_memory_equal(&keys[i], &given[i < COUNT / 3 ? 1 : i % 2 * 2], sizeof *keys);
  }
}

static void an_argsort_takes_one_call_to_set_up(void **state) {
  (void)state;
  static const double keys[] = {2.5, -1, 2.5, 0};
  uint64_t indices[LENGTH(keys)];
  const radixlab_job job =
      radixlab_argsort_init(RADIXLAB_F64, LENGTH(keys), keys, RADIXLAB_VALUES_U64, indices);
  expect_ok(radixlab_sort_host(radixlab_default(device), &job));
  assert_memory_equal(indices, ((uint64_t[]){1, 3, 0, 2}), sizeof indices);
}

static void host_memory_suits_either_device_and_gpu_memory_is_refused(void **state) {
  (void)state;
  for (int named = 0; named < 2; named++) {
    const radixlab_impl *impl = named ? radixlab_default(device) : NULL;
    uint32_t keys[] = {2, 1};
    radixlab_job job = radixlab_job_init(RADIXLAB_U32, LENGTH(keys));
    job.keys = keys;
    job.memory = RADIXLAB_GPU_MEMORY;
    expect_refusal(radixlab_sort_host(impl, &job), RADIXLAB_INVALID, "takes host memory");
    assert_int_equal(keys[0], 2);
    job.memory = RADIXLAB_HOST_MEMORY;
    expect_ok(radixlab_sort_host(impl, &job));
    assert_int_equal(keys[0], 1);
  }
}

/* radixlab_sort_host() falls back on it for whatever the GPU does not take. */
static void the_cpus_default_takes_every_kind_of_job(void **state) {
  (void)state;
  const unsigned kinds = RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_SEGMENTS |
                         RADIXLAB_SEGMENT_ENDS | RADIXLAB_COUNT_AT | RADIXLAB_TAKES_CONST_INPUT |
                         RADIXLAB_TAKES_ARGSORT | RADIXLAB_TAKES_NANS_LAST | RADIXLAB_TAKES_STABLE |
                         RADIXLAB_SELECTS;
  const radixlab_impl *cpu = radixlab_default(RADIXLAB_CPU);
  assert_int_equal(cpu->features & kinds, kinds);
  assert_int_equal(cpu->key_types, (1 << RADIXLAB_KEY_TYPES) - 1);
  assert_int_equal(cpu->max_count, 0);
}

int main(int argc, char **argv) {
  device = device_under_test(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_sort_leaves_its_result_in_the_callers_arrays),
      cmocka_unit_test(order_and_bit_range_are_passed_on),
      cmocka_unit_test(zeros_keep_their_place_in_a_descending_bit_range),
      cmocka_unit_test(bad_arrays_are_refused),
      cmocka_unit_test(floats_alone_are_sorted_stably_on_request),
      cmocka_unit_test(an_argsort_takes_one_call_to_set_up),
      cmocka_unit_test(host_memory_suits_either_device_and_gpu_memory_is_refused),
      cmocka_unit_test(the_cpus_default_takes_every_kind_of_job),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
