/* The reference against answers worked out from the contract: it accepts each, and nothing one swap away. */
#include "check/case.h"
#include "check/inputs.h"
#include "check/reference.h"
#include "keys.h"
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST = 8 };

typedef struct answer {
  check_pattern pattern;
  radixlab_key_type type;
  radixlab_order order;
  int begin_bit, end_bit;
  size_t count, index[MOST];
} answer;

static const answer answers[] = {
    {PATTERN_SIGNED_ZEROS, RADIXLAB_F32, RADIXLAB_ASCENDING, 0, 32, 6, {5, 0, 1, 3, 4, 2}},
    {PATTERN_SIGNED_ZEROS, RADIXLAB_F32, RADIXLAB_DESCENDING, 0, 32, 6, {2, 0, 1, 3, 4, 5}},
    {PATTERN_SIGNED_ZEROS, RADIXLAB_F64, RADIXLAB_ASCENDING, 0, 64, 6, {5, 0, 1, 3, 4, 2}},
    {PATTERN_SIGNED_ZEROS, RADIXLAB_F32, RADIXLAB_ASCENDING, 31, 32, 6, {5, 0, 1, 2, 3, 4}},
    {PATTERN_PADDING, RADIXLAB_I32, RADIXLAB_ASCENDING, 0, 32, 5, {3, 1, 0, 2, 4}},
    {PATTERN_PADDING, RADIXLAB_I32, RADIXLAB_DESCENDING, 0, 32, 5, {0, 2, 4, 1, 3}},
    {PATTERN_PADDING, RADIXLAB_U64, RADIXLAB_ASCENDING, 0, 64, 5, {1, 0, 2, 4, 3}},
    {PATTERN_TIES, RADIXLAB_U32, RADIXLAB_DESCENDING, 0, 32, 5, {0, 2, 3, 1, 4}},
    {PATTERN_TIES, RADIXLAB_U32, RADIXLAB_ASCENDING, 0, 0, 5, {0, 1, 2, 3, 4}},
    {PATTERN_TOP_BITS, RADIXLAB_U64, RADIXLAB_ASCENDING, 32, 64, 4, {1, 3, 0, 2}}};

/* Judges the answer with two positions exchanged. */
static radixlab_status judge_swapped(const answer *given, radixlab_value_type value_type, size_t a,
                                     size_t b) {
  radixlab_job job = radixlab_job_init(given->type, given->count);
  job.value_type = value_type;
  job.order = given->order;
  job.begin_bit = given->begin_bit;
  job.end_bit = given->end_bit;
  const size_t key_bytes = radixlab_key_bytes(job.key_type), value_bytes = radixlab_value_bytes(value_type);
  void *memory[4];
  for (size_t i = 0; i < 4; i++) memory[i] = test_calloc(MOST, sizeof(uint64_t));
  void *input = memory[0], *input_values = memory[1], *keys = memory[2], *values = memory[3];
  make_input(&job, input_of(given->pattern), 1, input, input_values);
  for (size_t i = 0; i < job.count; i++) {
    const size_t from = given->index[i == a ? b : i == b ? a : i];
    set_word(keys, key_bytes, i, word_at(input, key_bytes, from));
    set_word(values, value_bytes, i, word_at(input_values, value_bytes, from));
  }
  const radixlab_status status = judge(&(sort_result){&job, input, keys, values, .unstable = false});
  for (size_t i = 0; i < 4; i++) test_free(memory[i]);
  return status;
}

static void pairs_have_one_right_answer(void **state) {
  (void)state;
  for (const answer *each = answers; each < answers + sizeof answers / sizeof *answers; each++)
    for (radixlab_value_type values = RADIXLAB_VALUES_U32; values <= RADIXLAB_VALUES_U64; values++)
      for (size_t a = 0; a < each->count; a++)
        for (size_t b = a; b < each->count; b++)
          assert_int_equal(judge_swapped(each, values, a, b), a == b ? RADIXLAB_OK : CHECK_WRONG);
}

static void zeros_alone_may_come_in_any_order(void **state) {
  (void)state;
  assert_int_equal(judge_swapped(&answers[0], RADIXLAB_NO_VALUES, 1, 2), RADIXLAB_OK);
  assert_int_equal(judge_swapped(&answers[0], RADIXLAB_NO_VALUES, 0, 1), CHECK_WRONG);
}

