// Sorts up to ITEMS words a thread in shared memory, in a number of steps that does not depend on their
// width. One counting pass leaves each word near its place, and two sorting networks put it there. Words that
// crowd into a few bins get a merge sort, in which only the threads that hold them do any work.
#pragma once

#include "cuda/block/bounds.cuh"
#include "cuda/block/rows.cuh"
#include "cuda/block/scan.cuh"
#include "cuda/warp/network.cuh"

namespace radixlab {

template <class W, u32 ITEMS> class BlockSort {
  // Counting bins a thread. Three vectors of four are read without bank conflicts. Five leave fewer bins too
  // full for the networks, but scanning them costs more than that saves.
  static constexpr u32 BIN_VECTORS = 3, BINS_PER_THREAD = 4 * BIN_VECTORS;
  // How many words two neighbouring threads exchange. That completes any bin of up to one word more.
  static constexpr u32 WIDEST_SEAM = 8;
  static constexpr u32 RANK_BATCH = 4; // atomics that a thread has in flight

public:
  static constexpr size_t shared_bytes(u32 threads) {
    return size_t{threads} * (BINS_PER_THREAD * sizeof(u32) + ITEMS * sizeof(W)) + ITEMS * sizeof(W);
  }

  // Where the sorted words end up.
  static __device__ __forceinline__ W *stage() {
    return reinterpret_cast<W *>(dynamic_shared<u32>() + blockDim.x * BINS_PER_THREAD);
  }

  // Comes before sort(), with a barrier between.
  static __device__ __forceinline__ void clear() {
#pragma unroll
    for (u32 v = 0; v < BIN_VECTORS; v++) own_bins()[v] = make_uint4(0, 0, 0, 0);
  }

  // Ends with a barrier.
  static __device__ __forceinline__ void sort(const W (&word)[ITEMS], const Rows<ITEMS> &rows, u32 count,
                                              Bounds<W> bounds) {
    // After the real bins come one for the padding of the last window, and one a lane for absent items.
    const u32 padding_bin = blockDim.x * BINS_PER_THREAD - WARP - 1,
              absent_bin = padding_bin + 1 + lane_index();
    const auto bin_of = Spread<W>::over(bounds, padding_bin);
    const u32 padded = round_up(count, ITEMS);
    u32 *bins = dynamic_shared<u32>();
    W *sorted = stage();
    const auto counter = [&](u32 i, W mine) { return &bins[rows.has(i) ? bin_of(mine) : absent_bin]; };
    if (rows.warp_has(0)) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) atomicAdd(counter(i, word[i]), 1);
    }
    if (count + threadIdx.x < padded) sorted[count + threadIdx.x] = LAST;
    if (threadIdx.x == 0) bins[padding_bin] = padded - count;
    __syncthreads();
    scan_bins();
    __syncthreads();
    if (rows.warp_has(0)) {
#pragma unroll
      for (u32 batch = 0; batch < ITEMS; batch += RANK_BATCH) {
        u32 place[RANK_BATCH];
#pragma unroll
        for (u32 i = batch; i < batch + RANK_BATCH && i < ITEMS; i++)
          place[i - batch] = atomicAdd(counter(i, sizeof(W) == 8 ? opaque(word[i]) : word[i]), 1);
#pragma unroll
        for (u32 i = batch; i < batch + RANK_BATCH && i < ITEMS; i++) sorted[place[i - batch]] = word[i];
      }
    }
    __syncthreads();
    if (!bin_of.exact() && !sort_windows(padded)) merge_sort(padded);
  }

