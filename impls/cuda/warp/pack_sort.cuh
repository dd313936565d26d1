// One warp stably sorts a pack: segments with up to 32 * ITEMS keys in all.
//
// Whatever the keys' width, it sorts 32-bit words: a key's group, then the highest bits that differ within a
// group, then its position. At first the groups are the segments. Keys that tie in the bits which fitted form
// the next round's groups, but usually there are so few that swapping neighbours finishes them.
#pragma once

#include "cuda/arrays.cuh"
#include "cuda/bits.cuh"
#include "cuda/ptx.cuh"
#include "cuda/warp/bitonic.cuh"

namespace radixlab {

template <u32 ITEMS> class PackSort {
public:
  static constexpr u32 CAPACITY = WARP * ITEMS;

  // For one warp, whose keys and values are at most this wide.
  static __host__ __device__ constexpr u32 shared_bytes(u32 widest) {
    return ORIGIN_BYTES + (CAPACITY + ITEMS) * widest;
  }

  __device__ __forceinline__ PackSort(void *shared, u32 count)
      : origin(static_cast<u16 *>(shared)), count(count) {}

  // The steps are load(keys), sort() and store(keys). Then values move as their keys did, by load() or
  // number() and another store(). pack_map.cuh has the kinds of `places`.
  template <class Stored, class Places>
  __device__ __forceinline__ void load(const Stored *from, const Places &places) const {
    const int left = static_cast<int>(count - lane_index());
    Stored item[ITEMS];
    places.template each<ITEMS>(
        from, [&](u32 i, const Stored *at) { item[i] = static_cast<int>(i * WARP) < left ? *at : Stored{}; });
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      stage<decltype(as_loaded(item[0]))>()[padded(i * WARP) + lane_index()] = as_loaded(item[i]);
    __syncwarp();
  }

  // In place of load(): gives each item its position within its segment, as a u32.
  __device__ __forceinline__ void number(u32 heads) const {
    const u32 first = lane_index() * ITEMS, earlier = __ballot_sync(ALL_LANES, heads) & lanes_below();
    const u32 start = __shfl_sync(ALL_LANES, first + bit_width(heads) - 1, max(bit_width(earlier), 1U) - 1);
    u32 position = earlier ? first - start : first;
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      if (heads & 1U << i) position = 0;
      stage<u32>()[padded(first) + i] = position++;
    }
    __syncwarp();
  }

  // T is the type that was loaded.
  template <class T, class Stored, class Places>
  __device__ __forceinline__ void store(Stored *to, const Places &places) const {
    const int left = static_cast<int>(count - lane_index());
    T item[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++)
      item[i] = opaque(stage<T>()[origin[origin_slot(i * WARP) + lane_index()]]);
    places.template each<ITEMS>(to, [&](u32 i, Stored *at) {
      if (static_cast<int>(i * WARP) < left) *at = as_stored<Stored>(item[i]);
    });
    __syncwarp();
  }

  // Bit i of `heads` says that a segment starts at position lane * ITEMS + i. encode(keys) turns a lane's
  // keys into the numbers that they sort by.
  template <class K, class Encode> __device__ __forceinline__ void sort(u32 heads, Encode encode) const {
    // The positions past the end hold equal keys, and are one more group.
    const u32 first = lane_index() * ITEMS, present = min(count - min(count, first), ITEMS);
    const u32 absent = static_cast<u32>(~u64{0} << present) & ALL_ITEMS;
    heads = (heads & ~absent) | (count >= first ? absent & -absent : 0) | (lane_index() == 0);

    u32 word[ITEMS];
    K code[ITEMS];
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) word[i] = first + i, code[i] = stage<K>()[padded(first) + i];
    encode(code);
    for (;;) {
      const bool whole_codes = make_words(word, code, heads);
      warp_sort(word, heads | absent);
      if (whole_codes) break;
      heads |= changes(word);
      if (__all_sync(ALL_LANES, (heads | absent) == ALL_ITEMS)) break;
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) code[i] = stage<K>()[padded(word[i] % CAPACITY)];
      encode(code);
      if (swap_neighbours(word, code, heads)) break;
    }
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) origin[origin_slot(first) + i] = padded(word[i] % CAPACITY);
    __syncwarp();
  }

