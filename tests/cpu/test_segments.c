/* Segments of every length, on every instruction set, held against `serial`. */
#include "generate.h"
#include "trial.h"
#include <setjmp.h>
#include <stdarg.h>
#include <sys/mman.h>

#include <cmocka.h>

enum { MOST_KEYS = 3 * TEAM_KEYS, MOST_SEGMENTS = 1 << 21 };

static uint64_t keys[MOST_KEYS], offsets[MOST_SEGMENTS + 1], ends[MOST_SEGMENTS], live;

static void check_on(const distribution *which, radixlab_job job) {
  generate_keys(which, job.key_type, next_random(), keys, job.count);
  assert_true(sorts_rightly(which->name, job, keys, next_random() % 4, usable_kernels()));
}

static void check(radixlab_job job) { check_on(distribution_at(next_random() % distribution_count()), job); }

/* Cuts the job into segments of length(i), with offsets of either width that leave out keys at both ends. */
static radixlab_job cut_up(radixlab_job job, size_t (*length)(size_t)) {
  job.offset_type = next_random() % 2 ? RADIXLAB_VALUES_U32 : RADIXLAB_VALUES_U64;
  job.offsets = offsets;
  size_t i = 0;
  for (size_t at = next_random() % 20; at <= job.count && i <= MOST_SEGMENTS; at += length(i++))
    element_set(offsets, i, radixlab_value_bytes(job.offset_type), at);
  job.segment_count = i - 1;
  return job;
}

static void rows_of_every_short_length(void **state) {
  (void)state;
  for (size_t length = 2; length < SHORT_KEYS + 100; length += 1 + length / 100)
    for (int turn = 0; turn < 3; turn++) {
      radixlab_job job = random_job(length * (2 + next_random() % (1 + 3000 / length)));
      job.row_length = length;
      check(job);
    }
}

static void long_rows(void **state) {
  (void)state;
  const size_t lengths[] = {5000, LEAF_KEYS, LEAF_KEYS + 1, TEAM_KEYS + 1};
  for (size_t i = 0; i < 12; i++) {
    radixlab_job job = random_job(lengths[i % 4] * (1 + TEAM_KEYS * 3 / 2 / lengths[i % 4]));
    job.row_length = lengths[i % 4];
    check(job);
  }
}

static size_t tiny(size_t i) { return (void)i, next_random() % 4; }

static size_t of_any_magnitude(size_t i) {
  return (void)i, next_random() % ((size_t)2 << next_random() % 13);
}

static size_t one_long_among_short(size_t i) { return i == 777 ? TEAM_KEYS + 99 : next_random() % 60; }

static size_t nearly_all_empty(size_t i) { return i % 100000 == 5 ? 20000 : 0; }

static void mixes_of_lengths(void **state) {
  (void)state;
  for (int turn = 0; turn < 40; turn++) {
    check(cut_up(random_job(5000), tiny));
    check(cut_up(random_job(20000), of_any_magnitude));
  }
  for (int turn = 0; turn < 3; turn++) {
    check(cut_up(random_job(2 * (size_t)TEAM_KEYS), of_any_magnitude));
    check(cut_up(random_job(2 * (size_t)TEAM_KEYS), nearly_all_empty));
  }
}

static void a_long_segment_takes_the_team(void **state) {
  (void)state;
  const char *const names[] = {"uniform", "tokens", "sorted", "reversed"};
  for (int i = 0; i < 8; i++) {
    const radixlab_job job = trial_job(i % 3 ? RADIXLAB_I32 : RADIXLAB_F64, i / 4, TEAM_KEYS * 3 / 2, 3);
    check_on(distribution_find(names[i % 4]), cut_up(job, one_long_among_short));
  }
}

static void any_count_up_to_the_capacity(void **state) {
  (void)state;
  const size_t counts[] = {0, 1, 2, 1000, LEAF_KEYS + 1, TEAM_KEYS + 1, MOST_KEYS};
  for (size_t i = 0; i < 14; i++) {
    radixlab_job job = random_job(TEAM_KEYS + 1000);
    job.offset_type = RADIXLAB_VALUES_U64;
    if (i % 2) job = cut_up(job, of_any_magnitude);
    element_set(&live, 0, radixlab_value_bytes(job.offset_type), counts[i / 2]);
    job.count_at = &live;
    check(job);
  }
}

/* Keys that tie in all the bits that a tag has room for, on both sides of each boundary. */
static void ties_stay_within_their_rows(void **state) {
  (void)state;
  radixlab_job job = trial_job(RADIXLAB_U64, RADIXLAB_VALUES_U32, 6000, 1);
  job.row_length = 6;
  for (size_t i = 0; i < job.count; i++) keys[i] = i % 500 ? next_random() % 100 : UINT64_MAX;
  assert_true(sorts_rightly("ties in tags", job, keys, 0, usable_kernels()));
}

