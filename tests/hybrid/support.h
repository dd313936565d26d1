// What hybrid's own tests share. They link the emulated library, and read its structs through its headers.
#pragma once

#include "cuda/hybrid/routes.cuh"
#include <csetjmp>
#include <cstdarg>
#include <string>
#include <vector>

extern "C" {
#include <cmocka.h>
}

using namespace radixlab;
using namespace radixlab::hybrid;

// What hybrid makes its plan from.
struct Call {
  Problem problem;
  Policy policy;

  Plan plan(void *scratch = nullptr) const {
    Plan plan(policy, scratch);
    add_sort(plan, problem);
    return plan;
  }
  size_t scratch_bytes() const { return hybrid::scratch_bytes(problem, policy); }
};

inline Call call_for(radixlab_job job, Policy policy) {
  if (job.end_bit == RADIXLAB_ALL_BITS) job.end_bit = 8 * static_cast<int>(radixlab_key_bytes(job.key_type));
  if (!(job.options & RADIXLAB_CONST_INPUT)) job.keys_in = job.keys, job.values_in = job.values;
  if (job.block) policy.threads = job.block;
  return {Problem::of(job), policy};
}

// Null if the plan has none of that name.
inline const Plan::Region *region_of(const Plan &plan, const std::string &name) {
  for (const Plan::Region &region : plan.regions)
    if (region.name == name) return &region;
  return nullptr;
}

constexpr unsigned ONLY_INDICES = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES;
constexpr u32 GPU_BLOCK = 512;
constexpr Policy H100 = POLICIES[0], EMULATOR = emulator_policy();

template <class T> class OnCard {
public:
  explicit OnCard(const std::vector<T> &items) : count(items.size()) {
    assert_int_equal(cudaMalloc(&at, count * sizeof(T)), cudaSuccess);
    cudaMemcpy(at, items.data(), count * sizeof(T), cudaMemcpyDefault);
  }
  OnCard(const OnCard &) = delete;
  OnCard &operator=(const OnCard &) = delete;
  ~OnCard() { cudaFree(at); }

  bool holds(const std::vector<T> &items) const { return std::equal(at, at + count, items.begin()); }

  T *at = nullptr;
  size_t count;
};
