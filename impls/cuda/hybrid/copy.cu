// The copy that brings a result to the caller's buffers.
#include "cuda/hybrid/copy.cuh"
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid {
namespace {

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    copy(Turn turn, const __grid_constant__ Move<S> move, LiveCount count) {
  turn.wait();
  move_pairs(move, count.get(), false);
}

// With one key a thread, its value's load does not wait for the key's store.
template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    copy_few(Turn turn, const __grid_constant__ Move<S> move, LiveCount count) {
  turn.wait();
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count.get()) return;
  const typename S::Key key = move.from.keys[i];
  move.to.values.set(i, move.from.values[i]);
  if (move.writes_keys) move.to.keys.set(i, key);
}

} // namespace

void add_copy(Plan &plan, const Problem &problem, const Buffer &from) {
  const u32 threads = plan.policy.copy_threads;
  const Count resident = plan.policy.resident_blocks(threads, 0),
              wanted = ceil_div<Count>(problem.count(), threads);
  problem.with_key([&](auto key) {
    using S = KeyKind<decltype(key), true>;
    plan.add("copy: brings the keys to the result", wanted <= resident ? copy_few<S> : copy<S>,
             {std::min(wanted, 2 * resident), threads}, problem.move<S>(from, problem.result), problem.live);
  });
}

} // namespace radixlab::hybrid
