/* Counts, CSV rows, what gets published about a machine, and its clocks. */
#include "machine/clocks.h"
#include "machine/host.h"
#include "machine/supervisor.h"
#include "options.h"
#include "results/provenance.h"
#include "results/rows.h"
#include "unit.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TEST(counts_have_several_forms) {
  static const struct {
    const char *text;
    uint64_t count;
  } good[] = {{"0", 0},
              {"1000003", 1000003},
              {"2^28", 1 << 28},
              {"2^28-1", (1 << 28) - 1},
              {"2^32+5", 4294967301},
              {"3*2^20", 3 << 20},
              {"25e3", 25000},
              {"10^8", 100000000},
              {"18446744073709551615", UINT64_MAX}};
  static const char *const bad[] = {
      "", "-1", "1.5", "2^", "2^64", "1e20", "1-2", "0x10", "1k", "2^3^4", "18446744073709551616"};
  uint64_t count = 0;
  for (size_t i = 0; i < COUNT(good); i++) {
    assert_true(parse_count(good[i].text, &count));
    assert_int_equal(count, good[i].count);
  }
  for (size_t i = 0; i < COUNT(bad); i++) assert_false(parse_count(bad[i], &count));
}

TEST(ranges_multiply_and_lists_drop_repeats) {
  static const uint64_t expected[] = {4, 8, 16, 3, 12, 48, 0, 1, 2, UINT64_C(1) << 63};
  option_list list = {0};
  option_counts("--n", "2^2..2^4, 3..100:4,8,0..2,2^63..18446744073709551615", 0, UINT64_MAX, &list);
  assert_int_equal(list.count, COUNT(expected));
  assert_memory_equal(list.items, expected, sizeof expected);
}

static const char *const awkward[] = {"plain", "",           "=1+1",       "'quoted", "-x",
                                      "a,b",   "say \"hi\"", "two\nlines", " edge "};

static bool compare_row(const row *r, void *rows) {
  assert_int_equal(r->count, COUNT(awkward));
  for (size_t i = 0; i < r->count; i++) assert_string_equal(r->fields[i], awkward[i]);
  ++*(size_t *)rows;
  return true;
}

TEST(a_file_cut_anywhere_gives_its_whole_rows) {
  FILE *file = tmpfile();
  for (size_t i = 0; i < 2 * COUNT(awkward); i++)
    put_text(file, awkward[i % COUNT(awkward)], (i + 1) % COUNT(awkward) ? ',' : '\n');
  const long row_bytes = ftell(file) / 2;
  for (long length = 2 * row_bytes; length >= 0; length--) {
    fflush(file);
    assert_int_equal(ftruncate(fileno(file), length), 0);
    size_t rows = 0;
    assert_int_equal(read_rows(file, OPEN_ROW_IS_TORN, compare_row, &rows), length / row_bytes * row_bytes);
    assert_int_equal(rows, length / row_bytes);
  }
  fclose(file);
}

TEST(the_published_command_names_no_folder) {
  char *argv[] = {"radixlab run",
                  "--input=/home/me/it's.npy",
                  "--plugin",
                  "../me/a.so",
                  "-o/home/me/out/",
                  "--shard",
                  "2/8",
                  "--n",
                  "3*2^4",
                  "--output",
                  "/1/2"};
  char *command = publishable_command(COUNT(argv), argv);
  assert_string_equal(
      command, "radixlab run '--input=it'\\''s.npy' --plugin a.so -oout --shard 2/8 --n '3*2^4' --output 2");
  free(command);
}

TEST(products_become_folder_names) {
  static const char *const names[][2] = {
      {"NVIDIA H100 80GB HBM3", "nvidia-h100-80gb-hbm3"},
      {"Intel(R) Xeon(R) CPU E5-2680 v4 @ 2.40GHz", "intel-xeon-cpu-e5-2680-v4"},
      {"../ (", "unknown"}};
  for (size_t i = 0; i < COUNT(names); i++) {
    char name[64];
    folder_name(names[i][0], name, sizeof name);
    assert_string_equal(name, names[i][1]);
  }
}

static clock_reading read_card(const char *bus) {
  clocks_open(bus);
  usleep(25000); /* past the age at which a reading is reused */
  return clocks_read();
}

TEST(power_counts_as_throttling_and_idling_does_not) {
  assert_int_equal(read_card("missing").sm_mhz, 0);
  assert_int_equal(read_card("cool").sm_mhz, 1234);
  assert_false(read_card("cool").throttled);
  assert_true(read_card("hot").throttled);
  char version[16] = "";
  clocks_driver_version(version, sizeof version);
  assert_string_equal(version, "1.2.3");
}

static void expect_cpu_name(const char *cpuinfo, const char *expected) {
  char path[] = "/tmp/cpuinfo-XXXXXX", name[64];
  const int file = mkstemp(path);
  assert_int_equal(write(file, cpuinfo, strlen(cpuinfo)), strlen(cpuinfo));
  close(file);
  host_cpu_name(path, name, sizeof name);
  unlink(path);
  assert_string_equal(name, expected);
}

TEST(arm_processors_are_told_apart) {
  expect_cpu_name("processor\t: 0\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x0\n"
                  "CPU part\t: 0xd4f\nCPU revision\t: 1\n",
                  "Arm 0x41:0xd4f r0p1");
  expect_cpu_name("model name\t: ARMv8 Processor rev 1 (v8l)\nCPU implementer\t: 0x41\nCPU variant\t: 0x3\n"
                  "CPU part\t: 0xd0c\nCPU revision\t: 1\n",
                  "Arm 0x41:0xd0c r3p1");
  expect_cpu_name("model\t\t: 1\nmodel name\t: AMD EPYC 7B13\n", "AMD EPYC 7B13");
}

static int overrun_a_deadline(void *context) {
  (void)context;
  worker_deadline(0.1);
  return (int)sleep(2);
}

TEST(an_extension_saves_a_worker_that_is_past_its_deadline) {
  extend_deadlines(600);
  assert_int_equal(supervise(overrun_a_deadline, NULL, NULL).fate, WORKER_EXITED);
  extend_deadlines(0);
  assert_int_equal(supervise(overrun_a_deadline, NULL, NULL).fate, WORKER_TIMED_OUT);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(counts_have_several_forms),
                                     cmocka_unit_test(ranges_multiply_and_lists_drop_repeats),
                                     cmocka_unit_test(a_file_cut_anywhere_gives_its_whole_rows),
                                     cmocka_unit_test(the_published_command_names_no_folder),
                                     cmocka_unit_test(products_become_folder_names),
                                     cmocka_unit_test(arm_processors_are_told_apart),
                                     cmocka_unit_test(an_extension_saves_a_worker_that_is_past_its_deadline),
                                     cmocka_unit_test(power_counts_as_throttling_and_idling_does_not)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
