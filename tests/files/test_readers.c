/* What the program's output cannot show: the checksum, and the limit on a stream of unknown size. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "key_file.h"
#include <cmocka.h>
#include <stdlib.h>

/* Five million bytes of "1\n", which is several buffers, read as u32 keys. */
static bool read_ones(file_format format, size_t byte_limit, key_file *file, file_problem *problem) {
  enum { SIZE = 5000000 };
  static char bytes[SIZE];
  for (size_t i = 0; i < SIZE; i++) bytes[i] = "1\n"[i % 2];
  const read_options options = {.has_format = true,
                                .format = format,
                                .has_type = true,
                                .want_checksum = true,
                                .byte_limit = byte_limit};
  FILE *stream = fmemopen(bytes, SIZE, "r");
  const bool done = read_keys(stream, "", &options, file, problem);
  fclose(stream);
  free(file->keys);
  return done;
}

static void the_checksum_is_that_of_cksum(void **state) {
  (void)state;
  const uint32_t expected = 2562870846U; /* yes 1 | head -c 5000000 | cksum */
  key_file file;
  file_problem problem;
  assert_true(read_ones(FORMAT_RAW, 0, &file, &problem));
  assert_int_equal(file.checksum, expected);
  assert_true(read_ones(FORMAT_TEXT, 0, &file, &problem));
  assert_int_equal(file.checksum, expected);
}

static void assert_limit(file_format format, size_t bytes) {
  key_file file;
  file_problem problem;
  assert_true(read_ones(format, bytes, &file, &problem));
  assert_int_equal(file.count, bytes / 4);
  assert_false(read_ones(format, bytes - 1, &file, &problem));
  assert_true(problem.machine);
  assert_non_null(strstr(problem.text, "too large"));
}

static void the_limit_is_exact(void **state) {
  (void)state;
  assert_limit(FORMAT_RAW, 5000000);
  assert_limit(FORMAT_TEXT, 10000000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_checksum_is_that_of_cksum),
                                     cmocka_unit_test(the_limit_is_exact)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
