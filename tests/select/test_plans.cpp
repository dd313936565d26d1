// The selection's plans, for every row of the policy table and for counts that no test could run.
#include "support.h"
#include <random>

namespace {

constexpr size_t MOST_KEYS = size_t{1} << 36;

std::mt19937_64 random_word(1);
bool one_in(unsigned chances) { return random_word() % chances == 0; }

// From 1 to `most`, of any magnitude, and often at or just past a power of two, where routes change.
size_t random_size(size_t most) {
  const size_t power = size_t{1} << random_word() % (64 - __builtin_clzll(most));
  return std::min(most, power + random_word() % (one_in(3) ? 2 : power));
}

radixlab_job random_job() {
  static const u64 on_the_gpu = 0;
  const auto type = static_cast<radixlab_key_type>(random_word() % RADIXLAB_KEY_TYPES);
  radixlab_job job = radixlab_select_init(type, random_size(MOST_KEYS), nullptr, 0, 0);
  size_t length = job.count;
  if (!one_in(3)) length = std::max<size_t>(job.count / random_size(one_in(2) ? 1000 : 1 << 30), 1);
  if (length < job.count && one_in(2))
    job.row_length = length, job.count -= job.count % length;
  else if (length < job.count)
    job.segment_count = std::min<size_t>(job.count / length, 1 << 30);
  job.k = one_in(8) ? length : random_size(one_in(2) ? 4096 : 2 * length);
  job.first = one_in(2) ? 0 : random_word() % (length + 2);
  job.value_type = one_in(3) ? RADIXLAB_NO_VALUES : RADIXLAB_VALUES_U64;
  job.keys = job.value_type && one_in(2) ? nullptr : const_cast<u64 *>(&on_the_gpu);
  job.count_at = one_in(5) ? &on_the_gpu : nullptr, job.offset_type = RADIXLAB_VALUES_U64;
  return resolved(job);
}

template <class Function> void each_random_job(u32 trials, Function function) {
  for (const Policy &policy : hybrid::POLICIES)
    for (u32 trial = 0; trial < trials; trial++) function(random_job(), policy);
}

std::string text_of(const radixlab_job &job) {
  return std::to_string(job.count) + " " + radixlab_key_name(job.key_type) + " keys, rows of " +
         std::to_string(job.row_length) + ", " + std::to_string(job.segment_count) + " segments, " +
         std::to_string(job.k) + " from " + std::to_string(job.first);
}

void every_launch_fits_the_card(void ** /*state*/) {
  each_random_job(2000, [](const radixlab_job &job, Policy policy) {
    if (one_in(4)) policy.card.shared_per_block = 17 << 10;
    Plan plan(policy, nullptr);
    selection::add(plan, job);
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

void the_scratch_serves_every_smaller_count_and_k(void ** /*state*/) {
  const auto at_most = [](size_t size) {
    return one_in(3) ? size : one_in(2) ? random_size(size) : size + 1 - random_size(size);
  };
  each_random_job(3000, [&](const radixlab_job &job, const Policy &policy) {
    const size_t bytes = selection::scratch_bytes(job, policy), unit = std::max<size_t>(job.row_length, 1);
    for (u32 trial = 0; trial < 3; trial++) {
      radixlab_job smaller = job;
      smaller.count = unit * at_most(job.count / unit), smaller.k = at_most(job.k);
      Plan plan(policy, nullptr);
      selection::add(plan, smaller);
      const size_t asked = selection::scratch_bytes(smaller, policy);
      if (plan.scratch_bytes > asked || asked > bytes)
        fail_msg("%s: %zu bytes for %s, but %zu and a plan of %zu for %s", policy.name, bytes,
                 text_of(job).c_str(), asked, plan.scratch_bytes, text_of(smaller).c_str());
    }
  });
}

void up_to_4096_ranks_need_a_twentieth_of_the_input_and_16_mib(void ** /*state*/) {
  each_random_job(4000, [](const radixlab_job &job, const Policy &policy) {
    if (job.k > std::min(policy.select.most_without_sort, 4096U)) return;
    const size_t bytes = selection::scratch_bytes(job, policy) + SCRATCH_ALIGNMENT;
    if (bytes > job.count * radixlab_key_bytes(job.key_type) / 20 + (16 << 20))
      fail_msg("%s: %zu bytes for %s", policy.name, bytes, text_of(job).c_str());
  });
  for (const Policy &policy : hybrid::POLICIES)
    if (policy.name != std::string("emulator"))
      assert_in_range(policy.select.most_without_sort, 4096, INT32_MAX);
}

void each_shape_gets_its_route_on_an_h100(void ** /*state*/) {
  const auto kernels = [](size_t rows, size_t length, size_t first, size_t k) {
    radixlab_job job = radixlab_select_init(RADIXLAB_F32, rows * length, nullptr, first, k);
    job.row_length = length, job.value_type = RADIXLAB_VALUES_U32;
    return kernels_of(job, hybrid::POLICIES[0]);
  };
  assert_string_equal(kernels(262144, 64, 0, 2).c_str(), "select_in_teams ");
  assert_string_equal(kernels(1024, 128256, 0, 500).c_str(), "select_in_blocks ");
  assert_string_equal(kernels(16384, 4096, 0, 32).c_str(), "select_least ");
  assert_string_equal(kernels(8, 128256, 0, 50).c_str(), "select_least select_least ");
  assert_string_equal(kernels(1, 1 << 20, 0, 1000).c_str(),
                      "choose_brackets sieve_segments finish_segments ");
  assert_int_not_equal(kernels(1, 1 << 27, 0, 1 << 24).find("bound_lists"), std::string::npos);
  assert_int_not_equal(kernels(1, 1 << 27, 0, 1 << 26).find("copy_slices"), std::string::npos);
  assert_string_equal(kernels(1, 300, 0, 300).c_str(), "place_by_rank ");
}

void explain_describes_a_selection(void ** /*state*/) {
  const radixlab_job job = radixlab_select_init(RADIXLAB_F32, 1 << 24, nullptr, 0, 1000);
  char text[8192];
  assert_int_equal(radixlab_explain(&radixlab_impl_hybrid, &job, "t4", text, sizeof text), RADIXLAB_OK);
  for (const char *part : {"Route rounds", "sieve_segments", "lists of words"})
    assert_int_not_equal(std::string(text).find(part), std::string::npos);
  assert_int_equal(std::string(text).find("splitters"), std::string::npos);
}

} // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(every_launch_fits_the_card),
                              cmocka_unit_test(the_scratch_serves_every_smaller_count_and_k),
                              cmocka_unit_test(up_to_4096_ranks_need_a_twentieth_of_the_input_and_16_mib),
                              cmocka_unit_test(each_shape_gets_its_route_on_an_h100),
                              cmocka_unit_test(explain_describes_a_selection)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
