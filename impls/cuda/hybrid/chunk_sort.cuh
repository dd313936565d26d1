// The last step of most routes: a block sorts one chunk of keys in shared memory, and writes it with its
// values to the result.
#pragma once

#include "cuda/block/gather.cuh"
#include "cuda/block/stable_sort.cuh"
#include "cuda/hybrid/coder.cuh"

namespace radixlab::hybrid {

// What a route may know of a chunk before it is read.
template <class K> struct Foreknowledge {
  bool whole; // no two keys tie and yet differ
  K any_key;
  Bounds<K> bounds; // on the unshifted codes; unknown if they are the wrong way round
};

// Source is Gather or NoGather.
template <class S, u32 ITEMS, class Source> class ChunkSort {
  using K = typename S::Key;
  // A stable sort's words may have to hold a whole code and its position.
  using Sorter = BlockSort<std::conditional_t<S::STABLE, u64, K>, ITEMS>;
  using Words = StableSort<K, ITEMS>;
  using Origins = Packed<ITEMS, 16>;
  static constexpr bool GATHERS = !std::is_same_v<Source, NoGather>;
  static constexpr bool MAY_LOAD_EARLY = GATHERS && S::STABLE && sizeof(K) == sizeof(u32);
  struct Written {
    bool keys, values;
  };

public:
  static __host__ __device__ constexpr size_t shared_bytes(u32 threads) {
    return Sorter::shared_bytes(threads);
  }

  // Whether the values come in with the keys, and wait in the shared memory that short words leave. That
  // saves gathering twice.
  static __device__ __forceinline__ bool loads_values_early(const Move<S> &move) {
    return MAY_LOAD_EARLY && move.from.keys.width() == sizeof(u32) && move.from.values.bytes == sizeof(u32);
  }

  // The source's offsets count from `from_begin`.
  __device__ __forceinline__ ChunkSort(const Move<S> &move, const Coder<S> &code_of, const Source &source,
                                       Count from_begin, Count to_begin, u32 count)
      : move(move), code_of(code_of), source(source), from_begin(from_begin), to_begin(to_begin),
        count(count), rows(Rows<ITEMS>::afresh(count)) {}

  // Calls loaded() once the keys are in.
  template <class Function> __device__ __forceinline__ void sort(Function loaded) const {
    K code[ITEMS];
    load(code);
    bool whole = true;
    if constexpr (S::STABLE) whole = !__syncthreads_or(code_of.ties_may_differ(code, rows, first_key()));
    encode_all(code, whole);
    const Bounds<K> bounds = bounds_of(code);
    loaded();
    Origins origin = {};
    write_rest(sort_codes(code, bounds, whole, origin), origin);
  }

  template <class Function>
  __device__ __forceinline__ void sort(const Foreknowledge<K> &known, Function loading) const {
    Origins origin = {};
    Written written = {};
    if (known.bounds.low == known.bounds.high) {
      written = leave_in_order(known.whole, origin);
    } else {
      K code[ITEMS];
      load(code);
      __syncthreads();
      loading();
      encode_all(code, known.whole);
      const Bounds<K> bounds = known.bounds.low > known.bounds.high ? bounds_of(code) : code_bounds(known);
      written = sort_codes(code, bounds, known.whole, origin);
    }
    write_rest(written, origin);
  }

private:
  const Move<S> &move;
  const Coder<S> &code_of;
  Source source;
  Count from_begin, to_begin;
  u32 count;
  Rows<ITEMS> rows;

  __device__ __forceinline__ bool pairs() const { return S::STABLE && move.from.values.bytes; }
  __device__ __forceinline__ K first_key() const {
    return move.from.keys[from_begin + source.first_offset()];
  }
  // Whole keys are never narrow.
  __device__ __forceinline__ K *whole_keys(const KeysOf<S> &keys, Count begin) const {
    return static_cast<K *>(keys.at) + begin;
  }

  __device__ __forceinline__ void load(K (&key)[ITEMS]) const {
    if (!loads_values_early(move))
      move.from.keys.visit(from_begin, [&](auto *keys) { source.load_repeating(rows, key, keys); });
    else if constexpr (MAY_LOAD_EARLY)
      source.load_pairs(rows, key, whole_keys(move.from.keys, from_begin), Words::unused(),
                        move.from.values.template as<u32>(from_begin));
    Sorter::clear();
  }

  static __device__ __forceinline__ Bounds<K> bounds_of(const K (&code)[ITEMS]) {
    const Bounds<K> bounds = block_bounds(code);
    return sizeof(K) == 8 ? Bounds<K>{uniform(bounds.low), uniform(bounds.high)} : bounds;
  }

  __device__ __forceinline__ Bounds<K> code_bounds(const Foreknowledge<K> &known) const {
    const Bounds<K> &bounds = known.bounds;
    if (!S::STABLE) return bounds;
    if (!known.whole) return {bounds.low >> code_of.begin_bit, bounds.high >> code_of.begin_bit};
    const K below = (K{1} << code_of.begin_bit) - 1;
    const K above = encode(code_of.order, known.any_key) & ~(code_of.mask << code_of.begin_bit | below);
    return {above | bounds.low, above | bounds.high | below};
  }

  __device__ __forceinline__ void encode_all(K (&key)[ITEMS], bool whole) const {
    if (S::STABLE && whole && !code_of.order.negative) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) key[i] ^= static_cast<K>(code_of.order.flip);
    } else if (whole) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) key[i] = encode(code_of.order, key[i]);
    } else {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) key[i] = code_of(key[i]);
    }
  }

  __device__ __forceinline__ Written leave_in_order(bool whole, Origins &origin) const {
#pragma unroll
    for (u32 i = 0; i < ITEMS; i++) origin.set(i, rows.first + i * WARP);
    const K key = first_key();
    if (whole && move.writes_keys) rows.write(whole_keys(move.to.keys, to_begin), [&](u32) { return key; });
    __syncthreads(); // the caller may map its next chunk at once
    return {whole, false};
  }

  __device__ __forceinline__ Written sort_codes(const K (&code)[ITEMS], Bounds<K> bounds, bool whole,
                                                Origins &origin) const {
    if constexpr (S::STABLE) {
      return sort_stably(code, bounds, whole, origin);
    } else if (sizeof(K) == 8 && bit_width(bounds.high - bounds.low) <= 32) {
      u32 word[ITEMS]; // these take a third of the instructions
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) word[i] = opaque(static_cast<u32>(code[i] - bounds.low));
      using Short = BlockSort<u32, ITEMS>;
      Short::sort(word, rows, count, {0, static_cast<u32>(bounds.high - bounds.low)});
      write_keys([&](u32 i) -> K { return bounds.low + (Short::stage() + rows.first)[i * WARP]; });
    } else {
      Sorter::sort(code, rows, count, bounds);
      write_keys([&](u32 i) { return (Sorter::stage() + rows.first)[i * WARP]; });
    }
    return {true, false};
  }

  // Where the codes are `whole` keys, keys are written from them and, without values, need no positions.
  __device__ __forceinline__ Written sort_stably(const K (&code)[ITEMS], Bounds<K> bounds, bool whole,
                                                 Origins &origin) const {
    Words words(bounds, whole && !pairs() ? 0 : bit_width(count - 1));
    words.sort(code, rows, count, [&](const Rows<ITEMS> &rows, K(&again)[ITEMS]) {
      source.load(rows, again, whole_keys(move.from.keys, from_begin));
      encode_all(again, whole);
    });
    const Written written = {whole && words.keeps_codes(),
                             loads_values_early(move) && !words.has_long_words()};
    const auto place = [&](u32 i) { return rows.first + i * WARP; };
    if (written.keys && move.writes_keys)
      words.with_codes([&](auto code_at) { write_keys([&](u32 i) { return code_at(place(i)); }); });
    if (written.values)
      move.to.values.visit(to_begin, [&](auto *to) {
        rows.write(to, [&](u32 i) { return Words::unused()[min(words.origin(place(i)), count - 1)]; });
      });
    if ((!written.keys || (pairs() && !written.values)) && rows.warp_has(0)) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) origin.set(i, rows.has(i) ? words.origin(place(i)) : 0);
    }
    return written;
  }

  template <class CodeAt> __device__ __forceinline__ void write_keys(CodeAt code_at) const {
    K *to = whole_keys(move.to.keys, to_begin);
    if (code_of.order.negative)
      rows.write(to, [&](u32 i) { return decode(code_of.order, code_at(i)); });
    else
      rows.write(to, [&](u32 i) { return code_at(i) ^ static_cast<K>(code_of.order.flip); });
  }

  // What did not come from the codes goes through shared memory, so that global memory sees only whole rows.
  __device__ __forceinline__ void write_rest(Written written, const Origins &origin) const {
    if constexpr (S::STABLE) {
      if (!written.keys && move.writes_keys) {
        const K *keys = stage<K>([&](auto &item) {
          move.from.keys.visit(from_begin, [&](auto *from) { source.load(rows, item, from); });
        });
        move.to.keys.visit(to_begin,
                           [&](auto *to) { rows.write(to, [&](u32 i) { return keys[origin[i]]; }); });
      }
      const ValueArray &from = move.from.values, &to = move.to.values;
      if (!pairs() || written.values) return;
      if (!GATHERS && !from.at) {
        to.visit(to_begin, [&](auto *typed) { rows.write(typed, [&](u32 i) { return origin[i]; }); });
      } else if (from.bytes == sizeof(u32)) {
        const u32 *values =
            stage<u32>([&](auto &item) { source.load(rows, item, from.as<u32>(from_begin)); });
        to.visit(to_begin, [&](auto *typed) { rows.write(typed, [&](u32 i) { return values[origin[i]]; }); });
      } else {
        const u64 *values =
            stage<u64>([&](auto &item) { source.load(rows, item, from.as<u64>(from_begin)); });
        rows.write(to.as<u64>(to_begin), [&](u32 i) { return values[origin[i]]; });
      }
    }
  }

  template <class T, class Load> __device__ __forceinline__ const T *stage(Load load) const {
    T *staged = reinterpret_cast<T *>(Sorter::stage());
    T item[ITEMS];
    load(item);
    __syncthreads();
    rows.store(staged, item);
    __syncthreads();
    return staged;
  }
};

} // namespace radixlab::hybrid