private:
  static constexpr W LAST = ~W{0};
  // A window's middle, which no seam touches, shows whether the whole is in order.
  static constexpr u32 SEAM = ITEMS > 2 * WIDEST_SEAM ? WIDEST_SEAM : (ITEMS - 1) / 2;

  static __device__ __forceinline__ uint4 *own_bins() {
    return dynamic_shared<uint4>() + threadIdx.x * BIN_VECTORS;
  }

  // Not unrolled: the words are still in registers, and there is room for one vector beside them.
  static __device__ __forceinline__ void scan_bins() {
    __shared__ BlockScanStorage<u32> storage;
    u32 sum = 0;
#pragma unroll 1
    for (u32 v = 0; v < BIN_VECTORS; v++) {
      const uint4 c = own_bins()[v];
      sum += c.x + c.y + c.z + c.w;
    }
    u32 at = block_exclusive_sum(sum, storage);
#pragma unroll 1
    for (u32 v = 0; v < BIN_VECTORS; v++) {
      const uint4 c = own_bins()[v], start = make_uint4(at, at + c.x, at + c.x + c.y, at + c.x + c.y + c.z);
      own_bins()[v] = start;
      at = start.w + c.w;
    }
  }

  // Sorts each thread's window, then merges across each seam. Returns whether that was enough.
  static __device__ __forceinline__ bool sort_windows(u32 padded) {
    const u32 begin = threadIdx.x * ITEMS;
    const bool has_seam = begin + ITEMS < padded;
    W *window = stage() + begin;
    W word[ITEMS] = {}; // left unset in idle threads, they would count as live around the caller's loop
    if (begin < padded) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) word[i] = window[i];
      sort_registers(word);
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        if (i < ITEMS - SEAM || !has_seam) window[i] = word[i];
    }
    __syncthreads();
    bool disorder = false;
    if (has_seam) {
      W seam[2 * SEAM];
#pragma unroll
      for (u32 i = 0; i < SEAM; i++)
        seam[2 * i] = word[ITEMS - SEAM + i], seam[2 * i + 1] = window[ITEMS + i];
      merge_registers(seam);
      disorder = seam[0] < word[ITEMS - SEAM - 1] || window[ITEMS + SEAM] < seam[2 * SEAM - 1];
#pragma unroll
      for (u32 i = 0; i < 2 * SEAM; i++) window[ITEMS - SEAM + i] = seam[i];
    }
    return !__syncthreads_or(disorder);
  }

  // The ITEMS words from position `skip` of the merge of the runs a..middle and middle..end.
  static __device__ __forceinline__ void merge(W (&word)[ITEMS], u32 a, u32 middle, u32 end, u32 skip) {
    const W *run = stage();
    const u32 both = a + middle + skip; // the sum of the two runs' cursors
    u32 limit = min(a + skip, middle);
    a = max(a + skip, a + end - middle) - (end - middle);
    while (a < limit) {
      const u32 guess = (a + limit) / 2;
      if (run[guess] <= run[both - 1 - guess])
        a = guess + 1;
      else
        limit = guess;
    }
    // A run that has ended shows LAST. If that ties with a real word, either gives the right output.
    u32 b = both - a;
    W x = a < middle ? run[a] : LAST, y = b < end ? run[b] : LAST;
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      const bool second = y < x;
      word[i] = second ? y : x;
      const u32 at = second ? ++b : ++a;
      const W next = at < (second ? end : middle) ? run[at] : LAST;
      x = second ? x : next;
      y = second ? next : y;
    }
  }

  static __device__ __forceinline__ void merge_sort(u32 padded) {
    const u32 begin = threadIdx.x * ITEMS;
    const W *run = stage();
    W *window = stage() + begin;
    W word[ITEMS] = {}; // left unset in idle threads, they would count as live around the caller's loop
    bool moves = false;
    if (begin < padded) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) word[i] = window[i];
      moves = word[SEAM] < word[SEAM - 1] || word[ITEMS - SEAM] < word[ITEMS - SEAM - 1];
      if (moves) sort_registers(word);
    }
    for (u32 windows = 1;; windows *= 2) {
      if (moves) {
#pragma unroll
        for (u32 i = 0; i < ITEMS; i++) window[i] = word[i];
      }
      __syncthreads();
      if (windows * ITEMS >= padded) return;
      const u32 start = (threadIdx.x & -(2 * windows)) * ITEMS, middle = start + windows * ITEMS;
      // A window stays if it lies wholly before or after the other run.
      moves = begin < padded && middle < padded &&
              (begin < middle ? run[middle] < window[ITEMS - 1] : window[0] < run[middle - 1]);
      if (moves) merge(word, start, middle, min(middle + windows * ITEMS, padded), begin - start);
      __syncthreads();
    }
  }
};

} // namespace radixlab
