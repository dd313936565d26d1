// hybrid's choice of shapes, for real cards and for counts that no test could sort.
#include "cuda/hybrid/cells/cells.cuh"
#include "cuda/hybrid/splitters/setup.cuh"
#include "cuda/warp/network.cuh"
#include "support.h"

namespace {

constexpr size_t ONE_ARRAY = 0, OFFSETS = 1; // or a row's length
constexpr size_t LAYOUTS[] = {ONE_ARRAY, OFFSETS, 100, 3000, 20000, 1 << 20, 1 << 24};

// Calls function(call) for every card, kind and layout, with bit ranges on either side of each threshold.
template <class Function> void each_job(int block, Function function) {
  for (const Card &card : CARDS)
    for (const radixlab_key_type type : {RADIXLAB_U8, RADIXLAB_U16, RADIXLAB_U32, RADIXLAB_U64})
      for (const radixlab_value_type values : {RADIXLAB_NO_VALUES, RADIXLAB_VALUES_U32, RADIXLAB_VALUES_U64})
        for (const int bits : {1, 8, 16, 24, 25, 32, 64})
          for (const size_t layout : LAYOUTS) {
            radixlab_job job = radixlab_job_init(type, 0);
            job.value_type = values, job.end_bit = bits, job.block = block;
            job.segment_count = layout == OFFSETS ? size_t{1} << 30 : 0;
            job.row_length = layout == OFFSETS ? 0 : layout;
            const int width = 8 * static_cast<int>(radixlab_key_bytes(type));
            if (bits == width || (bits < width && (bits == 1 || layout == ONE_ARRAY)))
              for (const unsigned options : {0U, ONLY_INDICES}) {
                job.options = options;
                if (values || !options) function(call_for(job, card));
              }
          }
}

template <class Function> void each_count(Call call, size_t most, Function function) {
  const size_t unit = std::max<size_t>(call.job.row_length, 1);
  for (size_t units = 1; units * unit <= most; units += units / 6 + 1) {
    call.job.count = units * unit;
    function(call);
  }
}

void scratch_never_falls_and_is_within_a_twentieth_and_16_mib(void ** /*state*/) {
  each_job(GPU_BLOCK, [](const Call &any_count) {
    size_t before = 0;
    each_count(any_count, size_t{1} << 34, [&](const Call &call) {
      const size_t bytes = scratch_bytes(call),
                   data = call.job.count * (std::max(call.key_bytes(), 4U) + call.value_bytes());
      // With only indices, the second buffers are in the scratch too.
      const size_t seconds =
          call.only_indices() ? call.job.count * (call.key_bytes() + call.value_bytes()) : 0;
      if (bytes + seconds < before || bytes + SCRATCH_ALIGNMENT > data / 20 + (16 << 20))
        fail_msg("%zu bytes after %zu, for %zu keys in %zu bytes, rows of %zu, %zu segments and %u KiB",
                 bytes, before, call.job.count, data, call.job.row_length, call.job.segment_count,
                 call.card.shared_per_block >> 10);
      before = bytes + seconds;
    });
  });
}

void a_small_const_input_needs_no_scratch(void ** /*state*/) {
  each_job(GPU_BLOCK, [](Call call) {
    if (job_has_segments(&call.job)) return;
    call.job.options |= RADIXLAB_CONST_INPUT;
    each_count(call, ranks::most_keys(),
               [](const Call &small) { assert_int_equal(scratch_bytes(small), 0); });
  });
}

void expect_splitters_to_fit(const Call &call) {
  const splitters::Setup setup(call, job_has_segments(&call.job));
  const splitters::Room room(call, setup);
  const size_t shared = call.card.shared_per_block - STATIC_SHARED;
  assert_in_range(splitters::split_shared_bytes(call, setup.tile_threads), 1, shared);
  assert_in_range(splitters::finish_shared_bytes(call, setup.finish), 1, shared);
  assert_in_range(setup.digits, setup.first_buckets, setup.plan_threads);
  assert_in_range(setup.levels, 1, MOST_LEVELS);
  size_t entering = 0;
  for (u32 level = 0; level < setup.levels; level++) {
    const splitters::Slots &slots = (setup.levels - 1 - level) % 2 ? room.other : room.last;
    assert_in_range(setup.parts.count * setup.slots[level].tiles, 0, slots.tiles);
    assert_in_range(setup.parts.count * setup.slots[level].buckets, 0, slots.buckets);
    entering += setup.entering[level];
  }
  if (!call.job.row_length) assert_in_range(entering, 0, room.entering);
}

void expect_cells_to_fit(const Call &call) {
  const cells::Layout layout = cells::layout_for(call);
  assert_in_range(layout.cells * sizeof(u32), 0, call.card.shared_per_block - HISTOGRAM_STATIC_SHARED);
  assert_in_range(std::max(layout.groups, 1U << layout.cell_bits), 1,
                  std::max(digits_for(layout.tile_threads), 1U));
}

void every_kernel_and_list_fits(void ** /*state*/) {
  for (int block = WARP; block <= int{MOST_THREADS}; block *= 2)
    each_job(block, [](const Call &any_count) {
      if (any_count.narrow() || any_count.bits() < 32) return;
      each_count(any_count, MOST_KEYS, [](const Call &call) {
        if (!call.job.row_length || call.job.row_length > segments::longest_short(call))
          expect_splitters_to_fit(call);
        if (!call.stable() && !job_has_segments(&call.job)) expect_cells_to_fit(call);
      });
    });
}

void the_cells_reach_2_to_the_30_on_an_h100(void ** /*state*/) {
  for (const radixlab_key_type type : {RADIXLAB_U32, RADIXLAB_U64}) {
    radixlab_job job = radixlab_job_init(type, size_t{1} << 30);
    job.block = GPU_BLOCK;
    assert_int_not_equal(cells::layout_for(call_for(job, H100)).cells, 0);
  }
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
  const CMUnitTest tests[] = {
      cmocka_unit_test(scratch_never_falls_and_is_within_a_twentieth_and_16_mib),
      cmocka_unit_test(a_small_const_input_needs_no_scratch), cmocka_unit_test(every_kernel_and_list_fits),
      cmocka_unit_test(the_cells_reach_2_to_the_30_on_an_h100), cmocka_unit_test(networks_sort)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
