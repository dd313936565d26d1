/* Control groups' memory limits, read from a made-up /sys/fs/cgroup. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "machine/memory.h"
#include <cmocka.h>
#include <stdio.h>

static size_t limit_for(const char *membership) {
  char path[32];
  FILE *file = tmpfile();
  assert_non_null(file);
  fputs(membership, file);
  fflush(file);
  snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
  const size_t limit = control_group_limit(path, "cgroup");
  fclose(file);
  return limit;
}

static void version_2_takes_the_tightest_group_above(void **state) {
  (void)state;
  assert_int_equal(limit_for("0::/job/step\n"), 2000000);
  assert_int_equal(limit_for("0::/\n"), SIZE_MAX);
}

static void version_1_has_a_hierarchy_of_its_own(void **state) {
  (void)state;
  assert_int_equal(limit_for("5:cpu:/\n4:memory:/job\n0::/\n"), 1000000);
  assert_int_equal(limit_for("4:memory:/docker/not-mounted-here\n"), 3000000);
  assert_int_equal(limit_for("5:cpu:/job\nno colon\n"), SIZE_MAX);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(version_2_takes_the_tightest_group_above),
                                     cmocka_unit_test(version_1_has_a_hierarchy_of_its_own)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
