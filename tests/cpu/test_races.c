/* Takes a team through each of its passes. races.sh runs this under ThreadSanitizer, which is slow. */
#include "generate.h"
#include "trial.h"
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { COUNT = 16 * THREAD_KEYS + 77 };

static uint64_t keys[COUNT];

static void check(const char *name, radixlab_key_type type, radixlab_value_type values, int threads) {
  /* Streaming stores are hidden from the detector, and the portable kernels have none. */
  const kernels *const *usable = usable_kernels();
  const kernels *const one[] = {threads == 3 || !usable[1] ? usable[0] : usable[1], NULL};
  generate_keys(distribution_find(name), (key_kind)type, 1, keys, COUNT);
  assert_true(sorts_rightly(name, trial_job(type, values, COUNT, threads), keys, 1, one));
}

static void even_buckets(void **state) {
  (void)state;
  check("uniform", RADIXLAB_U32, RADIXLAB_NO_VALUES, 16);
  check("uniform", RADIXLAB_F32, RADIXLAB_NO_VALUES, 2);
  check("uniform", RADIXLAB_I64, RADIXLAB_VALUES_U64, 3);
}

static void uneven_buckets(void **state) {
  (void)state;
  check("exponential", RADIXLAB_U32, RADIXLAB_NO_VALUES, 3);
  check("half-equal", RADIXLAB_U32, RADIXLAB_VALUES_U32, 16);
  check("few", RADIXLAB_U64, RADIXLAB_NO_VALUES, 16);
}

static void ordered_keys(void **state) {
  (void)state;
  check("sorted", RADIXLAB_U32, RADIXLAB_VALUES_U32, 16);
  check("reversed", RADIXLAB_U64, RADIXLAB_NO_VALUES, 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(even_buckets), cmocka_unit_test(uneven_buckets),
                                     cmocka_unit_test(ordered_keys)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
