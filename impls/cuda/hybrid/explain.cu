#include "cuda/hybrid/explain.cuh"
#include <cstdio>
#include <cstring>

namespace radixlab::hybrid {
namespace {

template <class... Arguments> std::string line(const char *format, Arguments... arguments) {
  char text[256];
  std::snprintf(text, sizeof text, format, arguments...);
  return std::string(text) + '\n';
}

std::string limits_text(const Problem &problem, const Policy &policy) {
  if (problem.segmented())
    return line("Segments of over %u keys take the splitters.", segments::longest_short(problem, policy));
  const Limits limits = limits_of(problem, policy);
  std::string text = line("For this kind of job the ranks take up to %llu keys.", limits.ranks_to);
  if (limits.tally_from < MOST_KEYS) text += line("The tally takes more than %llu.", limits.tally_from);
  if (!limits.counting_from) return text + "Counting takes the rest.\n";
  if (limits.counting_to) text += line("Counting takes up to %llu.", limits.counting_to);
  if (limits.counting_from < MOST_KEYS) text += line("Counting takes more than %llu.", limits.counting_from);
  return text + line("The splitters need one level up to %llu.", splitters::one_level_limit(problem, policy));
}

} // namespace

std::string explanation(const Plan &plan, const Problem *sort) {
  const Policy &policy = plan.policy;
  std::string text = line("Policy %s: %u multiprocessors, %u KiB of shared memory a block.", policy.name,
                          policy.card.multiprocessors, policy.card.shared_per_block >> 10);
  if (sort) text += limits_text(*sort, policy);
  text += line("\n%4s  %-15s %10s %7s %7s", "step", "kernel", "blocks", "threads", "shared");
  for (size_t i = 0; i < plan.steps.size(); i++) {
    const Plan::Step &step = plan.steps[i];
    if (!i || step.route != plan.steps[i - 1].route) text += line("Route %s.", step.route);
    const auto name = static_cast<int>(std::strcspn(step.name, ":"));
    text += line("%4zu  %-15.*s %10llu %7u %7zu %s", i + 1, name, step.name, step.grid.blocks,
                 step.grid.threads, step.grid.shared, step.name + name + (step.name[name] != 0));
  }
  text += line("\nIt takes %zu bytes of scratch.", plan.scratch_bytes);
  if (!plan.regions.empty()) text += line("%14s %14s  %-7s %s", "offset", "bytes", "steps", "buffer");
  for (const Plan::Region &region : plan.regions)
    if (region.bytes)
      text += line("%14zu %14zu  %2zu-%-4zu %s", region.offset, region.bytes, region.first_step + 1,
                   std::min(region.end_step, plan.steps.size()), region.name);
  return text;
}

} // namespace radixlab::hybrid
