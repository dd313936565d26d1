// A block for each segment, which needs one launch and no scratch.
#include "cuda/block/rows.cuh"
#include "cuda/select/routes.cuh"

namespace radixlab::selection::blocks {
namespace {

// Whether the list had room. It lacks that only if segments overlap.
__device__ __forceinline__ bool leave_to_rounds(const LongSegments &long_ones, Count segment) {
  const u32 place = threadIdx.x == 0 ? atomicAdd(long_ones.count, 1) : long_ones.room;
  if (place < long_ones.room) long_ones.indices[place] = segment;
  return __syncthreads_or(place < long_ones.room);
}

// Neighbouring segments go to different blocks. Each warp looks at 32 at a time, since most may be for teams.
template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    select_in_blocks(Turn turn, const __grid_constant__ Task<K> task, Count shortest,
                     const LongSegments long_ones, u32 capacity, u32 prefetch_bytes, Odds odds) {
  turn.wait();
  for (Count first = blockIdx.x; first < task.segments.count; first += Count{gridDim.x} * WARP) {
    const Count own = first + Count{lane_index()} * gridDim.x;
    const bool taken = own < task.segments.count && (!shortest || task.extent(own).count >= shortest);
    for (u32 left = __ballot_sync(ALL_LANES, taken); left; left &= left - 1) {
      const Count segment = first + Count{gridDim.x} * (__ffs(left) - 1);
      const Extent extent = task.extent(segment);
      if (long_ones.room && extent.count > long_ones.longer_than && leave_to_rounds(long_ones, segment))
        continue;
      const Source<K> source = {task.keys_of(extent), {}, static_cast<K>(extent.count)};
      prefetch(source.keys, min(extent.count * task.key_bytes, Count{prefetch_bytes}));
      block_select(task, segment, extent.count, source, K{0}, 0, task.k, capacity,
                   {odds.deviations, odds.seed + scramble(static_cast<u32>(segment))});
    }
  }
}

// Room for a sample and for its bracket, or for the whole segment if those would be most of it.
u32 capacity_for(const Request &request, const hybrid::Policy &policy, Count length, Odds odds) {
  const Forecast round =
      Forecast::of(length, request.job.first, request.job.k, request.capacity_for(length, policy), odds);
  if (2 * (round.samples + round.usual) > length) return request.capacity_for(length, policy);
  return request.capacity_for(std::max({Count{round.samples}, round.most, Count{request.job.k} * 3 / 2 + 1}),
                              policy);
}

u32 threads_for(const Request &request, const hybrid::Policy &policy, Count length, u32 shared) {
  constexpr u32 FEWEST_KEYS_PER_THREAD = 4;
  u32 threads = WARP;
  for (; threads < policy.wide_threads && Count{threads} * FEWEST_KEYS_PER_THREAD < length; threads *= 2) {
    const u32 resident = MOST_THREADS / threads; // on a multiprocessor, as the registers allow
    const bool has_work =
        threads < policy.select.busy_threads && Count{threads} * policy.select.keys_per_thread < length;
    const bool card_has_room = 2 * request.segments() <= Count{resident} * policy.card.multiprocessors;
    // Loads in flight need some of the same memory, as L1 cache.
    const bool short_of_shared = resident * shared > policy.card.shared_per_block / 4 * 3;
    if (!has_work && !card_has_room && !short_of_shared) break;
  }
  return threads;
}

} // namespace

void add(Plan &plan, const Request &request, Count shortest, const LongSegments &long_ones) {
  const hybrid::Policy &policy = plan.policy;
  const bool many = request.segments() >= Count{policy.select.many_segments} * policy.card.multiprocessors;
  const Odds odds = {many ? policy.select.many_deviations : policy.select.block_deviations, request.seed};
  // If teams or minima take the mean length, little is known of the rest, and blocks are of a middling size.
  Count length = request.mean_length();
  if (length < shortest)
    length = std::max(2 * shortest, Count{policy.select.busy_threads / 4} * policy.select.keys_per_thread);
  u32 capacity = capacity_for(request, policy, length, odds);
  if (request.listed()) capacity = std::max(capacity, capacity_for(request, policy, 2 * length, odds));
  const u32 shared = request.shared_bytes(capacity), threads = threads_for(request, policy, length, shared);
  const Count most_blocks = request.mean_length() < shortest
                                ? policy.list_waves * policy.resident_blocks(threads, shared)
                                : Count{INT32_MAX};
  request.with_half_word([&](auto half) {
    using K = decltype(half);
    plan.add("select_in_blocks: a block samples a segment, reads it, and ranks the words that it kept",
             select_in_blocks<K>, {std::min(request.segments(), most_blocks), threads, shared},
             Task<K>::of(request.job), shortest, long_ones, capacity, policy.select.prefetch_bytes, odds);
  });
}

} // namespace radixlab::selection::blocks
