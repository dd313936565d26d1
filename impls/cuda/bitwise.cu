// naive's cost is that each key travels to and from memory alone. Here a block first sorts a tile of keys by
// their digit in shared memory, so that it reads consecutive keys and writes them in runs, which the memory
// system serves in few transactions. The tile is sorted one bit at a time: a ballot tells each thread how
// many keys before its own have a 0. Digits are bits of the key's rank, which also brings signs, floats and
// descending order, and the host need not wait.
//
// What it still pays for: a digit of 4 bits takes 8 passes for 32, and each pass reads the keys twice.
#include "cuda/device/scan.cuh"
#include "cuda/digit.cuh"
#include "cuda/warp/reduce.cuh"

namespace radixlab {
namespace {

constexpr u32 DIGIT_BITS = 4, BASE = 1 << DIGIT_BITS; // with more, a small tile's runs would be single keys
constexpr u32 ITEMS = 4;                              // keys a thread; 1024 threads then fit in 48 KiB
constexpr u32 MOST_THREADS = 1024;

__device__ u32 tile_size() { return blockDim.x * ITEMS; }
__device__ u64 tile_begin() { return u64{blockIdx.x} * tile_size(); }

// The last warp is short unless the block size is a multiple of 32.
__device__ u32 lanes_in_warp() { return min(WARP, blockDim.x - warp_index() * WARP); }

// Where in the tile this thread's item is. A warp holds consecutive rows, each of one key a lane.
__device__ u32 position(u32 item) {
  return warp_index() * WARP * ITEMS + item * lanes_in_warp() + lane_index();
}

// Counts are laid out digit by digit, and tile by tile within a digit: the order of the sorted keys.
__device__ u64 count_index(u32 digit) { return u64{digit} * gridDim.x + blockIdx.x; }

template <class K> __global__ void count_digits(const K *keys, u64 count, DigitPlace digit_of, u32 *counts) {
  __shared__ u32 tally[BASE];
  if (threadIdx.x < BASE) tally[threadIdx.x] = 0;
  __syncthreads();
  for (u32 item = 0; item < ITEMS; item++) {
    const u64 i = tile_begin() + position(item);
    if (i < count) atomicAdd(&tally[digit_of(keys[i])], 1);
  }
  __syncthreads();
  if (threadIdx.x < BASE) counts[count_index(threadIdx.x)] = tally[threadIdx.x];
}

// What the splits move in place of a key and its value: the digit, and above it the position they came from.
using Ticket = u16;
static_assert(MOST_THREADS * ITEMS * BASE <= 1 << 16);

// Moves the tickets with a 0 in this bit in front of those with a 1. Each group keeps its order.
__device__ void split(Ticket *tickets, u32 bit) {
  __shared__ u32 zeros_in_warp[MOST_THREADS / WARP];

  // Vote: one word tells every lane which keys of a row have a 0.
  Ticket own[ITEMS];
  u32 has_zero[ITEMS], zeros = 0;
  for (u32 item = 0; item < ITEMS; item++) {
    own[item] = tickets[position(item)];
    has_zero[item] = __ballot_sync(ALL_LANES >> (WARP - lanes_in_warp()), !(own[item] >> bit & 1));
    zeros += __popc(has_zero[item]);
  }
  if (lane_index() == 0) zeros_in_warp[warp_index()] = zeros;
  __syncthreads();

  // Add up the zeros of the earlier warps, and of all.
  u32 earlier = 0, total = 0;
  for (u32 warp = 0; warp * WARP < blockDim.x; warp++) {
    if (warp == warp_index()) earlier = total;
    total += zeros_in_warp[warp];
  }

  // Move: a 0 follows the zeros before it; a 1 follows all zeros, and the ones before it.
  for (u32 item = 0; item < ITEMS; item++) {
    const u32 zeros_before = earlier + __popc(has_zero[item] & lanes_below());
    tickets[own[item] >> bit & 1 ? total + position(item) - zeros_before : zeros_before] = own[item];
    earlier += __popc(has_zero[item]);
  }
  __syncthreads();
}

// Scanned, each count has become the slot of that tile's first key with that digit.
template <class K, class V>
__global__ void __launch_bounds__(MOST_THREADS)
    scatter(PassBuffers<K, V> pass, DigitPlace digit_of, const u32 *starts) {
  __shared__ u32 slot_less_position[BASE];
  K *keys = dynamic_shared<K>();
  auto *tickets = reinterpret_cast<Ticket *>(keys + tile_size());
  const u32 filled = min(u64{tile_size()}, pass.count - tile_begin());

  // Load the tile. Positions past the end get the highest digit, and so stay at the end.
  for (u32 item = 0; item < ITEMS; item++) {
    const u32 at = position(item);
    if (at < filled) keys[at] = pass.keys[tile_begin() + at];
    tickets[at] = at * BASE + (at < filled ? digit_of(keys[at]) : digit_of.mask);
  }

  for (u32 bit = 0; digit_of.mask >> bit; bit++) split(tickets, bit);

  // Each digit is now one run, which starts where the digit changes.
  for (u32 at = threadIdx.x; at < filled; at += blockDim.x) {
    const u32 digit = tickets[at] % BASE;
    if (at == 0 || tickets[at - 1] % BASE != digit)
      slot_less_position[digit] = starts[count_index(digit)] - at;
  }
  __syncthreads();

  // Write the runs: neighbouring threads write neighbouring slots.
  for (u32 at = threadIdx.x; at < filled; at += blockDim.x) {
    const u32 slot = slot_less_position[tickets[at] % BASE] + at, from = tickets[at] / BASE;
    pass.keys_out[slot] = keys[from];
    if constexpr (HAS_VALUES<V>) pass.values_out[slot] = pass.values[tile_begin() + from];
  }
}

Launch block_a_tile(const radixlab_job &job) {
  const u32 threads = job.block, tile = threads * ITEMS;
  return {static_cast<u32>(ceil_div<u64>(job.count, tile)), threads,
          tile * (radixlab_key_bytes(job.key_type) + sizeof(Ticket)), static_cast<cudaStream_t>(job.stream)};
}

template <class K, class V> cudaError_t sort_words(radixlab_job &job) {
  const Launch grid = block_a_tile(job), counting = {grid.blocks, grid.threads, 0, grid.stream};
  u32 *counts = static_cast<u32 *>(job.scratch);
  cudaError_t error = cudaSuccess;
  for (u32 i = 0; i < pass_count(job, DIGIT_BITS) && !error; i++) {
    const DigitPlace place = digit_place(job, DIGIT_BITS, i);
    const auto pass = next_pass_buffers<K, V>(job);
    error = launch(count_digits<K>, counting, pass.keys, pass.count, place, counts);
    if (!error) error = device_exclusive_sum(counts, u64{BASE} * grid.blocks, grid.stream);
    if (!error) error = launch(scatter<K, V>, grid, pass, place, counts);
  }
  return error;
}

radixlab_status sort(radixlab_job *job) {
  return with_words(*job, [&](auto key, auto value) {
    return status_of(sort_words<decltype(key), decltype(value)>(*job), "bitwise");
  });
}

radixlab_status scratch_bytes(const radixlab_job *job, size_t *bytes) {
  *bytes = device_scan_words(u64{BASE} * block_a_tile(*job).blocks) * sizeof(u32);
  return RADIXLAB_OK;
}

radixlab_status describe(const radixlab_job *job, radixlab_shape *shape) {
  shape->tiles[0] = size_t{ITEMS} * job->block;
  return with_words(*job, [&](auto key, auto value) {
    const auto *kernel = reinterpret_cast<const void *>(scatter<decltype(key), decltype(value)>);
    return describe_kernel(kernel, job->block, block_a_tile(*job).shared, *shape);
  });
}

constexpr int BLOCKS[] = {32, 64, 128, 256, 512, 1024, 0};

} // namespace
} // namespace radixlab

const radixlab_impl radixlab_impl_bitwise = {
    sizeof(radixlab_impl),
    "bitwise",
    "tiles split bit by bit in shared memory, then written out in runs",
    RADIXLAB_GPU,
    RADIXLAB_ALL_KEY_TYPES,
    RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE | RADIXLAB_ANY_BLOCK,
    UINT32_MAX, // slots are 32 bits
    radixlab::BLOCKS,
    256,
    radixlab::scratch_bytes,
    radixlab::sort,
    radixlab::describe,
    RADIXLAB_ROLE_TEACHING,
    nullptr,
    nullptr};
