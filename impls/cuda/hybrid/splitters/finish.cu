// The splitter route's finish. A block gathers one bucket of the last level, and sorts it as a chunk.
#include "cuda/hybrid/chunk_sort.cuh"
#include "cuda/hybrid/splitters/overfull.cuh"
#include "cuda/hybrid/splitters/steps.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S, u32 ITEMS> using BucketSort = ChunkSort<S, ITEMS, Gather<ITEMS>>;

template <class S, u32 ITEMS> constexpr size_t shared_bytes(u32 threads) {
  return BucketSort<S, ITEMS>::shared_bytes(threads) + Gather<ITEMS>::shared_bytes(threads);
}

template <class S>
__device__ __forceinline__ void prefetch_run(const PairsOf<S> &pairs, Count begin, u32 count) {
  prefetch(pairs.keys.address(begin), count * pairs.keys.width());
  if (S::STABLE && pairs.values.bytes) prefetch(pairs.values.address(begin), count * pairs.values.bytes);
}

// A block's first two loads are its entry in the list and its pieces, so earlier blocks bring those into L2.
__device__ __forceinline__ void prefetch_entries(const Level &level, u32 parts, u32 slot, u32 slots) {
  const u32 part = blockDim.x / WARP - 1 - warp_index();
  if (!level.buckets || part >= parts) return;
  if (slot + 2 * ENTRIES_AHEAD < slots) prefetch_to_l2(&level.entry(slot + 2 * ENTRIES_AHEAD, part));
  if (slot + ENTRIES_AHEAD < slots) level.pieces(level.entry(slot + ENTRIES_AHEAD, part)).prefetch();
}

// A bucket's pieces in all the parts, one to a thread.
template <bool PARTED> struct BucketPieces {
  Bucket bucket;      // in the first part
  u32 tiles;          // in all of them
  Count result_begin; // of its group
  Piece piece;
  u32 offset; // of the piece, from bucket.group_begin

  __device__ __forceinline__ BucketPieces(const Level &level, u32 slot)
      : bucket(PARTED ? level.entry(slot, 0) : level.bucket(slot, 0)), tiles(bucket.tiles),
        result_begin(bucket.group_begin) {
    Bucket own = bucket;
    u32 tile = threadIdx.x;
#pragma unroll
    for (u32 part = 1; PARTED && part < MOST_PARTS; part++) {
      // No branch comes before this load, so all the parts' loads overlap.
      const Bucket share = level.entry(slot, min(part, level.parts.count - 1));
      const bool exists = part < level.parts.count;
      if (exists && threadIdx.x >= tiles) own = share, tile = threadIdx.x - tiles;
      tiles += exists ? share.tiles : 0;
      result_begin += exists ? share.group_begin - level.parts.begin(part) : 0;
    }
    piece = level.pieces(own)[tile];
    offset = static_cast<u32>(own.group_begin - bucket.group_begin) + tile * level.tile + piece.start;
  }
};

// PARTED is a kernel of its own, so that other sorts load only one list entry for a bucket.
template <class S, u32 ITEMS, bool PARTED = false>
__global__ void __maxnreg__(ITEMS == SMALL_CHUNK_ITEMS ? MOST_REGISTERS : S::CHUNK_REGISTERS)
    finish_buckets(const __grid_constant__ Move<S> move, const __grid_constant__ Level level,
                   const Finishing finishing, Gate gate) {
  using K = typename S::Key;
  wait_for_previous_kernel();
  if (gate.closed()) return;
  const Gather<ITEMS> gather(dynamic_shared<u32>() +
                             BucketSort<S, ITEMS>::shared_bytes(blockDim.x) / sizeof(u32));
  const u32 buckets = uniform(finishing.listed ? level.progress->overflow : level.used().buckets);
  for (u32 index = blockIdx.x; index < buckets; index += gridDim.x) {
    const u32 slot = uniform(finishing.listed ? finishing.overflow[index] : index);
    const BucketPieces<PARTED> source(level, slot);
    const Bucket &bucket = source.bucket;
    const K any_key = level.progress->any_key;
    const u32 differences = uniform(level.progress->differences), tiles = uniform(source.tiles);
    if (!tiles) continue;
    const Piece piece = source.piece;
    const u32 offset = source.offset;
    const auto totals = gather.map(offset, piece.length, 0, piece.start);
    if (tiles > blockDim.x || totals.length > blockDim.x * ITEMS) {
      if (finishing.listed || !finishing.overflow)
        sort_overfull(move, level, slot);
      else if (threadIdx.x == 0)
        finishing.overflow[atomicAdd(&level.progress->overflow, 1)] = slot;
      continue;
    }
    if (!totals.length) continue;
    const Count begin = uniform(u64{bucket.group_begin}),
                to = (PARTED ? uniform(u64{source.result_begin}) : begin) + totals.extra;
    const ValueArray &values = move.from.values;
    if (S::STABLE) prefetch_piece(values.address(begin + offset), piece.length * values.bytes);
    const Bounds<K> bounds = {uniform(static_cast<K>(bucket.bounds.low)),
                              uniform(static_cast<K>(bucket.bounds.high))};
    // Floats that were once narrower share their lowest bits, which would leave most of the sort's bins
    // empty.
    const u32 shared_bits = S::STABLE ? __ffs(differences | TIES_MAY_DIFFER) - 1 : 0;
    const bool trims = S::STABLE && move.code.ignores_constant_bits() &&
                       shared_bits >= move.code.begin_bit + TRIMMED_BITS_FROM;
    const Coder<S> code = trims ? move.code.from_bit(shared_bits) : move.code;
    const bool whole = !S::STABLE || !(trims || differences & TIES_MAY_DIFFER);
    BucketSort<S, ITEMS>(move, code, gather, begin, to, totals.length).sort({whole, any_key, bounds}, [&] {
      if (finishing.listed) return;
      if (!PARTED && finishing.keys_ahead &&
          to + finishing.keys_ahead + totals.length <= level.count.capacity)
        prefetch_run<S>(move.from, to + finishing.keys_ahead, totals.length);
      prefetch_entries(level, PARTED ? level.parts.count : 1, index, buckets);
    });
  }
}

// Calls function(kind, kernel, shared bytes).
template <class Function>
auto with_kernel(const Call &call, ChunkBlocks shape, bool parted, Function function) {
  return call.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    if (shape.items == SMALL_CHUNK_ITEMS)
      return function(kind, finish_buckets<S, SMALL_CHUNK_ITEMS>,
                      shared_bytes<S, SMALL_CHUNK_ITEMS>(shape.threads));
    if constexpr (S::STABLE)
      if (parted)
        return function(kind, finish_buckets<S, S::CHUNK_ITEMS, true>,
                        shared_bytes<S, S::CHUNK_ITEMS>(shape.threads));
    return function(kind, finish_buckets<S, S::CHUNK_ITEMS>, shared_bytes<S, S::CHUNK_ITEMS>(shape.threads));
  });
}

} // namespace

size_t finish_shared_bytes(const Call &call, ChunkBlocks shape) {
  return with_kernel(call, shape, false, [](auto, auto, size_t shared) { return shared; });
}

void enqueue_finish(Call &call, const Level &level, Finishing finishing, u32 blocks, ChunkBlocks shape,
                    Gate gate) {
  with_kernel(call, shape, level.parts.count > 1, [&](auto kind, auto kernel, size_t shared) {
    call.queue.add(kernel, blocks, shape.threads, shared,
                   call.move<decltype(kind)>(Buffer::SPARE, Buffer::RESULT), level, finishing, gate);
  });
}

} // namespace radixlab::hybrid::splitters
