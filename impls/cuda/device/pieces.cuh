// The keys of one digit in tiles that were each counted, or grouped, by digit: one piece in every tile.
#pragma once

#include "cuda/block/scan.cuh"
#include "cuda/ptx.cuh"

namespace radixlab {

struct Piece {
  u32 start, length; // within its tile
};

// Where each digit starts in each tile. A digit's row has an entry for every tile, and one more row follows
// the last digit's, so that a piece ends where the next row's starts.
struct StartTable {
  u16 *entries;
  u32 tiles;

  static constexpr size_t entries_for(u32 digits, size_t tiles) { return (digits + 1) * tiles; }

  __device__ __forceinline__ u16 *at(u32 digit, u32 tile) const {
    return entries + size_t{digit} * tiles + tile;
  }

  // Thread d brings the start of digit d.
  __device__ __forceinline__ void record(u32 tile, u32 digits, u32 start, u32 keys) const {
    if (threadIdx.x <= digits) *at(threadIdx.x, tile) = threadIdx.x < digits ? start : keys;
  }
};

class Pieces {
public:
  __device__ __forceinline__ Pieces(const StartTable &table, u32 digit, u32 first_tile, u32 tiles)
      : starts(table.at(digit, first_tile)), stride(table.tiles), tiles(tiles) {}

  // Past the last tile it is empty.
  __device__ __forceinline__ Piece operator[](u32 tile) const {
    if (tile >= tiles) return {};
    return {starts[tile], static_cast<u32>(starts[stride + tile] - starts[tile])};
  }

  // One warp asks L2 for the first thousand pieces' entries.
  __device__ __forceinline__ void prefetch() const {
    constexpr u32 LINE = 128 / sizeof(u16);
    const u32 tile = lane_index() / 2 * LINE;
    if (tiles && tile < tiles + LINE - 1)
      prefetch_to_l2(starts + lane_index() % 2 * stride + min(tile, tiles - 1));
  }

  struct Sums {
    Count lower; // keys of lower digits
    Count keys;
    Count before_warp; // keys in the tiles before this warp's
  };

  // The block shares the tiles out in runs, one to a warp.
  __device__ __forceinline__ u32 tiles_per_warp() const { return ceil_div(tiles, blockDim.x / WARP); }

  // The whole block calls this. It holds barriers, and needs one more before its next call.
  __device__ __forceinline__ Sums add_up() const {
    __shared__ BlockScanStorage<Count> storage[2];
    const u32 first = warp_index() * tiles_per_warp(), end = min(first + tiles_per_warp(), tiles);
    Count lower = 0, keys = 0;
#pragma unroll 8
    for (u32 tile = first + lane_index(); tile < end; tile += WARP) {
      lower += starts[tile], keys += starts[stride + tile];
    }
    keys -= lower;
    Sums sums = {block_reduce(lower, Sum{}, Count{0}, storage[0]), 0, 0};
    sums.before_warp = __shfl_sync(ALL_LANES, block_exclusive_sum(keys, storage[1], sums.keys), 0);
    return sums;
  }

  // Calls function(tile, piece, `before` plus the keys in this warp's earlier tiles). A warp's lanes call it
  // together, so some bring an empty piece and a tile of NO_TILE.
  static constexpr u32 NO_TILE = ~0U;
  template <class Function> __device__ __forceinline__ void walk(Count before, Function function) const {
    const u32 first = warp_index() * tiles_per_warp(), end = min(first + tiles_per_warp(), tiles);
#pragma unroll 1
    for (u32 row = first; row < end; row += WARP) {
      const u32 tile = row + lane_index() < end ? row + lane_index() : NO_TILE;
      const Piece piece = (*this)[tile];
      const u32 through = warp_inclusive_sum(piece.length);
      function(tile, piece, before + through - piece.length);
      before += __shfl_sync(ALL_LANES, through, WARP - 1);
    }
  }

private:
  const u16 *starts;
  u32 stride, tiles;
};

} // namespace radixlab
