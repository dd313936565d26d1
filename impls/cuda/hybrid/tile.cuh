// Partitions one tile by digit: count, claim room, gather each digit's keys in shared memory, write the runs.
// Every pass that moves keys between the buffers is made of this.
#pragma once

#include "cuda/block_scan.cuh"
#include "cuda/hybrid/claims.cuh"
#include "cuda/hybrid/rows.cuh"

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
  rows.template batches<4>([&](u32 i) {
    u32 digit[4];
    classifier.four(key + i, digit);
#pragma unroll
    for (u32 j = 0; j < 4; j++) {
      atomicAdd(rows.has(i + j) ? &counters[digit[j]] : spare_counter(), 1);
      digits.set(i + j, digit[j]);
    }
  });
  return digits;
}

// The lanes among `lanes` that hold the same 8-bit digit as this one.
__device__ __forceinline__ u32 lanes_with_digit(u32 digit, u32 lanes) {
#pragma unroll
  for (u32 bit = 1; bit < MOST_DIGITS; bit *= 2) lanes &= lanes_agreeing_on(digit, bit);
  return lanes;
}

template <class S, bool KEEP_DIGITS> class TilePartition {
  using K = typename S::Key;
  using V = typename S::Value;
  static constexpr u32 ITEMS = S::TILE_ITEMS;
  static constexpr u32 NO_DIGIT = MOST_DIGITS;
  using Digits = Packed<ITEMS, 8>;

public:
  static constexpr size_t shared_bytes(u32 threads, u32 digits) {
    return size_t{threads} * ITEMS * (S::BYTES + KEEP_DIGITS) +
           (S::STABLE ? threads / WARP : 1) * size_t{digits} * sizeof(u32);
  }

  // `from` points at the tile, `to` at the whole buffer. The classifier's tables must be written before the
  // call, and may be rewritten after it.
  template <class Classifier, class Claim>
  static __device__ __forceinline__ void run(const Buffer<S> &from, u32 count, const Buffer<S> &to,
                                             u32 digits, const Classifier &classifier, Claim claim) {
    static_assert(KEEP_DIGITS == Classifier::COSTLY);
    with_rows<ITEMS>(count, [&](auto rows) { run(rows, from, count, to, digits, classifier, claim); });
  }

private:
  struct Shared {
    long long shift[MOST_DIGITS]; // from a key's place in the stage to its place in the output
    BlockScanStorage<u32> scan;
    u32 common; // a digit that a quarter of the tile has, if any
  };

  static __device__ __forceinline__ Shared &shared() {
    __shared__ Shared storage;
    return storage;
  }
  static __device__ __forceinline__ K *key_stage() { return dynamic_shared<K>(); }
  static __device__ __forceinline__ V *value_stage() {
    return reinterpret_cast<V *>(key_stage() + blockDim.x * ITEMS);
  }
  static __device__ __forceinline__ u8 *digit_stage() {
    return dynamic_shared<u8>() + blockDim.x * ITEMS * S::BYTES;
  }
  // One set for the block, or in a stable sort one for each warp.
  static __device__ __forceinline__ u32 *counters() {
    return reinterpret_cast<u32 *>(dynamic_shared<u8>() + blockDim.x * ITEMS * (S::BYTES + KEEP_DIGITS));
  }

  template <bool FULL, class Classifier, class Claim>
  static __device__ __forceinline__ void run(const Rows<ITEMS, FULL> &rows, const Buffer<S> &from, u32 count,
                                             const Buffer<S> &to, u32 digits, const Classifier &classifier,
                                             Claim &claim) {
    K key[ITEMS];
    V value[ITEMS];
    rows.load(key, from.keys);
    if constexpr (S::PAIRS) rows.load(value, from.values);
    u32 *own_counters = counters() + (S::STABLE ? warp_index() * digits : 0);
    if constexpr (S::STABLE) {
      for (u32 d = lane_index(); d < digits; d += WARP) own_counters[d] = 0;
    } else {
      if (threadIdx.x < digits) own_counters[threadIdx.x] = 0;
      if (threadIdx.x == 0) shared().common = NO_DIGIT;
    }
    __syncthreads();

    const Digits digit = count_digits(key, rows, classifier, own_counters);
    __syncthreads();

    // A thread a digit turns the counts into places in the stage.
    const bool owns_digit = threadIdx.x < digits;
    const u32 sets = S::STABLE ? blockDim.x / WARP : 1;
    u32 *column = counters() + threadIdx.x, total = 0;
    if (owns_digit) {
#pragma unroll 8
      for (u32 set = 0; set < sets; set++) total += column[set * digits];
      claim.announce(total);
      if (!S::STABLE && total > count / 4) atomicMin(&shared().common, threadIdx.x);
    }
    const u32 staged_at = block_exclusive_sum(total, shared().scan);
    if (owns_digit) {
#pragma unroll 8
      for (u32 set = 0, at = staged_at; set < sets; set++) {
        const u32 in_set = column[set * digits];
        column[set * digits] = at;
        at += in_set;
      }
    }
    __syncthreads();

    const auto stage = [&](u32 i, u32 place) {
      if (!rows.has(i)) return;
      key_stage()[place] = key[i];
      if constexpr (S::PAIRS) value_stage()[place] = value[i];
      if constexpr (KEEP_DIGITS) digit_stage()[place] = digit[i];
    };
    if constexpr (S::STABLE)
      rank_in_order(rows, digit, own_counters, stage);
    else
      rank_in_any_order(rows, digit, own_counters, stage);
    if (owns_digit) shared().shift[threadIdx.x] = claim.start(total) - staged_at;
    __syncthreads();

    K *const keys = opaque(to.keys + rows.first);
    V *const values = S::PAIRS ? opaque(to.values + rows.first) : nullptr;
    rows.template batches<4>([&](u32 batch) {
#pragma unroll
      for (u32 i = batch; i < batch + 4; i++) {
        const u32 place = rows.first + i * WARP;
        const K staged = key_stage()[place];
        long long shift = 0;
        if constexpr (KEEP_DIGITS)
          shift = shared().shift[digit_stage()[place]];
        else
          shift = shared().shift[classifier(staged)];
        if (!rows.has(i)) continue;
        keys[shift + i * WARP] = staged;
        if constexpr (S::PAIRS) values[shift + i * WARP] = value_stage()[place];
      }
    });
  }

  template <bool FULL, class Stage>
  static __device__ __forceinline__ void rank_in_any_order(const Rows<ITEMS, FULL> &rows, const Digits &digit,
                                                           u32 *next, Stage stage) {
    const u32 common = shared().common;
    if (common == NO_DIGIT)
      return rows.template batches<RANK_BATCH>([&](u32 batch) {
        u32 place[RANK_BATCH];
#pragma unroll
        for (u32 i = 0; i < RANK_BATCH; i++)
          place[i] = atomicAdd(rows.has(batch + i) ? &next[digit[batch + i]] : spare_counter(), 1);
#pragma unroll
        for (u32 i = 0; i < RANK_BATCH; i++) stage(batch + i, place[i]);
      });

    // Atomics on one address take turns, so one lane claims room for a row's keys of the common digit.
    rows.template batches<1>([&](u32 i) {
      const bool is_common = rows.has(i) && digit[i] == common;
      const u32 lanes = __ballot_sync(ALL_LANES, is_common), peers = is_common ? lanes : 1U << lane_index();
      const u32 before = __popc(peers & lanes_below());
      const u32 first = atomicAdd(rows.has(i) && !before ? &next[digit[i]] : spare_counter(), __popc(peers));
      stage(i, __shfl_sync(ALL_LANES, first, __ffs(peers) - 1) + before);
    });
  }

  // The order in which a warp's atomics resolve is unspecified, so ballots decide who is first.
  template <bool FULL, class Stage>
  static __device__ __forceinline__ void rank_in_order(const Rows<ITEMS, FULL> &rows, const Digits &digit,
                                                       u32 *next, Stage stage) {
    rows.template batches<1>([&](u32 i) {
      const u32 peers = lanes_with_digit(digit[i], FULL ? ALL_LANES : __ballot_sync(ALL_LANES, rows.has(i)));
      const u32 place = next[digit[i]] + __popc(peers & lanes_below());
      __syncwarp();
      if (peers >> lane_index() == 1) next[digit[i]] = place + 1;
      __syncwarp();
      stage(i, place);
    });
  }
};

// Fetches the tile that a block will want when this round of tiles is done.
template <class S>
__device__ __forceinline__ void prefetch_tile(const WorkOf<S> &work, u32 buffer, Count begin, Count end) {
  begin += Count{work.ahead} * work.tile;
  if (work.ahead && begin < end)
    prefetch(Buffer<S>::of(work, buffer, begin), min(end - begin, Count{work.tile}));
}

} // namespace radixlab::hybrid
