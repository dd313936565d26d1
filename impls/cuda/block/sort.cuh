// Sorts up to ITEMS words a thread in shared memory, in a number of steps that does not depend on their
// width. One counting pass leaves each word near its place, and two sorting networks put it there. If the
// words come in clusters, the bins are fitted to the clusters first. Frequent codes are spread by their
// positions. What still crowds into a bin gets a merge sort, in which only the threads that hold it do any
// work.
#pragma once

#include "cuda/block/bounds.cuh"
#include "cuda/block/rows.cuh"
#include "cuda/block/scan.cuh"
#include "cuda/warp/network.cuh"
#include "cuda/warp/packed.cuh"

namespace radixlab {

// How a sort orders words whose codes are equal.
struct Ties {
  bool by_position;
  u32 position_bits; // at the end of a word, which may leave its position out for now
};

template <class W, u32 ITEMS> class BlockSort {
  // Counting bins a thread. Three vectors of four are read without bank conflicts. Five leave fewer bins too
  // full for the networks, but scanning them costs more than that saves.
  static constexpr u32 BIN_VECTORS = 3, BINS_PER_THREAD = 4 * BIN_VECTORS;
  // How many words two neighbouring threads exchange. That completes any bin of up to one word more.
  static constexpr u32 WIDEST_SEAM = 8;
  static constexpr u32 RANK_BATCH = 4; // atomics that a thread has in flight
  // Bins are fitted if more than CROWD words lie in bins of more than FULL_BIN.
  static constexpr u32 FULL_BIN = 12, CROWD = EMULATED ? 16 : 64;
  // Ties matter if more than this part of the words have a twin in their row.
  static constexpr u32 TIED_SHARE = 8;
  // The last threads' bins are not for words: one is for padding, and one a lane for absent items.
  static constexpr u32 RESERVED_THREADS = 3;

public:
  static __host__ __device__ constexpr size_t shared_bytes(u32 threads) {
    return size_t{threads} * (BINS_PER_THREAD * sizeof(u32) + ITEMS * sizeof(W)) + ITEMS * sizeof(W);
  }

  // Where the sorted words end up.
  static __device__ __forceinline__ W *stage() {
    return reinterpret_cast<W *>(dynamic_shared<u32>() + blockDim.x * BINS_PER_THREAD);
  }

  // Two bytes an item that are the caller's between scatter() and the next clear().
  static __device__ __forceinline__ u16 *spare() {
    static_assert(ITEMS * sizeof(u16) <= BINS_PER_THREAD * sizeof(u32));
    return dynamic_shared<u16>();
  }

  // Comes before sort(), with a barrier between.
  static __device__ __forceinline__ void clear() {
#pragma unroll
    for (u32 v = 0; v < BIN_VECTORS; v++) own_bins()[v] = make_uint4(0, 0, 0, 0);
  }

  // Ends with a barrier.
  static __device__ __forceinline__ void sort(const W (&word)[ITEMS], const Rows<ITEMS> &rows, u32 count,
                                              Bounds<W> bounds) {
    const auto place = [&](const W(&own)[ITEMS], auto bin_of, bool /*lumpy*/) {
      scatter(rows, count, bin_of, [&](u32 i) { return own[i]; });
    };
    if (!find_bins(word, rows, count, bounds, {}, place)) sort_stage(count);
  }

  // The first step of sort(). Calls function(the words, bin_of, whether any even bin was full), and returns
  // whether each bin has only one word, or equal ones.
  template <class Function>
  static __device__ __forceinline__ bool find_bins(const W (&word)[ITEMS], const Rows<ITEMS> &rows, u32 count,
                                                   Bounds<W> bounds, Ties ties, Function function) {
    const auto spread = Spread<W>::over(bounds, word_bins());
    const u32 padded = round_up(count, ITEMS);
    const u32 crowd = count_and_scan(
        rows, padded - count, [&](u32 i) { return rows.has(i) ? even_bin(spread, word[i]) : absent_bin(); });
    if (crowd <= CROWD || spread.exact()) {
      __syncthreads();
      // Left to itself the compiler would keep the first pass's results, for which wide words leave no room.
      const auto bin_of = [&](u32 i) {
        return rows.has(i) ? even_bin(spread, sizeof(W) == 8 ? opaque(word[i]) : word[i]) : absent_bin();
      };
      function(word, bin_of, crowd > 0);
    } else {
      W copy[ITEMS];
      copy_words(copy, word, rows);
      const Packed<ITEMS, 16> bin = better_bins(copy, rows, count, spread, ties, crowd);
      const auto bin_of = [&](u32 i) { return bin[i]; };
      function(copy, bin_of, true);
    }
    return spread.exact();
  }

  // The second step, which stages word_at(i) in its bin. Ends with a barrier.
  template <class BinOf, class WordAt>
  static __device__ __forceinline__ void scatter(const Rows<ITEMS> &rows, u32 count, BinOf bin_of,
                                                 WordAt word_at) {
    u32 *bins = dynamic_shared<u32>();
    W *sorted = stage();
    if (count + threadIdx.x < round_up(count, ITEMS)) sorted[count + threadIdx.x] = LAST;
    if (rows.warp_has(0)) {
#pragma unroll
      for (u32 batch = 0; batch < ITEMS; batch += RANK_BATCH) {
        u32 place[RANK_BATCH];
#pragma unroll
        for (u32 i = batch; i < batch + RANK_BATCH && i < ITEMS; i++)
          place[i - batch] = atomicAdd(&bins[bin_of(i)], 1);
#pragma unroll
        for (u32 i = batch; i < batch + RANK_BATCH && i < ITEMS; i++) sorted[place[i - batch]] = word_at(i);
      }
    }
    __syncthreads();
  }

  // The last step, which is right for any words and quick for those that are near their places.
  static __device__ __forceinline__ void sort_stage(u32 count) {
    const u32 padded = round_up(count, ITEMS);
    if (!sort_windows(padded)) merge_sort(padded);
  }

private:
  static constexpr W LAST = ~W{0};
  // A window's middle, which no seam touches, shows whether the whole is in order.
  static constexpr u32 SEAM = ITEMS > 2 * WIDEST_SEAM ? WIDEST_SEAM : (ITEMS - 1) / 2;

  static __device__ __forceinline__ uint4 *own_bins() {
    return dynamic_shared<uint4>() + threadIdx.x * BIN_VECTORS;
  }

  static __device__ __forceinline__ u32 word_bins() {
    return (blockDim.x - RESERVED_THREADS) * BINS_PER_THREAD;
  }
  static __device__ __forceinline__ u32 absent_bin() { return word_bins() + 1 + lane_index(); }

  // A word is outside its bounds only if someone changed the keys during the sort. It must still get a bin.
  static __device__ __forceinline__ u32 even_bin(const Spread<W> &spread, W word) {
    return min(spread(word), word_bins() - 1);
  }

  // Leaves in each bin the place of its first word. Returns about how many words are in full bins.
  template <class BinOf>
  static __device__ __forceinline__ u32 count_and_scan(const Rows<ITEMS> &rows, u32 padding, BinOf bin_of) {
    __shared__ BlockScanStorage<u32> storage;
    u32 *bins = dynamic_shared<u32>();
    if (rows.warp_has(0)) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) atomicAdd(&bins[bin_of(i)], 1);
    }
    if (threadIdx.x == blockDim.x - RESERVED_THREADS) bins[word_bins()] = padding;
    __syncthreads();
    // Not unrolled: the words are still in registers, and there is room for one vector beside them.
    u32 sum = 0, fullest = 0;
#pragma unroll 1
    for (u32 v = 0; v < BIN_VECTORS; v++) {
      const uint4 c = own_bins()[v];
      sum += c.x + c.y + c.z + c.w;
      fullest = max(max(fullest, max(c.x, c.y)), max(c.z, c.w));
    }
    // The crowd is added up in the upper half of the same word.
    const bool full = fullest > FULL_BIN && threadIdx.x < blockDim.x - RESERVED_THREADS;
    u32 total = 0;
    u32 at = block_exclusive_sum(sum | (full ? fullest << 16 : 0), storage, total) & 0xffff;
#pragma unroll 1
    for (u32 v = 0; v < BIN_VECTORS; v++) {
      const uint4 c = own_bins()[v], start = make_uint4(at, at + c.x, at + c.x + c.y, at + c.x + c.y + c.z);
      own_bins()[v] = start;
      at = start.w + c.w;
    }
    return total >> 16;
  }

  // Fitting bins runs short of registers. A copy by way of shared memory, which the compiler cannot see
  // through, keeps it from spilling the words on the usual path too. Wide words gain nothing by it.
  static __device__ __forceinline__ void copy_words(W (&copy)[ITEMS], const W (&word)[ITEMS],
                                                    const Rows<ITEMS> &rows) {
    if constexpr (sizeof(W) == 4) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) stage()[rows.first + i * WARP] = word[i];
      __syncwarp();
    }
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) copy[i] = sizeof(W) == 4 ? stage()[rows.first + i * WARP] : word[i];
    if constexpr (sizeof(W) == 4) __syncthreads();
  }

  // A word's place within its cluster, in 32 bits. For a wide range those show more than the even bins saw.
  struct Magnifier {
    Spread<W> spread;
    u32 shift = 0, cluster_width = 0;

    __device__ __forceinline__ Magnifier(const Spread<W> &spread, u32 clusters) : spread(spread) {
      if (sizeof(W) == 4 || !spread.shift) return;
      const u32 gained = min(bit_width(clusters) - 3, spread.shift);
      shift = spread.shift - gained;
      cluster_width = static_cast<u32>(__fdividef(0x1.ffffp33F, static_cast<float>(spread.scale))) << gained;
    }
    __device__ __forceinline__ u32 cluster(W word) const { return even_bin(spread, word) / 4; }
    __device__ __forceinline__ u32 operator()(W word, u32 cluster) const {
      // The width is rounded down, so this does not wrap.
      return static_cast<u32>((word - spread.origin) >> shift) - cluster * cluster_width;
    }
  };

  // Takes each vector of four even bins as a cluster, and gives it new bins in proportion to its words,
  // spread between the least and the greatest of them. Leaves the counters cleared.
  static __device__ __forceinline__ Packed<ITEMS, 16> fitted_bins(const W (&word)[ITEMS],
                                                                  const Rows<ITEMS> &rows, u32 count,
                                                                  const Spread<W> &spread,
                                                                  u32 position_bits) {
    static_assert(3 * BIN_VECTORS * sizeof(u32) <= ITEMS * sizeof(W), "the tables borrow the stage");
    constexpr u32 TIED = 1U << 31, FEW_BITS = 8;
    const u32 clusters = blockDim.x * BIN_VECTORS, own = threadIdx.x * BIN_VECTORS;
    u32 *low = reinterpret_cast<u32 *>(stage()), *high = low + clusters, *first_bin = high + clusters;
    const float bins_per_word = __fdividef(static_cast<float>(word_bins() - 2), static_cast<float>(count));
#pragma unroll
    for (u32 v = 0; v < BIN_VECTORS; v++) {
      low[own + v] = ~0U, high[own + v] = 0;
      first_bin[own + v] = static_cast<u32>(static_cast<float>(min(own_bins()[v].x, count)) * bins_per_word);
    }
    clear();
    const Magnifier magnified(spread, clusters);
    __syncthreads();
    if (rows.warp_has(0)) {
      u32 seen[2] = {~0U, ~0U}; // atomics on one address take turns, so ties are left out where that is easy
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) {
        const W mine = opaque(word[i]);
        const u32 cluster = magnified.cluster(mine), offset = magnified(mine, cluster);
        const bool repeats = sizeof(W) == 4 && i >= 2 && (offset == seen[0] || offset == seen[1]);
        if (rows.has(i) && !repeats) atomicMin(&low[cluster], offset), atomicMax(&high[cluster], offset);
        if (offset != seen[0] || i < 2) seen[1] = seen[0], seen[0] = offset;
      }
    }
    __syncthreads();
    // From here on `low` and `high` hold each cluster's origin and scale. A cluster of one value is spread by
    // position instead, which is how a stable sort orders it.
    const u32 tie_shift = max(position_bits, magnified.shift) - magnified.shift;
    const u32 next_thread = first_bin[min(own + BIN_VECTORS, clusters - 1)];
    __syncthreads();