static void keys_alone_are_stable_under_a_partial_range(void **state) {
  (void)state;
  const answer *top_bits = &answers[sizeof answers / sizeof *answers - 1];
  assert_int_equal(judge_swapped(top_bits, RADIXLAB_NO_VALUES, 0, 0), RADIXLAB_OK);
  assert_int_equal(judge_swapped(top_bits, RADIXLAB_NO_VALUES, 0, 1), CHECK_WRONG);
}

static void floats_order_with_nans_outermost(void **state) {
  (void)state;
  const uint32_t sorted[] = {0xffffffff, 0xff800001, 0xff800000, 0xbf800000, 0x80000001, 0x80000000,
                             0x00000001, 0x3f800000, 0x7f800000, 0x7f800001, 0x7fffffff};
  radixlab_job job = radixlab_job_init(RADIXLAB_F32, sizeof sorted / sizeof *sorted);
  job.end_bit = 32;
  assert_int_equal(judge(&(sort_result){&job, sorted, sorted, NULL, .unstable = false}), RADIXLAB_OK);
  job.count = 2;
  for (size_t i = 0; i + 1 < sizeof sorted / sizeof *sorted; i++) {
    const uint32_t swapped[] = {sorted[i + 1], sorted[i]};
    assert_int_equal(judge(&(sort_result){&job, swapped, swapped, NULL, .unstable = false}), CHECK_WRONG);
  }
}

static void a_zero_must_keep_its_sign(void **state) {
  (void)state;
  const uint32_t input[] = {0x80000000, 0}, output[] = {0, 0};
  radixlab_job job = radixlab_job_init(RADIXLAB_F32, 2);
  job.end_bit = 32;
  assert_int_equal(judge(&(sort_result){&job, input, output, NULL, .unstable = false}), CHECK_WRONG);
}

static void half_floats_order_as_their_values(void **state) {
  (void)state;
  for (radixlab_key_type type = RADIXLAB_F16; type <= RADIXLAB_BF16; type++) {
    radixlab_job job = radixlab_job_init(type, 2);
    job.end_bit = 16;
    job.options = RADIXLAB_NANS_LAST;
    for (uint32_t i = 0; i < 2 << 16; i++) {
      const uint16_t pair[] = {(uint16_t)(i / 2), (uint16_t)(i % 2 ? mix64(i) : i / 2 + 1)};
      const double first = bits_to_real(type, pair[0]), second = bits_to_real(type, pair[1]);
      assert_int_equal(judge(&(sort_result){&job, pair, pair, NULL, .unstable = false}),
                       isnan(second) || first <= second ? RADIXLAB_OK : CHECK_WRONG);
    }
  }
}

static void indices_alone_have_one_right_answer(void **state) {
  (void)state;
  const float input[] = {NAN, 1, -NAN, /* the second row */ 2, -INFINITY, 2};
  radixlab_job job = radixlab_job_init(RADIXLAB_F32, 6);
  job.end_bit = 32;
  job.row_length = 3;
  job.order = RADIXLAB_DESCENDING;
  job.value_type = RADIXLAB_VALUES_U32;
  job.options = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES | RADIXLAB_NANS_LAST;
  const uint32_t right[] = {0, 2, 1, 0, 2, 1};
  for (uint32_t code = 0; code < 1 << 12; code++) {
    uint32_t indices[6];
    for (size_t i = 0; i < 6; i++) indices[i] = code >> 2 * i & 3;
    assert_int_equal(judge(&(sort_result){&job, input, NULL, indices, .unstable = false}),
                     memcmp(indices, right, sizeof right) ? CHECK_WRONG : RADIXLAB_OK);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(pairs_have_one_right_answer),
                                     cmocka_unit_test(zeros_alone_may_come_in_any_order),
                                     cmocka_unit_test(keys_alone_are_stable_under_a_partial_range),
                                     cmocka_unit_test(floats_order_with_nans_outermost),
                                     cmocka_unit_test(a_zero_must_keep_its_sign),
                                     cmocka_unit_test(half_floats_order_as_their_values),
                                     cmocka_unit_test(indices_alone_have_one_right_answer)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
