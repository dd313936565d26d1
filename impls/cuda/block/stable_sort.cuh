// Sorts a block's codes stably, by sorting words in which each code is joined to its position. The words also
// tell where every output comes from.
#pragma once

#include "cuda/block/sort.cuh"
#include "cuda/keys.cuh"

namespace radixlab {

// K is the type of a code, and W of a word.
template <class K, class W, u32 ITEMS> class StableSort {
  using Sorter = BlockSort<W, ITEMS>;

public:
  // With no position bits it sorts the codes alone.
  __device__ __forceinline__ StableSort(Bounds<K> bounds, u32 position_bits)
      : bounds(bounds), shift(position_bits),
        dropped(MAY_DROP && !fits(bounds, shift) ? bit_width(bounds.high - bounds.low) + shift + 1 - BITS<W>
                                                 : 0) {}

  // Only 64-bit codes in 64-bit words may be too wide for them.
  static __device__ __forceinline__ bool fits(Bounds<K> bounds, u32 position_bits) {
    return bit_width(bounds.high - bounds.low) + position_bits <= BITS<W>;
  }

  // Comes after BlockSort::clear() and a barrier, and ends with a barrier. reload(code) fetches the codes
  // again.
  template <class Reload>
  __device__ __forceinline__ void sort(const K (&code)[ITEMS], const Rows<ITEMS> &rows, u32 count,
                                       Reload reload) const {
    const auto word_of = [&](K mine, u32 position) {
      return static_cast<W>(static_cast<W>((mine >> dropped) - (bounds.low >> dropped)) << shift | position);
    };
    const u32 first = position_in(rows.first), step = shift ? WARP : 0;
    W word[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) word[i] = opaque(word_of(code[i], first + i * step));
    const W greatest = word_of(bounds.high, position_in(~0U));
    if (Sorter::stage_roughly(word, rows, count, {0, greatest}, shift)) return;
    // A loop, so that the rare second round adds no code.
    for (bool exact = !dropped;; exact = true) {
      Sorter::sort_stage(count);
      if constexpr (MAY_DROP)
        if (!exact && restage_ties(rows, count, reload)) continue;
      return;
    }
  }

  __device__ __forceinline__ u32 origin(u32 place) const { return position_in(Sorter::stage()[place]); }

  // code() is right only if this holds.
  __device__ __forceinline__ bool keeps_codes() const { return !dropped; }
  __device__ __forceinline__ K code(u32 place) const {
    return bounds.low + (Sorter::stage()[place] >> shift);
  }

private:
  static constexpr bool MAY_DROP = sizeof(K) == 8 && sizeof(W) == 8;

  Bounds<K> bounds;
  u32 shift;
  u32 dropped; // the lowest bits of a wide code, which make room for the position

  __device__ __forceinline__ u32 position_in(W word) const { return word & ((1U << shift) - 1); }

  // Whether two neighbours tie but for their dropped bits, and test(their origins) holds.
  template <class Test> __device__ __forceinline__ bool any_tie(u32 count, Test test) const {
    const W *sorted = Sorter::stage();
    bool found = false;
    for (u32 i = threadIdx.x + 1; i < count; i += blockDim.x)
      if ((sorted[i] ^ sorted[i - 1]) >> shift == 0) found |= test(origin(i - 1), origin(i));
    return __syncthreads_or(found);
  }

  // Whether the dropped bits matter. If so, the new words hold where a run of ties starts, those bits, and
  // the position.
  template <class Reload>
  __device__ __forceinline__ bool restage_ties(const Rows<ITEMS> &rows, u32 count, Reload reload) const {
    if (!any_tie(count, [](u32, u32) { return true; })) return false;
    u16 *rest = Sorter::spare();
    W word[ITEMS];
    reload(word);
    rows.each([&](u32 i) { rest[rows.first + i * WARP] = word[i] & ((1U << dropped) - 1); });
    __syncthreads();
    if (!any_tie(count, [&](u32 first, u32 second) { return rest[second] < rest[first]; })) return false;

    const W *sorted = Sorter::stage();
    rows.each([&](u32 i) {
      u32 start = rows.first + i * WARP;
      const W mine = sorted[start];
#pragma unroll 1
      for (u32 step = 1U << shift; step; step /= 2)
        if (step <= start && (sorted[start - step] ^ mine) >> shift == 0) start -= step;
      word[i] = (W{start} << dropped | rest[position_in(mine)]) << shift | position_in(mine);
    });
    __syncthreads();
    rows.store(Sorter::stage(), word);
    __syncthreads();
    return true;
  }
};

} // namespace radixlab
