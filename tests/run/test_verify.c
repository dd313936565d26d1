/* The verifier and the mirror methods, on the CPU or, with the argument "gpu", on the GPU. */
#include "machine/device.h"
#include "ops/mirror.h"
#include "ops/verify_selection.h"
#include "unit.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static radixlab_device where = RADIXLAB_CPU;

static void *upload(const void *from, size_t bytes) {
  void *memory = NULL;
  assert_int_equal(device_allocate(where, bytes, &memory), RADIXLAB_OK);
  assert_int_equal(device_copy(where, memory, from, bytes, NULL), RADIXLAB_OK);
  return memory;
}

static void download(void *to, const void *from, size_t bytes) {
  assert_int_equal(device_copy(where, to, from, bytes, NULL), RADIXLAB_OK);
  assert_int_equal(device_wait(where, NULL), RADIXLAB_OK);
}

static finding look(radixlab_key_type type, const void *keys, const uint32_t *values, size_t count,
                    bool descending) {
  const size_t key_bytes = radixlab_key_bytes(type), value_bytes = values ? sizeof *values : 0;
  void *own_keys = upload(keys, count * key_bytes), *own_values = upload(values, count * value_bytes);
  const specimen s = {.keys = own_keys,
                      .values = own_values,
                      .count = count,
                      .key_bytes = key_bytes,
                      .value_bytes = value_bytes,
                      .key_type = type,
                      .descending = descending};
  finding found;
  assert_int_equal(examine(where, &s, NULL, &found), RADIXLAB_OK);
  device_free(where, own_keys);
  device_free(where, own_values);
  return found;
}

/* The keys rise strictly: every two of them are right in one order only. */
static void assert_rising(radixlab_key_type type, const void *keys, size_t count) {
  const size_t bytes = radixlab_key_bytes(type);
  for (size_t a = 0; a < count; a++)
    for (size_t b = 0; b < count; b++) {
      uint64_t two[2];
      memcpy(two, (const char *)keys + a * bytes, bytes);
      memcpy((char *)two + bytes, (const char *)keys + b * bytes, bytes);
      assert_int_equal(look(type, two, NULL, 2, false).misplaced, a <= b ? NOWHERE : 1);
      assert_int_equal(look(type, two, NULL, 2, true).misplaced, a >= b ? NOWHERE : 1);
    }
}

TEST(integers_order_by_their_type) {
  assert_rising(RADIXLAB_U32, (uint32_t[]){0, 1, INT32_MAX, 1U << 31, UINT32_MAX}, 5);
  assert_rising(RADIXLAB_I32, (int32_t[]){INT32_MIN, -1, 0, 1, INT32_MAX}, 5);
  assert_rising(RADIXLAB_U64, (uint64_t[]){0, UINT32_MAX, INT64_MAX, 1ULL << 63, UINT64_MAX}, 5);
  assert_rising(RADIXLAB_I64, (int64_t[]){INT64_MIN, -1, 0, 1LL << 32, INT64_MAX}, 5);
}

TEST(narrow_keys_order_by_their_type) {
  assert_rising(RADIXLAB_U8, (uint8_t[]){0, 127, 128, 255}, 4);
  assert_rising(RADIXLAB_I16, (int16_t[]){INT16_MIN, -1, 0, 256, INT16_MAX}, 5);
  assert_rising(RADIXLAB_F16, (uint16_t[]){0xfe00, 0xfc00, 0xbc00, 0x8001, 0, 0x3c00, 0x7c00, 0x7e00}, 8);
}

/* Every way to number two rows of three, with each index from 0 to 3. */
TEST(an_argsort_has_one_right_answer) {
  const float keys[] = {-NAN, 1, NAN, 2, -INFINITY, 2}, sorted[] = {1, -NAN, NAN, -INFINITY, 2, 2};
  const uint32_t right[] = {1, 0, 2, 1, 0, 2};
  void *own_keys = upload(keys, sizeof keys), *own_sorted = upload(sorted, sizeof sorted);
  void *own_indices = upload(right, sizeof right);
  specimen s = {.keys = own_keys,
                .count = 6,
                .key_bytes = 4,
                .key_type = RADIXLAB_F32,
                .row_length = 3,
                .nans_last = true};
  finding input, found;
  assert_int_equal(examine(where, &s, NULL, &input), RADIXLAB_OK);
  s.indexed = own_keys;
  s.values = own_indices;
  s.value_bytes = 4;
  for (uint32_t code = 0; code < 3 << 12; code++) {
    uint32_t indices[6];
    for (size_t i = 0; i < 6; i++) indices[i] = code >> 2 * i & 3;
    s.keys = (const void *[]){NULL, own_sorted, own_keys}[code >> 12];
    assert_int_equal(device_copy(where, own_indices, indices, sizeof indices, NULL), RADIXLAB_OK);
    assert_int_equal(examine(where, &s, NULL, &found), RADIXLAB_OK);
    assert_int_equal(found.misplaced == NOWHERE && found.fingerprint == input.fingerprint,
                     s.keys != own_keys && memcmp(indices, right, sizeof right) == 0);
  }
  device_free(where, own_keys);
  device_free(where, own_sorted);
  device_free(where, own_indices);
}

