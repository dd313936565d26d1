// Chooses a selection's route from k and from the number and mean length of the segments.
#include "cuda/select/routes.cuh"
#include <atomic>

namespace radixlab::selection {
namespace {

// Up to so many segments leave over half of the card idle if each gets one block.
Count few_segments(const hybrid::Policy &policy) { return std::max(policy.card.multiprocessors / 2, 1U); }
// Up to so many, blocks for very long rows make too few waves to end together.
Count several_segments(const hybrid::Policy &policy) { return Count{4} * policy.card.multiprocessors; }

bool needs_sort(const Request &request, const Policy &policy) {
  return std::min<Count>(request.job.k, request.longest()) > policy.most_without_sort;
}

// Up to this length, a k that needs a sort gets the whole sort. Wide words are sorted twice.
Count whole_sort_to(const Request &request, const Policy &policy) {
  return request.job.k * policy.whole_sort_share * (request.key_bytes() == sizeof(u64) ? 2 : 1);
}

bool spreads_all(const Request &request, const hybrid::Policy &policy) {
  const Count segments = request.segments(), length = request.longest();
  if (length <= policy.select.spread_from) return false;
  // Short rows that fill nearly half the card are quicker with a block each, which is one launch.
  const bool nearly_full = !request.listed() && !request.only_measured &&
                           4 * segments > 3 * few_segments(policy) &&
                           length <= 4 * Count{policy.select.spread_from};
  if (segments <= few_segments(policy)) return !nearly_full;
  return !request.listed() && segments <= several_segments(policy) &&
         length >= policy.select.uneven_rows_from &&
         (request.only_measured ||
          segments * rounds::room_for(request, policy, length) <= rounds::budget(request, policy.select));
}

void add_listed(Plan &plan, const Request &request) {
  const hybrid::Policy &policy = plan.policy;
  plan.begin("segments: only the GPU knows their lengths, so every length gets its kernels");
  LongSegments long_ones = {};
  if (request.job.count > policy.select.spread_from) {
    // A segment is long if one block would still be reading it when the others have done.
    const Count most = std::min(2 * several_segments(policy), request.segments() / 2);
    long_ones.longer_than = std::max<Count>(policy.select.spread_from, request.job.count / most);
    long_ones.room = std::min<Count>(most, request.job.count / policy.select.spread_from);
    long_ones.indices = plan.take<Count>("long segments", long_ones.room);
    long_ones.count = plan.take<u32>("their number", 1);
  }
  Count shortest = teams::longest(request, policy.select) + 1;
  if (minima::suits(request, policy))
    shortest = minima::add(plan, request, long_ones.count) + 1;
  else
    teams::add(plan, request, long_ones.count);
  if (request.job.count >= shortest) blocks::add(plan, request, shortest, long_ones);
  if (!long_ones.room) return;
  plan.begin("rounds: for the segments that would keep one block too long");
  rounds::add(plan, request, long_ones);
}

// Whether the sort itself can write the result, without any scratch.
bool is_a_short_sort(const Request &request, const hybrid::Policy &policy) {
  return sorts::is_the_sort(request) && !request.only_measured &&
         request.longest() <= hybrid::segments::longest_short(hybrid::Problem::of(request.job), policy) &&
         request.longest() <= hybrid::ranks::most_keys();
}

void add_route(Plan &plan, const Request &request) {
  const Policy &policy = plan.policy.select;
  if (is_a_short_sort(request, plan.policy)) return sorts::add_whole(plan, request);
  if (needs_sort(request, policy)) {
    if (request.listed() || request.longest() <= whole_sort_to(request, policy))
      return sorts::add_whole(plan, request);
    plan.begin("rounds: k is too large for a block, so the sort ranks the words that they keep");
    rounds::add_with_sort(plan, request);
  } else if (!request.only_measured && minima::suits_slices(request, plan.policy)) {
    plan.begin("minima: the ranks are early, so slices of a segment leave few words for a second step");
    minima::add_slices(plan, request);
  } else if (spreads_all(request, plan.policy)) {
    plan.begin("rounds: a block for each segment would leave the card idle");
    rounds::add(plan, request, {});
  } else if (request.listed()) {
    add_listed(plan, request);
  } else if (minima::suits(request, plan.policy)) {
    plan.begin("minima: the ranks are early, and a block can hold a row");
    minima::add(plan, request, nullptr);
    plan.mark_main();
  } else if (request.longest() <= teams::longest(request, policy)) {
    plan.begin("teams: a few lanes can hold a row");
    teams::add(plan, request, nullptr);
    plan.mark_main();
  } else {
    plan.begin("blocks: the rows are many or short enough to get a block each");
    blocks::add(plan, request, 0, {});
    plan.mark_main();
  }
}

} // namespace

void add(Plan &plan, const radixlab_job &job) {
  // Each call samples other positions, so no input is unlucky twice.
  static std::atomic<u32> calls;
  add_route(plan, {job, scramble(calls.fetch_add(1, std::memory_order_relaxed))});
}

// A route's scratch grows with the count and with k, so the most is needed here or where some route ends.
size_t scratch_bytes(const radixlab_job &job, const hybrid::Policy &policy) {
  const Request request = {job, 0, true};
  size_t most = minima::scratch_bytes(request, policy);
  const auto measure = [&](Count count, Count k) {
    Request smaller = request;
    smaller.job.count = count, smaller.job.k = k;
    Plan plan(policy);
    add_route(plan, smaller);
    most = std::max(most, plan.scratch_bytes);
  };
  const auto measure_counts = [&](Count k) {
    measure(job.count, k);
    for (const Count rows : {few_segments(policy), several_segments(policy)})
      if (job.row_length && rows < request.segments()) measure(rows * job.row_length, k);
  };
  if (request.listed() || request.longest() > policy.select.spread_from)
    measure_counts(std::min<Count>(job.k, policy.select.most_without_sort));
  if (!needs_sort(request, policy.select)) return most;
  measure(job.count, job.k);
  const Count whole_to = whole_sort_to(request, policy.select);
  if (!job.row_length && whole_to < job.count) measure(whole_to, job.k);
  if (const Count k = (request.longest() - 1) / (whole_to / job.k); k && k < job.k) measure(job.count, k);
  return most;
}

} // namespace radixlab::selection
