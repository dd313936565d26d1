// What the selection's tests share. They link the emulated library, and make plans with policies of their
// own.
#pragma once

#include "cuda/select/select.cuh"
#include <csetjmp>
#include <cstdarg>
#include <string>

extern "C" {
#include "arguments.h"
#include <cmocka.h>
}

using namespace radixlab;
using hybrid::Plan;
using hybrid::Policy;

// The job as hybrid gets it.
inline radixlab_job resolved(const radixlab_job &given) {
  const radixlab_impl *impl = &radixlab_impl_hybrid;
  radixlab_job job = {};
  assert_int_equal(radixlab_job_resolve(&impl, &given, &job), RADIXLAB_OK);
  return job;
}

// The names of a plan's kernels, each followed by a space.
inline std::string kernels_of(const radixlab_job &job, const Policy &policy) {
  Plan plan(policy, nullptr);
  selection::add(plan, resolved(job));
  std::string names;
  for (const Plan::Step &step : plan.steps) {
    const std::string name = step.name;
    names += name.substr(0, name.find(':')) + ' ';
  }
  return names;
}