#pragma unroll
    for (u32 v = 0; v < BIN_VECTORS; v++) {
      const u32 bins = (v + 1 < BIN_VECTORS ? first_bin[own + v + 1] : next_thread) - first_bin[own + v];
      const Bounds<u32> seen = {low[own + v], high[own + v]};
      const bool tied = seen.low >= seen.high ||
                        (position_bits && tie_shift < FEW_BITS && (seen.high - seen.low) >> tie_shift == 0);
      const auto fitted = Spread<u32>::over(tied ? Bounds<u32>{0, count - 1} : seen, max(bins, 1U));
      low[own + v] = fitted.origin, high[own + v] = fitted.scale;
      if (tied) first_bin[own + v] |= TIED;
    }
    __syncthreads();
    Packed<ITEMS, 16> bin = {};
    if (rows.warp_has(0)) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) {
        const W mine = opaque(word[i]);
        const u32 cluster = rows.has(i) ? magnified.cluster(mine) : 0, first = first_bin[cluster],
                  offset = magnified(mine, cluster);
        const Spread<u32> fitted = {low[cluster], 0, high[cluster]};
        const u32 within = fitted(first & TIED ? rows.first + i * WARP : offset);
        bin.set(i, rows.has(i) ? (first & ~TIED) + within : absent_bin());
      }
    }
    return bin;
  }

  // A full bin often holds one frequent code and little else. So one of its words gives a pivot, and those
  // that tie with that are spread over the bin's places by position. Leaves the counters cleared.
  static __device__ __forceinline__ Packed<ITEMS, 16> bins_for_ties(const W (&word)[ITEMS],
                                                                    const Packed<ITEMS, 16> &bin,
                                                                    const Rows<ITEMS> &rows, u32 count,
                                                                    u32 position_bits) {
    const u32 *starts = dynamic_shared<u32>();
    const auto pivot = [](u32 start) { return stage() + start / FULL_BIN; };
    // Atomics on one address take turns, and a few items are enough. Any pivot gives the right order.
#pragma unroll
    for (u32 i = 0; i < ITEMS; i += 4) {
      const u32 start = rows.has(i) ? starts[bin[i]] : 0;
      if (rows.has(i) && starts[bin[i] + 1] - start > FULL_BIN)
        atomicExch(pivot(start), word[i] >> position_bits);
    }
    __syncthreads();
    const auto bin_at = Spread<u32>::over({0, count - 1}, word_bins());
    const u32 per_position = ~0U / count;
    Packed<ITEMS, 16> spread = {};
    if (rows.warp_has(0)) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) {
        const u32 start = starts[bin[i]], words = starts[bin[i] + 1] - start;
        const W mine = opaque(word[i]) >> position_bits, other = *pivot(start);
        const u32 fraction = mine == other ? (rows.first + i * WARP) * per_position : mine < other ? 0 : ~0U;
        const u32 place = start + __umulhi(fraction, words > FULL_BIN ? words : 0);
        spread.set(i, rows.has(i) ? bin_at(place) : absent_bin());
      }
    }
    __syncthreads();
    clear();
    __syncthreads();
    return spread;
  }

  // For words that crowd into even bins. Leaves them counted, and ends with a barrier.
  static __device__ __forceinline__ Packed<ITEMS, 16> better_bins(const W (&word)[ITEMS],
                                                                  const Rows<ITEMS> &rows, u32 count,
                                                                  const Spread<W> &spread, Ties ties,
                                                                  u32 crowd) {
    Packed<ITEMS, 16> bin = {};
    const auto recount = [&] {
      const u32 left = count_and_scan(rows, round_up(count, ITEMS) - count, [&](u32 i) { return bin[i]; });
      __syncthreads();
      return left;
    };
    const auto take_even_bins = [&] {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        bin.set(i, rows.has(i) ? even_bin(spread, opaque(word[i])) : absent_bin());
    };
    bool tied = false;
    if constexpr (sizeof(W) == 4) { // wide words have no registers to spare
      const u32 twins = ties.by_position ? __match_any_sync(ALL_LANES, word[0] >> ties.position_bits) : 0;
      tied = ties.by_position &&
             __syncthreads_count(rows.has(0) && twins & (twins - 1)) * TIED_SHARE > count / ITEMS;
      // Ties alone may be the cause where a bin spans many codes, and other words lie between the full bins.
      if (tied && crowd < count - count / TIED_SHARE && spread.scale < ~0U / FULL_BIN >> ties.position_bits) {
        take_even_bins();
        bin = bins_for_ties(word, bin, rows, count, ties.position_bits);
        if (recount() * TIED_SHARE <= count) return bin;
        clear();
        take_even_bins();
        __syncthreads();
        recount();
      }
    }
    bin = fitted_bins(word, rows, count, spread, ties.position_bits);
    if (recount() <= CROWD || !tied) return bin;
    if constexpr (sizeof(W) == 4) bin = bins_for_ties(word, bin, rows, count, ties.position_bits);
    recount();
    return bin;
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

  // Its rounds wait on shared memory, so handing their work to the first warps gains nothing. A warp that
  // ranks each full bin instead is 3% quicker on a graph's edges, and slower on the rest.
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