/* Only the pages around position 2^32 are ever touched, so this takes next to no memory. */
static void positions_past_32_bits(void **state) {
  (void)state;
  const size_t first = ((size_t)1 << 32) - 1000, bounds[] = {first, first + 10, first + 2000, first + 500000};
  const size_t count = bounds[3], bytes = 2 * count * sizeof(uint32_t);
  uint32_t *memory =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) skip();
  radixlab_job job = trial_job(RADIXLAB_U32, RADIXLAB_NO_VALUES, count, 2);
  job.keys = memory;
  job.keys_alt = memory + count;
  job.offsets = bounds;
  job.segment_count = 3;
  job.offset_type = RADIXLAB_VALUES_U64;
  static char scratch[12 << 20];
  job.scratch = scratch;
  job.scratch_bytes = sizeof scratch;
  for (int turn = 0; turn < 2; turn++) {
    for (size_t s = 0; s < job.segment_count; s++)
      for (size_t i = bounds[s]; i < bounds[s + 1]; i++)
        memory[i] = (uint32_t)((i + 3) % (bounds[s + 1] - bounds[s]));
    assert_int_equal(radixlab_sort(radixlab_find(turn ? "parallel" : "serial"), &job), RADIXLAB_OK);
    for (size_t s = 0; s < job.segment_count; s++)
      for (size_t i = bounds[s]; i < bounds[s + 1]; i++) assert_int_equal(memory[i], i - bounds[s]);
  }
  munmap(memory, bytes);
}

/* Turns offsets into begins and ends, with gaps, some ends before their begins, and perhaps in no order. */
static radixlab_job scattered(radixlab_job job) {
  const size_t width = radixlab_value_bytes(job.offset_type);
  const bool shuffled = next_random() % 2;
  for (size_t i = 0; i < job.segment_count; i++) {
    const size_t begin = element_get(offsets, i, width), next = element_get(offsets, i + 1, width);
    const size_t gap = next_random() % 2 ? 0 : next_random() % ((next - begin) / 4 + 3);
    const size_t other = shuffled ? next_random() % (i + 1) : i;
    element_set(offsets, i, width, element_get(offsets, other, width));
    element_set(ends, i, width, element_get(ends, other, width));
    element_set(offsets, other, width, begin);
    element_set(ends, other, width, next - least_of(gap, next));
  }
  job.offsets = NULL;
  job.begins = offsets;
  job.ends = ends;
  element_set(&live, 0, width, job.count - job.count / 8);
  if (next_random() % 4 == 0) job.count_at = &live;
  return job;
}

static size_t one_past_a_leaf(size_t i) { return i % 50 == 7 ? LEAF_KEYS * 3 / 2 : next_random() % 300; }

static void begins_and_ends(void **state) {
  (void)state;
  for (int turn = 0; turn < 60; turn++) {
    check(scattered(cut_up(random_job(5000), tiny)));
    check(scattered(cut_up(random_job(20000), of_any_magnitude)));
  }
  size_t (*const lengths[])(size_t) = {of_any_magnitude, one_past_a_leaf, one_long_among_short};
  for (int turn = 0; turn < 9; turn++)
    check(scattered(cut_up(random_job(2 * (size_t)TEAM_KEYS), lengths[turn % 3])));
}

static void selection_from_segments(void **state) {
  (void)state;
  for (int turn = 0; turn < 120; turn++) {
    radixlab_job job =
        turn % 3 ? cut_up(random_job(20000), of_any_magnitude) : cut_up(random_job(3000), tiny);
    if (turn % 2) job = scattered(job);
    check(as_selection(job, next_random() % 2 ? 0 : next_random() % (turn % 3 ? 500 : 3),
                       1 + next_random() % 40));
  }
  for (int turn = 0; turn < 6; turn++) {
    radixlab_job job =
        cut_up(random_job(2 * (size_t)TEAM_KEYS), turn % 3 ? one_long_among_short : of_any_magnitude);
    job.threads = 2 + turn;
    check(as_selection(turn % 2 ? scattered(job) : job, turn, turn % 3 ? 20 : 700));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rows_of_every_short_length),
      cmocka_unit_test(long_rows),
      cmocka_unit_test(mixes_of_lengths),
      cmocka_unit_test(a_long_segment_takes_the_team),
      cmocka_unit_test(any_count_up_to_the_capacity),
      cmocka_unit_test(ties_stay_within_their_rows),
      cmocka_unit_test(positions_past_32_bits),
      cmocka_unit_test(begins_and_ends),
      cmocka_unit_test(selection_from_segments),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
