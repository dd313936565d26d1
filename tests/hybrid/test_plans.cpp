// hybrid's plans, for every row of the policy table and for counts that no test could sort.
#include "cuda/hybrid/cells/cells.cuh"
#include "cuda/hybrid/splitters/setup.cuh"
#include "cuda/warp/network.cuh"
#include "support.h"
#include <random>

namespace {

constexpr size_t ONE_ARRAY = 0, OFFSETS = 1; // or a row's length
constexpr size_t LAYOUTS[] = {ONE_ARRAY, OFFSETS, 100, 3000, 20000, 1 << 20, 1 << 24};
constexpr radixlab_key_type TYPES[] = {RADIXLAB_U8, RADIXLAB_U16, RADIXLAB_U32, RADIXLAB_U64};
constexpr radixlab_value_type VALUES[] = {RADIXLAB_NO_VALUES, RADIXLAB_VALUES_U32, RADIXLAB_VALUES_U64};

void set_layout(radixlab_job &job, size_t layout) {
  job.segment_count = layout == OFFSETS ? size_t{1} << 30 : 0;
  job.row_length = layout == OFFSETS ? 0 : layout;
}

// Calls function(job, policy) for every card, kind and layout, with bit ranges on either side of each
// threshold.
template <class Function> void each_job(int block, Function function) {
  for (const Policy &policy : POLICIES)
    for (const radixlab_key_type type : TYPES)
      for (const radixlab_value_type values : VALUES)
        for (const int bits : {1, 8, 16, 24, 25, 32, 64})
          for (const size_t layout : LAYOUTS) {
            radixlab_job job = radixlab_job_init(type, 0);
            job.value_type = values, job.end_bit = bits, job.block = block;
            set_layout(job, layout);
            const int width = 8 * static_cast<int>(radixlab_key_bytes(type));
            if (bits == width || (bits < width && (bits == 1 || layout == ONE_ARRAY)))
              for (const unsigned options : {0U, ONLY_INDICES}) {
                job.options = options;
                if (values || !options) function(job, policy);
              }
          }
}

template <class Function>
void each_count(radixlab_job job, const Policy &policy, size_t most, Function function) {
  const size_t unit = std::max<size_t>(job.row_length, 1);
  for (size_t units = 1; units * unit <= most; units += units / 6 + 1) {
    job.count = units * unit;
    function(call_for(job, policy));
  }
}

std::mt19937_64 random_word(1);
template <class T, size_t N> const T &any_of(const T (&choices)[N]) { return choices[random_word() % N]; }

// Of any magnitude up to `most`, and often at or just past a power of two, where routes change.
size_t random_count(size_t most) {
  const size_t power = size_t{1} << random_word() % (ceil_log2(most) + 1);
  return std::min(most, power + (random_word() % 3 ? random_word() % power : random_word() % 2));
}

radixlab_job random_job() {
  static const u64 on_the_gpu = 0;
  radixlab_job job = radixlab_job_init(any_of(TYPES), random_count(random_word() % 2 ? MOST_KEYS : 1 << 24));
  const int width = 8 * static_cast<int>(radixlab_key_bytes(job.key_type));
  job.value_type = any_of(VALUES);
  job.end_bit = random_word() % 2 ? width : 1 + static_cast<int>(random_word() % width);
  job.block = random_word() % 2 ? 0 : 32 << random_word() % 6;
  job.options = any_of({0U, unsigned{RADIXLAB_CONST_INPUT}, job.value_type ? ONLY_INDICES : 0});
  job.count_at = random_word() % 4 ? nullptr : &on_the_gpu;
  set_layout(job, random_word() % 2 ? ONE_ARRAY : random_word() % 2 ? OFFSETS : 1 + random_count(job.count));
  if (job.segment_count) job.segment_count = random_count(job.segment_count);
  if (job.row_length) job.count = std::max<size_t>(job.count / job.row_length, 1) * job.row_length;
  return job;
}

template <class Function> void each_random_job(u32 trials, Function function) {
  for (const Policy &policy : POLICIES)
    for (u32 trial = 0; trial < trials; trial++) function(random_job(), policy);
}

void no_two_live_buffers_overlap(void ** /*state*/) {
  each_random_job(2000, [](const radixlab_job &job, const Policy &policy) {
    const Plan plan = call_for(job, policy).plan();
    for (const Plan::Region &a : plan.regions) {
      assert_int_equal(a.offset % SCRATCH_ALIGNMENT, 0);
      assert_in_range(a.offset + a.bytes, 0, plan.scratch_bytes);
      for (const Plan::Region &b : plan.regions)
        if (&a < &b && a.first_step < b.end_step && b.first_step < a.end_step)
          assert_true(a.offset + a.bytes <= b.offset || b.offset + b.bytes <= a.offset);
    }
  });
}

void every_launch_fits_the_card(void ** /*state*/) {
  each_random_job(2000, [](const radixlab_job &job, const Policy &policy) {
    const Plan plan = call_for(job, policy).plan();
    assert_false(plan.steps.empty());
    for (const Plan::Step &step : plan.steps) {
      cudaFuncAttributes kernel = {};
      assert_int_equal(cudaFuncGetAttributes(&kernel, step.kernel), cudaSuccess);
      assert_in_range(step.grid.blocks, 1, INT32_MAX);
      assert_in_range(step.grid.threads, 1, MOST_THREADS);
      assert_in_range(step.grid.shared + kernel.sharedSizeBytes, 0, policy.card.shared_per_block);
    }
  });
}

void the_scratch_serves_every_smaller_count_and_narrower_range(void ** /*state*/) {
  each_random_job(5000, [](const radixlab_job &job, const Policy &policy) {
    const size_t bytes = call_for(job, policy).scratch_bytes(), unit = std::max<size_t>(job.row_length, 1);
    for (u32 trial = 0; trial < 4; trial++) {
      radixlab_job smaller = job;
      const size_t units = job.count / unit, drawn = random_count(units);
      smaller.count = unit * any_of({units, drawn, units + 1 - drawn});
      if (random_word() % 2) smaller.end_bit = 1 + static_cast<int>(random_word() % job.end_bit);
      if (job.segment_count) smaller.segment_count = random_count(job.segment_count);
      const Call call = call_for(smaller, policy);
      Plan plan(call.policy);
      add_sort(plan, call.problem);
      const size_t needed = std::max(plan.scratch_bytes, call.scratch_bytes());
      if (needed > bytes || plan.scratch_bytes > call.scratch_bytes())
        fail_msg(
            "%s, block %d, type %d, values %d, options %u, rows of %zu, %zu segments: %zu bytes for %zu keys "
            "of %d bits, but %zu for %zu of %d",
            policy.name, job.block, job.key_type, job.value_type, job.options, job.row_length,
            job.segment_count, bytes, job.count, job.end_bit, needed, smaller.count, smaller.end_bit);
    }
  });
}

void scratch_never_falls_and_is_within_a_twentieth_and_16_mib(void ** /*state*/) {
  each_job(GPU_BLOCK, [](const radixlab_job &job, const Policy &policy) {
    size_t before = 0;
    each_count(job, policy, size_t{1} << 34, [&](const Call &call) {
      const Problem &problem = call.problem;
      const size_t bytes = call.scratch_bytes(), count = problem.count(),
                   data = count * (std::max(problem.key_bytes(), 4U) + problem.value_bytes());
      // With only indices it also holds the second buffers, and at most one more copy of the keys.
      const size_t copies =
          problem.wants_keys ? 0 : count * (2 * problem.key_bytes() + problem.value_bytes());
      if (bytes < before || bytes + SCRATCH_ALIGNMENT > data / 20 + (16 << 20) + copies)
        fail_msg("%zu bytes after %zu, for %zu keys in %zu bytes, rows of %zu, %zu segments and %s", bytes,
                 before, count, data, job.row_length, job.segment_count, policy.name);
      before = bytes;
    });
  });
}

void a_small_const_input_needs_no_scratch(void ** /*state*/) {
  each_job(GPU_BLOCK, [](radixlab_job job, const Policy &policy) {
    if (job_has_segments(&job)) return;
    job.options |= RADIXLAB_CONST_INPUT;
    each_count(job, policy, ranks::most_keys(),
               [](const Call &small) { assert_int_equal(small.scratch_bytes(), 0); });
  });
}

void expect_splitters_to_fit(const Call &call) {
  const splitters::Setup setup(call.problem, call.policy);
  const splitters::Room room(setup);
  const size_t shared = call.policy.card.shared_per_block;
  assert_in_range(splitters::split_shared_bytes(call.problem, setup.tile_threads), 1, shared - STATIC_SHARED);
  assert_in_range(splitters::finish_shared_bytes(call.problem, setup.large), 1, shared - CHUNK_STATIC_SHARED);
  assert_in_range(setup.first_buckets, 1, setup.wide ? wide_digits_for(setup.wide_threads) : setup.digits);
  assert_in_range(setup.digits, 1, setup.grouping_threads);
  if (setup.wide) assert_in_range(setup.slots[0].tiles, 1, setup.finish.threads);
  assert_in_range(setup.levels, 1, splitters::MOST_LEVELS);
  size_t entering = 0;
  for (u32 level = 0; level < setup.levels; level++) {
    const splitters::Slots &slots = (setup.levels - 1 - level) % 2 ? room.other : room.last;
    assert_in_range(setup.slots[level].tiles, 0, slots.tiles);
    assert_in_range(setup.slots[level].buckets, 0, slots.buckets);
    entering += setup.entering[level];
  }
  if (!setup.row_length) assert_in_range(entering, 0, room.entering);
}

void expect_cells_to_fit(const Call &call) {
  const cells::Layout layout = cells::layout_for(call.problem, call.policy);
  assert_in_range(layout.cells * sizeof(u32), 0, call.policy.card.shared_per_block - HISTOGRAM_STATIC_SHARED);
  assert_in_range(std::max(layout.groups, 1U << layout.cell_bits), 1,
                  std::max(digits_for(layout.tile_threads), 1U));
}

void every_kernel_and_list_fits(void ** /*state*/) {
  for (int block = WARP; block <= int{MOST_THREADS}; block *= 2)
    each_job(block, [](const radixlab_job &job, const Policy &policy) {
      if (job.end_bit < 32) return;
      each_count(job, policy, MOST_KEYS, [](const Call &call) {
        const Problem &problem = call.problem;
        if (!problem.row_length || problem.row_length > segments::longest_short(problem, call.policy))
          expect_splitters_to_fit(call);
        if (!problem.stable() && !problem.segmented()) expect_cells_to_fit(call);
      });
    });
}

void the_cells_reach_2_to_the_30_on_an_h100(void ** /*state*/) {
  for (const radixlab_key_type type : {RADIXLAB_U32, RADIXLAB_U64}) {
    const Call call = call_for(radixlab_job_init(type, size_t{1} << 30), H100);
    assert_int_not_equal(cells::layout_for(call.problem, call.policy).cells, 0);
  }
}

std::string explained(const radixlab_job &job, const char *card) {
  char text[8192];
  assert_int_equal(radixlab_explain(radixlab_find("hybrid"), &job, card, text, sizeof text), RADIXLAB_OK);
  return text;
}

void explain_names_the_route_its_kernels_and_its_buffers(void ** /*state*/) {
  const std::string large = explained(radixlab_job_init(RADIXLAB_U32, 1 << 24), "H100");
  for (const char *part : {"Policy hopper: 132 multiprocessors, 227 KiB", "Route survey", "Route cells: if",
                           "finish_buckets", "chosen route"})
    assert_true(large.find(part) != std::string::npos);
  const std::string small = explained(radixlab_job_init(RADIXLAB_U32, 100), "64kib");
  assert_true(small.find("place_by_rank") != std::string::npos && small.find("survey") == std::string::npos);

  const radixlab_job job = radixlab_job_init(RADIXLAB_U32, 100);
  char text[40];
  assert_int_equal(radixlab_explain(radixlab_find("hybrid"), &job, "voodoo", text, sizeof text),
                   RADIXLAB_INVALID);
  assert_string_equal(radixlab_last_error(),
                      "'voodoo' is not a kind of card: those are hopper, 163kib, 99kib, 64kib, emulator");
  assert_int_equal(radixlab_explain(radixlab_find("hybrid"), &job, "t4", text, sizeof text),
                   RADIXLAB_INVALID);
}

// A kernel that the GPU may skip is left out.
void the_shape_describes_a_kernel_that_runs(void ** /*state*/) {
  const auto shape_for = [](size_t count) {
    const radixlab_job job = radixlab_job_init(RADIXLAB_U32, count);
    radixlab_shape shape = {};
    shape.size = sizeof shape;
    assert_int_equal(radixlab_shape_of(radixlab_find("hybrid"), &job, &shape), RADIXLAB_OK);
    return shape;
  };
  const Call split = call_for(radixlab_job_init(RADIXLAB_U32, 8000), EMULATOR);
  const size_t tile = splitters::split_shared_bytes(split.problem, EMULATOR.threads);
  assert_int_not_equal(shape_for(100).resident_blocks, 0);
  assert_in_range(shape_for(100).shared_bytes, 0, 1024);
  assert_in_range(shape_for(8000).shared_bytes, tile, tile + STATIC_SHARED);
  assert_int_equal(shape_for(EMULATOR.survey_from).resident_blocks, 0);
}

// The zero-one principle: a network that sorts every input of two values sorts everything.
template <u32 ITEMS> void expect_sorting_network() {
  constexpr Network network = NETWORK<ITEMS, false>;
  for (u64 high = 0; high < u64{1} << (ITEMS - 6); high++) {
    // Each word holds one wire of 64 inputs.
    u64 wire[ITEMS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                       0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    for (u32 i = 6; i < ITEMS; i++) wire[i] = -(high >> (i - 6) & 1);
    for (u32 step = 0; step < network.size; step++) {
      const u64 a = wire[network.low[step]], b = wire[network.high[step]];
      wire[network.low[step]] = a & b;
      wire[network.high[step]] = a | b;
    }
    for (u32 i = 1; i < ITEMS; i++) assert_int_equal(wire[i - 1] & ~wire[i], 0);
  }
}

void networks_sort(void ** /*state*/) {
  expect_sorting_network<9>();
  expect_sorting_network<17>();
  expect_sorting_network<19>();
  expect_sorting_network<23>();
}

} // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(no_two_live_buffers_overlap),
                              cmocka_unit_test(every_launch_fits_the_card),
                              cmocka_unit_test(the_scratch_serves_every_smaller_count_and_narrower_range),
                              cmocka_unit_test(explain_names_the_route_its_kernels_and_its_buffers),
                              cmocka_unit_test(the_shape_describes_a_kernel_that_runs),
                              cmocka_unit_test(scratch_never_falls_and_is_within_a_twentieth_and_16_mib),
                              cmocka_unit_test(a_small_const_input_needs_no_scratch),
                              cmocka_unit_test(every_kernel_and_list_fits),
                              cmocka_unit_test(the_cells_reach_2_to_the_30_on_an_h100),
                              cmocka_unit_test(networks_sort)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
