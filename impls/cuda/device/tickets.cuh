// Lets one kernel run several dependent phases. Blocks take tickets from an atomic counter, and wait only for
// work that a running block has taken. So nothing depends on how many blocks are resident, or on their order.
#pragma once

#include "cuda/ptx.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {

// The counters of one phase, which start at zero.
struct Phase {
  u32 next, done;
};

// For a block that takes only one ticket.
__device__ __forceinline__ u32 take_ticket(u32 &counter) {
  __shared__ u32 number;
  if (threadIdx.x == 0) number = atomicAdd(&counter, 1);
  __syncthreads();
  return uniform(number);
}

// Calls function(number) until the tickets below `count` are gone, and returns how many this block took.
// Work that others wait for (IN_ORDER) is taken only when it can start; other work is taken one ahead.
template <bool IN_ORDER, class Function>
__device__ __forceinline__ u32 take_tickets(u32 &counter, u32 count, Function function) {
  __shared__ u32 shared_number;
  u32 next = !IN_ORDER && threadIdx.x == 0 ? atomicAdd(&counter, 1) : 0;
  for (u32 taken = 0;; taken++) {
    if (IN_ORDER && threadIdx.x == 0) next = atomicAdd(&counter, 1);
    __syncthreads();
    if (threadIdx.x == 0) shared_number = next;
    __syncthreads();
    const u32 number = uniform(shared_number);
    if (number >= count) return taken;
    if (!IN_ORDER && threadIdx.x == 0) next = atomicAdd(&counter, 1);
    function(number);
  }
}

// The same, and then waits until every ticket's work is done and its writes can be seen.
template <bool IN_ORDER, class Function>
__device__ __forceinline__ void run_phase(Phase &phase, u32 count, Function function) {
  const u32 taken = take_tickets<IN_ORDER>(phase.next, count, function);
  if (threadIdx.x == 0) {
    __threadfence();
    if (taken) atomicAdd(&phase.done, taken);
    while (load_relaxed(&phase.done) < count) __nanosleep(50);
    __threadfence();
  }
  __syncthreads();
}

} // namespace radixlab
