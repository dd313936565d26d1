// Inputs made for each of hybrid's routes. Each checks the result, and in the scratch that the route was
// taken: a sort that took a slower one would still be right, and no other test would notice.
#include "support.h"
#include <numeric>
#include <random>
#include <vector>

namespace {

using Keys32 = Kind<u32, NoValue, false>;
using Keys64 = Kind<u64, NoValue, false>;
using Pairs32 = Kind<u32, u32, true>;
using Pairs64 = Kind<u64, u32, true>;

constexpr size_t COUNT = 50000;
std::mt19937_64 random_word(1);

template <class K, class Function> std::vector<K> keys_of(size_t count, Function key_at) {
  std::vector<K> keys(count);
  for (size_t i = 0; i < count; i++) keys[i] = static_cast<K>(key_at(i));
  return keys;
}

// One bit in eight is set.
u64 fractal_word() {
  u64 word = ~u64{0};
  for (int i = 0; i < 3; i++) word &= random_word();
  return word;
}

template <class S> struct Outcome {
  Setup setup;
  Decisions<typename S::Key, S::STABLE> decisions;
  Progress<typename S::Key> progress;
};

// Sorts keys whose bits ascend as they do: unsigned ones, or floats that are not negative.
template <class S>
Outcome<S> sorted(const std::vector<typename S::Key> &keys, bool floats = false,
                  u32 block = DEFAULT_THREADS) {
  using K = typename S::Key;
  std::vector<u32> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const radixlab_key_type type = sizeof(K) == 4 ? floats ? RADIXLAB_F32 : RADIXLAB_U32
                                 : floats       ? RADIXLAB_F64
                                                : RADIXLAB_U64;
  radixlab_job job = radixlab_job_init(type, keys.size());
  job.block = static_cast<int>(block);
  job.value_type = S::PAIRS ? RADIXLAB_VALUES_U32 : RADIXLAB_NO_VALUES;
  assert_int_equal(radixlab_scratch_bytes(&radixlab_impl_hybrid, &job, &job.scratch_bytes), RADIXLAB_OK);
  const OnCard<K> first(keys), second(keys);
  const OnCard<u32> values(order), second_values(order);
  const OnCard<u8> scratch(std::vector<u8>(job.scratch_bytes + 1, 0xee));
  job.keys = first.at, job.keys_alt = second.at, job.scratch = scratch.at;
  job.values = values.at, job.values_alt = second_values.at;
  assert_int_equal(radixlab_sort(&radixlab_impl_hybrid, &job), RADIXLAB_OK);
  assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);

  std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return keys[a] < keys[b]; });
  assert_true(first.holds(keys_of<K>(keys.size(), [&](size_t i) { return keys[order[i]]; })));
  if (S::PAIRS) assert_true(values.holds(order));

  Card card = {};
  query_card(job, card);
  const Setup setup = setup_for<S>(keys.size(), block, card);
  if (setup.path != Setup::SURVEYED) return {setup, {}, {}};
  WorkOf<S> work = {};
  static_cast<Layout &>(work) = setup;
  lay_out(work, scratch.at + -reinterpret_cast<std::uintptr_t>(scratch.at) % SCRATCH_ALIGNMENT);
  return {setup, *work.decisions, *work.progress};
}

template <class S> void expect_route(const Outcome<S> &outcome, Route route, u32 levels) {
  assert_int_equal(static_cast<u32>(outcome.decisions.route), static_cast<u32>(route));
  u32 found = 0;
  while (outcome.progress.level[found].ranges) found++;
  assert_int_equal(found, levels);
}

void even_keys_need_only_cells(void ** /*state*/) {
  expect_route(sorted<Keys32>(keys_of<u32>(COUNT, [](size_t) { return random_word(); })), Route::CELLS, 0);
  expect_route(sorted<Pairs64>(keys_of<u64>(COUNT, [](size_t) { return random_word() >> 9; })), Route::CELLS,
               0);
}

void ordered_keys_are_not_partitioned(void ** /*state*/) {
  const auto falling_with_ties = keys_of<u32>(COUNT, [](size_t i) { return (COUNT - i) / 2 * 999; });
  expect_route(sorted<Pairs32>(keys_of<u32>(COUNT, [](size_t i) { return i / 3; })), Route::SORTED, 0);
  expect_route(sorted<Pairs64>(keys_of<u64>(COUNT + 1, [](size_t i) { return ~i; })), Route::REVERSED, 0);
  expect_route(sorted<Keys32>(falling_with_ties), Route::REVERSED, 0);
  expect_route(sorted<Pairs32>(falling_with_ties), Route::CELLS, 0);
}

void one_key_out_of_order_is_noticed(void ** /*state*/) {
  for (const size_t at : {size_t{1}, size_t{2048}, COUNT - 1})
    expect_route(sorted<Keys32>(keys_of<u32>(COUNT, [&](size_t i) { return 10 * i + (i == at ? 0 : 11); })),
                 Route::CELLS, 0);
}

void a_narrow_range_is_only_counted(void ** /*state*/) {
  auto keys = keys_of<u64>(COUNT, [](size_t) { return 5000 + random_word() % 50; });
  assert_int_equal(sorted<Keys64>(keys).progress.idle_passes, ~0U);
  keys[COUNT / 3] = 7, keys[COUNT / 2] = ~u64{0}; // which the sample misses
  const auto outcome = sorted<Keys64>(keys);
  assert_true(outcome.decisions.map.by_code.spread.exact());
  assert_int_equal(outcome.progress.idle_passes, 0);
}

