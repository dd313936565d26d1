// The host's entry to each of hybrid's routes, which are compiled side by side. A route's add() appends its
// launches to a plan. The scratch that it takes never falls as the count grows, except at a limit named here.
#pragma once

#include "cuda/hybrid/plan.cuh"
#include "cuda/hybrid/problem.cuh"
#include <array>

namespace radixlab::hybrid {

constexpr Count MOST_KEYS = Count{1} << 36; // keeps the numbers of tiles and buckets within 31 bits
constexpr Count MOST_COUNTED_KEYS = ~0U;    // the counters of the tally and the cells have 32 bits

// The counts at which one array changes its route, or MOST_KEYS where it never does.
struct Limits {
  Count ranks_to, tally_from;
  Count counting_to, counting_from; // the splitters take what lies between
};
Limits limits_of(const Problem &problem, const Policy &policy);

// Chooses the route, and adds it.
void add_sort(Plan &plan, const Problem &problem);
// The most that add_sort() takes for the problem, or for one with fewer keys or bits.
size_t scratch_bytes(const Problem &problem, const Policy &policy);

// A const input comes without a spare buffer, so a route that needs one takes it from the scratch.
Problem with_spare(Plan &plan, Problem problem);

// Where keys wait between two steps that write the spare buffer. That is the result, if it has keys. With
// only indices the keys take the indices' place if they fit, and the scratch holds whichever is left over.
Buffer take_interim(Plan &plan, const Problem &problem, u32 position_bytes);

void add_copy(Plan &plan, const Problem &problem, const Buffer &from); // to the result

// For a route whose last kernel wrote the spare buffer.
inline void end_in_spare(Plan &plan, const Problem &problem) {
  plan.ends_in_spare = problem.may_end_in_spare;
  if (!plan.ends_in_spare) add_copy(plan, problem, problem.spare);
}

namespace ranks {
Count most_keys();
void add(Plan &plan, const Problem &problem);
} // namespace ranks

namespace counting {
u32 widest_digit(const Problem &problem, const Policy &policy); // in bits
// The most keys for which a pass is two kernels and not three.
Count few_tiles_limit(const Problem &problem, const Policy &policy);
void add(Plan &plan, const Problem &problem);
} // namespace counting

// For whole keys of 1 or 2 bytes alone. Wider keys reach the tally through the survey.
namespace tally {
void add(Plan &plan, const Problem &problem);
} // namespace tally

namespace survey {
// The GPU writes its choice in the scratch. A route that fails on keys which the sample missed raises that
// word to SPLITTERS.
enum Route : u32 { UNDECIDED, SORTED, REVERSED, TALLY, CELLS, SPLITTERS };
// Adds the survey and every route that it may choose.
void add(Plan &plan, const Problem &problem);
} // namespace survey

namespace splitters {
Count one_level_limit(const Problem &problem, const Policy &policy);
std::array<size_t, 4> edges(const Problem &problem, const Policy &policy); // counts for tests to probe
void add(Plan &plan, const Problem &problem);                              // for an array or rows
} // namespace splitters

namespace segments {
// The longest segment that needs no splitters.
u32 longest_short(const Problem &problem, const Policy &policy);
std::array<size_t, 4> edges(const Problem &problem, const Policy &policy); // lengths, the same
void add_rows(Plan &plan, const Problem &problem);
void add_listed(Plan &plan, const Problem &problem);
} // namespace segments

} // namespace radixlab::hybrid
