/* Arrays large enough for a team to take every pass. races.sh runs this under ThreadSanitizer. */
#include "generate.h"
#include "trial.h"
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { COUNT = LIGHT_KEYS + 77 };

static uint64_t keys[COUNT];

static void check(const char *name, radixlab_key_type type, radixlab_value_type values, int threads) {
  /* The detector sees no streaming store, and the portable kernels have none. */
  const kernels *const one[] = {&radixlab_cpu_portable, NULL};
  generate_keys(distribution_find(name), (key_kind)type, 1, keys, COUNT);
  assert_true(sorts_rightly(name, trial_job(type, values, COUNT, threads), keys, 1, one));
}

static void even_buckets(void **state) {
  (void)state;

  check("uniform", RADIXLAB_F32, RADIXLAB_NO_VALUES, 2);
}

static void uneven_buckets(void **state) {
  (void)state;
  check("exponential", RADIXLAB_U32, RADIXLAB_NO_VALUES, 3);
  check("half-equal", RADIXLAB_U32, RADIXLAB_VALUES_U32, 16);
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
