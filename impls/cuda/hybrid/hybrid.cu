// hybrid: the tuned sort. A job and a card give a policy, those give a plan, and everything here reads that.
// docs/hybrid.md has the whole story.
#include "arguments.h"
#include "cuda/hybrid/explain.cuh"
#include "cuda/select/select.cuh"
#include <cstring>
#include <strings.h>

namespace radixlab::hybrid {
namespace {

// What a block of one warp needs in every kernel.
constexpr u32 LEAST_SHARED = STATIC_SHARED + 7 * 1024;
constexpr int DEFAULT_THREADS = static_cast<int>(policy_for({}).threads);
constexpr int BLOCKS[] = {32, 64, 128, 256, 512, 1024, 0};

radixlab_status find_policy(const radixlab_job &job, const char *name, Policy &policy) {
  if (!name) {
    Card card = {};
    if (const radixlab_status status = radixlab_gpu_usable()) return status;
    if (const cudaError_t error = query_card(job, card)) return status_of(error, "hybrid");
    policy = policy_for(card), policy.threads = job.block;
    return RADIXLAB_OK;
  }
  std::string known;
  for (const Policy &row : POLICIES) {
    known += std::string(known.empty() ? "" : ", ") + row.name;
    if (strcasecmp(name, row.name) != 0 && strcasecmp(name, row.example) != 0) continue;
    policy = row, policy.card = row.card.within(job);
    if (job.block != DEFAULT_THREADS) policy.threads = job.block;
    return RADIXLAB_OK;
  }
  return radixlab_fail(RADIXLAB_INVALID, "'%s' is not a kind of card: those are %s", name, known.c_str());
}

// Calls function(problem, policy) for the named card, or for the current one.
template <class Function>
radixlab_status with_policy(const radixlab_job &job, const char *card, Function function) try {
  Policy policy = {};
  if (const radixlab_status status = find_policy(job, card, policy)) return status;
  if (policy.card.shared_per_block < LEAST_SHARED)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "hybrid needs more than %u bytes of shared memory a block",
                         policy.card.shared_per_block);
  if (radixlab_key_bytes(job.key_type) > sizeof(u64)) return refuse_key_type(&job);
  return function(Problem::of(job), policy);
} catch (const std::bad_alloc &) {
  return radixlab_fail(RADIXLAB_NO_MEMORY, "hybrid: there is no host memory for the plan");
}

// Calls function(plan, problem).
template <class Function>
radixlab_status with_plan(const radixlab_job &job, const char *card, Function function) {
  return with_policy(job, card, [&](const Problem &problem, const Policy &policy) {
    Plan plan(policy, job.scratch);
    if (!job_is_trivial(&job)) job_selects(&job) ? selection::add(plan, job) : add_sort(plan, problem);
    return function(plan, problem);
  });
}

radixlab_status report_scratch(const radixlab_job *job, size_t *bytes) {
  return with_policy(*job, nullptr, [&](const Problem &problem, const Policy &policy) {
    *bytes = job_selects(job) ? selection::scratch_bytes(*job, policy) : scratch_bytes(problem, policy);
    return RADIXLAB_OK;
  });
}

radixlab_status sort(radixlab_job *job) {
  return with_plan(*job, nullptr, [&](const Plan &plan, const Problem &) {
    if (plan.scratch_bytes > job->scratch_bytes)
      return radixlab_fail(RADIXLAB_INVALID, "hybrid's plan needs %zu bytes of scratch", plan.scratch_bytes);
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; i < plan.steps.size() && !error; i++)
      error = plan.execute(i, static_cast<cudaStream_t>(job->stream));
    if (plan.ends_in_spare) job_swap_result(job);
    return status_of(error, "hybrid");
  });
}

radixlab_status shape(const radixlab_job *job, radixlab_shape *shape) {
  return with_plan(*job, nullptr, [&](const Plan &plan, const Problem &problem) {
    const auto counts = job_has_segments(job) ? segments::edges(problem, plan.policy)
                                              : splitters::edges(problem, plan.policy);
    std::copy(counts.begin(), counts.end(), shape->tiles);
    if (plan.main_step >= plan.steps.size()) return RADIXLAB_OK;
    const Plan::Step &step = plan.steps[plan.main_step];
    return describe_kernel(step.kernel, step.grid.threads, step.grid.shared, *shape);
  });
}

radixlab_status explain(const radixlab_job *job, const char *card, char *text, size_t bytes) {
  return with_plan(*job, card, [&](const Plan &plan, const Problem &problem) {
    const std::string whole = explanation(plan, job_selects(job) ? nullptr : &problem);
    if (whole.size() >= bytes)
      return radixlab_fail(RADIXLAB_INVALID, "the text needs %zu bytes, not %zu", whole.size() + 1, bytes);
    std::memcpy(text, whole.c_str(), whole.size() + 1);
    return RADIXLAB_OK;
  });
}

} // namespace
} // namespace radixlab::hybrid

const radixlab_impl radixlab_impl_hybrid = {
    sizeof(radixlab_impl),
    "hybrid",
    "the tuned sort: partitions from the top, then a finish in shared memory",
    RADIXLAB_GPU,
    EVERY_KEY_TYPE,
    RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE | RADIXLAB_IN_PLACE |
        RADIXLAB_SEGMENTS | RADIXLAB_SEGMENT_ENDS | RADIXLAB_COUNT_AT | RADIXLAB_OWN_BUFFERS | RADIXLAB_LEAN |
        RADIXLAB_TAKES_STABLE | RADIXLAB_SELECTS | TAKES_EVERY_OPTION,
    radixlab::hybrid::MOST_KEYS,
    radixlab::hybrid::BLOCKS,
    radixlab::hybrid::DEFAULT_THREADS,
    radixlab::hybrid::report_scratch,
    radixlab::hybrid::sort,
    radixlab::hybrid::shape,
    RADIXLAB_ROLE_TUNED,
    nullptr,
    radixlab::hybrid::explain};
