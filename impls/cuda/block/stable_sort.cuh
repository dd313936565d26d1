// Sorts a block's codes stably, by sorting words in which each code is joined to its position. The words also
// tell where every output comes from.
#pragma once

#include "cuda/block/sort.cuh"
#include "cuda/keys.cuh"

namespace radixlab {

// Words have 32 bits wherever they can, since those take a third of the instructions. A code that is too wide
// for its word leaves its lowest bits out, and the few that then tie are put in order afterwards.
template <class K, u32 ITEMS> class StableSort {
  using Short = BlockSort<u32, ITEMS>;
  using Long = BlockSort<u64, ITEMS>;

public:
  // Four bytes an item that sort() leaves alone unless its words are long.
  static __device__ __forceinline__ u32 *unused() { return Short::stage() + (blockDim.x + 1) * ITEMS; }

  // With no position bits it sorts the codes alone.
  __device__ __forceinline__ StableSort(Bounds<K> bounds, u32 position_bits)
      : bounds(bounds), shift(position_bits), width(bit_width(bounds.high - bounds.low)) {}

  // Comes after BlockSort::clear() and a barrier, and ends with a barrier. reload(rows, code) fetches the
  // codes again.
  template <class Reload>
  __device__ __forceinline__ void sort(const K (&code)[ITEMS], const Rows<ITEMS> &rows, u32 count,
                                       Reload reload) {
    if (sizeof(K) == 4 || width <= 32) {
      const bool exact = stage_short(code, rows, count);
      if (!long_words) {
        if (!exact) Short::sort_stage(count);
        if (!fits_short()) mend_ties(count);
        return;
      }
    } else {
      stage_long(code, rows, count);
    }
    // A loop, so that the rare second round adds no code.
    for (bool exact = keeps_codes();; exact = true) {
      Long::sort_stage(count);
      if constexpr (sizeof(K) == 8)
        if (!exact && restage_ties(count, reload)) continue;
      return;
    }
  }

  __device__ __forceinline__ bool has_long_words() const { return long_words; }

  __device__ __forceinline__ u32 origin(u32 place) const {
    return position_in(Short::stage()[place << long_words]);
  }

  __device__ __forceinline__ bool keeps_codes() const { return !dropped(); }

  // Calls function(code_at), which gives the code at a place. It needs keeps_codes().
  template <class Function> __device__ __forceinline__ void with_codes(Function function) const {
    if (long_words)
      function([&](u32 place) -> K { return bounds.low + (Long::stage()[place] >> shift); });
    else if (fits_short())
      function([&](u32 place) -> K { return bounds.low + (Short::stage()[place] >> shift); });
    else
      function([&](u32 place) -> K {
        const u32 word = Short::stage()[place];
        return bounds.low + (with_low_bits(word, Short::spare()[position_in(word)]) >> (32 - width));
      });
  }

private:
  Bounds<K> bounds;
  u32 shift, width; // the bits of a position, and of a code less the lowest
  bool long_words = false;

  __device__ __forceinline__ u32 position_in(u32 word) const { return word & ((1U << shift) - 1); }
  __device__ __forceinline__ u32 with_low_bits(u32 word, u32 low) const {
    return word ^ position_in(word ^ low);
  }
  __device__ __forceinline__ bool fits_short() const { return width + shift <= 32; }
  // The bits that a long word leaves out.
  __device__ __forceinline__ u32 dropped() const {
    return sizeof(K) == 8 && width + shift > 64 ? width + shift - 63 : 0;
  }

  // Returns whether the words are in order already. Lumpy codes would tie too often in short words.
  __device__ __forceinline__ bool stage_short(const K (&code)[ITEMS], const Rows<ITEMS> &rows, u32 count) {
    const bool fits = fits_short();
    const u32 up = fits ? shift : 32 - width, position_bits = fits ? shift : 0;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a code of no bits always fits
    const u32 scale = opaque(1U << up), positions = (1U << position_bits) - 1, step = positions ? WARP : 0;
    const u32 first = (rows.first & positions) - static_cast<u32>(bounds.low) * scale;
    u32 numbers[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) numbers[i] = opaque(static_cast<u32>(code[i]) * scale + first + i * step);
    const auto place = [&](const u32(&number)[ITEMS], auto bin_of, bool lumpy) {
      const auto position = [&](u32 i) { return rows.first + i * WARP; };
      if (fits) {
        Short::scatter(rows, count, bin_of, [&](u32 i) { return number[i]; });
      } else if (lumpy) {
        long_words = true;
        const u32 further = opaque(1U << (shift - up));
        Long::scatter(rows, count, bin_of, [&](u32 i) { return u64{number[i]} * further + position(i); });
      } else {
        Short::scatter(rows, count, bin_of, [&](u32 i) { return with_low_bits(number[i], position(i)); });
#pragma unroll
        for (u32 i = 0; i < ITEMS; i++) Short::spare()[position(i)] = number[i];
      }
    };
    const u32 greatest = static_cast<u32>(bounds.high - bounds.low) << up | positions;
    return Short::find_bins(numbers, rows, count, {0, greatest}, {shift != 0, position_bits}, place);
  }

  __device__ __forceinline__ void stage_long(const K (&code)[ITEMS], const Rows<ITEMS> &rows, u32 count) {
    long_words = true;
    const u32 down = dropped(), first = position_in(rows.first), step = shift ? WARP : 0;
    const auto word_of = [&](u64 mine, u32 position) {
      return ((mine >> down) - (bounds.low >> down)) << shift | position;
    };
    u64 words[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) words[i] = opaque(word_of(code[i], first + i * step));
    Long::find_bins(words, rows, count, {0, word_of(bounds.high, position_in(~0U))}, {shift != 0, shift},
                    [&](const u64(&word)[ITEMS], auto bin_of, bool /*lumpy*/) {
                      Long::scatter(rows, count, bin_of, [&](u32 i) { return word[i]; });
                    });
  }

  // Short words that tie come from bins which are not full, so their runs are short. A thread sorts those
  // that start in its window.
  __device__ __forceinline__ void mend_ties(u32 count) const {
    const u32 begin = threadIdx.x * ITEMS;
    u32 *sorted = Short::stage();
    const auto ties_with_next = [&](u32 place) {
      return !((sorted[place] ^ sorted[place + 1]) & ~0U << shift);
    };
    u32 ties = 0, starts = 0, last = begin + ITEMS; // where the run ends that leaves the window
    if (begin < count) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        if (ties_with_next(begin + i)) ties |= 1U << i;
      ties &= (1U << min(count - 1 - begin, ITEMS)) - 1;
      starts = ties & ~(ties << 1 | (begin && ties_with_next(begin - 1)));
      while (ties >> (ITEMS - 1) && last + 1 < count && ties_with_next(last)) last++;
    }
    __syncthreads();
    const u16 *rest = Short::spare();
    for (; starts; starts &= starts - 1) {
      const u32 start = __ffs(starts) - 1, end = start + __ffs(~(ties >> start)) - 1;
#pragma unroll 1
      for (u32 next = begin + start + 1; next <= (end == ITEMS ? last : begin + end); next++) {
        const u32 word = sorted[next], mine = rest[position_in(word)];
        u32 place = next;
#pragma unroll 1
        for (; place > begin + start && mine < rest[position_in(sorted[place - 1])]; place--)
          sorted[place] = sorted[place - 1];
        sorted[place] = word;
      }
    }
    __syncthreads();
  }

