// Partitions one tile by digit. The block counts its digits, reserves output for each, groups the keys by
// digit in shared memory, and writes each digit's keys as one run.
#pragma once

#include "cuda/block/rows.cuh"
#include "cuda/block/scan.cuh"
#include "cuda/keys.cuh"
#include "cuda/warp/packed.cuh"
#include "cuda/warp/rank.cuh"

namespace radixlab {

constexpr u32 PARTITION_BITS = 8, PARTITION_DIGITS = 1 << PARTITION_BITS;

// A reader that gains from taking four keys at once overloads this.
template <class Reader, class K>
__device__ __forceinline__ void read_four(const Reader &reader, const K *key, u32 (&digit)[4]) {
#pragma unroll
  for (u32 i = 0; i < 4; i++) digit[i] = reader(key[i]);
}

// An item that does not exist counts here instead, which is cheaper than a branch.
__device__ __forceinline__ u32 *spare_counter() {
  __shared__ u32 of_lane[WARP];
  return &of_lane[lane_index()];
}

// Finds the digits of a thread's keys, and adds each to its counter.
template <class K, u32 ITEMS, bool FULL, class Classifier>
__device__ __forceinline__ Packed<ITEMS, 8> count_digits(const K (&key)[ITEMS], const Rows<ITEMS, FULL> &rows,
                                                         const Classifier &classifier, u32 *counters) {
  Packed<ITEMS, 8> digits = {};
  classifier.visit([&](auto reader) {
    rows.template batches<4>([&](u32 i) {
      u32 digit[4];
      read_four(reader, key + i, digit);
#pragma unroll
      for (u32 j = 0; j < 4; j++) {
        atomicAdd(rows.has(i + j) ? &counters[digit[j]] : spare_counter(), 1);
        digits.set(i + j, digit[j]);
      }
    });
  });
  return digits;
}

// With KEEPS_DIGITS it remembers its keys' digits, which pays where they are costly to find.
template <class K, class V, u32 ITEMS, bool STABLE, bool KEEPS_DIGITS> class TilePartition {
  static constexpr bool PAIRS = HAS_VALUES<V>, STAGES_DIGITS = KEEPS_DIGITS || PAIRS;
  static constexpr u32 WIDEST = PAIRS && sizeof(V) > sizeof(K) ? sizeof(V) : sizeof(K);
  // A tile is clumped if one digit has more than this part of it: a warp's share, in a block of 512 threads.
  static constexpr u32 CLUMP_SHARE = EMULATED ? 8 : 16;
  static constexpr u32 RANK_BATCH = 4; // atomics that a thread has in flight
  using Digits = Packed<ITEMS, 8>;

public:
  static constexpr size_t shared_bytes(u32 threads, u32 digits) {
    return size_t{threads} * ITEMS * (WIDEST + STAGES_DIGITS) +
           (STABLE ? threads / WARP : 1) * size_t{digits} * sizeof(u32);
  }

  // `from` is the tile and `to` the whole output. classifier.visit(f) calls f with a function from key to
  // digit; its tables must be written before the call, and may be rewritten after it. device/claims.cuh has
  // the claims.
  template <class Classifier, class Claim>
  static __device__ __forceinline__ void run(Pairs<K, V> from, Pairs<K, V> to, u32 count, u32 digits,
                                             const Classifier &classifier, const Claim &claim) {
    with_rows<ITEMS>(count, [&](auto rows) {
      Packed<ITEMS, 16> places = {};
      stage_keys(rows, from.keys, count, digits, classifier, claim, places);
      write(rows, from, to, count, classifier, places);
    });
  }

private:
  struct Shared {
    long long shift[PARTITION_DIGITS]; // from a key's place in the stage to its place in the output
    BlockScanStorage<u32> scan;
    u32 clumped; // whether one digit has much of the tile
  };

  static __device__ __forceinline__ Shared &shared() {
    __shared__ Shared storage;
    return storage;
  }
  static __device__ __forceinline__ u8 *digit_stage() {
    return dynamic_shared<u8>() + blockDim.x * ITEMS * WIDEST;
  }
  // One set for the block, or in a stable pass one for each warp.
  static __device__ __forceinline__ u32 *counters() {
    return reinterpret_cast<u32 *>(digit_stage() + blockDim.x * ITEMS * STAGES_DIGITS);
  }

  // What the thread that looks after a digit remembers.
  struct Run {
    u32 count, first;
    Count receipt;
  };

  template <bool FULL, class Classifier, class Claim>
  static __device__ __forceinline__ void stage_keys(const Rows<ITEMS, FULL> &rows, const K *keys, u32 count,
                                                    u32 digits, const Classifier &classifier,
                                                    const Claim &claim, Packed<ITEMS, 16> &places) {
    K key[ITEMS];
    rows.load(key, keys);
    if constexpr (STABLE) {
      for (u32 d = lane_index(); d < digits; d += WARP) own_counters(digits)[d] = 0;
    } else {
      if (threadIdx.x < digits) counters()[threadIdx.x] = 0;
      if (threadIdx.x == 0) shared().clumped = 0;
    }
    __syncthreads();
    const Digits digit = count_digits(key, rows, classifier, own_counters(digits));
    __syncthreads();
    const Run run = place_digits(count, digits, claim);
    __syncthreads();

    const auto stage = [&](u32 i, u32 place) {
      if constexpr (PAIRS) places.set(i, place);
      if (!rows.has(i)) return;
      dynamic_shared<K>()[place] = key[i];
      if constexpr (STAGES_DIGITS) digit_stage()[place] = digit[i];
    };
    u32 *const next = own_counters(digits);
    // In a stable pass an absent item ranks after the real ones of its warp's last row, so it does no harm.
    if constexpr (STABLE)
      rows.template batches<1>([&](u32 i) { stage(i, claim_slot<PARTITION_BITS>(next, digit[i])); });
    else
      rank_in_any_order(rows, digit, next, stage);
    if (threadIdx.x < digits) shared().shift[threadIdx.x] = claim.start(run.count, run.receipt) - run.first;
    __syncthreads();
  }

  // The keys are staged. Values take their places once they have left.
  template <bool FULL, class Classifier>
  static __device__ __forceinline__ void write(const Rows<ITEMS, FULL> &rows, Pairs<K, V> from,
                                               Pairs<K, V> to, u32 count, const Classifier &classifier,
                                               const Packed<ITEMS, 16> &places) {
    const auto staged_digit = [](u32 place, auto) -> u32 { return digit_stage()[place]; };
    if constexpr (PAIRS) {
      prefetch(from.values, count); // there are no registers for them yet
      write_runs(rows, to.keys, staged_digit);
      V value[ITEMS];
      rows.load(value, from.values);
      __syncthreads();
      rows.each([&](u32 i) { dynamic_shared<V>()[places[i]] = value[i]; });
      __syncthreads();
      write_runs(rows, to.values, staged_digit);
    } else {
      if constexpr (KEEPS_DIGITS)
        write_runs(rows, to.keys, staged_digit);
      else
        classifier.visit([&](auto digit_of) {
          write_runs(rows, to.keys, [&](u32, K staged) { return digit_of(staged); });
        });
    }
  }

  static __device__ __forceinline__ u32 *own_counters(u32 digits) {
    return counters() + (STABLE ? warp_index() * digits : 0);
  }

  // Thread d announces digit d's count, and turns its counters into places in the stage.
  template <class Claim>
  static __device__ __forceinline__ Run place_digits(u32 count, u32 digits, const Claim &claim) {
    const u32 sets = STABLE ? blockDim.x / WARP : 1;
    u32 *column = counters() + threadIdx.x;
    Run run = {};
    if (threadIdx.x < digits) {
#pragma unroll 8
      for (u32 set = 0; set < sets; set++) run.count += column[set * digits];
      run.receipt = claim.announce(run.count);
      if (!STABLE && run.count > count / CLUMP_SHARE) atomicOr(&shared().clumped, 1);
    }
    run.first = block_exclusive_sum(run.count, shared().scan);
    if (threadIdx.x < digits) {
#pragma unroll 8
      for (u32 set = 0, at = run.first; set < sets; set++) {
        const u32 in_set = column[set * digits];
        column[set * digits] = at;
        at += in_set;
      }
    }
    return run;
  }

  // Neighbouring lanes write neighbouring keys of a run.
  template <bool FULL, class T, class DigitAt>
  static __device__ __forceinline__ void write_runs(const Rows<ITEMS, FULL> &rows, T *to, DigitAt digit_at) {
    T *const mine = opaque(to + rows.first);
    rows.template batches<4>([&](u32 batch) {
      T staged[4];
      long long shift[4];
#pragma unroll
      for (u32 i = 0; i < 4; i++) staged[i] = dynamic_shared<T>()[rows.first + (batch + i) * WARP];
#pragma unroll
      for (u32 i = 0; i < 4; i++)
        shift[i] =
            rows.has(batch + i) ? shared().shift[digit_at(rows.first + (batch + i) * WARP, staged[i])] : 0;
#pragma unroll
      for (u32 i = 0; i < 4; i++)
        if (rows.has(batch + i)) mine[shift[i] + (batch + i) * WARP] = staged[i];
    });
  }

  template <bool FULL, class Stage>
  static __device__ __forceinline__ void rank_in_any_order(const Rows<ITEMS, FULL> &rows, const Digits &digit,
                                                           u32 *next, Stage stage) {
    if (!shared().clumped)
      return rows.template batches<RANK_BATCH>([&](u32 batch) {
        u32 place[RANK_BATCH];
#pragma unroll
        for (u32 i = 0; i < RANK_BATCH; i++)
          place[i] = atomicAdd(rows.has(batch + i) ? &next[digit[batch + i]] : spare_counter(), 1);
#pragma unroll
        for (u32 i = 0; i < RANK_BATCH; i++) stage(batch + i, place[i]);
      });

    // Atomics on one address take turns, so lane 0 does one for all the lanes that share its digit.
    rows.template batches<1>([&](u32 i) {
      const u32 common = __shfl_sync(ALL_LANES, digit[i], 0);
      const bool is_common = rows.has(i) && digit[i] == common;
      const u32 peers = __ballot_sync(ALL_LANES, is_common);
      const bool claims = rows.has(i) && (!is_common || lane_index() == 0);
      const u32 own = atomicAdd(claims ? &next[digit[i]] : spare_counter(), is_common ? __popc(peers) : 1);
      const u32 with_first = __shfl_sync(ALL_LANES, own, 0) + __popc(peers & lanes_below());
      stage(i, is_common ? with_first : own);
    });
  }
};

} // namespace radixlab
