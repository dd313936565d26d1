// The route for small arrays: every key counts the keys that sort before it, and is written straight to its
// place. All the multiprocessors share the counting, and its time does not depend on what the keys hold.
#include "cuda/device/rank.cuh"
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid::ranks {
namespace {

template <class S>
__global__ void __launch_bounds__(GridRank::THREADS)
    place_by_rank(Turn turn, const __grid_constant__ Move<S> move, LiveCount live) {
  turn.wait();
  const u32 count = live.get(), mine = min(GridRank::own_index(), count - 1);
  if (blockIdx.x >= GridRank::blocks(count)) return;
  const typename S::Key key = move.from.keys[mine];
  const u64 value = S::STABLE ? move.from.values[mine] : 0;
  const u32 rank = GridRank::rank(
      move.from.keys, count, [](u32 i) { return i; }, move.code);
  if (!GridRank::leads(count)) return;
  if (move.writes_keys) move.to.keys.set(rank, key);
  if (S::STABLE) move.to.values.set(rank, value);
  // Scattered bytes take long to land, and a follower that starts early waits only for the blocks to end.
  if (turn.last && move.code.narrow) __threadfence();
}

} // namespace

Count most_keys() { return GridRank::MOST_KEYS; }

// No key can be written in place, since every block reads them all.
void add(Plan &plan, const Problem &problem) {
  problem.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    plan.add("place_by_rank: counts the keys before each key, and writes it there", place_by_rank<S>,
             {GridRank::blocks(problem.count()), GridRank::THREADS},
             problem.move<S>(problem.input, problem.in_place ? problem.spare : problem.result), problem.live);
  });
  plan.mark_main();
  if (problem.in_place) end_in_spare(plan, problem);
}

} // namespace radixlab::hybrid::ranks
