// An argsort that wants only indices has no keys in its result, so those that wait between two levels need
// another place.
#include "cases.h"

namespace {

constexpr radixlab_value_type SHORT = RADIXLAB_VALUES_U32, LONG = RADIXLAB_VALUES_U64;

Case argsort(radixlab_key_type type, radixlab_value_type indices, size_t count,
             const std::function<u64()> &key = KEYS[0]) {
  Case c(type, indices, count, key);
  c.job.options = ONLY_INDICES, c.job.block = 32;
  return c;
}

splitters::Setup setup_of(const Case &c) { return ::setup_of(call_of(c)); }

// For each key, in the region of that name.
size_t bytes_in(const Case &c, const char *name) {
  const Plan plan = call_of(c).plan();
  return region_of(plan, name) ? region_of(plan, name)->bytes / c.job.count : 0;
}

void the_keys_wait_in_the_result_if_they_fit(void ** /*state*/) {
  const struct {
    radixlab_key_type type;
    radixlab_value_type indices;
    size_t keys[2], positions[2]; // bytes in the scratch, with two levels and with three
  } kinds[] = {{RADIXLAB_F32, LONG, {0, 0}, {2, 4}},  {RADIXLAB_I16, LONG, {0, 2}, {2, 0}},
               {RADIXLAB_F32, SHORT, {0, 0}, {2, 4}}, {RADIXLAB_BF16, SHORT, {0, 2}, {2, 0}},
               {RADIXLAB_F64, LONG, {0, 0}, {2, 4}},  {RADIXLAB_I64, SHORT, {8, 8}, {0, 0}}};
  for (const auto &kind : kinds)
    for (const size_t count : {36864, 100001}) {
      const Case c = argsort(kind.type, kind.indices, count, KEYS[random_word() % std::size(KEYS)]);
      assert_int_equal(setup_of(c).levels, count < 100000 ? 2 : 3);
      assert_int_equal(bytes_in(c, "interim keys"), kind.keys[count > 100000]);
      assert_int_equal(bytes_in(c, "interim positions"), kind.positions[count > 100000]);
      expect_sorted(c);
    }
}

// Its pieces are then whole tiles of the first level, which may be longer than those of the second.
void a_bucket_may_be_one_run(void ** /*state*/) {
  for (const size_t count : {30000, 100000})
    for (const radixlab_key_type type : {RADIXLAB_U32, RADIXLAB_U64}) {
      const Case c = argsort(type, SHORT, count, [i = u64{0}]() mutable { return i++ ^ 1; });
      assert_int_equal(setup_of(c).first_tile > setup_of(c).tile,
                       type == RADIXLAB_U32 && count >= EMULATOR.long_drift_from);
      expect_sorted(c);
    }
}

// Indices may be aligned to only 4 bytes.
void the_result_may_lie_at_any_address(void ** /*state*/) {
  for (const size_t count : {12288, 12289, 12287}) {
    const Case c = argsort(RADIXLAB_U64, SHORT, count);
    const OnCard<u32> indices(std::vector<u32>(count + 1));
    Run run("hybrid", c);
    run.job.values = indices.at + 1;
    run.sort();
    expect_result(run, c);
  }
}

void indices_past_the_count_stay_untouched(void ** /*state*/) {
  for (const radixlab_key_type type : {RADIXLAB_U32, RADIXLAB_U64})
    for (const radixlab_value_type indices : {SHORT, LONG}) {
      Case c = argsort(type, indices, 20000);
      for (const u64 count : {6687, 13377, 19999}) {
        c.count_at = {count};
        expect_sorted(c);
      }
    }
}

void long_segments_keep_their_keys_in_the_scratch(void ** /*state*/) {
  Case mixed = argsort(RADIXLAB_F32, LONG, 150000), narrow = argsort(RADIXLAB_I16, SHORT, 60000);
  mixed.offsets = {7, 12, 1500, 26000, 149990};
  narrow.offsets = {0, 20000, 60000};
  // Keys at both ends leave more empty pieces between them than a block has threads.
  Case far_apart =
      argsort(RADIXLAB_U64, SHORT, 100000, [i = u64{0}]() mutable { return i++, std::min(i, 100000 - i); });
  far_apart.offsets = {3, 100000};
  for (const Case &c : {mixed, narrow, far_apart}) {
    assert_int_equal(bytes_in(c, "interim keys"), radixlab_key_bytes(c.job.key_type));
    expect_sorted(c);
  }
}

void so_do_long_rows(void ** /*state*/) {
  for (const size_t rows : {2, 3, 5}) {
    Case c = argsort(rows == 3 ? RADIXLAB_I64 : RADIXLAB_F32, rows == 2 ? SHORT : LONG, rows * 12001);
    c.job.row_length = 12001;
    if (rows == 5) c.count_at = {3 * 12001 + 77};
    assert_int_equal(bytes_in(c, "interim keys"), radixlab_key_bytes(c.job.key_type));
    expect_sorted(c);
  }
}

void an_overfull_bucket_needs_no_room_for_keys(void ** /*state*/) {
  for (const size_t count : {6000, 33000}) {
    Case c = defeating_the_sample(count);
    c.job.options = ONLY_INDICES, c.job.value_type = count < 33000 ? LONG : SHORT;
    expect_sorted(c);
  }
}

void three_digits_on_either_side_of_the_counting_limit(void ** /*state*/) {
  for (const size_t count : {EMULATOR.three_passes_to, EMULATOR.three_passes_to + 1, Count{20000}}) {
    Case c = argsort(RADIXLAB_U32, SHORT, count);
    c.job.end_bit = 12;
    assert_int_equal(3 * counting::widest_digit(call_of(c).problem, call_of(c).policy), c.job.end_bit);
    expect_sorted(c);
  }
}

// Each record is a byte and then its key.
void expect_records_sorted(const Case &c) {
  const size_t key = radixlab_key_bytes(c.job.key_type);
  Bytes packed(c.job.count * (key + 1));
  for (size_t i = 0; i < c.job.count; i++) std::memcpy(&packed[i * (key + 1) + 1], &c.keys[i], key);
  const OnCard<u8> data(packed);
  radixlab_records records = radixlab_records_init(RADIXLAB_GPU, data.at, c.job.count, key + 1);
  records.key_offset = 1, records.key_type = c.job.key_type, records.index_type = c.job.value_type;
  assert_int_equal(radixlab_argsort_scratch_bytes(nullptr, &records, &records.scratch_bytes), RADIXLAB_OK);
  const OnCard<u8> scratch(Bytes(records.scratch_bytes, 0xee));
  records.scratch = scratch.at;
  Run run("hybrid", c);
  assert_int_equal(radixlab_argsort(nullptr, &records, run.values.at), RADIXLAB_OK);
  run.job.sorted_values = run.values.at;
  expect_result(run, c);
}

void records_of_any_count(void ** /*state*/) {
  for (const size_t count : {1, 100, 5000, 16384, 50001})
    for (const radixlab_key_type type : {RADIXLAB_F32, RADIXLAB_I64})
      expect_records_sorted(
          argsort(type, count == 16384 ? LONG : SHORT, count, KEYS[count % std::size(KEYS)]));
  expect_records_sorted(argsort(RADIXLAB_U32, LONG, 50001));
  expect_records_sorted(argsort(RADIXLAB_U32, SHORT, 50001, [i = u64{0}]() mutable { return ~i++; }));
}

void the_scratch_has_the_second_buffers_and_what_the_result_cannot_hold(void ** /*state*/) {
  const size_t count = size_t{1} << 28;
  for (int type = 0; type < RADIXLAB_KEY_TYPES; type++)
    for (const size_t row_length : {size_t{0}, count / 4}) {
      radixlab_job job = radixlab_job_init(static_cast<radixlab_key_type>(type), count);
      job.options = ONLY_INDICES, job.value_type = LONG, job.block = GPU_BLOCK, job.row_length = row_length;
      const size_t key = radixlab_key_bytes(job.key_type), interim = row_length ? key : key >= 4 ? 2 : 0;
      size_t bytes = 0;
      assert_int_equal(radixlab_scratch_bytes(radixlab_find("hybrid"), &job, &bytes), RADIXLAB_OK);
      assert_in_range(bytes, 1, count * (key + 4 + interim) + count * (std::max<size_t>(key, 4) + 4) / 20);
    }
}

} // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(the_keys_wait_in_the_result_if_they_fit),
      cmocka_unit_test(a_bucket_may_be_one_run),
      cmocka_unit_test(the_result_may_lie_at_any_address),
      cmocka_unit_test(indices_past_the_count_stay_untouched),
      cmocka_unit_test(long_segments_keep_their_keys_in_the_scratch),
      cmocka_unit_test(so_do_long_rows),
      cmocka_unit_test(an_overfull_bucket_needs_no_room_for_keys),
      cmocka_unit_test(three_digits_on_either_side_of_the_counting_limit),
      cmocka_unit_test(records_of_any_count),
      cmocka_unit_test(the_scratch_has_the_second_buffers_and_what_the_result_cannot_hold)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
