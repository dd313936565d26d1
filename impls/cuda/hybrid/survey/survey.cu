// Lets the keys of a large array choose their route. The first kernel samples them and checks their order.
// The second settles the route and takes its first step: a histogram, or all that keys in order need.
#include "cuda/device/each_key.cuh"
#include "cuda/hybrid/copy.cuh"
#include "cuda/hybrid/survey/order.cuh"
#include "cuda/hybrid/survey/proposal.cuh"

namespace radixlab::hybrid::survey {
namespace {

struct Survey {
  LiveCount count;
  u32 checkers;
  u32 tally_window; // at most; 0 if only the order is checked
  cells::Layout layout;

  u32 *route, *chunks, *steps;
  Proposal<u64> *proposal_memory;
  Histogram counts;

  template <class K> __host__ __device__ Proposal<K> &proposal() const {
    return *reinterpret_cast<Proposal<K> *>(proposal_memory);
  }
  // The tally has one more, for keys without a slot.
  __host__ __device__ u32 counters() const {
    const u32 slots = tally_window ? tally_window + tally::Map<u32>::OUTER_SLOTS + 1 : 0;
    return slots > layout.cells ? slots : layout.cells;
  }
};

template <class K>
__device__ __forceinline__ void propose(const Survey &survey, const K *keys, key_order order) {
  const Sample<K> sample(keys, survey.count.get(), order);
  Proposal<K> proposal = {SPLITTERS, {}, {}};
  if (sample.fits_tally(survey.tally_window, proposal.tally))
    proposal.route = TALLY;
  else if (survey.layout.cells && sample.fits_cells(survey.layout, proposal.cells))
    proposal.route = CELLS;
  if (threadIdx.x == 0) survey.proposal<K>() = proposal;
}

__device__ __forceinline__ void clear_counts(const Survey &survey) {
  const u32 me = blockIdx.x * blockDim.x + threadIdx.x, threads = survey.checkers * blockDim.x;
  for (u32 i = me; i < survey.counters(); i += threads) survey.counts.of_slot[i] = 0;
  for (u32 i = me; i < MOST_DIGITS; i += threads) survey.counts.of_group[i] = 0;
  if (me < 2) survey.chunks[me] = 0;
}

// The block after the checkers proposes.
template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    look_at_keys(Turn turn, const __grid_constant__ Move<S> move, const __grid_constant__ Survey survey) {
  turn.wait();
  const auto *keys = static_cast<const typename S::Key *>(move.from.keys.at);
  if constexpr (!S::STABLE) {
    if (blockIdx.x == survey.checkers) return propose(survey, keys, move.code.order);
    if (survey.tally_window) clear_counts(survey);
  }
  const u32 steps = steps_seen(keys, survey.count.get(), move.code, blockIdx.x, survey.checkers);
  if (threadIdx.x == 0) survey.steps[blockIdx.x] = steps;
  if (threadIdx.x == 0 && blockIdx.x == 0) *survey.route = UNDECIDED;
}

template <class K> __device__ __forceinline__ void count_for_tally(const Survey &survey, const K *keys) {
  const tally::Map<K> map = survey.proposal<K>().tally;
  u32 *counters = Histogram::cleared_counters(map.slots() + 1);
  each_key(keys, survey.count.get(), blockIdx.x, gridDim.x,
           [&](K key) { atomicAdd(&counters[map.slot_of(key)], 1); });
  survey.counts.add(map.slots(), tally::GROUP_BITS, [&](u32 slot) { return counters[slot]; });
  if (threadIdx.x == 0 && counters[map.slots()]) atomicMax(survey.route, u32{SPLITTERS});
}

template <class K> __device__ __forceinline__ void count_for_cells(const Survey &survey, const K *keys) {
  u32 *counters = Histogram::cleared_counters(survey.layout.cells);
  survey.proposal<K>().cells.visit([&](auto cell_of) {
    each_key(keys, survey.count.get(), blockIdx.x, gridDim.x,
             [&](K key) { atomicAdd(&counters[cell_of(key)], 1); });
  });
  survey.counts.add(survey.layout.cells, survey.layout.cell_bits, [&](u32 cell) { return counters[cell]; });
}

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    settle_route(Turn turn, const __grid_constant__ Move<S> move, const __grid_constant__ Survey survey) {
  using K = typename S::Key;
  __shared__ BlockScanStorage<u32> storage;
  turn.wait();
  const Route proposed = survey.tally_window ? survey.proposal<K>().route : SPLITTERS;
  Route route = route_for_steps<S>(
      block_reduce(threadIdx.x < survey.checkers ? survey.steps[threadIdx.x] : 0, Or{}, 0U, storage));
  if (route == UNDECIDED) route = proposed;
  if (blockIdx.x == 0 && threadIdx.x == 0) atomicMax(survey.route, u32{route});
  if (route == SORTED || route == REVERSED) move_pairs(move, survey.count.get(), route == REVERSED);
  if constexpr (!S::STABLE) {
    if (route == TALLY) count_for_tally(survey, static_cast<const K *>(move.from.keys.at));
    if (route == CELLS) count_for_cells(survey, static_cast<const K *>(move.from.keys.at));
  }
}

// Beyond the order, only whole keys alone have a choice.
void offer_routes(Plan &plan, const Problem &problem, Survey &survey) {
  const Policy &policy = plan.policy;
  survey.chunks = plan.take<u32>("numbers of chunks", 2);
  survey.proposal_memory = plan.take<Proposal<u64>>("proposal", 1);
  survey.counts = {plan.take<u32>("count of each slot or cell", tally::MOST_SLOTS + 1),
                   plan.take<u32>("count of each group of them", MOST_DIGITS)};
  static_assert(tally::MOST_SLOTS >= cells::MOST_CELLS);
  if (problem.count() > MOST_COUNTED_KEYS) return;
  survey.tally_window = std::min<u32>(
      (policy.card.shared_per_block - HISTOGRAM_STATIC_SHARED) / sizeof(u32) - WARP, tally::MOST_WINDOW);
  if (problem.key_bytes() == sizeof(u32) ? problem.count() > splitters::one_level_limit(problem, policy)
                                         : problem.count() >= policy.long_cells_from)
    survey.layout = cells::layout_for(problem, policy);
}

} // namespace

void add(Plan &plan, const Problem &problem) {
  const u32 threads = plan.policy.wide_threads;
  Survey survey = {};
  survey.count = problem.live;
  survey.checkers = plan.policy.readers(problem.count(), std::min(plan.policy.card.multiprocessors, threads));
  survey.route = plan.take<u32>("chosen route", 1);
  survey.steps = plan.take<u32>("order that each block saw", threads);
  if (!problem.stable()) offer_routes(plan, problem, survey);
  problem.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    using K = typename S::Key;
    const Move<S> move = problem.move<S>(problem.input, problem.result);
    plan.add(
        "look_at_keys: checks their order, and samples them", look_at_keys<S>,
        {survey.checkers + (survey.tally_window != 0), threads, proposal_shared_bytes(survey.layout.cells)},
        move, survey);
    plan.add("settle_route: copies or reverses keys that are in order, or counts them", settle_route<S>,
             {survey.checkers, threads, round_up(survey.counters(), 4U) * sizeof(u32)}, move, survey);
    if (S::STABLE) return;
    plan.begin("tally: if the keys take few different values", {survey.route, TALLY});
    if (survey.tally_window) tally::add_fill(plan, problem, &survey.proposal<K>().tally, survey.counts);
    plan.begin("cells: if the keys are evenly spread", {survey.route, CELLS});
    cells::add(plan, problem, survey.layout,
               {survey.route, &survey.proposal<K>().cells, survey.counts, survey.chunks});
  });
  plan.begin("splitters: if the survey finds nothing quicker", {survey.route, SPLITTERS});
  splitters::add(plan, problem);
}

} // namespace radixlab::hybrid::survey
