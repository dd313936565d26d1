// Kernels with one planted fault each, for test_planted.py. Usage: planted NAME
// A kernel that gets through prints what thread 0 of each block found.
#include "cuda/platform.cuh"
#include <cstdio>
#include <map>
#include <string>

using namespace radixlab;

namespace {

constexpr u32 BLOCKS = 6, THREADS = 64;

__global__ void global_overrun(u32 *found) { found[BLOCKS] = 1; }

__global__ void dynamic_overrun(u32 * /*found*/) { dynamic_shared<u32>()[threadIdx.x + 1] = 1; }

__global__ void static_overrun(u32 *found) {
  __shared__ u32 words[THREADS];
  u32 *volatile unseen = words; // or UBSan would be first
  *found = unseen[threadIdx.x + 1];
}

__global__ void misaligned(u32 *found) { *found = reinterpret_cast<uint4 *>(found + 1)->x; }

// The earlier blocks' writes must not show through.
__global__ void unwritten(u32 *found) {
  __shared__ u32 word;
  if (threadIdx.x) return;
  found[blockIdx.x] = word & *dynamic_shared<u32>();
  word = *dynamic_shared<u32>() = 0;
}

// Thread 0 reads what another thread of its block or its warp writes.
template <u32 OTHER> __global__ void missing_barrier(u32 *found) {
  dynamic_shared<u32>()[threadIdx.x] = 1;
  if (threadIdx.x == 0) found[blockIdx.x] = dynamic_shared<u32>()[OTHER];
}

__global__ void atomic_order(u32 *found) {
  if (threadIdx.x == 0) *dynamic_shared<u32>() = 0;
  __syncthreads();
  const u32 ticket = atomicAdd(dynamic_shared<u32>(), 1);
  if (threadIdx.x == 0) found[blockIdx.x] = ticket;
}

__global__ void deadlock(u32 * /*found*/) {
  if (threadIdx.x == 5) __syncwarp();
  __syncthreads();
}

__global__ void two_barriers(u32 * /*found*/) {
  if (threadIdx.x < WARP) __syncthreads();
  __syncthreads();
}

__global__ void wrong_mask(u32 * /*found*/) { __syncwarp(1); }

__global__ void waits_for_block(u32 *found) {
  while (!found[(blockIdx.x + 1) % BLOCKS]) __nanosleep(1);
}

// Right only if the whole grid is resident.
__global__ void grid_barrier(u32 *found) {
  if (threadIdx.x == 0) atomicAdd(found, 1);
  while (!__syncthreads_or(*found == BLOCKS)) __nanosleep(1);
}

// A chain in which each block waits for the one before. That is right only with tickets.
template <bool TICKETS> __global__ void chain(u32 *found) {
  static u32 next_ticket = 0;
  if (threadIdx.x) return;
  const u32 me = TICKETS ? atomicAdd(&next_ticket, 1) : blockIdx.x;
  __nanosleep(1);
  while (me && !found[me - 1]) __nanosleep(1);
  found[me] = me + 1;
}

// Blocks lose each other's updates.
__global__ void missing_atomic(u32 *found) {
  for (u32 round = 0; round < 8; round++) {
    const u32 before = *found;
    __syncthreads();
    if (threadIdx.x == 0) *found = before + 1;
    __syncthreads();
  }
}

// No fault: a block finds its own number in shared memory after the others have had their turns.
__global__ void own_shared(u32 *found) {
  __shared__ u32 word;
  if (threadIdx.x) return;
  word = *dynamic_shared<u32>() = blockIdx.x;
  for (u32 turn = 0; turn < 8; turn++) __nanosleep(1);
  found[blockIdx.x] = word << 4 | *dynamic_shared<u32>();
}

__global__ void trap(u32 * /*found*/) { __trap(); }

__global__ void with_static(u32 *found) {
  __shared__ u32 words[1024];
  *found = words[threadIdx.x];
}

struct Planted {
  void (*kernel)(u32 *);
  u32 threads = THREADS;
  size_t shared = THREADS * sizeof(u32);
};

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, Planted> all = {{"global-overrun", {global_overrun}},
                                              {"dynamic-overrun", {dynamic_overrun}},
                                              {"static-overrun", {static_overrun}},
                                              {"misaligned", {misaligned}},
                                              {"unwritten", {unwritten}},
                                              {"missing-syncthreads", {missing_barrier<WARP>}},
                                              {"missing-syncwarp", {missing_barrier<1>}},
                                              {"atomic-order", {atomic_order}},
                                              {"deadlock", {deadlock}},
                                              {"two-barriers", {two_barriers}},
                                              {"wrong-mask", {wrong_mask}},
                                              {"waits-for-block", {waits_for_block}},
                                              {"grid-barrier", {grid_barrier}},
                                              {"chain-by-index", {chain<false>}},
                                              {"chain-by-ticket", {chain<true>}},
                                              {"missing-atomic", {missing_atomic}},
                                              {"own-shared", {own_shared}},
                                              {"trap", {trap}},
                                              {"too-many-threads", {trap, 1025}},
                                              {"too-much-shared", {with_static, THREADS, 224 << 10}},
                                              {"much-shared", {with_static, THREADS, 223 << 10}}};
  const auto chosen = all.find(argc == 2 ? argv[1] : "");
  u32 *found = nullptr;
  if (chosen == all.end() || cudaMalloc(&found, BLOCKS * sizeof *found)) return 2;
  cudaMemset(found, 0, BLOCKS * sizeof *found);
  const Planted &planted = chosen->second;
  const cudaError_t error = launch(planted.kernel, {BLOCKS, planted.threads, planted.shared, nullptr}, found);
  for (u32 block = 0; block < BLOCKS; block++) std::printf("%x\n", found[block]);
  cudaFree(found);
  return error ? 1 : 0;
}
