// Partitions one tile by digit: count, claim room, gather each digit's keys in shared memory, write the runs.
// Every pass that moves keys between the buffers is made of this.
#pragma once

#include "cuda/block_scan.cuh"
#include "cuda/hybrid/claims.cuh"
#include "cuda/hybrid/rows.cuh"
#include "cuda/warp_rank.cuh"

namespace radixlab::hybrid {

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

// One tile's orders. The classifier's visit(f) calls f with a function from key to digit.
template <class S, class Classifier, class Claim> struct TileTask {
  Buffer<S> from, to; // the tile, and the whole of the other buffer
  u32 count, digits;
  Classifier classifier;
  Claim claim;
};

template <class S, class Classifier, class Claim>
__device__ __forceinline__ TileTask<S, Classifier, Claim>
tile_task(const WorkOf<S> &work, u32 source, const Tile &tile, u32 digits, const Classifier &classifier,
          const Claim &claim) {
  return {Buffer<S>::of(work, source, tile.begin),
          Buffer<S>::of(work, !source),
          tile.count,
          digits,
          classifier,
          claim};
}

// With COSTLY it keeps the digits of its keys rather than find them twice.
template <class S, bool COSTLY> class TilePartition {
  using K = typename S::Key;
  using V = typename S::Value;
  static constexpr u32 ITEMS = S::TILE_ITEMS;
  static constexpr bool STAGES_DIGITS = COSTLY || S::PAIRS;
  using Digits = Packed<ITEMS, 8>;

public:
  static constexpr size_t shared_bytes(u32 threads, u32 digits) {
    return size_t{threads} * ITEMS * (S::WIDEST + STAGES_DIGITS) +
           (S::STABLE ? threads / WARP : 1) * size_t{digits} * sizeof(u32);
  }

  // The classifier's tables must be written before the call, and may be rewritten after it.
  template <class Task> static __device__ __forceinline__ void run(const Task &task) {
    with_rows<ITEMS>(task.count, [&](auto rows) { run(rows, task); });
  }

private:
  struct Shared {
    long long shift[MOST_DIGITS]; // from a key's place in the stage to its place in the output
    BlockScanStorage<u32> scan;
    u32 clumped; // whether one digit has much of the tile
  };

  static __device__ __forceinline__ Shared &shared() {
    __shared__ Shared storage;
    return storage;
  }
  static __device__ __forceinline__ u8 *digit_stage() {
    return dynamic_shared<u8>() + blockDim.x * ITEMS * S::WIDEST;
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

  template <bool FULL, class Task>
  static __device__ __forceinline__ void run(const Rows<ITEMS, FULL> &rows, const Task &task) {
    K key[ITEMS];
    rows.load(key, task.from.keys);
    if constexpr (S::STABLE) {
      for (u32 d = lane_index(); d < task.digits; d += WARP) own_counters(task)[d] = 0;
    } else {
      if (threadIdx.x < task.digits) counters()[threadIdx.x] = 0;
      if (threadIdx.x == 0) shared().clumped = 0;
    }
    __syncthreads();
    const Digits digit = count_digits(key, rows, task.classifier, own_counters(task));
    __syncthreads();
    const Run run = place_digits(task);
    __syncthreads();

    Packed<ITEMS, 16> places = {};
    const auto stage = [&](u32 i, u32 place) {
      if constexpr (S::PAIRS) places.set(i, place);
      if (!rows.has(i)) return;
      dynamic_shared<K>()[place] = key[i];
      if constexpr (STAGES_DIGITS) digit_stage()[place] = digit[i];
    };
    u32 *const next = own_counters(task);
    if constexpr (S::STABLE) // an absent item is in its warp's last row, after the real ones, and does no
                             // harm
      rows.template batches<1>([&](u32 i) { stage(i, claim_slot<MOST_DIGIT_BITS>(next, digit[i])); });
    else
      rank_in_any_order(rows, digit, next, stage);
    if (threadIdx.x < task.digits)
      shared().shift[threadIdx.x] = task.claim.start(run.count, run.receipt) - run.first;
    __syncthreads();
    write(rows, task, places);
  }

  // The keys are staged. Values take their places once they have left.
  template <bool FULL, class Task>
  static __device__ __forceinline__ void write(const Rows<ITEMS, FULL> &rows, const Task &task,
                                               const Packed<ITEMS, 16> &places) {
    const auto staged_digit = [](u32 place, auto) -> u32 { return digit_stage()[place]; };
    if constexpr (S::PAIRS) {
      prefetch(task.from.values, task.count); // there are no registers for them yet
      write_runs(rows, task.to.keys, staged_digit);
      V value[ITEMS];
      rows.load(value, task.from.values);
      __syncthreads();
      rows.each([&](u32 i) { dynamic_shared<V>()[places[i]] = value[i]; });
      __syncthreads();
      write_runs(rows, task.to.values, staged_digit);
    } else {
      if constexpr (COSTLY)
        write_runs(rows, task.to.keys, staged_digit);
      else
        task.classifier.visit([&](auto digit_of) {
          write_runs(rows, task.to.keys, [&](u32, K staged) { return digit_of(staged); });
        });
    }
  }

  template <class Task> static __device__ __forceinline__ u32 *own_counters(const Task &task) {
    return counters() + (S::STABLE ? warp_index() * task.digits : 0);
  }

  // A thread a digit announces its count, and turns its counters into places in the stage.
  template <class Task> static __device__ __forceinline__ Run place_digits(const Task &task) {
    const u32 sets = S::STABLE ? blockDim.x / WARP : 1, digits = task.digits;
    u32 *column = counters() + threadIdx.x;
    Run run = {};
    if (threadIdx.x < digits) {
#pragma unroll 8
      for (u32 set = 0; set < sets; set++) run.count += column[set * digits];
      run.receipt = task.claim.announce(run.count);
      if (!S::STABLE && run.count > task.count / CLUMP_SHARE) atomicOr(&shared().clumped, 1);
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

    // Atomics on one address take turns, so lane 0 claims room for all that share its digit.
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

} // namespace radixlab::hybrid
