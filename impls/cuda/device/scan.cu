// Reduce, then scan: sum each tile, scan those sums in the same way, and scan each tile from its sum.
#include "cuda/block/scan.cuh"
#include "cuda/device/scan.cuh"

namespace radixlab {
namespace {

constexpr u32 THREADS = EMULATED ? 64 : 256, ITEMS = 8, TILE = THREADS * ITEMS;

__device__ u64 first_word() { return (u64{blockIdx.x} * THREADS + threadIdx.x) * ITEMS; }

__device__ u32 sum_own_words(const u32 *words, u64 count) {
  u32 sum = 0;
  for (u32 item = 0; item < ITEMS; item++)
    if (first_word() + item < count) sum += words[first_word() + item];
  return sum;
}

__global__ void sum_tiles(const u32 *words, u64 count, u32 *tile_sums) {
  __shared__ BlockScanStorage<u32> storage;
  const u32 sum = block_reduce(sum_own_words(words, count), Sum{}, 0U, storage);
  if (threadIdx.x == 0) tile_sums[blockIdx.x] = sum;
}

__global__ void scan_tiles(u32 *words, u64 count, const u32 *tile_starts) {
  __shared__ BlockScanStorage<u32> storage;
  u32 sum = block_exclusive_sum(sum_own_words(words, count), storage);
  if (blockIdx.x) sum += tile_starts[blockIdx.x];
  for (u64 i = first_word(); i < min(first_word() + ITEMS, count); i++) {
    const u32 word = words[i];
    words[i] = sum;
    sum += word;
  }
}

} // namespace

u64 device_scan_words(u64 count) {
  return count + (count > TILE ? device_scan_words(ceil_div<u64>(count, TILE)) : 0);
}

cudaError_t device_exclusive_sum(u32 *words, u64 count, cudaStream_t stream) {
  const Launch tiles = {static_cast<u32>(ceil_div<u64>(count, TILE)), THREADS, 0, stream};
  u32 *tile_sums = words + count;
  if (tiles.blocks > 1) {
    if (const cudaError_t error = launch(sum_tiles, tiles, words, count, tile_sums)) return error;
    if (const cudaError_t error = device_exclusive_sum(tile_sums, tiles.blocks, stream)) return error;
  }
  return launch(scan_tiles, tiles, words, count, tile_sums);
}

} // namespace radixlab
