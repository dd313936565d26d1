// The two partitions. The first moves keys to their group of cells, and the second to their cell. Keys alone
// need no stability, so a tile reserves its output with one global atomic per digit.
#pragma once

#include "cuda/block/partition.cuh"
#include "cuda/hybrid/cells/cells.cuh"
#include "cuda/hybrid/cells/maps.cuh"

namespace radixlab::hybrid::cells {

template <class K> using KindOf = Kind<K, NoValue, false>;
template <class K> using Partition = TilePartition<K, NoValue, KindOf<K>::TILE_ITEMS, false>;

// The second partition's tiles are in a list, as they must not straddle two groups.
struct Tile {
  u32 begin;
  u16 count, group;
};

struct Pass {
  u32 digits, shift, mask;
  u32 *cursors; // where the next key of each digit goes; in the second pass, for each group
  LiveCount count;
  u32 tile;
  const Tile *tiles; // null in the first pass
  const u32 *tile_count;
};

template <class K> struct Digit {
  const CellMap<K> &map;
  const Pass &pass;

  template <class Function> __device__ __forceinline__ void visit(Function function) const {
    const u32 shift = pass.shift, mask = pass.mask;
    map.visit([&](auto cell_of) { function([&](K key) { return cell_of(key) >> shift & mask; }); });
  }
};

struct AtomicClaim {
  u32 *cursors;

  __device__ __forceinline__ u32 announce(u32 count) const {
    return count ? atomicAdd(&cursors[threadIdx.x], count) : 0;
  }
  __device__ __forceinline__ Count start(u32 receipt) const { return receipt; }
};

// A block a tile: blocks that loop over tiles take a tenth longer.
template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    partition(Turn turn, const __grid_constant__ Transfer<K, false> move, const CellMap<K> *map,
              const __grid_constant__ Pass pass) {
  turn.wait();
  Tile tile = {};
  if (pass.tiles) {
    const u32 tiles = *pass.tile_count;
    tile = pass.tiles[blockIdx.x];
    if (turn.skipped() || blockIdx.x >= tiles) return;
    prefetch_entry(pass.tiles, blockIdx.x + ENTRIES_AHEAD, tiles);
  } else {
    tile.begin = blockIdx.x * pass.tile;
    tile.count = min(max(pass.count.get(), Count{tile.begin}) - tile.begin, Count{pass.tile});
    if (turn.skipped() || !tile.count) return;
  }
  Partition<K>::run(move, tile.begin, tile.count, pass.count.capacity, pass.digits, Digit<K>{*map, pass},
                    AtomicClaim{pass.cursors + size_t{tile.group} * pass.digits});
}

} // namespace radixlab::hybrid::cells
