// The copy that brings a result to the caller's buffers.
#include "cuda/hybrid/copy.cuh"
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid {
namespace {

template <class S>
__global__ void __launch_bounds__(COPY_THREADS) copy(const __grid_constant__ Move<S> move, LiveCount count) {
  wait_for_previous_kernel();
  move_pairs(move, count.get(), false);
}

// With one key a thread, its value's load does not wait for the key's store.
template <class S>
__global__ void __launch_bounds__(COPY_THREADS)
    copy_few(const __grid_constant__ Move<S> move, LiveCount count) {
  wait_for_previous_kernel();
  const u32 i = blockIdx.x * COPY_THREADS + threadIdx.x;
  if (i >= count.get()) return;
  const typename S::Key key = move.from.keys[i];
  move.to.values.set(i, move.from.values[i]);
  if (move.writes_keys) move.to.keys.set(i, key);
}

} // namespace

void enqueue_copy(Call &call, Buffer from) {
  const Count resident = call.resident_blocks(COPY_THREADS, 0),
              wanted = ceil_div<Count>(call.job.count, COPY_THREADS);
  call.with_key([&](auto key) {
    using S = KeyKind<decltype(key), true>;
    call.queue.add(wanted <= resident ? copy_few<S> : copy<S>, std::min(wanted, 2 * resident), COPY_THREADS,
                   0, call.move<S>(from, Buffer::RESULT), call.live);
  });
}

} // namespace radixlab::hybrid
