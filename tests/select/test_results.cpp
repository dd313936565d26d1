// The selection's kernels on the emulator, against a stable sort.
#include "cuda/device/rank.cuh"
#include "support.h"
#include "trial.h"
#include <atomic>
#include <thread>

namespace {

constexpr Policy EMULATOR = hybrid::emulator_policy();
constexpr Shape SHAPES[] = {Shape::ARRAY, Shape::ROWS, Shape::OFFSETS, Shape::ENDS};

void expect_right(const Case &c) {
  Trial trial(c);
  assert_int_equal(trial.run(), RADIXLAB_OK);
  assert_string_equal(trial.fault().c_str(), "");
}

void run_with(const radixlab_job &given, const Policy &policy) {
  const radixlab_job job = resolved(given);
  const CardArray scratch(selection::scratch_bytes(job, policy), 1);
  Plan plan(policy, scratch.at);
  if (!job_is_trivial(&job)) selection::add(plan, job);
  for (size_t i = 0; i < plan.steps.size(); i++) assert_int_equal(plan.execute(i, nullptr), cudaSuccess);
  assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
}

// Segments of every class of length, the last of which would keep one block too long.
Case ragged(size_t first, size_t k) {
  Case c = {24000, first, k, Shape::ENDS};
  c.begins = {0, 0, 10, 40, 300, 900, 2000, 4000}, c.ends = {0, 3, 30, 160, 811, 1500, 3999, 23990};
  return c;
}

// Rows of `room` keys, which hold from none to all of them.
Case padded(size_t rows, size_t room, size_t k) {
  Case c = {rows * room, 0, k, Shape::ENDS};
  for (size_t row = 0; row < rows; row++)
    c.begins.push_back(row * room), c.ends.push_back(row * room + room * row / (rows - 1));
  return c;
}

// One for each route.
std::vector<Case> routes() {
  return {{1500, 0, 3, Shape::ROWS, 30},
          {1200, 40, 30, Shape::ROWS, 100},
          {3300, 2, 9, Shape::ROWS, 1100},
          {12300, 0, 20, Shape::ROWS, 4100},
          padded(5, 700, 15),
          padded(4, 3000, 7),
          {12000, 0, 30, Shape::ROWS, 4000},
          {12000, 1500, 400, Shape::ROWS, 4000},
          {20000, 0, 100},
          {70000, 35000, 2},
          ragged(0, 12),
          ragged(0, 30),
          {20000, 0, 900},
          {20000, 3000, 500, Shape::ROWS, 10000},
          {3000, 100, 1000},
          {2000, 0, 500, Shape::ROWS, 500}};
}

void the_routes_reach_every_kernel(void ** /*state*/) {
  std::string all;
  for (const Case &c : routes()) all += kernels_of(Trial(c).job, EMULATOR);
  for (const char *kernel : {"select_in_teams", "select_least", "select_in_blocks", "choose_brackets",
                             "sieve_segments", "bound_lists", "finish_segments", "copy_slices"})
    assert_int_not_equal(all.find(kernel), std::string::npos);
}

void every_route_takes_ties_masks_zeros_nans_and_sorted_keys(void ** /*state*/) {
  for (Case c : routes())
    for (unsigned kind = 0; kind < KINDS_OF_KEYS; kind++) {
      c.keys = static_cast<Keys>(kind), c.seed++;
      c.type = c.seed % 4 ? RADIXLAB_F32 : RADIXLAB_F64, c.nans_last = c.seed % 2;
      expect_right(c);
    }
}

void random_jobs_match_the_stable_sort(void ** /*state*/) {
  RandomCases cases(1, 50000);
  for (u32 round = 0; round < 120; round++)
    for (const Shape shape : SHAPES) expect_right(cases.next(shape));
}

// With no margin about half of all brackets miss, and with no room lists keep only samples.
void unlucky_samples_and_full_lists_change_nothing(void ** /*state*/) {
  Policy unlucky = EMULATOR, cramped = EMULATOR;
  unlucky.select.block_deviations = unlucky.select.spread_deviations = 0;
  cramped.select.list_share = 1000, cramped.select.list_bytes = 8000, cramped.select.most_words = 256;
  RandomCases cases(2, 50000);
  for (const Policy &policy : {unlucky, cramped}) {
    std::vector<Case> all = routes();
    for (u32 round = 0; round < 15; round++)
      for (const Shape shape : SHAPES) all.push_back(cases.next(shape));
    for (const Case &c : all) {
      const Trial trial(c);
      run_with(trial.job, policy);
      assert_string_equal(trial.fault().c_str(), "");
    }
  }
}

void the_policies_of_real_cards_give_the_same(void ** /*state*/) {
  for (const Policy &policy : {hybrid::POLICIES[0], hybrid::POLICIES[3]})
    for (Case c : {Case{80000, 0, 2048, Shape::ROWS, 40000}, Case{20000, 9000, 4096}, ragged(0, 40),
                   Case{40000, 28, 100}, padded(3, 17000, 50)})
      for (const radixlab_key_type type : {RADIXLAB_BF16, RADIXLAB_I64}) {
        c.type = type;
        const Trial trial(c);
        run_with(trial.job, policy);
        assert_string_equal(trial.fault().c_str(), "");
      }
}

void blocks_rank_a_short_list_together(void ** /*state*/) {
  Policy policy = EMULATOR;
  policy.wide_threads = GridRank::THREADS, policy.card.multiprocessors = 16;
  for (unsigned kind = 0; kind < KINDS_OF_KEYS; kind++)
    for (Case c : {Case{20000, 0, 100}, Case{9000, 4000, 30}, Case{10000, 3, 40, Shape::ROWS, 5000}}) {
      c.keys = static_cast<Keys>(kind), c.seed = kind;
      const Trial trial(c);
      run_with(trial.job, policy);
      assert_string_equal(trial.fault().c_str(), "");
    }
}

void ranks_that_are_missing_are_padded(void ** /*state*/) {
  for (const Case &c : {Case{0, 0, 5}, Case{0, 0, 900}, Case{7, 0, 0}, Case{7, 7, 3}, Case{30000, 29990, 20},
                        Case{30000, 29000, 2000}, Case{30000, 40000, 600}, ragged(100, 300), ragged(5, 700)})
    expect_right(c);
  for (Case c : routes())
    for (const size_t live : {size_t{0}, c.count / 7}) c.live = live, expect_right(c);
}

void ends_past_the_count_are_cut_and_segments_may_overlap(void ** /*state*/) {
  Case c = {9000, 2, 30, Shape::ENDS};
  c.begins = {0, 500, 8990, 20000, 700, 0, 1, 2, 3, 4, 5, 6};
  c.ends = {9500, 400, 9100, 30000, 700, 9000, 8000, 7000, 9000, 8500, 9000, 9000};
  expect_right(c);
  c.k = 10, expect_right(c);
  c.begins = {0, 1, 2, 8000}, c.ends = {9000, 8000, 9500, 8001}, expect_right(c);
}

// With hardly over two threads a rank, more words often pass a bound than the block can keep.
void a_block_takes_more_keys_than_it_holds_and_more_words_than_it_keeps(void ** /*state*/) {
  Policy policy = EMULATOR;
  policy.wide_threads = WARP, policy.select.longest_held = 1 << 14;
  for (unsigned seed = 0; seed < 4 * KINDS_OF_KEYS; seed++) {
    Case c = {10000, 0, 15, Shape::ROWS, 5000};
    c.keys = static_cast<Keys>(seed % KINDS_OF_KEYS), c.seed = seed;
    c.type = seed % 2 ? RADIXLAB_F32 : RADIXLAB_I64;
    const Trial trial(c);
    run_with(trial.job, policy);
    assert_string_equal(trial.fault().c_str(), "");
  }
}

void more_than_65535_rows(void ** /*state*/) { expect_right({3 * 70000, 1, 1, Shape::ROWS, 3}); }

// The capacity makes the words wide, and count_at keeps the test small.
void positions_of_64_bits_with_narrow_keys(void ** /*state*/) {
  Policy policy = EMULATOR;
  policy.select.list_share = 1 << 16;
  for (const radixlab_key_type type : {RADIXLAB_I8, RADIXLAB_BF16, RADIXLAB_F32})
    for (Case c : {Case{30000, 20000, 50}, ragged(0, 12)}) {
      c.type = type, c.live = c.count, c.index_type = c.offset_type = RADIXLAB_VALUES_U64;
      Trial trial(c);
      trial.job.count = size_t{1} << 33;
      run_with(trial.job, policy);
      assert_string_equal(trial.fault().c_str(), "");
    }
}

void a_graph_replays_with_other_keys_and_lengths(void ** /*state*/) {
  RandomCases cases(3, 0);
  for (Case c : {ragged(0, 12), ragged(3, 600), Case{40000, 0, 50}, Case{20000, 10, 900}}) {
    c.live = c.count;
    Trial trial(c);
    radixlab_job &job = trial.job;
    assert_int_equal(radixlab_scratch_bytes(&radixlab_impl_hybrid, &job, &job.scratch_bytes), RADIXLAB_OK);
    const CardArray scratch(job.scratch_bytes, 1);
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    cudaStreamCreate(&stream);
    job.scratch = scratch.at, job.stream = stream;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    assert_int_equal(radixlab_sort(&radixlab_impl_hybrid, &job), RADIXLAB_OK);
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    assert_int_equal(cudaGraphInstantiate(&replay, graph), cudaSuccess);
    for (const size_t share : {1, 9, 1000, 2}) {
      trial.c.seed++, trial.c.live = c.count / share;
      trial.c.keys = static_cast<Keys>(trial.c.seed);
      if (c.shape == Shape::ENDS && share > 1) cases.cut(trial.c, c.begins.size());
      trial.upload();
      assert_int_equal(cudaGraphLaunch(replay, stream), cudaSuccess);
      assert_int_equal(cudaStreamSynchronize(stream), cudaSuccess);
      assert_string_equal(trial.fault().c_str(), "");
    }
    cudaGraphExecDestroy(replay), cudaGraphDestroy(graph), cudaStreamDestroy(stream);
  }
}

// The sanitizer catches any access outside the buffers.
void keys_that_change_give_positions_within_the_segment(void ** /*state*/) {
  for (const Case &c : routes()) {
    if (c.k > EMULATOR.select.most_without_sort && c.count < 4 * c.k * c.segments())
      continue; // the sort's own affair
    Trial trial(c);
    std::atomic<bool> done = false;
    std::thread writer([&] {
      std::minstd_rand random(c.k);
      auto *keys = reinterpret_cast<volatile u32 *>(trial.input.at);
      while (!done) keys[random() % c.count] = random();
    });
    const radixlab_status status = trial.run();
    done = true;
    writer.join();
    assert_int_equal(status, RADIXLAB_OK);
    const std::vector<uint64_t> indices = trial.indices.read();
    for (size_t place = 0; place < indices.size(); place++) {
      const auto [begin, end] = c.bounds(place / c.k);
      if (c.first + place % c.k < end - begin) assert_in_range(indices[place], 0, end - begin - 1);
    }
  }
}

} // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(the_routes_reach_every_kernel),
      cmocka_unit_test(every_route_takes_ties_masks_zeros_nans_and_sorted_keys),
      cmocka_unit_test(random_jobs_match_the_stable_sort),
      cmocka_unit_test(unlucky_samples_and_full_lists_change_nothing),
      cmocka_unit_test(the_policies_of_real_cards_give_the_same),
      cmocka_unit_test(blocks_rank_a_short_list_together),
      cmocka_unit_test(ranks_that_are_missing_are_padded),
      cmocka_unit_test(ends_past_the_count_are_cut_and_segments_may_overlap),
      cmocka_unit_test(a_block_takes_more_keys_than_it_holds_and_more_words_than_it_keeps),
      cmocka_unit_test(more_than_65535_rows),
      cmocka_unit_test(positions_of_64_bits_with_narrow_keys),
      cmocka_unit_test(a_graph_replays_with_other_keys_and_lengths),
      cmocka_unit_test(keys_that_change_give_positions_within_the_segment)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
