// Inputs made for each of hybrid's routes. Each checks the result, and in the scratch that the route was
// taken: a sort that took a slower one would still be right, and no other test would notice.
extern "C" {
#include "arguments.h"
}
#include "cases.h"
#include "cuda/hybrid/survey/proposal.cuh"

namespace {

using namespace survey;

constexpr size_t COUNT = 50000, WIDE_COUNT = 33500; // pairs take two levels, and one wide one
constexpr radixlab_value_type ALONE = RADIXLAB_NO_VALUES, PAIRS = RADIXLAB_VALUES_U32;

Numbers keys_of(size_t count, const std::function<u64(size_t)> &key_at) {
  return numbers_of(count, [&, i = size_t{0}]() mutable { return key_at(i++); });
}

struct Outcome {
  static constexpr u32 UNUSED = 0xeeeeeeee; // as the scratch starts
  u32 route;
  splitters::Progress progress;
  std::vector<u32> sizes; // of the last level's buckets, if its finish has blocks of two sizes

  size_t buckets_over(u32 keys) const {
    return std::count_if(sizes.begin(), sizes.end(), [&](u32 size) { return size > keys && size != UNUSED; });
  }
};

Outcome sorted(const Case &c) {
  Run run("hybrid", c);
  run.sort();
  expect_result(run, c);
  const Plan plan = call_of(c).plan();
  Outcome outcome = {SPLITTERS, {}, {}};
  if (const Plan::Region *route = region_of(plan, "chosen route"))
    std::memcpy(&outcome.route, run.aligned_scratch() + route->offset, sizeof outcome.route);
  std::memcpy(&outcome.progress, run.aligned_scratch() + region_of(plan, "progress")->offset,
              sizeof outcome.progress);
  const Plan::Region &sizes = *region_of(plan, "size of each bucket");
  outcome.sizes.resize(sizes.bytes / sizeof(u32));
  std::memcpy(outcome.sizes.data(), run.aligned_scratch() + sizes.offset, sizes.bytes);
  return outcome;
}

void expect_route(Route route, radixlab_key_type type, radixlab_value_type values, const Numbers &keys) {
  assert_int_equal(sorted({type, values, keys}).route, route);
}

// Overwrites keys, from the first on, where the survey does not look.
Numbers with_unsampled(Numbers keys, const Numbers &hidden) {
  std::vector<bool> sampled(keys.size());
  for (u32 i = 0; i < EMULATOR.wide_threads * SURVEY_ITEMS; i++)
    sampled[__umul64hi(survey::sample_fraction(i), keys.size())] = true;
  for (size_t at = 1, next = 0; next < hidden.size(); at++)
    if (!sampled[at]) keys[at] = hidden[next++];
  return keys;
}

void even_keys_alone_take_the_cells(void ** /*state*/) {
  expect_route(CELLS, RADIXLAB_U32, ALONE, numbers_of(COUNT, KEYS[0]));
  expect_route(CELLS, RADIXLAB_I64, ALONE, numbers_of(COUNT, [] { return random_word() >> 9; }));
  expect_route(SPLITTERS, RADIXLAB_U32, PAIRS, numbers_of(COUNT, KEYS[0]));
}

void ordered_keys_are_not_partitioned(void ** /*state*/) {
  const auto falling_with_ties = keys_of(COUNT, [](size_t i) { return (COUNT - i) / 2 * 999; });
  expect_route(SORTED, RADIXLAB_U32, PAIRS, keys_of(COUNT, [](size_t i) { return i / 3; }));
  expect_route(REVERSED, RADIXLAB_U64, PAIRS, keys_of(COUNT + 1, [](size_t i) { return ~i; }));
  expect_route(REVERSED, RADIXLAB_U32, ALONE, falling_with_ties);
  expect_route(SPLITTERS, RADIXLAB_U32, PAIRS, falling_with_ties);
}

void ordered_keys_still_reach_a_separate_result(void ** /*state*/) {
  for (const u64 flip : {u64{0}, ~u64{0}}) {
    Case c(RADIXLAB_U32, RADIXLAB_VALUES_U64, keys_of(COUNT, [&](size_t i) { return i ^ flip; }));
    c.job.options = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT;
    expect_sorted(c);
  }
}

void one_key_out_of_order_is_noticed(void ** /*state*/) {
  for (const size_t at : {size_t{1}, size_t{2048}, COUNT - 1})
    expect_route(CELLS, RADIXLAB_U32, ALONE,
                 keys_of(COUNT, [&](size_t i) { return 10 * i + (i == at ? 0 : 11); }));
}

void few_values_are_only_counted(void ** /*state*/) {
  const std::function<u64()> narrow = [] { return random_word() % 5000 - 2500; };
  expect_route(TALLY, RADIXLAB_I64, ALONE, numbers_of(COUNT, narrow));
  expect_route(TALLY, RADIXLAB_I32, ALONE,
               numbers_of(COUNT, [&] { return random_word() % 4 ? narrow() : 1U << 31; }));
  expect_route(TALLY, RADIXLAB_U64, ALONE, numbers_of(COUNT, [] { return random_word() % 2 * ~u64{0}; }));
  expect_route(TALLY, RADIXLAB_U32, ALONE, numbers_of(COUNT, [] { return ~(random_word() % 9 << 20); }));
  std::normal_distribution<float> normal;
  expect_route(TALLY, RADIXLAB_F32, ALONE,
               numbers_of(COUNT, [&] { return bit_cast<u32>(normal(random_word)) & 0xffff0000; }));
}

void two_byte_keys_on_either_side_of_the_tally(void ** /*state*/) {
  for (const size_t count :
       {EMULATOR.two_byte_tally_from / 2, EMULATOR.two_byte_tally_from, EMULATOR.two_byte_tally_from + 1})
    for (const radixlab_key_type type : {RADIXLAB_I16, RADIXLAB_BF16})
      expect_sorted(Case(type, ALONE, numbers_of(count, KEYS[0])));
}

void one_byte_keys_on_either_side_of_the_tally(void ** /*state*/) {
  for (const size_t count : {EMULATOR.one_byte_tally_from, EMULATOR.one_byte_tally_from + 1})
    expect_sorted(Case(RADIXLAB_I8, ALONE, count));
}

Count few_tiles_limit(const Call &call) { return counting::few_tiles_limit(call.problem, call.policy); }

// A random job whose bit range takes `passes` counting passes. With two or more, the last digit is narrower.
Case case_of_passes(u32 passes, int block, size_t count) {
  const auto bits = static_cast<int>(passes * ceil_log2(digits_for(block)) - (passes > 1));
  for (;;) {
    Case c = random_case(count);
    const int spare = 8 * static_cast<int>(radixlab_key_bytes(c.job.key_type)) - bits;
    if (spare <= 0 || c.job.options & RADIXLAB_NANS_LAST) continue;
    c.job.block = block;
    c.job.begin_bit = static_cast<int>(random_word() % (spare + 1)), c.job.end_bit = c.job.begin_bit + bits;
    return c;
  }
}

void short_ranges_on_either_side_of_each_limit(void ** /*state*/) {
  for (const int block : {32, 64, 512})
    for (u32 passes = 1; passes <= 3; passes++) {
      const Count few_tiles = few_tiles_limit(call_of(case_of_passes(passes, block, 2)));
      for (const size_t limit :
           {EMULATOR.one_pass_from, ranks::most_keys(), EMULATOR.three_passes_to, few_tiles})
        for (const size_t count : {limit, limit + 1}) expect_sorted(case_of_passes(passes, block, count));
    }
}

void few_tiles_share_any_count_below_the_capacity(void ** /*state*/) {
  Case c(RADIXLAB_U16, PAIRS, 0);
  c.job.block = GPU_BLOCK;
  const size_t capacity = few_tiles_limit(call_of(c));
  for (const u64 count : {size_t{0}, size_t{1}, size_t{33}, capacity / 4 + 1, capacity - 1, capacity + 1}) {
    c.job.count = capacity, c.keys = numbers_of(capacity, KEYS[count % 2]), c.count_at = {count};
    expect_sorted(c);
  }
}

void a_key_without_a_slot_ends_the_tally(void ** /*state*/) {
  const Numbers even = numbers_of(COUNT, [] { return 100000 + random_word() % 50 * 2; });
  expect_route(TALLY, RADIXLAB_U64, ALONE, with_unsampled(even, {99990}));
  for (const u64 odd_one : {u64{7}, ~u64{0}, u64{100001}})
    expect_route(SPLITTERS, RADIXLAB_U64, ALONE, with_unsampled(even, {odd_one}));
}

void reals_get_cells_by_value(void ** /*state*/) {
  std::uniform_real_distribution<double> unit;
  const Numbers keys = numbers_of(4 * COUNT, [&] { return bit_cast<u64>(unit(random_word)); });
  expect_route(CELLS, RADIXLAB_F64, ALONE,
               with_unsampled(keys, {0x7ff0000000000000, 0x7ff8000000000001, 0x7fe00000ffffffff, 0}));
}

void a_full_cell_gets_a_large_block_and_a_fuller_one_ends_the_cells(void ** /*state*/) {
  const auto with_clump = [](size_t size) {
    return with_unsampled(numbers_of(COUNT, KEYS[0]),
                          numbers_of(size, [] { return (u64{5} << 60) + random_word() % 100000; }));
  };
  expect_route(CELLS, RADIXLAB_U64, ALONE, with_clump(1500));
  expect_route(SPLITTERS, RADIXLAB_U64, ALONE, with_clump(5000));
}

void the_largest_arrays_get_roomy_blocks(void ** /*state*/) {
  Case c(RADIXLAB_U64, ALONE, 260000);
  c.job.block = 32;
  const Call call = call_of(c);
  assert_int_equal(cells::layout_for(call.problem, call.policy).ordinary.items, ROOMY_CHUNK_ITEMS);
  assert_int_equal(sorted(c).route, CELLS);
}

void frequent_keys_make_even_buckets(void ** /*state*/) {
  for (const size_t count : {WIDE_COUNT, COUNT}) {
    const Case c(RADIXLAB_U32, PAIRS, count, KEYS[1]);
    const Outcome outcome = sorted(c);
    assert_in_range(outcome.buckets_over(setup_of(call_of(c)).finish.capacity()), 0,
                    outcome.buckets_over(0) / 4);
  }
}

void a_bit_range_is_whole_keys_if_no_other_bit_varies(void ** /*state*/) {
  Case c(RADIXLAB_U64, ALONE, numbers_of(COUNT, [] { return random_word() % (u64{1} << 40) * 8 + 5; }));
  c.job.begin_bit = 3, c.job.end_bit = 43;
  assert_false(sorted(c).progress.differences & splitters::TIES_MAY_DIFFER);
  c.keys[COUNT / 2] = c.keys[9] + 1;
  assert_true(sorted(c).progress.differences & splitters::TIES_MAY_DIFFER);
}

void low_bits_that_never_vary_are_left_out(void ** /*state*/) {
  for (const unsigned options : {0U, unsigned{RADIXLAB_NANS_LAST}}) {
    Case c(RADIXLAB_F32, PAIRS, numbers_of(COUNT, [] { return random_word() << 22; }));
    c.job.options = options;
    assert_int_equal(sorted(c).progress.differences % (1 << 22), 0);
    for (u64 &key : c.keys) key |= 5;
    expect_sorted(c);
  }
  // Without the sign bit, those of a float still tell negative keys from positive ones.
  for (const radixlab_key_type type : {RADIXLAB_F32, RADIXLAB_I32}) {
    Case c(type, PAIRS, numbers_of(5000, [] { return random_word() << 22; }));
    c.job.end_bit = 30;
    expect_sorted(c);
  }
}

// Each bucket then has keys at both ends of the array, with more empty pieces between than a block has
// threads.
void three_levels_gather_from_far_apart(void ** /*state*/) {
  Case c(RADIXLAB_U64, PAIRS, keys_of(2 * COUNT, [](size_t i) { return std::min(i, 2 * COUNT - i); }));
  c.job.block = 32;
  assert_int_equal(setup_of(call_of(c)).levels, 3);
  assert_int_equal(sorted(c).route, SPLITTERS);
}

void keys_that_defeat_the_sample_are_still_sorted(void ** /*state*/) {
  for (const size_t count : {size_t{6000}, WIDE_COUNT, COUNT}) {
    const Case c = defeating_the_sample(count, count == WIDE_COUNT ? EMULATOR.threads : 32);
    const splitters::Setup setup = setup_of(call_of(c));
    const Outcome outcome = sorted(c);
    assert_int_equal(setup.wide, count == WIDE_COUNT);
    if (setup.larger.threads) assert_int_not_equal(outcome.buckets_over(setup.larger.capacity()), 0);
  }
}

// Fewer samples let the emulator's blocks reach two buckets a thread.
void a_wide_level_takes_any_job(void ** /*state*/) {
  for (u32 wide = 0; wide < 16;) {
    const Case c = random_case(34000 + random_word() % 50000);
    Run run("hybrid", c);
    Policy policy = call_of(c).policy;
    policy.wide_samples_per_bucket = 4, policy.survey_from = policy.stable_survey_from = MOST_KEYS;
    radixlab_job job;
    assert_int_equal(radixlab_job_resolve(&run.impl, &run.job, &job), RADIXLAB_OK);
    const Call call = {Problem::of(job), policy};
    const OnCard<u8> scratch(Bytes(call.scratch_bytes(), 0xee));
    const Plan plan = call.plan(scratch.at);
    const auto is_wide = [](const Plan::Step &step) { return !std::strncmp(step.name, "split_wide", 10); };
    if (std::none_of(plan.steps.begin(), plan.steps.end(), is_wide)) continue;
    for (size_t i = 0; i < plan.steps.size(); i++) assert_int_equal(plan.execute(i, nullptr), cudaSuccess);
    run.job.sorted_keys = run.job.keys, run.job.sorted_values = run.job.values;
    expect_result(run, c);
    wide++;
  }
}

// Pairs of keys that differ only in the bits that make room for the position, and runs of them across
// windows.
void low_bits_count_when_short_words_drop_them(void ** /*state*/) {
  for (const u64 run : {2, 9})
    for (const radixlab_key_type type : {RADIXLAB_U32, RADIXLAB_U64}) {
      Numbers keys = keys_of(3000, [&](size_t i) { return i / run * run * 1400000 + random_word() % 3; });
      std::shuffle(keys.begin(), keys.end(), random_word);
      expect_sorted({type, PAIRS, keys});
    }
}

// Some are far apart, and some lie beside others.
void frequent_keys_keep_their_order(void ** /*state*/) {
  for (const u64 spacing : {1U, 3U, 0x9e3779b9})
    expect_sorted({RADIXLAB_U32, PAIRS, numbers_of(6000, [&] {
                     return random_word() % 4 ? 6000 / (1 + random_word() % 6000) * spacing : random_word();
                   })});
}

void low_bits_count_when_a_wide_range_drops_them(void ** /*state*/) {
  expect_sorted(
      {RADIXLAB_U64, PAIRS, numbers_of(2000, [] { return random_word() % 7 << 61 | random_word() % 50; })});
}

// The keys come out as they would with values.
void stable_keys_alone_keep_the_order_of_their_zeros(void ** /*state*/) {
  for (const radixlab_key_type type : {RADIXLAB_BF16, RADIXLAB_F32, RADIXLAB_F64})
    for (const size_t count : {size_t{300}, size_t{5000}, COUNT}) {
      const u32 shift = 8 * radixlab_key_bytes(type) - 2;
      Case c(type, PAIRS, numbers_of(count, [&] { return random_word() << shift; }));
      Run pairs("serial", c);
      c.job.value_type = ALONE, c.job.options = RADIXLAB_STABLE;
      Run alone("hybrid", c);
      pairs.sort(), alone.sort();
      assert_memory_equal(alone.job.sorted_keys, pairs.job.sorted_keys, alone.keys.count);
    }
}

void any_job_on_any_route(void ** /*state*/) {
  for (u32 trial = 0; trial < 90; trial++)
    expect_sorted(random_case(1 + random_word() % (u64{2} << trial % 17)));
}

void a_count_far_below_the_capacity(void ** /*state*/) {
  for (const u64 count : {0, 1, 2, 100, 12500, 12501})
    for (const radixlab_value_type values : {ALONE, PAIRS}) {
      Case c(RADIXLAB_U64, values, COUNT);
      c.count_at = {count};
      expect_sorted(c);
    }
}

// With a count that only the GPU knows, most kernels get a few waves of blocks and loop. The finish of small
// buckets has no loop, so it needs more blocks than that.
void more_buckets_than_a_small_card_has_blocks(void ** /*state*/) {
  for (const radixlab_value_type values : {ALONE, PAIRS}) {
    Case c(RADIXLAB_U64, values, 61167);
    c.job.block = MOST_THREADS, c.count_at = {53123};
    const splitters::Setup setup = setup_of(call_of(c));
    assert_int_equal(setup.finish.items, SMALL_CHUNK_ITEMS);
    assert_true(setup.first_buckets >
                EMULATOR.list_waves * EMULATOR.resident_blocks(setup.finish.threads, 0));
    expect_sorted(c);
  }
}

// Runs the job's steps one by one, and puts other keys in their place after one of them. Any order may come
// of it, but ASan and the emulator end the test if a kernel leaves its buffers.
void expect_bounds_to_hold(const Case &c, const std::function<u64()> &other_key) {
  const Bytes others = narrowed(numbers_of(c.job.count, other_key), radixlab_key_bytes(c.job.key_type));
  for (size_t changed = 0; changed + 1 < call_of(c).plan().steps.size(); changed++) {
    const Run run("hybrid", c);
    const Plan plan = call_for(run.job, call_of(c).policy).plan(run.aligned_scratch());
    for (size_t i = 0; i < plan.steps.size(); i++) {
      assert_int_equal(plan.execute(i, nullptr), cudaSuccess);
      assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
      if (i == changed) std::copy(others.begin(), others.end(), run.keys.at);
    }
  }
}

void keys_that_change_during_the_sort_stay_in_bounds(void ** /*state*/) {
  Case few_tiles(RADIXLAB_U16, PAIRS, 1500), many_tiles(RADIXLAB_U8, PAIRS, 9000);
  few_tiles.job.end_bit = many_tiles.job.end_bit = 5;
  const Case cells(RADIXLAB_U32, ALONE, COUNT), two_levels(RADIXLAB_U64, PAIRS, EMULATOR.survey_from + 1);
  for (const Case &c : {few_tiles, many_tiles, cells}) expect_bounds_to_hold(c, [] { return ~u64{0}; });
  expect_bounds_to_hold({RADIXLAB_U32, PAIRS, WIDE_COUNT}, KEYS[2]);
  Case deep = two_levels;
  deep.job.block = 32;
  expect_bounds_to_hold(deep, KEYS[0]);
}

__global__ void note_turn(Turn turn, bool *last) { *last = turn.last; }

// A kernel of the caller's may follow, which starts early if it is let, and does not wait.
void only_the_last_kernel_lets_no_other_start(void ** /*state*/) {
  const OnCard<u8> last(Bytes(3, 7));
  Plan plan(H100, nullptr);
  for (size_t i = 0; i < last.count; i++)
    plan.add("", note_turn, {1, 1}, reinterpret_cast<bool *>(last.at + i));
  for (size_t i = 0; i < last.count; i++) assert_int_equal(plan.execute(i, nullptr), cudaSuccess);
  assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
  assert_true(last.holds({0, 0, 1}));
}

// A smaller launch must not take away what a larger one, perhaps on another host thread, is about to use.
__global__ void any_kernel() {}

void shared_memory_limits_never_shrink(void ** /*state*/) {
  const auto *kernel = reinterpret_cast<const void *>(any_kernel);
  cudaFuncAttributes attributes = {};
  assert_int_equal(allow_shared(kernel, 200 << 10), cudaSuccess);
  assert_int_equal(allow_shared(kernel, 50 << 10), cudaSuccess);
  assert_int_equal(cudaFuncGetAttributes(&attributes, kernel), cudaSuccess);
  assert_true(attributes.maxDynamicSharedSizeBytes >= 200 << 10);
}

} // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(even_keys_alone_take_the_cells),
      cmocka_unit_test(ordered_keys_are_not_partitioned),
      cmocka_unit_test(ordered_keys_still_reach_a_separate_result),
      cmocka_unit_test(one_key_out_of_order_is_noticed),
      cmocka_unit_test(few_values_are_only_counted),
      cmocka_unit_test(two_byte_keys_on_either_side_of_the_tally),
      cmocka_unit_test(one_byte_keys_on_either_side_of_the_tally),
      cmocka_unit_test(short_ranges_on_either_side_of_each_limit),
      cmocka_unit_test(few_tiles_share_any_count_below_the_capacity),
      cmocka_unit_test(a_key_without_a_slot_ends_the_tally),
      cmocka_unit_test(reals_get_cells_by_value),
      cmocka_unit_test(a_full_cell_gets_a_large_block_and_a_fuller_one_ends_the_cells),
      cmocka_unit_test(the_largest_arrays_get_roomy_blocks),
      cmocka_unit_test(frequent_keys_make_even_buckets),
      cmocka_unit_test(a_bit_range_is_whole_keys_if_no_other_bit_varies),
      cmocka_unit_test(low_bits_that_never_vary_are_left_out),
      cmocka_unit_test(three_levels_gather_from_far_apart),
      cmocka_unit_test(keys_that_defeat_the_sample_are_still_sorted),
      cmocka_unit_test(a_wide_level_takes_any_job),
      cmocka_unit_test(low_bits_count_when_short_words_drop_them),
      cmocka_unit_test(frequent_keys_keep_their_order),
      cmocka_unit_test(low_bits_count_when_a_wide_range_drops_them),
      cmocka_unit_test(stable_keys_alone_keep_the_order_of_their_zeros),
      cmocka_unit_test(any_job_on_any_route),
      cmocka_unit_test(a_count_far_below_the_capacity),
      cmocka_unit_test(more_buckets_than_a_small_card_has_blocks),
      cmocka_unit_test(keys_that_change_during_the_sort_stay_in_bounds),
      cmocka_unit_test(only_the_last_kernel_lets_no_other_start),
      cmocka_unit_test(shared_memory_limits_never_shrink)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
