// Partitions one tile by digit. The block counts its digits, reserves output for each, groups the keys by
// digit in shared memory, and writes each digit's keys as one run.
#pragma once

#include "cuda/block/tile_rank.cuh"

namespace radixlab {

// Finds the digits of a thread's keys, and counts them. classifier.visit(f) calls f with a function from key
// to digit.
template <class K, u32 ITEMS, bool FULL, class Classifier>
__device__ __forceinline__ Packed<ITEMS, 8> count_digits(const K (&key)[ITEMS], const Rows<ITEMS, FULL> &rows,
                                                         const Classifier &classifier,
                                                         const TileRank<ITEMS> &ranks) {
  Packed<ITEMS, 8> digits = {};
  classifier.visit([&](auto digit_of) {
    digits = ranks.count(rows, [&](u32 batch, u32(&digit)[4]) {
#pragma unroll
      for (u32 i = 0; i < 4; i++) digit[i] = digit_of(key[batch + i]);
    });
  });
  return digits;
}

template <class K, class V, u32 ITEMS, bool STABLE> class TilePartition {
  static constexpr bool PAIRS = HAS_VALUES<V>;
  static constexpr u32 WIDEST = PAIRS && sizeof(V) > sizeof(K) ? sizeof(V) : sizeof(K);

public:
  static constexpr size_t shared_bytes(u32 threads) {
    return size_t{threads} * ITEMS * (WIDEST + PAIRS) + TileRank<ITEMS>::shared_bytes(threads, STABLE);
  }

  // The tile is `count` keys from `begin` on. Thread d calls claim.announce(keys of digit d) as soon as the
  // tile is counted, and claim.start(what that returned) for their place in the output as late as it can, so
  // that the trip to L2 hides behind the ranking. The output has room for `room` keys.
  template <bool NARROW, class Classifier, class Claim>
  static __device__ __forceinline__ void run(const Transfer<K, NARROW> &move, Count begin, u32 count,
                                             Count room, u32 digits, const Classifier &classifier,
                                             const Claim &claim) {
    with_rows<ITEMS>(count, [&](auto rows) {
      const auto places = stage_keys(rows, move.from, begin, count, room, digits, classifier, claim);
      if constexpr (PAIRS)
        write_pairs(rows, move, begin, count, places);
      else
        classifier.visit([&](auto digit_of) {
          move.to.keys.visit(
              0, [&](auto *to) { write_runs<K>(rows, to, [&](u32, K key) { return digit_of(key); }); });
        });
    });
  }

private:
  using Places = Packed<ITEMS, 16>;

  // For each digit, from a key's place in the stage to its place in the output.
  static __device__ __forceinline__ long long *shifts() {
    __shared__ long long of_digit[MOST_TILE_DIGITS];
    return of_digit;
  }
  static __device__ __forceinline__ u8 *digit_stage() {
    return dynamic_shared<u8>() + blockDim.x * ITEMS * WIDEST;
  }
  static __device__ __forceinline__ u32 *counters() {
    return reinterpret_cast<u32 *>(digit_stage() + blockDim.x * ITEMS * PAIRS);
  }

  template <bool FULL, bool NARROW, class Classifier, class Claim>
  static __device__ __forceinline__ Places stage_keys(const Rows<ITEMS, FULL> &rows,
                                                      const Pairs<K, NARROW> &from, Count begin, u32 count,
                                                      Count room, u32 digits, const Classifier &classifier,
                                                      const Claim &claim) {
    K key[ITEMS];
    from.keys.visit(begin, [&](auto *keys) { rows.load(key, keys); });
    const TileRank<ITEMS> ranks(counters(), digits, STABLE);
    ranks.clear();
    __syncthreads();
    const auto digit = count_digits(key, rows, classifier, ranks);
    __syncthreads();
    if (PAIRS && !FULL)
      prefetch_values(from.values, begin, count); // a small array has nothing else to hide the wait
    u32 receipt = 0;
    const u32 first = ranks.scan(count, [&](u32 of_digit) {
      receipt = claim.announce(of_digit);
      // The last start that is in bounds. Keys that someone changed after they were counted could claim more.
      shifts()[threadIdx.x] = static_cast<long long>(room - of_digit);
    });
    __syncthreads();
    Places places = {};
    ranks.rank(rows, digit, [&](u32 i, u32 place) {
      if constexpr (PAIRS) places.set(i, place);
      if (!rows.has(i)) return;
      dynamic_shared<K>()[place] = key[i];
      if constexpr (PAIRS) digit_stage()[place] = digit[i];
    });
    if (threadIdx.x < digits)
      shifts()[threadIdx.x] = min(claim.start(receipt), static_cast<Count>(shifts()[threadIdx.x])) - first;
    __syncthreads();
    return places;
  }

  static __device__ __forceinline__ void prefetch_values(const ValueArray &values, Count begin, u32 count) {
    if (values.at) prefetch(values.address(begin), count * sizeof(V));
  }

  // The keys are staged. Values take their places once they have left.
  template <bool FULL, bool NARROW>
  static __device__ __forceinline__ void write_pairs(const Rows<ITEMS, FULL> &rows,
                                                     const Transfer<K, NARROW> &move, Count begin, u32 count,
                                                     const Places &places) {
    const auto staged_digit = [](u32 place, auto) -> u32 { return digit_stage()[place]; };
    if (FULL) prefetch_values(move.from.values, begin, count); // there are no registers for them yet
    if (move.writes_keys) move.to.keys.visit(0, [&](auto *to) { write_runs<K>(rows, to, staged_digit); });
    V value[ITEMS];
    rows.load_values(value, move.from.values, begin, begin);
    __syncthreads();
    rows.each([&](u32 i) { dynamic_shared<V>()[places[i]] = value[i]; });
    __syncthreads();
    // NOLINTNEXTLINE(bugprone-branch-clone): the branches differ for 4-byte values
    if (sizeof(V) == sizeof(u32) && move.to.values.bytes == sizeof(u32))
      write_runs<V>(rows, move.to.values.template as<V>(0), staged_digit);
    else
      write_runs<V>(rows, move.to.values.template as<u64>(0), staged_digit);
  }

  // Neighbouring lanes write neighbouring items of a run. Lining them up with cache lines is no quicker.
  template <class T, bool FULL, class Stored, class DigitAt>
  static __device__ __forceinline__ void write_runs(const Rows<ITEMS, FULL> &rows, Stored *to,
                                                    DigitAt digit_at) {
    Stored *const mine = opaque(to + rows.first);
    rows.template batches<4>([&](u32 batch) {
      T staged[4];
      long long shift[4];
#pragma unroll
      for (u32 i = 0; i < 4; i++) staged[i] = dynamic_shared<T>()[rows.first + (batch + i) * WARP];
#pragma unroll
      for (u32 i = 0; i < 4; i++)
        shift[i] = rows.has(batch + i) ? shifts()[digit_at(rows.first + (batch + i) * WARP, staged[i])] : 0;
#pragma unroll
      for (u32 i = 0; i < 4; i++)
        if (rows.has(batch + i)) mine[shift[i] + (batch + i) * WARP] = as_stored<Stored>(staged[i]);
    });
  }
};

} // namespace radixlab
