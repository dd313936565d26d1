// Intrinsics, and the warp and block primitives, against known answers. The same file runs on the GPU and on
// the emulator, which holds the latter to the hardware's behaviour.
#include "cuda/block/scan.cuh"
#include "cuda/device/look_back.cuh"
#include "cuda/warp/rank.cuh"
#include <cstdio>
#include <initializer_list>

using namespace radixlab;

namespace {

// Keeps the line of a failed expectation.
struct Verdict {
  u32 *line;

  __device__ void expect(bool holds, u32 at) const {
    if (!holds) atomicMax(line, at);
  }
};

__global__ void bit_tricks(Verdict v) {
  const u32 low = 0x33221100 + threadIdx.x, high = 0x77665544; // one thread, but the compiler cannot know
  v.expect(__byte_perm(low, high, 0x7240) == 0x77224400, __LINE__);
  v.expect(__funnelshift_l(low, high, 40) == 0x66554433 && __funnelshift_r(low, high, 40) == 0x44332211,
           __LINE__);
  v.expect(__funnelshift_lc(low, high, 40) == low && __funnelshift_rc(low, high, 40) == high, __LINE__);
  v.expect(__brev(low) == 0x008844cc && __brevll(low) == 0x008844cc00000000, __LINE__);
  v.expect(__clz(threadIdx.x) == 32 && __clzll(low) == 34 && __ffs(threadIdx.x) == 0 && __ffsll(low) == 9,
           __LINE__);
  v.expect(__umulhi(low, 256) == 0x33 && __umul64hi(u64{low} << 32, 256) == 0x33, __LINE__);
}

__global__ void collectives(Verdict v) {
  const u32 lane = lane_index();
  v.expect(__shfl_sync(ALL_LANES, u64{lane} << 40, 11, 8) == u64{lane / 8 * 8 + 3} << 40, __LINE__);
  v.expect(__shfl_up_sync(ALL_LANES, lane, 3, 16) == (lane % 16 < 3 ? lane : lane - 3), __LINE__);
  v.expect(__shfl_down_sync(ALL_LANES, lane, 3) == (lane > 28 ? lane : lane + 3), __LINE__);
  v.expect(__shfl_xor_sync(ALL_LANES, lane, 5) == (lane ^ 5), __LINE__);
  v.expect(__match_any_sync(ALL_LANES, lane % 4) == 0x11111111U << lane % 4, __LINE__);
  v.expect(__any_sync(ALL_LANES, lane == 9) && !__all_sync(ALL_LANES, lane != 9), __LINE__);
  const u32 half = lane < 16 ? 0xffff : 0xffff0000;
  v.expect(__ballot_sync(half, lane % 2) == (half & 0xaaaaaaaa), __LINE__);
  v.expect(__syncthreads_count(lane < 5) == 10, __LINE__);
  v.expect(__syncthreads_or(threadIdx.x == 40), __LINE__);
  v.expect(!__syncthreads_and(threadIdx.x != 40), __LINE__);
}

// 40 threads, of which the first 4 leave.
__global__ void missing_threads(Verdict v) {
  if (threadIdx.x < 4) return;
  v.expect(__ballot_sync(ALL_LANES, true) == (warp_index() ? 0xff : 0xfffffff0), __LINE__);
  v.expect(__syncthreads_or(threadIdx.x == 39), __LINE__);
}

template <class T> __global__ void sums(Verdict v) {
  __shared__ BlockScanStorage<T> storage[2];
  const T unit = T{1} << (4 * sizeof(T) - 5), i = threadIdx.x, n = blockDim.x;
  T total = 0;
  v.expect(block_exclusive_sum(i * unit, storage[0], total) == (i * i - i) / 2 * unit, __LINE__);
  v.expect(total == (n * n - n) / 2 * unit, __LINE__);
  v.expect(block_reduce((n - i) * unit, Min{}, ~T{0}, storage[1]) == unit, __LINE__);
  v.expect(warp_reduce(i, Max{}) == (i | 31) && warp_reduce(T{1} << lane_index(), Or{}) == ALL_LANES,
           __LINE__);
}

__global__ void ranks(Verdict v) {
  __shared__ u32 next[WARP];
  const u32 lane = lane_index();
  next[lane] = 100 * lane;
  __syncwarp();
  for (u32 row = 0; row < 2; row++)
    v.expect(claim_slot<5>(next, lane % 4 * 8) == lane % 4 * 800 + row * 8 + lane / 4, __LINE__);
}

// The emulator finishes each block before the next, so there a sort never meets a tile that has only its
// count. Here thread t is tile t, and the tiles publish their sums only after all have looked back.
template <u32 WINDOW> __global__ void look_back(Verdict v, u64 *words, u32 round) {
  const u32 tile = threadIdx.x;
  const u64 count = (u64{1} << 33) + round;
  const LookBack sums(words, 1, round);
  if (tile % 23)
    sums.publish_count(tile, count);
  else
    sums.publish_sum(tile, (tile + 1) * count);
  if (tile) v.expect(sums.sum_before<WINDOW>(tile) == tile * count, __LINE__);
  __syncthreads();
  sums.publish_sum(tile, (tile + 1) * count);
}

Launch block_of(u32 threads) { return {1, threads, 0, nullptr}; }

} // namespace

int main() {
  constexpr u32 TILES = 96;
  u64 *words = nullptr;
  if (cudaMalloc(&words, (TILES + 1) * sizeof *words)) return std::puts("skipped: no usable GPU"), 77;
  cudaMemset(words, 0, (TILES + 1) * sizeof *words);
  const Verdict verdict = {reinterpret_cast<u32 *>(words + TILES)};

  launch(bit_tricks, block_of(1), verdict);
  launch(collectives, block_of(64), verdict);
  launch(missing_threads, block_of(40), verdict);
  for (const u32 threads : {32, 96, 1024}) {
    launch(sums<u32>, block_of(threads), verdict);
    launch(sums<u64>, block_of(threads), verdict);
  }
  launch(ranks, block_of(WARP), verdict);
  launch(look_back<1>, block_of(TILES), verdict, words, 0);
  launch(look_back<4>, block_of(TILES), verdict, words, 1);

  u32 line = 0;
  cudaMemcpy(&line, verdict.line, sizeof line, cudaMemcpyDeviceToHost);
  cudaFree(words);
  const cudaError_t error = cudaGetLastError();
  if (error) std::puts(cudaGetErrorString(error));
  if (line) std::printf("the expectation at line %u failed\n", line);
  return error || line;
}
