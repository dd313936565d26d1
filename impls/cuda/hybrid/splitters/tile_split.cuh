// A level's work on one tile. A block reads it, groups it by bucket in shared memory, writes it back as one
// run, and records where each bucket starts in it.
//
// These are no quicker on an H100: blocks that loop over tiles, prefetching the next tile, evict-first loads,
// and running the tiles of neighbouring groups side by side.
#pragma once

#include "cuda/block/gather.cuh"
#include "cuda/block/tile_rank.cuh"
#include "cuda/hybrid/splitters/tile_parts.cuh"

namespace radixlab::hybrid::splitters {

template <class S> class TileSplit {
  using K = typename S::Key;
  using V = typename S::Value;
  using Keys = typename S::Keys;
  static constexpr u32 ITEMS = S::SPLIT_ITEMS;
  using Ranks = TileRank<ITEMS>;
  using Output = TileOutput<S, ITEMS>;
  using Splitters = TileSplitters<K, TILE_DIGIT_BITS>;
  static constexpr bool DRIFTS = std::is_same_v<V, i16>;

public:
  static constexpr size_t shared_bytes(u32 threads) {
    return Output::shared_bytes(threads) +
           std::max(Ranks::shared_bytes(threads, S::STABLE), Gather<ITEMS>::shared_bytes(threads));
  }

  __device__ __forceinline__ explicit TileSplit(u32 count) : count(count), rows(Rows<ITEMS>::even(count)) {}

  __device__ __forceinline__ void load(const PairsOf<Keys> &from, const Tile &tile) {
    const Count begin = tile.group_begin + tile.position;
    with_rows<ITEMS>(count, [&](auto rows) {
      from.keys.visit(begin, [&](auto *keys) { rows.load(key, keys); });
      if constexpr (S::PAIRS && !DRIFTS) rows.load_values(value, from.values, begin, tile.position);
    });
  }

  static __device__ __forceinline__ Pieces pieces_of(const Level &previous, const Tile &tile) {
    return {previous.starts, tile.digit, tile.source_tile + tile.first_piece,
            tile.last_piece + 1 - tile.first_piece};
  }

  template <bool FROM_DRIFTS>
  __device__ __forceinline__ void gather(const PairsOf<Keys> &from, const Level &previous, const Tile &tile) {
    using Stored = std::conditional_t<FROM_DRIFTS, i16, V>;
    const Gather<ITEMS> gather(counters());
    const Pieces pieces = pieces_of(previous, tile);
    const auto map = [&](u32 first, u32 filled) {
      const Piece piece = pieces[first + threadIdx.x];
      const u32 skip = first + threadIdx.x ? 0 : tile.skip;
      return gather.map(threadIdx.x * previous.tile + piece.start + skip, piece.length - skip, filled).length;
    };
    const Count skipped = Count{tile.first_piece} * previous.tile,
                begin = uniform(u64{tile.source_begin + skipped});
    const Stored *values = nullptr;
    if constexpr (S::PAIRS)
      values =
          from.values.template as<Stored>(uniform(u64{tile.source_begin * previous.value_stretch + skipped}));
    const auto value_of = [&](Stored stored, [[maybe_unused]] u32 offset) -> V {
      if constexpr (FROM_DRIFTS)
        return static_cast<V>(begin) + offset + stored;
      else
        return stored;
    };
    if (uniform(tile.last_piece - tile.first_piece) < blockDim.x) {
      map(0, 0);
      const u32 first = gather.first_offset();
      from.keys.visit(begin, [&](auto *keys) {
        gather.each(rows, [&](u32 i, u32 offset) {
          if (!rows.has(i)) offset = first;
          key[i] = as_loaded(load_with_neighbours(keys + offset));
          if constexpr (S::PAIRS) value[i] = value_of(load_with_neighbours(values + offset), offset);
        });
      });
    } else {
      // More pieces than threads take several rounds. Those meet in shared memory, to spare the registers.
      K *const staged_keys = dynamic_shared<K>();
      V *const staged_values = reinterpret_cast<V *>(staged_keys + blockDim.x * ITEMS);
      for (u32 filled = 0, first = 0; filled < count; first += blockDim.x) {
        const u32 found = map(first, filled);
        gather.each(rows, [&](u32 i, u32 offset) {
          const u32 place = rows.first + i * WARP;
          if (!rows.has(i) || place - filled >= found) return;
          const Count at = Count{first} * previous.tile + offset;
          staged_keys[place] = from.keys[begin + at];
          if constexpr (S::PAIRS) staged_values[place] = value_of(values[at], at);
        });
        filled += found;
        __syncthreads();
      }
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) {
        key[i] = staged_keys[rows.first + i * WARP];
        if constexpr (S::PAIRS) value[i] = staged_values[rows.first + i * WARP];
      }
    }
  }

  __device__ __forceinline__ bool ties_may_differ(const Coder<Keys> &code_of, Progress &progress) const {
    return splitters::ties_may_differ<S>(key, rows, code_of, progress);
  }

  // The tiles keep their order, so equal keys that nothing tells apart may change places within one.
  __device__ __forceinline__ void split(const Move<Keys> &move, const Level &level, const Tile &tile,
                                        u32 slot, const Splitter<K> &splitter, bool ties_may_differ) const {
    Ranks(counters(), tile.buckets, S::STABLE).clear();
    __shared__ K tree[Splitters::shared_bytes(MOST_DIGITS) / sizeof(K)];
    const Splitters splitters(tree, MOST_DIGITS, {splitter}, tile.buckets, tile.position, count);
    if (S::PAIRS || (S::STABLE && ties_may_differ))
      group<true>(move, level, tile, slot, splitters);
    else
      group<false>(move, level, tile, slot, splitters);
  }

private:
  template <bool STABLE>
  __device__ __forceinline__ void group(const Move<Keys> &move, const Level &level, const Tile &tile,
                                        u32 slot, const Splitters &splitters) const {
    const Ranks ranks(counters(), tile.buckets, STABLE);
    with_rows<ITEMS>(count, [&](auto rows) {
      const auto bucket = ranks.count(rows, [&](u32 batch, u32(&found)[4]) {
        K code[4] = {key[batch], key[batch + 1], key[batch + 2], key[batch + 3]};
        move.code.unshift(code);
        splitters.four(code, rows.first + batch * WARP, found);
      });
      __syncthreads();
      const auto counted = [&](u32 keys) { level.add_keys(tile.first_bucket + threadIdx.x, keys); };
      level.starts.record(slot, tile.buckets, ranks.scan(count, counted), count);
      __syncthreads();
      const Output output(move.to, level, tile);
      ranks.rank(rows, bucket, [&](u32 i, u32 place) {
        if (!rows.has(i)) return;
        output.keys[place] = key[i];
        if constexpr (DRIFTS)
          output.values[place] = static_cast<i16>(rows.first + i * WARP - place);
        else if constexpr (S::PAIRS)
          output.values[place] = value[i];
      });
      output.write(count);
      wait_for_copies();
    });
  }

  u32 count;
  Rows<ITEMS> rows;
  K key[ITEMS];
  V value[ITEMS];

  static __device__ __forceinline__ u32 *counters() {
    return dynamic_shared<u32>() + Output::shared_bytes(blockDim.x) / sizeof(u32);
  }
};

} // namespace radixlab::hybrid::splitters
