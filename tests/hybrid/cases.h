// Runs a job on hybrid and on `serial`, and compares. Buffers have their exact sizes, so ASan sees any
// overrun.
#pragma once

#include "cuda/hybrid/splitters/setup.cuh"
#include "support.h"
#include <cstring>
#include <functional>
#include <random>

using Numbers = std::vector<u64>;
using Bytes = std::vector<u8>;
inline std::mt19937_64 random_word(1);

inline Bytes narrowed(const Numbers &numbers, size_t width) {
  Bytes bytes(numbers.size() * width);
  for (size_t i = 0; width && i < numbers.size(); i++) std::memcpy(&bytes[i * width], &numbers[i], width);
  return bytes;
}

inline Numbers numbers_of(size_t count, const std::function<u64()> &next) {
  Numbers numbers(count);
  for (u64 &number : numbers) number = next();
  return numbers;
}

// Each leaves the packs' first round another kind of tie.
inline const std::function<u64()> KEYS[] = {
    [] { return random_word(); },
    [] { return random_word() % 5 * 0x1111111111111111; },                       // true ties
    [] { return random_word() % 600 * 0x9e3779b97f4a7c15 ^ random_word() % 8; }, // close neighbours
    [] { return random_word() % 3 * 0x5000000050000000 + random_word() % 900; }, // tight clusters
    [] { return random_word() % 41 - 20; },                                      // around zero
    [] { return u64{1} << random_word() % 64; },                                 // a tie in every round
    [] { return random_word() & 0xc7c00000c7c00000; },                           // low bits that never vary
};

struct Case {
  radixlab_job job;
  Numbers keys, offsets, begins, ends;
  Numbers count_at; // one number, or none

  Case(radixlab_key_type type, radixlab_value_type values, size_t count,
       const std::function<u64()> &key = KEYS[0])
      : job(radixlab_job_init(type, count)), keys(numbers_of(count, key)) {
    job.value_type = values;
    job.offset_type = RADIXLAB_VALUES_U32;
  }

