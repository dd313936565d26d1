// Lets the keys of a large array choose their route. The first kernel samples them and checks their order.
// The second settles the route and takes its first step: a histogram, or all that keys in order need.
#include "cuda/device/each_key.cuh"
#include "cuda/hybrid/copy.cuh"
#include "cuda/hybrid/routes.cuh"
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

  void carve(Carver &carver, bool with_counts) {
    carver.take(route, 1);
    carver.take(steps, WIDE_THREADS);
    if (!with_counts) return;
    carver.take(chunks, 2);
    carver.take(proposal_memory, 1);
    carver.take(counts.of_slot, std::max(tally::MOST_SLOTS + 1, MOST_DIGITS * MOST_DIGITS));
    carver.take(counts.of_group, MOST_DIGITS);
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
  const u32 me = blockIdx.x * WIDE_THREADS + threadIdx.x, threads = survey.checkers * WIDE_THREADS;
  for (u32 i = me; i < survey.counters(); i += threads) survey.counts.of_slot[i] = 0;
  for (u32 i = me; i < MOST_DIGITS; i += threads) survey.counts.of_group[i] = 0;
  if (me < 2) survey.chunks[me] = 0;
}

// The block after the checkers proposes.
template <class S>
__global__ void __launch_bounds__(WIDE_THREADS)
    look_at_keys(const __grid_constant__ Move<S> move, const __grid_constant__ Survey survey) {
  wait_for_previous_kernel();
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
  survey.counts.add(map.slots(), TALLY_GROUP_BITS, [&](u32 slot) { return counters[slot]; });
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
__global__ void __launch_bounds__(WIDE_THREADS)
    settle_route(const __grid_constant__ Move<S> move, const __grid_constant__ Survey survey) {
  using K = typename S::Key;
  __shared__ BlockScanStorage<u32> storage;
  wait_for_previous_kernel();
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

bool pays(const Call &call) {
  return !call.narrow() && call.job.count >= (call.stable() ? STABLE_SURVEY_FROM : SURVEY_FROM);
}

} // namespace

size_t scratch_bytes(const Call &call) {
  if (!pays(call)) return 0;
  Carver carver = {};
  Survey{}.carve(carver, !call.stable());
  return carver.at + (call.stable() ? 0 : cells::scratch_bytes(call));
}

Gate enqueue(Call &call) {
  // Beside a second set of kernels for few keys, it would cost those too much.
  if (!pays(call) || call.live.least) return {};
  const Carver after = {call.scratch.at + survey::scratch_bytes(call)};
  Survey survey = {};
  survey.count = call.live;
  survey.checkers = call.readers(std::min(call.card.multiprocessors, WIDE_THREADS));
  survey.carve(call.scratch, !call.stable());
  if (!call.stable() && call.job.count <= MOST_COUNTED_KEYS) {
    survey.tally_window = std::min<u32>(
        (call.card.shared_per_block - HISTOGRAM_STATIC_SHARED) / sizeof(u32) - WARP, MOST_TALLY_WINDOW);
    if (call.key_bytes() == sizeof(u32) || call.job.count >= WIDE_CELLS_FROM)
      survey.layout = cells::layout_for(call);
  }
  call.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    using K = typename S::Key;
    const Move<S> move = call.move<S>(Buffer::INPUT, Buffer::RESULT);
    call.queue.add(look_at_keys<S>, survey.checkers + (survey.tally_window != 0), WIDE_THREADS,
                   proposal_shared_bytes(survey.layout.cells), move, survey);
    call.queue.add(settle_route<S>, survey.checkers, WIDE_THREADS,
                   round_up(survey.counters(), 4U) * sizeof(u32), move, survey);
    if (survey.tally_window)
      tally::enqueue_fill(call, &survey.proposal<K>().tally, survey.counts, {survey.route, TALLY});
    if (survey.layout.cells)
      cells::enqueue(call, survey.layout,
                     {survey.route, &survey.proposal<K>().cells, survey.counts, survey.chunks});
  });
  call.scratch = after;
  return {survey.route, SPLITTERS};
}

} // namespace radixlab::hybrid::survey