  // Whether two long words tie but for their dropped bits, and test(their origins) holds.
  template <class Test> __device__ __forceinline__ bool any_tie(u32 count, Test test) const {
    const u64 *sorted = Long::stage();
    bool found = false;
    for (u32 i = threadIdx.x + 1; i < count; i += blockDim.x)
      if ((sorted[i] ^ sorted[i - 1]) >> shift == 0) found |= test(origin(i - 1), origin(i));
    return __syncthreads_or(found);
  }

  // Whether the dropped bits matter. If so, the new words hold where a run of ties starts, those bits, and
  // the position.
  template <class Reload> __device__ __forceinline__ bool restage_ties(u32 count, Reload reload) const {
    if (!any_tie(count, [](u32, u32) { return true; })) return false;
    const auto rows = Rows<ITEMS>::afresh(count);
    u16 *rest = Long::spare();
    u64 word[ITEMS];
    reload(rows, word);
    rows.each([&](u32 i) { rest[rows.first + i * WARP] = word[i] & ((1U << dropped()) - 1); });
    __syncthreads();
    if (!any_tie(count, [&](u32 first, u32 second) { return rest[second] < rest[first]; })) return false;

    const u64 *sorted = Long::stage();
    rows.each([&](u32 i) {
      u32 start = rows.first + i * WARP;
      const u64 mine = sorted[start];
#pragma unroll 1
      for (u32 step = 1U << shift; step; step /= 2)
        if (step <= start && (sorted[start - step] ^ mine) >> shift == 0) start -= step;
      word[i] = (u64{start} << dropped() | rest[position_in(mine)]) << shift | position_in(mine);
    });
    __syncthreads();
    rows.store(Long::stage(), word);
    __syncthreads();
    return true;
  }
};

} // namespace radixlab
