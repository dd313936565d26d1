// The finish. A block takes a chunk, sorts it in shared memory and writes it to the caller's buffer.
// An array that fits one block needs nothing else.
#pragma once

#include "cuda/block/sort.cuh"
#include "cuda/hybrid/work.cuh"

namespace radixlab::hybrid {

template <class S> class Finish {
  using K = typename S::Key;
  static constexpr u32 ITEMS = S::CHUNK_ITEMS;
  using Sorter = BlockSort<typename S::Word, ITEMS>;
  using Origins = Packed<ITEMS, 16>;

public:
  static constexpr size_t shared_bytes(u32 threads) { return Sorter::shared_bytes(threads); }

  __device__ __forceinline__ Finish(const WorkOf<S> &work, Chunk chunk)
      : code_of(work.code), from(buffer<S>(work, chunk.buffer(), chunk.begin())),
        to(buffer<S>(work, 0, chunk.begin())), count(chunk.count()), rows(count) {}

  __device__ __forceinline__ void fill() const {
    const K key = *from.keys;
    __syncthreads(); // the first key may be among those written
    rows.each([&](u32 i) { to.keys[rows.first + i * WARP] = key; });
  }

  __device__ __forceinline__ void copy() const {
    rows.copy(to.keys, from.keys);
    if constexpr (S::PAIRS) rows.copy(to.values, from.values);
  }

  // Calls loaded() once the keys are in.
  template <class Function> __device__ __forceinline__ void sort(Function loaded) const {
    K code[ITEMS];
    rows.load_repeating(code, from.keys);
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
      if constexpr (S::PAIRS) prefetch(from.values, count);
      Origins origin;
      const bool narrow = sizeof(K) == 4 && bit_width(bounds.high - bounds.low) + position_bits() <= 32;
      const bool wrote_keys =
          narrow ? sort_stably<u32>(code, bounds, origin) : sort_stably<u64>(code, bounds, origin);
      if (!wrote_keys) permute(to.keys, from.keys, origin);
      if constexpr (S::PAIRS) permute(to.values, from.values, origin);
    }
  }

private:
  const Coder<K, S::STABLE> &code_of;
  PairsOf<S> from, to;
  u32 count;
  Rows<ITEMS> rows;

  __device__ __forceinline__ u32 position_bits() const { return bit_width(count - 1); }

  // Sorting each code joined to its position is a stable sort, and tells where every output comes from.
  // Where the words still hold whole keys it writes those too, and says so.
  template <class W>
  __device__ __forceinline__ bool sort_stably(const K (&code)[ITEMS], Bounds<K> bounds,
                                              Origins &origin) const {
    const u32 shift = position_bits(), position_mask = (1U << shift) - 1;
    const K span = bounds.high - bounds.low;
    const u32 dropped = sizeof(K) == 4 ? 0 : max(bit_width(span) + shift, BITS<W>) - BITS<W>;
    const W *sorted = BlockSort<W, ITEMS>::stage();
    W word[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      word[i] = static_cast<W>((code[i] - bounds.low) >> dropped) << shift | (rows.first + i * WARP);
    BlockSort<W, ITEMS>::sort(word, rows, count,
                              {0, static_cast<W>(static_cast<W>(span >> dropped) << shift | position_mask)});
    if constexpr (sizeof(K) == 8 && sizeof(W) == 8)
      if (dropped && dropped_bits_matter(bounds.low)) sort_dropped_bits(bounds.low, dropped);
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      origin.set(i, rows.has(i) ? sorted[rows.first + i * WARP] & position_mask : 0);

    const K zero = code_of(0); // which both zeros of a float share
    if (dropped || code_of.mask != ~K{0} ||
        (code_of.order.negative && bounds.low <= zero && zero <= bounds.high))
      return false;
    rows.write(to.keys, [&](u32 i) {
      return decode(code_of.order, static_cast<K>(bounds.low + (sorted[rows.first + i * WARP] >> shift)));
    });
    return true;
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

  // Sorts again: by where the run of ties starts, then the dropped bits, then the position.
  __device__ __forceinline__ void sort_dropped_bits(K low, u32 dropped) const {
    u64 word[ITEMS] = {};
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
    Sorter::sort(word, rows, count, {0, (u64{count} << (dropped + shift)) - 1});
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

// `which` picks the list. With no list, the whole array is the only chunk. A block that has its
// multiprocessor to itself would leave DRAM idle while it sorts, so it fetches the keys of the chunk `ahead`
// places on.
template <class S>
__global__ void __maxnreg__(S::CHUNK_REGISTERS)
    finish(const __grid_constant__ WorkOf<S> work, u32 which, u32 ahead) {
  wait_for_previous_kernel();
  const Chunk *list = work.chunks[which];
  const u32 chunks = uniform(!list ? 1 : work.progress->chunks[which]);
  // From the end, where the keys that were written last are still in L2.
  for (int index = chunks - 1 - blockIdx.x; index >= 0; index -= gridDim.x) {
    prefetch_entry(list, index - ENTRIES_AHEAD, chunks);
    const Chunk chunk = {uniform((list ? list[index] : Chunk::of(Chunk::SORT, 0, 0, work.count)).word)};
    const Finish<S> block(work, chunk);
    if (chunk.task() == Chunk::SORT)
      block.sort([&] {
        if (!ahead || ahead > static_cast<u32>(index)) return;
        const Chunk soon = list[index - ahead];
        prefetch(buffer<S>(work, soon.buffer(), soon.begin()).keys, soon.count());
      });
    else if constexpr (S::STABLE)
      block.copy();
    else
      block.fill();
  }
}

} // namespace radixlab::hybrid
