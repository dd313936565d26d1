// Chooses a route from the count and the width of the keys, which is all that the host knows.
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid {
namespace {

bool takes_tally(const Problem &problem, const Limits &limits) {
  return problem.count() > limits.tally_from && problem.count() <= MOST_COUNTED_KEYS;
}

void add_array(Plan &plan, const Problem &problem) {
  const Policy &policy = plan.policy;
  const Count count = problem.count();
  if (!problem.bits()) {
    plan.begin("copy: there are no bits to sort by");
    return add_copy(plan, problem, problem.input);
  }
  const Limits limits = limits_of(problem, policy);
  if (count <= limits.ranks_to) {
    plan.begin("ranks: the keys are so few that every block can read them all");
    ranks::add(plan, problem);
  } else if (takes_tally(problem, limits)) {
    plan.begin("tally: narrow keys with no values only have to be counted");
    tally::add(plan, problem);
  } else if (count <= limits.counting_to || count > limits.counting_from) {
    plan.begin("counting: the bits make so few digits that a pass for each is quickest");
    counting::add(plan, with_spare(plan, problem));
  } else if (!problem.narrow() && !problem.live.least && // it would cost a second, smaller route too much
             count >= (problem.stable() ? policy.stable_survey_from : policy.survey_from)) {
    plan.begin("survey: with this many keys it pays to look at them before choosing");
    survey::add(plan, with_spare(plan, problem));
  } else {
    plan.begin("splitters: there are too many keys for the ranks, and too many bits for counting");
    splitters::add(plan, with_spare(plan, problem));
  }
}

// Whether an array of so many keys would be much slower on the route for the capacity than on its own.
bool needs_own_route(const Problem &problem, const Policy &policy, Count fewer) {
  const Limits limits = limits_of(problem, policy);
  if (problem.count() <= std::max(ranks::most_keys(), limits.counting_to)) return false;
  if (fewer <= ranks::most_keys()) return true;
  return !takes_tally(problem, limits) &&
         fewer * (problem.key_bytes() + problem.value_bytes()) >= policy.own_splitters_from_bytes &&
         fewer <= std::min({splitters::one_level_limit(problem, policy), policy.own_splitters_to,
                            limits.counting_from});
}

size_t bytes_of_plan(Problem problem, const Policy &policy, Count count) {
  problem.live = {count, nullptr, false};
  Plan plan(policy);
  add_sort(plan, problem);
  return plan.scratch_bytes;
}

// A route's scratch grows with the count, so the most is needed here or where some route ends.
size_t bytes_up_to_count(const Problem &problem, const Policy &policy) {
  const Count count = problem.count();
  size_t most = bytes_of_plan(problem, policy, count);
  const auto consider = [&](Count fewer) {
    if (fewer && fewer < count) most = std::max(most, bytes_of_plan(problem, policy, fewer));
  };
  if (problem.segmented() || !most) return most;
  const Limits limits = limits_of(problem, policy);
  for (const Count limit : {limits.tally_from, limits.counting_to, limits.counting_from}) consider(limit);
  consider(splitters::one_level_limit(problem, policy));
  if (limits.tally_from < MOST_KEYS) consider(MOST_COUNTED_KEYS);
  return most;
}

} // namespace

Limits limits_of(const Problem &problem, const Policy &policy) {
  Limits limits = {ranks::most_keys(), MOST_KEYS, 0, MOST_KEYS};
  if (!problem.stable()) return limits;
  if (problem.narrow() && !problem.keeps_ties)
    limits.tally_from = problem.key_bytes() == 1 ? policy.one_byte_tally_from : policy.two_byte_tally_from;
  const u32 passes = ceil_div(problem.bits(), counting::widest_digit(problem, policy));
  // A const input stays with the ranks, which take it to the result in one launch and without scratch.
  if (passes == 1 && problem.in_place) limits.ranks_to = policy.one_pass_from;
  if (passes <= 3)
    limits.counting_to = std::min(passes == 3 ? policy.three_passes_to : MOST_KEYS,
                                  counting::few_tiles_limit(problem, policy));
  // One or two passes always beat the splitters. For many short keys more do, unless the splitters can save
  // memory by writing drifts.
  if (passes <= 2)
    limits.counting_from = 0;
  else if (problem.wants_keys && (problem.narrow() || (passes == 3 && problem.key_bytes() == sizeof(u32))))
    limits.counting_from = policy.three_passes_from;
  return limits;
}

void add_sort(Plan &plan, const Problem &problem) {
  if (problem.layout == Layout::ROWS) return segments::add_rows(plan, problem);
  if (problem.layout == Layout::LISTED) return segments::add_listed(plan, problem);
  const Count fewer = std::max(ceil_div(problem.count(), plan.policy.sparse_capacity), ranks::most_keys());
  if (!problem.live.at || !problem.bits() || !needs_own_route(problem, plan.policy, fewer))
    return add_array(plan, problem);
  // A count that only the GPU knows may be far below the capacity. The kernels for both sizes are queued, and
  // each set leaves the other's counts alone.
  Problem small = problem, large = problem;
  small.live.capacity = small.live.most = fewer, large.live.least = fewer + 1;
  plan.scoped([&] { add_array(plan, small); });
  add_array(plan, large);
}

size_t scratch_bytes(const Problem &problem, const Policy &policy) {
  size_t most = bytes_up_to_count(problem, policy);
  // A narrower range is sorted stably, and in one array it may take counting passes.
  const auto consider = [&](u32 bits) {
    Problem narrower = problem;
    narrower.ordering.end_bit = narrower.ordering.begin_bit + bits, narrower.keeps_ties = true;
    if (bits < problem.bits()) most = std::max(most, bytes_up_to_count(narrower, policy));
  };
  if (!problem.keeps_ties) consider(problem.bits() - 1);
  if (problem.layout == Layout::ARRAY)
    for (const u32 digits : {1, 3}) consider(digits * counting::widest_digit(problem, policy));
  if (problem.layout != Layout::ROWS) return most;
  Problem one_row = problem;
  one_row.layout = Layout::ARRAY, one_row.live.capacity = problem.row_length, one_row.row_length = 0;
  return std::max(most, scratch_bytes(one_row, policy));
}

Problem with_spare(Plan &plan, Problem problem) {
  if (problem.in_place) return problem;
  problem.spare.keys = plan.take<u8>("spare keys", problem.count() * problem.key_bytes());
  problem.spare.values = plan.take<u8>("spare values", problem.count() * problem.value_bytes());
  return problem;
}

Buffer take_interim(Plan &plan, const Problem &problem, u32 position_bytes) {
  const u32 key = problem.key_bytes();
  Buffer interim = {problem.result.keys, problem.result.values, problem.value_bytes()};
  if (problem.wants_keys) return interim;
  // Keys of segments would not lie within their own segment's indices.
  if (!problem.segmented() && position_bytes <= key && key <= problem.result.value_bytes)
    interim.keys = problem.result.values,
    interim.values = plan.take<u8>("interim positions", problem.count() * position_bytes);
  else
    interim.keys = plan.take<u8>("interim keys", problem.count() * key);
  return interim;
}

} // namespace radixlab::hybrid
