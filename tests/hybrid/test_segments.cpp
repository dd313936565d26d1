// hybrid on rows and offsets, against `serial`. Buffers have their exact sizes, so ASan sees any overrun.
#include "cuda/hybrid/routes.cuh"
#include "cuda/hybrid/segments/setup.cuh"
#include "support.h"
#include <cstring>
#include <functional>
#include <random>

namespace {

using Numbers = std::vector<u64>;
using Bytes = std::vector<u8>;
std::mt19937_64 random_word(1);

Bytes narrowed(const Numbers &numbers, size_t width) {
  Bytes bytes(numbers.size() * width);
  for (size_t i = 0; width && i < numbers.size(); i++) std::memcpy(&bytes[i * width], &numbers[i], width);
  return bytes;
}

Numbers numbers_of(size_t count, const std::function<u64()> &next) {
  Numbers numbers(count);
  for (u64 &number : numbers) number = next();
  return numbers;
}

Numbers offsets_of(const Numbers &lengths, u64 first = 0) {
  Numbers offsets = {first};
  for (const u64 length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

// Each leaves the packs' first round another kind of tie.
const std::function<u64()> KEYS[] = {
    [] { return random_word(); },
    [] { return random_word() % 5 * 0x1111111111111111; },                       // true ties
    [] { return random_word() % 600 * 0x9e3779b97f4a7c15 ^ random_word() % 8; }, // close neighbours
    [] { return random_word() % 3 * 0x5000000050000000 + random_word() % 900; }, // tight clusters
    [] { return random_word() % 41 - 20; },                                      // around zero
    [] { return u64{1} << random_word() % 64; },                                 // a tie in every round
};

struct Case {
  radixlab_job job;
  Numbers keys, offsets;
  Numbers count_at; // one number, or none

  Case(radixlab_key_type type, radixlab_value_type values, size_t count,
       const std::function<u64()> &key = KEYS[0])
      : job(radixlab_job_init(type, count)), keys(numbers_of(count, key)) {
    job.value_type = values;
    job.offset_type = RADIXLAB_VALUES_U32;
  }

  Bytes key_bytes() const { return narrowed(keys, radixlab_key_bytes(job.key_type)); }
  Bytes value_bytes() const {
    return narrowed(numbers_of(job.count, [i = u64{0}]() mutable { return i++ * 0x100000001; }),
                    radixlab_value_bytes(job.value_type));
  }
  Bytes in_offset_type(const Numbers &numbers) const {
    return narrowed(numbers, radixlab_value_bytes(job.offset_type));
  }
};

// A case in memory. The emulated card's is the host's, so `serial` can use it too.
struct Run {
  const radixlab_impl *impl;
  radixlab_job job;
  OnCard<u8> keys, keys_alt, values, values_alt, offsets, count_at, scratch;

  Run(const char *name, const Case &c)
      : impl(radixlab_find(name)), job(c.job), keys(c.key_bytes()), keys_alt(c.key_bytes()),
        values(c.value_bytes()), values_alt(c.value_bytes()), offsets(c.in_offset_type(c.offsets)),
        count_at(c.in_offset_type(c.count_at)), scratch(Bytes(describe(c), 0xee)) {
    job.scratch = scratch.at;
  }

  void sort() { assert_int_equal(radixlab_sort(impl, &job), RADIXLAB_OK); }

  // Fills in the job, and returns the bytes of scratch that it needs.
  size_t describe(const Case &c) {
    job.keys = keys.at, job.keys_alt = keys_alt.at;
    if (job.value_type) job.values = values.at, job.values_alt = values_alt.at;
    if (!c.offsets.empty()) job.offsets = offsets.at, job.segment_count = c.offsets.size() - 1;
    if (!c.count_at.empty()) job.count_at = count_at.at;
    if (impl->device == RADIXLAB_CPU) job.block = 0, job.shared_limit = 0;
    assert_int_equal(radixlab_scratch_bytes(impl, &job, &job.scratch_bytes), RADIXLAB_OK);
    return job.scratch_bytes;
  }
};

void expect_result(const Run &run, const Case &c) {
  Run reference("serial", c);
  reference.sort();
  assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
  assert_ptr_equal(run.job.sorted_keys, run.keys.at);
  assert_true(std::equal(run.keys.at, run.keys.at + run.keys.count, reference.keys.at));
  assert_true(std::equal(run.values.at, run.values.at + run.values.count, reference.values.at));
}

void expect_sorted(const Case &c) {
  Run run("hybrid", c);
  run.sort();
  expect_result(run, c);
}

// Any type, values, order, bit range, width of offsets and kind of keys.
Case random_case(size_t count) {
  const radixlab_key_type types[] = {RADIXLAB_U32, RADIXLAB_I32, RADIXLAB_F32,
                                     RADIXLAB_U64, RADIXLAB_I64, RADIXLAB_F64};
  const radixlab_key_type type = types[random_word() % 6];
  const auto values = static_cast<radixlab_value_type>(random_word() % 3);
  Case c(type, values, count, KEYS[random_word() % std::size(KEYS)]);
  c.job.order = random_word() % 2 ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING;
  c.job.offset_type = random_word() % 2 ? RADIXLAB_VALUES_U64 : RADIXLAB_VALUES_U32;
  const u32 bits = 8 * radixlab_key_bytes(type);
  if (random_word() % 3 == 0) {
    c.job.begin_bit = static_cast<int>(random_word() % (bits - 1));
    c.job.end_bit = c.job.begin_bit + 1 + static_cast<int>(random_word() % (bits - 1 - c.job.begin_bit));
  } else if (!values && (type == RADIXLAB_F32 || type == RADIXLAB_F64)) {
    // Keys alone may have their two zeros in either order.
    for (u64 &key : c.keys) key = key << (64 - bits) == u64{1} << 63 ? 0 : key;
  }
  if (radixlab_impl_hybrid.features & RADIXLAB_COUNT_AT && random_word() % 4 == 0)
    c.count_at = {random_word() % (count + count / 8 + 1)};
  return c;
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

void long_rows_end_in_the_first_buffers(void ** /*state*/) {
  for (const size_t rows : {1, 2}) {
    Case c(RADIXLAB_U32, RADIXLAB_VALUES_U32, rows * LONE_ROW);
    c.job.row_length = LONE_ROW;
    c.job.end_bit = 5;
    expect_sorted(c);
  }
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

void bad_offsets_leave_the_keys_alone(void ** /*state*/) {
  Numbers overlapping;
  for (u32 i = 0; i < 2000; i++) overlapping.push_back(u64{i % 2} * 9000);
  for (const Numbers &offsets :
       {Numbers{0, 10, 5, 20}, {0, 9001}, {0, 300, ~u64{0}}, {9001, 9001, 3}, overlapping})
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

template <class K> void expect_modest_scratch(radixlab_job job, const Card &card) {
  size_t before = 0;
  const size_t unit = std::max<size_t>(job.row_length, 1);
  for (size_t units = 1; units * unit <= size_t{1} << 34; units += units / 16 + 1) {
    job.count = units * unit;
    size_t bytes = 0;
    assert_int_equal(Segmented<K>::scratch_bytes(job, card, bytes), RADIXLAB_OK);
    const size_t data = job.count * (sizeof(K) + radixlab_value_bytes(job.value_type));
    if (bytes < before || bytes + SCRATCH_ALIGNMENT > data / 20 + (16 << 20))
      fail_msg("%zu bytes after %zu, for %zu keys in %zu bytes with %u KiB", bytes, before, job.count, data,
               card.shared_per_block >> 10);
    before = bytes;
  }
}

void scratch_never_falls_and_is_within_a_twentieth_and_16_mib(void ** /*state*/) {
  for (const Card &card : CARDS)
    for (const size_t row_length : {0, 100, 3000, 20000, 1 << 24})
      for (u32 kind = 0; kind < 4; kind++) {
        radixlab_job job = radixlab_job_init(RADIXLAB_U32, 0);
        job.block = GPU_BLOCK;
        job.row_length = row_length;
        job.segment_count = row_length ? 0 : size_t{1} << 30;
        job.value_type = static_cast<radixlab_value_type>(kind % 3);
        job.begin_bit = kind == 3;
        job.end_bit = 32;
        expect_modest_scratch<u32>(job, card);
        job.key_type = RADIXLAB_U64;
        job.end_bit = 64;
        expect_modest_scratch<u64>(job, card);
      }
}

} // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(rows_of_any_length),
                              cmocka_unit_test(many_short_rows_share_larger_packs),
                              cmocka_unit_test(long_rows_end_in_the_first_buffers),
                              cmocka_unit_test(packs_resolve_every_kind_of_tie),
                              cmocka_unit_test(any_mix_of_lengths),
                              cmocka_unit_test(every_class_of_length_on_large_and_small_cards),
                              cmocka_unit_test(bad_offsets_leave_the_keys_alone),
                              cmocka_unit_test(a_graph_replays_on_other_offsets),
                              cmocka_unit_test(scratch_never_falls_and_is_within_a_twentieth_and_16_mib)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
