// The first parameter of a kernel that is one of a sequence. From sm_90 on, each may start while the one
// before it still runs, which hides the launch latency.
#pragma once

#include "cuda/ptx.cuh"

namespace radixlab {

// Lets the GPU choose between kernels that are all queued. Only those whose gate names its choice do any
// work.
struct Gate {
  const u32 *choice = nullptr; // null if the kernel always runs
  u32 wanted = 0;
};

struct Turn {
  Gate gate;
  bool last;

  // Comes before the kernel touches anything that the one before it writes, or writes what that reads. When
  // the next one starts, all but this one have therefore ended.
  __device__ __forceinline__ void wait() const {
    wait_for_previous_kernel();
    let_next_start();
  }

  // The caller's kernel follows the last one. It may ask to start early and yet not wait, as CUB does when it
  // was compiled for an older card.
  __device__ __forceinline__ void let_next_start() const {
    if (!last) let_next_kernel_start();
  }

  // Comes after wait(), unless the choice was made two or more kernels earlier.
  __device__ __forceinline__ bool skipped() const { return gate.choice && *gate.choice != gate.wanted; }
};

} // namespace radixlab
