// What one call will do: each launch, and where each temporary buffer lies. Making a plan needs no GPU.
#pragma once

#include "cuda/device/turn.cuh"
#include "cuda/hybrid/policy.cuh"
#include <functional>
#include <vector>

namespace radixlab::hybrid {

struct Grid {
  Count blocks;
  u32 threads;
  size_t shared = 0; // dynamic shared memory, in bytes
};

class Plan {
public:
  struct Step {
    const char *route, *name;
    Gate gate;
    const void *kernel;
    Grid grid;
    std::function<cudaError_t(const Launch &, Turn)> launch;
  };

  // A piece of the scratch, which is in use from one step until before another.
  struct Region {
    const char *name;
    size_t offset, bytes;
    size_t first_step, end_step = SIZE_MAX;
  };

  Policy policy;
  std::vector<Step> steps;
  std::vector<Region> regions;
  size_t scratch_bytes = 0;
  size_t main_step = SIZE_MAX; // the one that a sort's `shape` describes, if any
  bool ends_in_spare = false;

  // A plan that will not run needs no scratch.
  Plan(const Policy &policy, void *scratch) : policy(policy) {
    if (scratch) base = reinterpret_cast<std::uintptr_t>(scratch);
  }
  // A plan that only adds up its scratch, which is quicker.
  explicit Plan(const Policy &policy) : policy(policy), measures(true) {}

  // The steps from here on belong to a route, whose text also says why it is taken.
  void begin(const char *its_route, Gate its_gate = {}) { route = its_route, gate = its_gate; }

  template <class T> T *take(const char *name, size_t count) {
    const size_t offset = top;
    if (!measures) regions.push_back({name, offset, count * sizeof(T), steps.size()});
    top += round_up<size_t>(count * sizeof(T), SCRATCH_ALIGNMENT);
    scratch_bytes = std::max(scratch_bytes, top);
    return reinterpret_cast<T *>(base + offset); // NOLINT(performance-no-int-to-ptr)
  }

  // Calls function(). Later steps may reuse the scratch that it takes.
  template <class Function> void scoped(Function function) {
    const size_t first = regions.size(), before = top;
    function();
    for (size_t i = first; i < regions.size(); i++)
      regions[i].end_step = std::min(regions[i].end_step, steps.size());
    top = before;
  }

  // `name` is the kernel's, then a colon and what it does.
  template <class... Parameters, class... Arguments>
  void add(const char *name, void (*kernel)(Turn, Parameters...), Grid grid, const Arguments &...arguments) {
    if (measures) return;
    steps.push_back({route, name, gate, reinterpret_cast<const void *>(kernel), grid,
                     [=](const Launch &how, Turn turn) { return launch(kernel, how, turn, arguments...); }});
  }

  // For the step just added. One that the GPU may skip cannot stand for the sort.
  void mark_main() { main_step = gate.choice ? SIZE_MAX : steps.size() - 1; }

  cudaError_t execute(size_t index, cudaStream_t stream) const {
    const Step &step = steps[index];
    // The first kernel follows the caller's work, which gets no overlap.
    return step.launch({static_cast<u32>(step.grid.blocks), step.grid.threads, step.grid.shared, stream,
                        index > 0 && policy.card.early_launch},
                       {step.gate, index + 1 == steps.size()});
  }

private:
  std::uintptr_t base = SCRATCH_ALIGNMENT; // so that no buffer is null
  bool measures = false;
  size_t top = 0;
  const char *route = "";
  Gate gate;
};

} // namespace radixlab::hybrid