private:
  static constexpr u32 ALL_ITEMS = ~0U >> (32 - ITEMS);
  static constexpr u32 ORIGIN_BYTES = round_up<u32>((CAPACITY + ITEMS) * sizeof(u16), 16);
  // Swapping gives up after about a network's cost, or at once if more than this share of the keys fall.
  static constexpr u32 SWAP_ROUNDS = 5, SWAP_SHARE = 4;

  u16 *origin; // for each output, its place in the stage
  u32 count;

  template <class T> __device__ __forceinline__ T *stage() const {
    return reinterpret_cast<T *>(origin + ORIGIN_BYTES / sizeof(u16));
  }

  // One spare word in 33 lets lanes reach both rows and their own runs without bank conflicts.
  static __device__ __forceinline__ u32 padded(u32 position) { return position + position / 32; }
  static __device__ __forceinline__ u32 origin_slot(u32 position) { return position + position / 64 * 2; }

  // Calls function(i, the item before, item i).
  template <class T, class Function>
  static __device__ __forceinline__ void each_step(const T (&item)[ITEMS], Function function) {
    function(0, __shfl_up_sync(ALL_LANES, item[ITEMS - 1], 1), item[0]);
#pragma unroll
    for (u32 i = 1; i < ITEMS; i++) function(i, item[i - 1], item[i]);
  }

  // Keeps the words' positions. Returns whether all the bits that matter fitted.
  template <class K>
  static __device__ __forceinline__ bool make_words(u32 (&word)[ITEMS], const K (&code)[ITEMS], u32 heads) {
    K differing = 0;
    each_step(code, [&](u32 i, K before, K mine) {
      if (!(heads & 1U << i)) differing |= before ^ mine;
    });
    const u32 own_groups = __popc(heads), groups_so_far = warp_inclusive_sum(own_groups);
    const u32 group_bits = max(bit_width(__shfl_sync(ALL_LANES, groups_so_far, WARP - 1) - 1), 1U);
    const u32 group_unit = 1U << (32 - group_bits), window = group_unit - CAPACITY;
    const u32 width = warp_reduce(bit_width(differing), Max{}), room = __popc(window);
    const u32 dropped = max(width, room) - room;
    u32 group = (groups_so_far - own_groups - 1) * group_unit;
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) {
      if (heads & 1U << i) group += group_unit;
      word[i] = (static_cast<u32>(code[i] >> dropped) * CAPACITY & window) | group | word[i] % CAPACITY;
    }
    return !__any_sync(ALL_LANES, (differing & ((K{1} << dropped) - 1)) != 0);
  }

  // A bit for each word that differs from the one before in more than its position.
  static __device__ __forceinline__ u32 changes(const u32 (&word)[ITEMS]) {
    u32 found = 0;
    each_step(word, [&](u32 i, u32 before, u32 mine) {
      if ((before ^ mine) >= CAPACITY) found |= 1U << i;
    });
    return found;
  }

  // Odd-even transposition within groups, which is stable. Returns whether the codes are now in order.
  template <class K>
  static __device__ __forceinline__ bool swap_neighbours(u32 (&word)[ITEMS], K (&code)[ITEMS], u32 heads) {
    const auto order = [&](u32 i) {
      const K a = code[i - 1], b = code[i];
      const u32 x = word[i - 1], y = word[i];
      const bool swap = !(heads & 1U << i) && b < a;
      code[i - 1] = swap ? b : a, code[i] = swap ? a : b;
      word[i - 1] = swap ? y : x, word[i] = swap ? x : y;
    };
#pragma unroll 1
    for (u32 round = 0;; round++) {
      u32 falls = 0;
      each_step(code, [&](u32 i, K before, K mine) {
        if (!(heads & 1U << i) && mine < before) falls++;
      });
      falls = warp_reduce(falls, Sum{});
      if (!falls || falls > CAPACITY / SWAP_SHARE || round == SWAP_ROUNDS) return !falls;
#pragma unroll
      for (u32 i = 1; i < ITEMS; i += 2) order(i);
#pragma unroll
      for (u32 i = 2; i < ITEMS; i += 2) order(i);
      order_across_lanes(word, code, heads);
    }
  }

  template <class K>
  static __device__ __forceinline__ void order_across_lanes(u32 (&word)[ITEMS], K (&code)[ITEMS], u32 heads) {
    const K code_before = __shfl_up_sync(ALL_LANES, code[ITEMS - 1], 1);
    const bool falls = !(heads & 1) && code[0] < code_before;
    const u32 falling_lanes = __ballot_sync(ALL_LANES, falls);
    if (!falling_lanes) return;
    const K code_after = __shfl_down_sync(ALL_LANES, code[0], 1);
    const u32 word_before = __shfl_up_sync(ALL_LANES, word[ITEMS - 1], 1);
    const u32 word_after = __shfl_down_sync(ALL_LANES, word[0], 1);
    if (falls) code[0] = code_before, word[0] = word_before;
    if (falling_lanes >> lane_index() & 2) code[ITEMS - 1] = code_after, word[ITEMS - 1] = word_after;
  }
};

} // namespace radixlab
