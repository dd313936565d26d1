// hybrid on rows, offsets, and begins and ends.
#include "cases.h"

namespace {

Numbers offsets_of(const Numbers &lengths, u64 first = 0) {
  Numbers offsets = {first};
  for (const u64 length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

Case with_lengths(const Numbers &lengths) {
  const Numbers offsets = offsets_of(lengths, random_word() % 3);
  Case c = random_case(offsets.back() + random_word() % 3 + 2);
  c.offsets = offsets;
  return c;
}

void rows_of_any_length(void ** /*state*/) {
  for (const size_t length : {2,   3,   8,   9,   10,  16,  17,  18,   33,   65,   32,   100,  128,
                              129, 170, 256, 257, 333, 512, 513, 1000, 1024, 1025, 2176, 2177, 3000})
    for (const size_t rows : {size_t{1}, size_t{2}, 3 + 3000 / length}) {
      Case c = random_case(rows * length);
      c.job.row_length = length;
      expect_sorted(c);
    }
}

void many_short_rows_share_larger_packs(void ** /*state*/) {
  for (const size_t length : {11, 130, 340}) {
    Case c = random_case(100000 / length * length);
    c.job.row_length = length;
    expect_sorted(c);
  }
}

void a_single_row_ends_in_the_first_buffers(void ** /*state*/) {
  Case c(RADIXLAB_U32, RADIXLAB_VALUES_U32, 5000);
  c.job.row_length = 5000;
  c.job.end_bit = 5;
  Run run("hybrid", c);
  run.sort();
  expect_result(run, c);
  assert_ptr_equal(run.job.sorted_keys, run.keys.at);
}

// With the smallest blocks, 7,000 keys take two levels of splitters and 80,000 three.
void long_segments_enter_at_every_level(void ** /*state*/) {
  for (u32 trial = 0; trial < 4; trial++) {
    Case c = with_lengths({5, 1100, 12000, 0, 3000, 700, trial ? 20000U : 110000U, 40});
    c.job.block = 32;
    expect_sorted(c);
    c = random_case(size_t{3} * 11000);
    c.job.block = 32, c.job.row_length = 11000;
    expect_sorted(c);
  }
}

// Indices wait in the result while they are still narrow.
void wide_indices_leave_other_segments_alone(void ** /*state*/) {
  Case c(RADIXLAB_F32, RADIXLAB_VALUES_U64, 30000);
  c.offsets = offsets_of({100, 12000, 300, 9000}, 7000);
  c.job.block = 32, c.job.options = RADIXLAB_ARGSORT;
  expect_sorted(c);
}

void packs_resolve_every_kind_of_tie(void ** /*state*/) {
  for (const radixlab_key_type type : {RADIXLAB_I32, RADIXLAB_F32, RADIXLAB_I64, RADIXLAB_F64})
    for (const auto &key : KEYS) {
      const Numbers offsets = offsets_of({256, 100, 0, 90, 1, 65, 512, 400, 1024, 999});
      Case c(type, RADIXLAB_VALUES_U32, offsets.back(), key);
      c.offsets = offsets;
      expect_sorted(c);
    }
}

void any_mix_of_lengths(void ** /*state*/) {
  for (u32 trial = 0; trial < 36; trial++) {
    const u32 bits = 1 + trial % 12;
    expect_sorted(with_lengths(numbers_of(std::max(6U, 2000U >> bits / 2), [&] {
      const u64 most = u64{2} << random_word() % (bits + 1);
      return random_word() % most;
    })));
  }
  expect_sorted(with_lengths(Numbers(5000, 0)));
  expect_sorted(with_lengths({30000}));
}

// With the blocks that a GPU uses, there are more classes of length.
void every_class_of_length_on_large_and_small_cards(void ** /*state*/) {
  for (const u32 kib : {227, 64, 18})
    for (const int block : {32, 512}) {
      Numbers lengths = {256, 257, 512, 513, 1024, 1025};
      for (u64 most = 2176; most <= 17408; most *= 2) lengths.insert(lengths.end(), {most, 3, most + 1});
      Case c(RADIXLAB_F32, RADIXLAB_VALUES_U32, offsets_of(lengths).back());
      c.offsets = offsets_of(lengths);
      c.job.block = block;
      c.job.shared_limit = kib << 10;
      expect_sorted(c);
    }
}

// Segments of these lengths with gaps between them, in any order. Some are empty, and end before they begin.
Case with_ends(const Numbers &lengths, bool shuffled) {
  std::vector<std::pair<u64, u64>> segments;
  u64 next = random_word() % 3;
  for (const u64 length : lengths) {
    segments.emplace_back(next, length ? next + length : random_word() % (next + 1));
    next += length + (random_word() % 3 ? random_word() % (length + 2) : 0);
  }
  if (shuffled) std::shuffle(segments.begin(), segments.end(), random_word);
  Case c = random_case(next + 2);
  for (const auto &[begin, end] : segments) c.begins.push_back(begin), c.ends.push_back(end);
  return c;
}

void expect_gaps_untouched(const Case &c) {
  Run run("hybrid", c);
  run.sort();
  expect_result(run, c);
  std::vector<bool> covered(c.job.count);
  for (size_t i = 0; i < c.ends.size(); i++)
    for (u64 at = c.begins[i]; at < c.ends[i]; at++) covered[at] = true;
  const auto expect_same = [&](const OnCard<u8> &buffer, const Bytes &before, size_t width) {
    for (size_t i = 0; i < c.job.count * width; i++)
      if (!covered[i / width]) assert_int_equal(buffer.at[i], before[i]);
  };
  expect_same(run.keys_alt, c.key_bytes(), radixlab_key_bytes(c.job.key_type));
  expect_same(run.values_alt, c.value_bytes(), job_alt_value_bytes(&c.job));
}

void segments_with_ends_of_their_own(void ** /*state*/) {
  for (u32 trial = 0; trial < 36; trial++) {
    const u32 bits = 1 + trial % 12;
    const Numbers lengths = numbers_of(std::max(6U, 1000U >> bits / 2), [&] {
      const u64 most = u64{2} << random_word() % (bits + 1);
      return random_word() % most;
    });
    expect_gaps_untouched(with_ends(lengths, trial % 2));
  }
  for (u32 trial = 0; trial < 4; trial++) {
    Case c = with_ends({5, 1100, 12000, 0, 3000, 700, 20000, 40}, true);
    c.job.block = 32;
    expect_gaps_untouched(c);
  }
}

void offsets_that_fall_give_empty_segments(void ** /*state*/) {
  Case falling(RADIXLAB_U32, RADIXLAB_VALUES_U32, 1200);
  Case same = falling;
  falling.offsets = {600, 700, 1000, 0, 0, 40, 90, 5};
  same.begins = {600, 700, 0, 40}, same.ends = {700, 1000, 40, 90};
  Run run("hybrid", falling);
  run.sort();
  expect_result(run, same);
}

// Their result is undefined, but ASan and the emulator end the test if a kernel leaves its buffers.
void overlapping_segments_stay_in_bounds(void ** /*state*/) {
  for (const unsigned options : {0U, ONLY_INDICES}) {
    Case c(RADIXLAB_U32, RADIXLAB_VALUES_U32, 40000);
    c.begins = {0, 5000, 100, 150, 900, 1000}, c.ends = {12000, 20000, 200, 260, 1900, 3000};
    c.job.block = 32, c.job.options = options;
    Run run("hybrid", c);
    run.sort();
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
  }
}

void bad_offsets_leave_the_keys_alone(void ** /*state*/) {
  Numbers overlapping;
  for (u32 i = 0; i < 2000; i++) overlapping.push_back(u64{i % 2} * 9000);
  for (const Numbers &offsets :
       {Numbers{0, 5000, 10, 5000}, {0, 9001}, {0, 300, ~u64{0}}, {9001, 9001, 3}, overlapping})
    for (const radixlab_value_type type : {RADIXLAB_VALUES_U32, RADIXLAB_VALUES_U64}) {
      Case c(RADIXLAB_U32, RADIXLAB_VALUES_U32, 9000);
      c.offsets = offsets;
      c.job.offset_type = type;
      Run run("hybrid", c);
      run.sort();
      assert_true(run.keys.holds(c.key_bytes()) && run.values.holds(c.value_bytes()));
    }
}

void a_graph_replays_on_other_offsets(void ** /*state*/) {
  Case c(RADIXLAB_U64, RADIXLAB_VALUES_U32, 9000);
  c.offsets = {0, 0, 0, 0};
  Run run("hybrid", c);
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  cudaStreamCreate(&stream);
  run.job.stream = stream;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  run.sort();
  assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  cudaGraphInstantiate(&instance, graph, 0);
  for (const Numbers &offsets : {Numbers{0, 3, 3, 7}, {5, 8000, 8600, 9000}, {0, 1500, 1800, 1900}}) {
    c.offsets = offsets;
    const auto refill = [](const OnCard<u8> &to, const Bytes &from) {
      std::copy(from.begin(), from.end(), to.at);
    };
    refill(run.keys, c.key_bytes());
    refill(run.values, c.value_bytes());
    refill(run.offsets, c.in_offset_type(offsets));
    cudaGraphLaunch(instance, stream);
    expect_result(run, c);
  }
  cudaGraphExecDestroy(instance);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
}

} // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(rows_of_any_length),
                              cmocka_unit_test(many_short_rows_share_larger_packs),
                              cmocka_unit_test(a_single_row_ends_in_the_first_buffers),
                              cmocka_unit_test(long_segments_enter_at_every_level),
                              cmocka_unit_test(wide_indices_leave_other_segments_alone),
                              cmocka_unit_test(packs_resolve_every_kind_of_tie),
                              cmocka_unit_test(any_mix_of_lengths),
                              cmocka_unit_test(every_class_of_length_on_large_and_small_cards),
                              cmocka_unit_test(segments_with_ends_of_their_own),
                              cmocka_unit_test(offsets_that_fall_give_empty_segments),
                              cmocka_unit_test(overlapping_segments_stay_in_bounds),
                              cmocka_unit_test(bad_offsets_leave_the_keys_alone),
                              cmocka_unit_test(a_graph_replays_on_other_offsets)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