/* Tries every two indices from 0 to 6 as ranks `first` and first + 1 of 5 2 7 2 2 9. Returns the pairs that
 * pass, as the digits of a number. */
static uint64_t passing_selections(size_t first, bool unstable, bool unsorted) {
  const uint32_t keys[] = {5, 2, 7, 2, 2, 9};
  void *own_keys = upload(keys, sizeof keys), *own_indices = upload(keys, 8), *tallies = NULL;
  assert_int_equal(device_allocate(where, selection_tally_bytes(6, 1), &tallies), RADIXLAB_OK);
  const specimen s = {.values = own_indices,
                      .count = 6,
                      .key_bytes = 4,
                      .value_bytes = 4,
                      .unstable = unstable,
                      .segment_count = 1,
                      .indexed = own_keys,
                      .slice = {first, 2, unsorted, tallies}};
  uint64_t passed = 0;
  for (uint32_t code = 0; code < 7 * 8; code++) {
    const uint32_t indices[] = {code / 8, code % 8 == 7 ? UINT32_MAX : code % 8};
    finding found;
    assert_int_equal(device_copy(where, own_indices, indices, sizeof indices, NULL), RADIXLAB_OK);
    assert_int_equal(examine(where, &s, NULL, &found), RADIXLAB_OK);
    if (found.misplaced == NOWHERE) passed = passed * 100 + code / 8 * 10 + code % 8;
  }
  device_free(where, own_keys);
  device_free(where, own_indices);
  device_free(where, tallies);
  return passed;
}

TEST(a_selection_may_differ_only_as_it_declares) {
  assert_int_equal(passing_selections(0, false, false), 13);
  assert_int_equal(passing_selections(1, false, false), 34);
  assert_int_equal(passing_selections(2, false, false), 40);
  assert_int_equal(passing_selections(5, false, false), 57); /* 7 stands for the padding */
  assert_int_equal(passing_selections(1, false, true), 3443);
  assert_int_equal(passing_selections(1, true, false), 131431344143);
  assert_int_equal(passing_selections(2, true, false), 103040);
  assert_int_equal(passing_selections(4, true, true), 2552);
}

TEST(nans_lie_outermost_by_payload) {
  assert_rising(RADIXLAB_F32,
                (uint32_t[]){0xffffffff, 0xffc00000, 0xff800000, 0xbf800000, 0x80000001, 0, 1, 0x7f800000,
                             0x7fc00000, 0x7fffffff},
                10);
  assert_rising(RADIXLAB_F64, (double[]){-NAN, -INFINITY, -1, -5e-324, 0, 5e-324, 1, INFINITY, NAN}, 9);
}

TEST(zeros_tie_and_keep_their_signs) {
  const float keys[] = {-1, 0.0F, -0.0F, -0.0F, 0.0F, 1}, unsigned_zeros[] = {-1, 0, 0, 0, 0, 1};
  assert_int_equal(look(RADIXLAB_F32, keys, (uint32_t[]){5, 0, 1, 3, 4, 2}, 6, false).misplaced, NOWHERE);
  assert_int_equal(look(RADIXLAB_F32, keys, (uint32_t[]){5, 1, 0, 3, 4, 2}, 6, false).misplaced, 2);
  assert_int_not_equal(look(RADIXLAB_F32, keys, NULL, 6, false).fingerprint,
                       look(RADIXLAB_F32, unsigned_zeros, NULL, 6, false).fingerprint);
}

TEST(descending_is_not_ascending_reversed) {
  const uint32_t keys[] = {2, 2, 1, 0, 0};
  assert_int_equal(look(RADIXLAB_U32, keys, (uint32_t[]){0, 2, 3, 1, 4}, 5, true).misplaced, NOWHERE);
  assert_int_equal(look(RADIXLAB_U32, keys, (uint32_t[]){2, 0, 3, 4, 1}, 5, true).misplaced, 1);
}

static uint64_t print_of(const uint32_t *keys, const uint32_t *values) {
  return look(RADIXLAB_U32, keys, values, 3, false).fingerprint;
}