  Case(radixlab_key_type type, radixlab_value_type values, const Numbers &given)
      : Case(type, values, given.size()) {
    keys = given;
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

inline Call call_of(const Case &c) {
  Card card = {};
  query_card(c.job, card);
  radixlab_job job = c.job;
  job.segment_count = c.offsets.empty() ? c.ends.size() : c.offsets.size() - 1;
  if (!c.count_at.empty()) job.count_at = c.count_at.data();
  return call_for(job, policy_for(card));
}

inline splitters::Setup setup_of(const Call &call) { return {call.problem, call.policy}; }

// Has the smallest keys just where the first level samples, so that it leaves nearly all in one bucket.
inline Case defeating_the_sample(size_t count, int block = 32) {
  Case c(RADIXLAB_U32, RADIXLAB_VALUES_U32, count, [] { return 1 + random_word() % 3000; });
  c.job.block = block;
  const splitters::Setup setup = setup_of(call_of(c));
  const u32 samples = setup.first_buckets * setup.first_samples_per_bucket;
  for (u32 i = 0; i < samples; i++) c.keys[splitters::Sampling::over(count, samples, 0).position(i)] = 0;
  return c;
}

// A case in memory. The emulated card's is the host's, so `serial` can use it too.
struct Run {
  const radixlab_impl *impl;
  radixlab_job job;
  OnCard<u8> keys_in, values_in, keys, keys_alt, values, values_alt, offsets, begins, ends, count_at, scratch;

  Run(const char *name, const Case &c)
      : impl(radixlab_find(name)), job(c.job), keys_in(c.key_bytes()), values_in(c.value_bytes()),
        keys(unless_const(c, c.key_bytes())), keys_alt(c.key_bytes()),
        values(unless_const(c, c.value_bytes())), values_alt(c.value_bytes()),
        offsets(c.in_offset_type(c.offsets)), begins(c.in_offset_type(c.begins)),
        ends(c.in_offset_type(c.ends)), count_at(c.in_offset_type(c.count_at)),
        scratch(Bytes(describe(c), 0xee)) {
    job.scratch = scratch.at;
  }

  void sort() { assert_int_equal(radixlab_sort(impl, &job), RADIXLAB_OK); }

  u8 *aligned_scratch() const {
    return scratch.at + -reinterpret_cast<std::uintptr_t>(scratch.at) % SCRATCH_ALIGNMENT;
  }

  static Bytes unless_const(const Case &c, const Bytes &input) {
    return c.job.options & RADIXLAB_CONST_INPUT ? Bytes(input.size(), 0x77) : input;
  }

  // Fills in the job, and returns the bytes of scratch that it needs.
  size_t describe(const Case &c) {
    job.keys = keys.at, job.keys_alt = keys_alt.at;
    if (job.value_type) job.values = values.at, job.values_alt = values_alt.at;
    if (job.options & RADIXLAB_CONST_INPUT) job.keys_in = keys_in.at, job.values_in = values_in.at;
    if (!c.offsets.empty()) job.offsets = offsets.at, job.segment_count = c.offsets.size() - 1;
    if (!c.ends.empty()) job.begins = begins.at, job.ends = ends.at, job.segment_count = c.ends.size();
    if (!c.count_at.empty()) job.count_at = count_at.at;
    if (impl->device == RADIXLAB_CPU) job.block = 0, job.shared_limit = 0;
    assert_int_equal(radixlab_scratch_bytes(impl, &job, &job.scratch_bytes), RADIXLAB_OK);
    return job.scratch_bytes;
  }
};

inline void expect_result(const Run &run, const Case &c) {
  Run reference("serial", c);
  reference.sort();
  assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
  const auto same = [](const void *ours, const void *theirs, size_t bytes) {
    return !bytes || !std::memcmp(ours, theirs, bytes);
  };
  if (!(c.job.options & RADIXLAB_ONLY_INDICES))
    assert_true(same(run.job.sorted_keys, reference.job.sorted_keys, run.keys.count));
  assert_true(same(run.job.sorted_values, reference.job.sorted_values, run.values.count));
  assert_true(run.keys_in.holds(c.key_bytes()) && run.values_in.holds(c.value_bytes()));
}

inline void expect_sorted(const Case &c) {
  Run run("hybrid", c);
  run.sort();
  expect_result(run, c);
}

// Any type, values, order, bit range, options, width of offsets and kind of keys.
inline Case random_case(size_t count) {
  const auto type = static_cast<radixlab_key_type>(random_word() % RADIXLAB_KEY_TYPES);
  const auto values = static_cast<radixlab_value_type>(random_word() % 3);
  Case c(type, values, count, KEYS[random_word() % std::size(KEYS)]);
  c.job.order = random_word() % 2 ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING;
  c.job.offset_type = random_word() % 2 ? RADIXLAB_VALUES_U64 : RADIXLAB_VALUES_U32;
  const u32 bits = 8 * radixlab_key_bytes(type);
  if (random_word() % 3 == 0) {
    c.job.begin_bit = static_cast<int>(random_word() % (bits - 1));
    c.job.end_bit = c.job.begin_bit + 1 + static_cast<int>(random_word() % (bits - 1 - c.job.begin_bit));
  } else if (!values && key_traits_of(type).reads_as == KEY_FLOAT) {
    // Keys alone may have their two zeros in either order.
    for (u64 &key : c.keys) key = key << (64 - bits) == u64{1} << 63 ? 0 : key;
  } else if (random_word() % 2) {
    c.job.options = RADIXLAB_NANS_LAST;
  }
  const unsigned both = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT;
  const unsigned calls[] = {0, RADIXLAB_CONST_INPUT, RADIXLAB_ARGSORT, both, ONLY_INDICES};
  c.job.options |= calls[random_word() % (values ? 5 : 2)];
  if (random_word() % 4 == 0) c.count_at = {random_word() % (count + count / 8 + 1)};
  return c;
}
