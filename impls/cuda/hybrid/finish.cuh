// Phase 7. A block takes a job, sorts it in shared memory and writes it to the caller's buffer.
// An array that fits one block needs nothing else.
#pragma once

#include "cuda/hybrid/block_sort.cuh"

namespace radixlab::hybrid {

template <class S> class Finish {
  using K = typename S::Key;
  static constexpr u32 ITEMS = S::JOB_ITEMS;
  using Sorter = BlockSort<typename S::Word, ITEMS>;
  using Origins = Packed<ITEMS, 16>;

public:
  static constexpr size_t shared_bytes(u32 threads) { return Sorter::shared_bytes(threads); }

  __device__ __forceinline__ Finish(const WorkOf<S> &work, Job job)
      : code_of(work.code), from(Buffer<S>::of(work, job.buffer(), job.begin())),
        to(Buffer<S>::of(work, 0, job.begin())), count(job.count()), rows(count) {}

  __device__ __forceinline__ void fill() const {
    const K key = *from.keys;
    __syncthreads(); // the first key may be among those written
    rows.each([&](u32 i) { to.keys[rows.first + i * WARP] = key; });
  }

  __device__ __forceinline__ void copy() const { hybrid::copy(rows, to, from); }

  // Calls loaded() once the keys are in, which is the time to ask for the next job's.
  template <class Function> __device__ __forceinline__ void sort(Function loaded) const {
    K code[ITEMS];
    rows.load(code, from.keys, *from.keys);
    Sorter::clear();
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) code[i] = code_of(code[i]);
    const Bounds<K> bounds = block_bounds(code);
    loaded();
    if constexpr (!S::STABLE) {
      Sorter::sort(code, rows, count, bounds);
      const K *sorted = Sorter::stage() + rows.first;
      rows.write(to.keys, [&](u32 i) { return decode(code_of.order, sorted[i * WARP]); });
    } else {
      Origins origin;
      if (sizeof(K) == 4 && bit_width(bounds.high - bounds.low) + position_bits() <= 32)
        find_origins<u32>(code, bounds, origin);
      else
        find_origins<u64>(code, bounds, origin);
      permute(to.keys, from.keys, origin);
      if constexpr (S::PAIRS) permute(to.values, from.values, origin);
    }
  }

private:
  const Coder<K, S::STABLE> &code_of;
  Buffer<S> from, to;
  u32 count;
  Rows<ITEMS> rows;

  __device__ __forceinline__ u32 position_bits() const { return bit_width(count - 1); }

  // Sorting each code joined to its position is a stable sort, and tells where every output comes from.
  template <class W>
  __device__ __forceinline__ void find_origins(const K (&code)[ITEMS], Bounds<K> bounds,
                                               Origins &origin) const {
    const u32 shift = position_bits(), position_mask = (1U << shift) - 1;
    const K span = bounds.high - bounds.low;
    const u32 dropped = sizeof(K) == 4 ? 0 : max(bit_width(span) + shift, BITS<W>) - BITS<W>;
    const W *sorted = BlockSort<W, ITEMS>::stage();
    W word[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      word[i] = static_cast<W>((code[i] - bounds.low) >> dropped) << shift | (rows.first + i * WARP);
    W last = static_cast<W>(span >> dropped) << shift | position_mask;
    for (bool again = dropped;; again = false) {
      BlockSort<W, ITEMS>::sort(word, rows, count, {0, last});
      if constexpr (sizeof(K) == 8 && sizeof(W) == 8) {
        if (again && dropped_bits_matter(bounds.low)) {
          last = words_for_dropped_bits(word, bounds.low, dropped);
          continue;
        }
      }
      break;
    }
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      origin.set(i, rows.has(i) ? sorted[rows.first + i * WARP] & position_mask : 0);
  }

  __device__ __forceinline__ K offset_of(u64 word, K low) const {
    return code_of(from.keys[word & ((1U << position_bits()) - 1)]) - low;
  }

  // A wide code loses its lowest bits to the position. That shows only where the rest of two codes tie.
  __device__ __forceinline__ bool dropped_bits_matter(K low) const {
    const u64 *sorted = Sorter::stage();
    bool disorder = false;
    for (u32 i = threadIdx.x + 1; i < count; i += blockDim.x)
      if ((sorted[i] ^ sorted[i - 1]) >> position_bits() == 0)
        disorder |= offset_of(sorted[i], low) < offset_of(sorted[i - 1], low);
    return __syncthreads_or(disorder);
  }

  // For a second sort: where the run of ties starts, then the dropped bits, then the position.
  // Returns the greatest word that there can be.
  __device__ __forceinline__ u64 words_for_dropped_bits(u64 (&word)[ITEMS], K low, u32 dropped) const {
    const u64 *sorted = Sorter::stage();
    const u32 shift = position_bits();
    rows.each([&](u32 i) {
      u32 start = rows.first + i * WARP;
      const u64 mine = sorted[start];
#pragma unroll 1
      for (u32 step = 1U << shift; step; step /= 2)
        if (step <= start && (sorted[start - step] ^ mine) >> shift == 0) start -= step;
      const u64 rest = offset_of(mine, low) & ((1U << dropped) - 1);
      word[i] = (u64{start} << dropped | rest) << shift | (mine & ((1U << shift) - 1));
    });
    Sorter::clear();
    __syncthreads();
    return (u64{count} << (dropped + shift)) - 1;
  }

  // Through shared memory, so that global memory sees only whole rows.
  template <class T>
  __device__ __forceinline__ void permute(T *out, const T *in, const Origins &origin) const {
    T *stage = reinterpret_cast<T *>(Sorter::stage());
    T item[ITEMS];
    rows.load(item, in);
    __syncthreads();
    rows.store(stage, item);
    __syncthreads();
    rows.write(out, [&](u32 i) { return stage[origin[i]]; });
  }
};

// With no list of jobs, the whole array is the only one.
template <class S>
__global__ void __launch_bounds__(MOST_THREADS) finish(const __grid_constant__ WorkOf<S> work, u32 ahead) {
  wait_for_previous_kernel();
  const u32 jobs = !work.jobs ? 1 : uniform(work.final_route() == Route::LSD ? 0 : work.progress->jobs);
  for (u32 number = blockIdx.x; number < jobs; number += gridDim.x) {
    const Job job = work.jobs ? Job{uniform(work.jobs[number].word)} : Job::of(Job::SORT, 0, 0, work.count);
    const Job soon = {ahead && number + ahead < jobs ? uniform(work.jobs[number + ahead].word) : 0};
    const Finish<S> block(work, job);
    if (job.task() == Job::SORT)
      block.sort([&] {
        if (soon.task() != Job::FILL)
          prefetch(Buffer<S>::of(work, soon.buffer(), soon.begin()), soon.count());
      });
    else if constexpr (S::STABLE)
      block.copy();
    else
      block.fill();
  }
}

} // namespace radixlab::hybrid