void reals_get_cells_by_value(void ** /*state*/) {
  std::uniform_real_distribution<double> unit;
  auto keys = keys_of<u64>(4 * COUNT, [&](size_t) { return bit_cast<u64>(unit(random_word)); });
  keys[1] = 0x7ff0000000000000, keys[2] = 0x7ff8000000000001, keys[3] = 0x7fe00000ffffffff, keys[4] = 0;
  const auto outcome = sorted<Keys64>(keys, true);
  expect_route(outcome, Route::CELLS, 0);
  assert_true(outcome.decisions.map.real);
}

// Even keys, but for one clump of the given size.
std::vector<u64> with_clump(size_t size) {
  return keys_of<u64>(
      COUNT, [&](size_t i) { return i < size ? (u64{5} << 60) + random_word() % 100000 : random_word(); });
}

void a_full_cell_gets_a_large_block_and_a_fuller_one_splitters(void ** /*state*/) {
  const auto mild = sorted<Pairs64>(with_clump(1500));
  expect_route(mild, Route::CELLS, 0);
  assert_int_equal(mild.progress.chunks[1], 1);
  expect_route(sorted<Pairs64>(with_clump(5000)), Route::CELLS, 1);
}

void frequent_keys_take_one_level(void ** /*state*/) {
  const auto keys = keys_of<u32>(COUNT, [](size_t) { return 0x9e3779b9 * (random_word() % 5); });
  expect_route(sorted<Keys32>(keys), Route::SPLITTERS, 1);
  expect_route(sorted<Pairs32>(keys), Route::SPLITTERS, 1);
}

void skewed_narrow_keys_go_from_the_bottom(void ** /*state*/) {
  const auto keys = keys_of<u32>(COUNT, [](size_t) { return fractal_word(); });
  expect_route(sorted<Keys32>(keys), Route::LSD, 0);
  expect_route(sorted<Pairs32>(keys), Route::LSD, 0);
  // 32 digits make eight passes of 4 bits. The top three are idle, and two of them may drop out.
  const auto outcome =
      sorted<Pairs32>(keys_of<u32>(COUNT, [&](size_t i) { return keys[i] >> 12 | (i & 7); }));
  expect_route(outcome, Route::LSD, 0);
  assert_int_equal(outcome.progress.idle_passes, 0xc0);
  // With 128 digits five passes would do, and would end in the wrong buffer.
  assert_int_equal(sorted<Pairs32>(keys, false, 256).setup.lsd.passes, 6);
}

// Puts the smallest keys just where each level samples, so that its splitters leave nearly all in one bucket.
void keys_that_defeat_the_samples_still_end(void ** /*state*/) {
  constexpr u32 BUCKETS = digits_for(DEFAULT_THREADS), SAMPLES = BUCKETS * SAMPLES_PER_BUCKET;
  constexpr u64 UNTOUCHED = u64{1} << 32;
  auto keys =
      keys_of<u64>(COUNT, [](size_t) { return UNTOUCHED + (random_word() >> (1 + random_word() % 48)); });
  auto range = keys_of<u32>(COUNT, [](size_t i) { return i; });
  u64 next = 0;
  for (u32 level = 0; level < SAMPLED_LEVELS; level++) {
    auto sample = keys_of<u64>(SAMPLES, [&](size_t i) {
      u64 &key = keys[range[sample_position(i, range.size(), level + 1)]];
      return key = key < UNTOUCHED ? key : ++next;
    });
    std::sort(sample.begin(), sample.end());
    const u64 last_splitter = sample[SAMPLES - SAMPLES_PER_BUCKET];
    range.erase(std::remove_if(range.begin(), range.end(), [&](u32 i) { return keys[i] < last_splitter; }),
                range.end());
  }
  const auto outcome = sorted<Pairs64>(keys);
  assert_int_equal(outcome.progress.level[SAMPLED_LEVELS].tiles,
                   ceil_div<size_t>(range.size(), outcome.setup.tile));
  assert_true(outcome.progress.level[SAMPLED_LEVELS + 8].ranges > 0);
}

void low_bits_count_when_a_wide_range_drops_them(void ** /*state*/) {
  for (const size_t count : {100, 2000})
    sorted<Pairs64>(keys_of<u64>(count, [](size_t) { return random_word() % 7 << 61 | random_word() % 50; }));
}

void the_largest_arrays_get_roomy_blocks(void ** /*state*/) {
  const auto outcome = sorted<Keys64>(keys_of<u64>(260000, [](size_t) { return random_word(); }), false, 32);
  assert_true(outcome.setup.roomy);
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
  const CMUnitTest tests[] = {cmocka_unit_test(even_keys_need_only_cells),
                              cmocka_unit_test(ordered_keys_are_not_partitioned),
                              cmocka_unit_test(one_key_out_of_order_is_noticed),
                              cmocka_unit_test(a_narrow_range_is_only_counted),
                              cmocka_unit_test(reals_get_cells_by_value),
                              cmocka_unit_test(a_full_cell_gets_a_large_block_and_a_fuller_one_splitters),
                              cmocka_unit_test(frequent_keys_take_one_level),
                              cmocka_unit_test(skewed_narrow_keys_go_from_the_bottom),
                              cmocka_unit_test(keys_that_defeat_the_samples_still_end),
                              cmocka_unit_test(low_bits_count_when_a_wide_range_drops_them),
                              cmocka_unit_test(the_largest_arrays_get_roomy_blocks),
                              cmocka_unit_test(shared_memory_limits_never_shrink)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
