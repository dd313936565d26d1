/* Which device radixlab_sort_host picks. The registry and both devices are stand-ins that touch no memory,
 * so arrays of any size cost nothing. */
#include "backend.h"
#include "support.h"

static radixlab_status gpu_state, gpu_allocation, gpu_outcome;
static int gpu_asked, downloads, allocations;
static const char *sorted_by;
static void *const HOST_KEYS = (void *)(UINT64_C(1) << 40);

static radixlab_status cpu_sort(radixlab_job *job) {
  (void)job;
  sorted_by = "cpu";
  return RADIXLAB_OK;
}

static radixlab_status gpu_sort(radixlab_job *job) {
  (void)job;
  sorted_by = "gpu";
  return gpu_outcome;
}

const radixlab_impl *radixlab_default(radixlab_device device) {
  static const radixlab_impl impls[] = {
      {.size = sizeof *impls, .name = "cpu", .device = RADIXLAB_CPU, .key_types = ~0U, .sort = cpu_sort},
      {.size = sizeof *impls, .name = "gpu", .device = RADIXLAB_GPU, .key_types = ~0U, .sort = gpu_sort}};
  return &impls[device];
}

radixlab_status radixlab_available(const radixlab_impl *impl) {
  gpu_asked |= impl->device == RADIXLAB_GPU;
  return impl->device == RADIXLAB_GPU ? gpu_state : RADIXLAB_OK;
}

static radixlab_status allocate(size_t bytes, void **memory) {
  (void)bytes;
  *memory = (void *)(UINT64_C(1) << 44);
  allocations++;
  return RADIXLAB_OK;
}

static radixlab_status gpu_allocate(size_t bytes, void **memory) {
  return gpu_allocation ? gpu_allocation : allocate(bytes, memory);
}

static void release(void *memory) { allocations -= memory != NULL; }

static radixlab_status copy(void *to, const void *from, size_t bytes, void *stream) {
  (void)from, (void)bytes, (void)stream;
  downloads += to == HOST_KEYS;
  return RADIXLAB_OK;
}

static radixlab_status wait(void *stream) { return stream ? RADIXLAB_INVALID : RADIXLAB_OK; }

const backend radixlab_cpu_backend = {.allocate = allocate, .release = release, .copy = copy, .wait = wait};
const backend radixlab_gpu_backend = {
    .allocate = gpu_allocate, .release = release, .copy = copy, .wait = wait};

static radixlab_status sort(int lg_count) {
  radixlab_job job = radixlab_job_init(RADIXLAB_U32, (size_t)1 << lg_count);
  job.keys = HOST_KEYS;
  job.threads = 1;
  gpu_asked = downloads = 0;
  sorted_by = "nothing";
  const radixlab_status status = radixlab_sort_host(NULL, &job);
  gpu_state = gpu_allocation = gpu_outcome = RADIXLAB_OK;
  assert_int_equal(allocations, 0);
  return status;
}

static void expect_sorted_by(const char *device, int lg_count) {
  expect_ok(sort(lg_count));
  assert_string_equal(sorted_by, device);
}

/* Must come first: what the process has sorted so far counts. */
static void cuda_starts_only_once_it_would_have_paid(void **state) {
  (void)state;
  expect_sorted_by("cpu", 22);
  assert_false(gpu_asked);
  for (int i = 0; i < 1000; i++) sort(22);
  expect_sorted_by("gpu", 22);
}

static void small_arrays_stay_on_the_cpu_and_large_ones_do_not(void **state) {
  (void)state;
  expect_sorted_by("gpu", 32);
  assert_int_equal(downloads, 1);
  expect_sorted_by("cpu", 10);
  assert_false(gpu_asked);
}

static void narrow_keys_alone_stay_on_the_cpu(void **state) {
  (void)state;
  radixlab_job job = radixlab_job_init(RADIXLAB_BF16, (size_t)1 << 32);
  job.keys = HOST_KEYS;
  job.threads = 1;
  expect_ok(radixlab_sort_host(NULL, &job));
  assert_string_equal(sorted_by, "cpu");
}

static void the_cpu_steps_in_for_a_gpu_that_is_missing_or_full(void **state) {
  (void)state;
  gpu_state = RADIXLAB_UNAVAILABLE;
  expect_sorted_by("cpu", 32);
  gpu_allocation = RADIXLAB_NO_MEMORY;
  expect_sorted_by("cpu", 32);
}

static void a_gpu_fault_is_reported_and_the_keys_are_kept(void **state) {
  (void)state;
  gpu_outcome = RADIXLAB_DEVICE_ERROR;
  assert_int_equal(sort(32), RADIXLAB_DEVICE_ERROR);
  assert_int_equal(downloads, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(cuda_starts_only_once_it_would_have_paid),
      cmocka_unit_test(small_arrays_stay_on_the_cpu_and_large_ones_do_not),
      cmocka_unit_test(narrow_keys_alone_stay_on_the_cpu),
      cmocka_unit_test(the_cpu_steps_in_for_a_gpu_that_is_missing_or_full),
      cmocka_unit_test(a_gpu_fault_is_reported_and_the_keys_are_kept),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
