/* A thread that moves between two cards, of which the build has code only for card 0. The linker puts the
 * functions here in place of the emulator's. */
#include "internal.h"
#include "support.h"

enum { CUDA_INVALID_VALUE = 1, CUDA_UNSUPPORTED_PTX = 222 };

static int current_card, probes, driver = 13000, refusal = CUDA_INVALID_VALUE;

int __wrap_cudaDriverGetVersion(int *version) {
  *version = driver;
  return 0;
}

int __wrap_cudaGetDevice(int *device) {
  *device = current_card;
  return 0;
}

int __wrap_cudaFuncGetAttributes(void *attributes, const void *kernel) {
  (void)attributes, (void)kernel;
  probes++;
  return current_card == 0 ? 0 : refusal;
}

static void each_card_is_judged_and_a_good_one_is_remembered(void **state) {
  (void)state;
  expect_ok(radixlab_gpu_usable());
  expect_ok(radixlab_gpu_usable());
  assert_int_equal(probes, 1);
  current_card = 1;
  expect_refusal(radixlab_gpu_usable(), RADIXLAB_UNAVAILABLE, "no usable GPU");
  expect_refusal(radixlab_gpu_usable(), RADIXLAB_UNAVAILABLE, "no usable GPU");
  current_card = 0;
  expect_ok(radixlab_gpu_usable());
}

static void an_old_driver_is_told_which_one_is_needed(void **state) {
  (void)state;
  current_card = 1, driver = 12080;
  expect_refusal(radixlab_gpu_usable(), RADIXLAB_UNAVAILABLE,
                 "CUDA 13 (580 or later), and the driver here is for CUDA 12.8");
  driver = 13000, refusal = CUDA_UNSUPPORTED_PTX;
  expect_refusal(radixlab_gpu_usable(), RADIXLAB_UNAVAILABLE, "only PTX for the card");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_card_is_judged_and_a_good_one_is_remembered),
                                     cmocka_unit_test(an_old_driver_is_told_which_one_is_needed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
