// hybrid's choice of shapes, for real cards and for counts that no test could sort.
#include "support.h"

namespace {

// Calls function(kind, bits) for whole keys, and for a bit range on either side of each threshold.
template <class K, class Function> void each_kind_of(Function function) {
  function(Kind<K, NoValue, false>{}, BITS<K>);
  for (const u32 bits : {1U, 24U, 25U, 32U, 33U, 64U}) {
    if (bits < BITS<K>) function(Kind<K, NoValue, true>{}, bits);
    if (bits <= BITS<K>) function(Kind<K, u32, true>{}, bits), function(Kind<K, u64, true>{}, bits);
  }
}

template <class Function> void each_shape(u32 block, Count most, Function function) {
  for (const Card &card : CARDS)
    for (Count count = 2; count <= most; count += count / 5 + 1) {
      const auto with_kind = [&](auto kind, u32 bits) {
        function(kind, setup_for<decltype(kind)>(count, block, card, bits), card, bits);
      };
      each_kind_of<u32>(with_kind);
      each_kind_of<u64>(with_kind);
    }
}

void scratch_is_within_a_twentieth_and_16_mib(void ** /*state*/) {
  each_shape(GPU_BLOCK, Count{1} << 34, [](auto kind, const Setup &setup, const Card &card, u32) {
    using S = decltype(kind);
    const size_t bytes = setup.path == Setup::SURVEYED ? scratch_bytes_for<S>(setup) + SCRATCH_ALIGNMENT : 0;
    const size_t data = setup.count * (sizeof(typename S::Key) + S::VALUE_BYTES);
    if (bytes > data / 20 + (16 << 20))
      fail_msg("%zu bytes for %zu of data, with %u KiB", bytes, data, card.shared_per_block >> 10);
  });
}

void every_kernel_fits_its_card(void ** /*state*/) {
  for (u32 block = WARP; block <= MOST_THREADS; block *= 2)
    each_shape(block, MOST_KEYS, [](auto kind, const Setup &setup, const Card &card, u32 bits) {
      using S = decltype(kind);
      const size_t room = card.shared_per_block - STATIC_SHARED;
      assert_in_range(Finish<Roomy<S>>::shared_bytes(setup.chunk_threads), 1, room);
      if (setup.path != Setup::SURVEYED) return;
      assert_in_range(Finish<Roomy<S>>::shared_bytes(setup.large_threads), 1, room);
      assert_in_range(SplitLevel<S>::shared_bytes(setup.tile_threads, setup.digits), 1, room);
      assert_in_range(setup.counters() * sizeof(u32), 1, card.shared_per_block - HISTOGRAM_STATIC_SHARED);
      assert_in_range(setup.groups, 1, setup.digits);
      assert_in_range(setup.lsd.passes, 0, MOST_PASSES);
      if (setup.lsd.passes) assert_true(setup.lsd.passes * setup.lsd.digit_bits >= bits);
      if (!setup.lsd.forced) assert_int_equal(setup.lsd.passes % 2, 0);
    });
}

template <class S> bool two_partitions_suffice(Count count) {
  const Setup setup = setup_for<S>(count, GPU_BLOCK, H100);
  return cells_needed(count, setup.capacity) <= setup.cells;
}

void two_partitions_reach_2_to_the_30_on_an_h100(void ** /*state*/) {
  for (Count count = Count{1} << 30; count > 1 << 15; count -= count / 9) {
    assert_true((two_partitions_suffice<Kind<u32, NoValue, false>>(count)));
    assert_true((two_partitions_suffice<Kind<u64, NoValue, false>>(count)));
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
  expect_sorting_network<7>();
  expect_sorting_network<9>();
  expect_sorting_network<17>();
  expect_sorting_network<19>();
  expect_sorting_network<23>();
}

} // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(scratch_is_within_a_twentieth_and_16_mib),
                              cmocka_unit_test(every_kernel_fits_its_card),
                              cmocka_unit_test(two_partitions_reach_2_to_the_30_on_an_h100),
                              cmocka_unit_test(networks_sort)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