TEST(fingerprint_is_of_the_multiset) {
  const uint32_t keys[] = {1, 2, 3}, values[] = {0, 1, 2};
  assert_int_equal(print_of(keys, NULL), print_of((uint32_t[]){3, 1, 2}, NULL));
  assert_int_not_equal(print_of(keys, NULL), print_of((uint32_t[]){2, 2, 2}, NULL)); /* the same sum */
  assert_int_not_equal(print_of((uint32_t[]){1, 1, 3}, NULL),
                       print_of((uint32_t[]){2, 2, 3}, NULL)); /* xor */
  assert_int_equal(print_of(keys, values), print_of((uint32_t[]){3, 1, 2}, (uint32_t[]){2, 0, 1}));
  assert_int_not_equal(print_of(keys, values), print_of(keys, (uint32_t[]){1, 0, 2}));
}

TEST(one_fault_is_found_anywhere_in_a_large_array) {
  enum { N = 5000011 };
  static const size_t places[] = {1, 256, N / 2 + 1, 1 << 22, N - 1};
  uint32_t *keys = malloc(N * sizeof *keys);
  for (uint32_t i = 0; i < N; i++) keys[i] = i + 1;
  const finding sound = look(RADIXLAB_U32, keys, NULL, N, false);
  assert_int_equal(sound.misplaced, NOWHERE);
  for (size_t i = 0; i < COUNT(places); i++) {
    keys[places[i]] = 0;
    const finding found = look(RADIXLAB_U32, keys, NULL, N, false);
    assert_int_equal(found.misplaced, places[i]);
    assert_int_not_equal(found.fingerprint, sound.fingerprint);
    keys[places[i]] = (uint32_t)places[i] + 1;
  }
  free(keys);
}

TEST(values_rise_across_their_width) {
  uint64_t values[4] = {0};
  void *own = upload(values, sizeof values);
  assert_int_equal(number_values(where, own, 4, 8, NULL), RADIXLAB_OK);
  download(values, own, sizeof values);
  assert_memory_equal(values, ((uint64_t[]){0, UINT64_MAX / 3, UINT64_MAX / 3 * 2, UINT64_MAX}),
                      sizeof values);
  device_free(where, own);
}

static uint64_t first_misplaced_record(const void *result, const void *original, bool reversed) {
  const specimen s = {
      .keys = result, .count = 5, .key_bytes = 8, .descending = reversed, .original = original};
  finding found;
  assert_int_equal(examine(where, &s, NULL, &found), RADIXLAB_OK);
  return found.misplaced;
}

TEST(every_method_mirrors_the_five_records) {
  static const int32_t records[5][2] = {{1, 2}, {5, 4}, {-2, 5}, {6, 1}, {2, 6}};
  static const int32_t mirrored[5][2] = {{2, 6}, {6, 1}, {-2, 5}, {5, 4}, {1, 2}};
  void *original = upload(records, sizeof records);
  for (const mirror_method *method = mirror_methods; method < mirror_methods + MIRROR_METHODS; method++) {
    if (method->device != where || !method->run) continue;
    mirror_job job = {5, 8, upload(records, sizeof records), upload((char[40]){0}, 40), .scratch = NULL};
    job.result = job.records;
    if (method->scratch_bytes) assert_int_equal(method->scratch_bytes(&job, &job.scratch_bytes), RADIXLAB_OK);
    assert_int_equal(device_allocate(where, job.scratch_bytes, &job.scratch), RADIXLAB_OK);
    assert_int_equal(method->run(&job), RADIXLAB_OK);

    int32_t result[5][2];
    download(result, job.result, sizeof result);
    assert_memory_equal(result, method->only_copies ? records : mirrored, sizeof result);
    assert_int_equal(first_misplaced_record(job.result, original, !method->only_copies), NOWHERE);
    assert_int_equal(first_misplaced_record(job.result, original, method->only_copies), 0);
    device_free(where, job.records);
    device_free(where, job.spare);
    device_free(where, job.scratch);
  }
  device_free(where, original);
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "gpu") == 0) where = RADIXLAB_GPU;
  if (where == RADIXLAB_GPU && radixlab_available(radixlab_default(RADIXLAB_GPU))) {
    printf("skipped: %s\n", radixlab_last_error());
    return 77;
  }
  const struct CMUnitTest tests[] = {cmocka_unit_test(integers_order_by_their_type),
                                     cmocka_unit_test(narrow_keys_order_by_their_type),
                                     cmocka_unit_test(an_argsort_has_one_right_answer),
                                     cmocka_unit_test(a_selection_may_differ_only_as_it_declares),
                                     cmocka_unit_test(nans_lie_outermost_by_payload),
                                     cmocka_unit_test(zeros_tie_and_keep_their_signs),
                                     cmocka_unit_test(descending_is_not_ascending_reversed),
                                     cmocka_unit_test(fingerprint_is_of_the_multiset),
                                     cmocka_unit_test(one_fault_is_found_anywhere_in_a_large_array),
                                     cmocka_unit_test(values_rise_across_their_width),
                                     cmocka_unit_test(every_method_mirrors_the_five_records)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
