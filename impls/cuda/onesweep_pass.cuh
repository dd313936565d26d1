// One pass of onesweep: a block reads a tile, sorts it by an 8-bit digit in shared memory, learns from the
// tiles before it where each digit's run goes, and writes the runs.
#pragma once

#include "cuda/block/scan.cuh"
#include "cuda/device/look_back.cuh"
#include "cuda/digit.cuh"
#include "cuda/warp/packed.cuh"
#include "cuda/warp/rank.cuh"

namespace radixlab::onesweep {

constexpr u32 DIGIT_BITS = 8, BASE = 1 << DIGIT_BITS;
constexpr u32 LOOK_BACK_WINDOW = 1; // with large tiles a running sum is near, and fetching further is waste

// A pass's share of the scratch.
struct PassState {
  u32 number;
  u32 *tickets;            // the counter that numbers the tiles
  const u64 *digit_starts; // the slot of each digit's first key
  u64 *progress;           // look-back words, BASE a tile
};

// Shape gives Key, Value, THREADS, ITEMS (keys a thread) and RESIDENT (blocks a multiprocessor).
template <class Shape> class Tile {
  using K = typename Shape::Key;
  using V = typename Shape::Value;
  static constexpr u32 THREADS = Shape::THREADS, ITEMS = Shape::ITEMS, WARPS = THREADS / WARP;
  static constexpr u32 OWNED = ceil_div(BASE, THREADS); // digits that one thread keeps the books for

public:
  static constexpr u32 SIZE = THREADS * ITEMS;

  struct Storage {
    u32 next[WARPS][BASE]; // each warp's count of a digit, and later its next position for it
    u64 slot_less_position[BASE];
    K keys[SIZE];
    V values[HAS_VALUES<V> ? SIZE : 1];
    BlockScanStorage<u32> scan[OWNED];
    u32 number;
  };

  __device__ Tile(const PassBuffers<K, V> &pass, const DigitPlace &place, const PassState &state)
      : pass(pass), place(place), state(state), shared(*dynamic_shared<Storage>()) {}

  __device__ __forceinline__ void sort() {
    begin();
    __syncthreads();
    number = shared.number;
    filled = min(u64{SIZE}, pass.count - u64{number} * SIZE);
    load(keys, pass.keys, place.padding<K>());
    if constexpr (HAS_VALUES<V>) load(values, pass.values, V{});
    count();
    __syncthreads();
    // The counts are published before the ranking, so that they have arrived when others look back.
    publish_and_scan();
    __syncthreads();
    rank();
    look_back();
    __syncthreads();
    store();
  }

private:
  __device__ __forceinline__ void begin() {
    if (threadIdx.x == 0) shared.number = atomicAdd(state.tickets, 1);
#pragma unroll
    for (u32 row = 0; row < BASE / WARP; row++) shared.next[warp_index()][row * WARP + lane_index()] = 0;
  }

  // A warp holds consecutive rows, each of one key a lane.
  template <class T> __device__ __forceinline__ void load(T (&items)[ITEMS], const T *all, T padding) const {
    const u32 first = warp_index() * WARP * ITEMS + lane_index();
    const T *from = all + u64{number} * SIZE;
    if (filled == SIZE) {
#pragma unroll
      for (u32 item = 0; item < ITEMS; item++) items[item] = __ldg(from + first + item * WARP);
    } else {
#pragma unroll
      for (u32 item = 0; item < ITEMS; item++)
        items[item] = first + item * WARP < filled ? __ldg(from + first + item * WARP) : padding;
    }
  }

  __device__ __forceinline__ void count() {
    place.visit([&](auto digit_of) {
#pragma unroll
      for (u32 item = 0; item < ITEMS; item++) {
        const u32 digit = digit_of(keys[item]);
        digits.set(item, digit);
        atomicAdd(&shared.next[warp_index()][digit], 1);
      }
    });
  }

  __device__ LookBack running_sum(u32 digit) const { return {state.progress + digit, BASE, state.number}; }

  // Turns the counts into positions in the tile: by digit, and within a digit by warp.
  __device__ __forceinline__ void publish_and_scan() {
    u32 earlier = 0;
#pragma unroll
    for (u32 i = 0; i < OWNED; i++) {
      const u32 digit = i * THREADS + threadIdx.x;
      counts[i] = 0;
      if (digit < BASE) {
#pragma unroll
        for (u32 warp = 0; warp < WARPS; warp++) counts[i] += shared.next[warp][digit];
        if (number)
          running_sum(digit).publish_count(number, counts[i]);
        else
          running_sum(digit).publish_sum(0, state.digit_starts[digit] + counts[i]);
      }
      u32 total = 0;
      starts[i] = earlier + block_exclusive_sum(counts[i], shared.scan[i], total);
      earlier += total;
      if (digit >= BASE) continue;
      u32 position = starts[i];
#pragma unroll
      for (u32 warp = 0; warp < WARPS; warp++) {
        const u32 in_warp = shared.next[warp][digit];
        shared.next[warp][digit] = position;
        position += in_warp;
      }
    }
  }

  __device__ __forceinline__ void rank() {
#pragma unroll
    for (u32 item = 0; item < ITEMS; item++) {
      const u32 position = claim_slot<DIGIT_BITS>(shared.next[warp_index()], digits[item]);
      shared.keys[position] = keys[item];
      if constexpr (HAS_VALUES<V>) shared.values[position] = values[item];
    }
  }

  __device__ __forceinline__ void look_back() {
#pragma unroll
    for (u32 i = 0; i < OWNED; i++) {
      const u32 digit = i * THREADS + threadIdx.x;
      if (digit >= BASE) break;
      const LookBack sums = running_sum(digit);
      const u64 slot = number ? sums.sum_before<LOOK_BACK_WINDOW>(number) : state.digit_starts[digit];
      sums.publish_sum(number, slot + counts[i]);
      shared.slot_less_position[digit] = slot - starts[i];
    }
  }

  // Neighbouring threads write neighbouring slots of a run.
  template <class DigitOf> __device__ __forceinline__ void store_row(u32 row, DigitOf digit_of) const {
    const K key = shared.keys[row + threadIdx.x];
    const u64 slot = shared.slot_less_position[digit_of(key)];
    (pass.keys_out + threadIdx.x + slot)[row] = key;
    if constexpr (HAS_VALUES<V>)
      (pass.values_out + threadIdx.x + slot)[row] = shared.values[row + threadIdx.x];
  }

  __device__ __forceinline__ void store() const {
    if (filled < SIZE) {
#pragma unroll 1
      for (u32 row = 0; row + threadIdx.x < filled; row += THREADS) store_row(row, place);
      return;
    }
    place.visit([&](auto digit_of) {
#pragma unroll
      for (u32 item = 0; item < ITEMS; item++) store_row(item * THREADS, digit_of);
    });
  }

  const PassBuffers<K, V> &pass;
  const DigitPlace &place;
  const PassState &state;
  Storage &shared;
  u32 number = 0, filled = 0;
  K keys[ITEMS];
  V values[ITEMS];
  Packed<ITEMS, 8> digits;
  u32 counts[OWNED], starts[OWNED];
};

template <class Shape>
__global__ void __launch_bounds__(Shape::THREADS, Shape::RESIDENT)
    sweep(PassBuffers<typename Shape::Key, typename Shape::Value> pass, DigitPlace place, PassState state) {
  Tile<Shape>(pass, place, state).sort();
}

} // namespace radixlab::onesweep
