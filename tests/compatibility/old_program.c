/* A program compiled against the header of release 0.1, which calls each of its functions in today's library.
 */
#include "radixlab.h"

#include "../library/support.h"
#include "fence.h"

enum { COUNT = 5 };

static const uint32_t KEYS[COUNT] = {30, 1, 30, 200, 4}, SORTED[COUNT] = {1, 4, 30, 30, 200};
static const uint32_t POSITIONS[COUNT] = {0, 1, 2, 3, 4}, PERMUTATION[COUNT] = {1, 4, 0, 2, 3};

static radixlab_job *job_on_pairs(void) {
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, COUNT);
  job.value_type = RADIXLAB_VALUES_U32;
  job.keys = fenced_copy(KEYS, sizeof KEYS);
  job.values = fenced_copy(POSITIONS, sizeof POSITIONS);
  return fenced_copy(&job, sizeof job);
}

static void expect_sorts_pairs(const radixlab_impl *impl) {
  radixlab_job *job = job_on_pairs();
  uint32_t keys_alt[COUNT], values_alt[COUNT];
  job->keys_alt = keys_alt;
  job->values_alt = values_alt;
  expect_ok(radixlab_available(impl));
  expect_ok(radixlab_supports(impl, job));
  expect_ok(radixlab_scratch_bytes(impl, job, &job->scratch_bytes));
  job->scratch = test_malloc(job->scratch_bytes + 1);
  expect_ok(radixlab_sort(impl, job));
  assert_memory_equal(job->sorted_keys, SORTED, sizeof SORTED);
  assert_memory_equal(job->sorted_values, PERMUTATION, sizeof PERMUTATION);
  test_free(job->scratch);
}

static void jobs_are_sorted(void **state) {
  (void)state;
  expect_sorts_pairs(radixlab_find("serial"));
  expect_sorts_pairs(radixlab_default(RADIXLAB_CPU));
  radixlab_job *job = job_on_pairs();
  job->end_bit = 33;
  expect_refusal(radixlab_sort_host(NULL, job), RADIXLAB_INVALID, "0:33");
}

static void host_arrays_are_sorted_by_every_sort_that_can_run(void **state) {
  (void)state;
  /* The index past the last gives null, which lets the library choose. */
  for (size_t i = 0; i <= radixlab_impl_count(); i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    radixlab_job *job = job_on_pairs();
    if (impl && !(impl->features & RADIXLAB_PAIRS)) job->value_type = RADIXLAB_NO_VALUES;
    if (impl && (radixlab_available(impl) || radixlab_supports(impl, job))) continue;
    expect_ok(radixlab_sort_host(impl, job));
    assert_memory_equal(job->keys, SORTED, sizeof SORTED);
    assert_memory_equal(job->values, job->value_type ? PERMUTATION : POSITIONS, sizeof POSITIONS);
  }
}

static void records_are_sorted_and_reversed(void **state) {
  (void)state;
  const radixlab_records fresh = radixlab_records_init(RADIXLAB_CPU, KEYS, COUNT, sizeof *KEYS);
  radixlab_records *records = fenced_copy(&fresh, sizeof fresh);
  uint32_t index[COUNT], out[COUNT];
  expect_ok(radixlab_argsort_scratch_bytes(NULL, records, &records->scratch_bytes));
  records->scratch = test_malloc(records->scratch_bytes);
  expect_ok(radixlab_argsort(NULL, records, index));
  test_free(records->scratch);
  assert_memory_equal(index, PERMUTATION, sizeof index);
  expect_ok(radixlab_gather(records, index, COUNT, out));
  assert_memory_equal(out, SORTED, sizeof out);
  expect_ok(radixlab_reverse(records, out));
  assert_memory_equal(out, ((const uint32_t[]){4, 200, 30, 1, 30}), sizeof out);
}

static void its_own_sort_is_registered_and_run(void **state) {
  (void)state;
  const radixlab_impl *own = radixlab_plugin()[0];
  expect_ok(radixlab_register(own));
  assert_ptr_equal(radixlab_find("insertion"), own);
  expect_sorts_pairs(own);
  radixlab_shape *shape = fenced_copy(&(radixlab_shape){.size = sizeof *shape}, sizeof *shape);
  expect_ok(radixlab_shape_of(own, job_on_pairs(), shape));
  assert_int_equal(shape->tiles[0], 100);
}

static void types_keep_their_numbers(void **state) {
  (void)state;
  const char *const keys[RADIXLAB_KEY_TYPES] = {"u32", "i32", "f32", "u64", "i64", "f64"};
  for (radixlab_key_type type = RADIXLAB_U32; type <= RADIXLAB_F64; type++) {
    assert_string_equal(radixlab_key_name(type), keys[type]);
    assert_int_equal(radixlab_key_bytes(type), type < RADIXLAB_U64 ? 4 : 8);
  }
  const char *const values[RADIXLAB_VALUE_TYPES] = {"none", "u32", "u64"};
  for (radixlab_value_type type = RADIXLAB_NO_VALUES; type <= RADIXLAB_VALUES_U64; type++) {
    assert_string_equal(radixlab_value_name(type), values[type]);
    assert_int_equal(radixlab_value_bytes(type), 4 * type);
  }
  assert_non_null(strchr(radixlab_version(), '.'));
}

static void every_sort_keeps_its_name(void **state) {
  (void)state;
  const char *const on_cpu[] = {"serial-decimal", "serial", "parallel", "qsort"};
  for (size_t i = 0; i < LENGTH(on_cpu); i++) expect_ok(radixlab_available(radixlab_find(on_cpu[i])));
  const char *const elsewhere[] = {"vqsort", "ips4o", "naive", "bitwise", "onesweep", "hybrid"};
  for (size_t i = 0; i < LENGTH(elsewhere); i++) assert_non_null(radixlab_find(elsewhere[i]));
  const char *const gpu_peers[] = {"cub", "cub64", "cub-merge", "thrust", "thrust-cached"};
  for (size_t i = 0; i < LENGTH(gpu_peers); i++) {
    assert_non_null(radixlab_find(gpu_peers[i]));
#ifdef RADIXLAB_HAVE_GPU_PEERS
    assert_non_null(radixlab_find(gpu_peers[i])->sort);
#endif
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(jobs_are_sorted),
      cmocka_unit_test(host_arrays_are_sorted_by_every_sort_that_can_run),
      cmocka_unit_test(records_are_sorted_and_reversed),
      cmocka_unit_test(its_own_sort_is_registered_and_run),
      cmocka_unit_test(types_keep_their_numbers),
      cmocka_unit_test(every_sort_keeps_its_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
