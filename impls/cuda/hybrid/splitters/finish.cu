// The splitter route's finish. A block gathers one bucket of the last level, and sorts it as a chunk.
#include "cuda/hybrid/chunk_sort.cuh"
#include "cuda/hybrid/splitters/overfull.cuh"
#include "cuda/hybrid/splitters/steps.cuh"

namespace radixlab::hybrid::splitters {
namespace {

// So many lowest bits that never vary are worth leaving out, although the keys then have to move too.
constexpr u32 TRIMMED_BITS_FROM = 4;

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
__device__ __forceinline__ void prefetch_entries(const Level &level, u32 slot, u32 slots) {
  if (!level.buckets || warp_index() != blockDim.x / WARP - 1) return;
  if (slot + 2 * ENTRIES_AHEAD < slots) prefetch_to_l2(&level.buckets[slot + 2 * ENTRIES_AHEAD]);
  if (slot + ENTRIES_AHEAD < slots) level.pieces(level.buckets[slot + ENTRIES_AHEAD]).prefetch();
}

template <class S, u32 ITEMS>
__global__ void __maxnreg__(ITEMS == SMALL_CHUNK_ITEMS ? MOST_REGISTERS : S::CHUNK_REGISTERS)
    finish_buckets(Turn turn, const __grid_constant__ Move<S> move, const __grid_constant__ Level level,
                   const Finishing finishing) {
  using K = typename S::Key;
  turn.wait();
  if (turn.skipped()) return;
  const Gather<ITEMS> gather(dynamic_shared<u32>() +
                             BucketSort<S, ITEMS>::shared_bytes(blockDim.x) / sizeof(u32));
  const u32 buckets = uniform(finishing.listed ? level.progress->overflow : level.used().buckets);
  for (u32 index = blockIdx.x; index < buckets; index += gridDim.x) {
    const u32 slot = uniform(finishing.listed ? finishing.overflow[index] : index);
    const Bucket bucket = level.bucket(slot);
    const Piece piece = level.pieces(bucket)[threadIdx.x];
    const K any_key = level.progress->any_key;
    const u32 differences = uniform(level.progress->differences), tiles = uniform(bucket.tiles);
    if (!tiles) continue;
    const u32 offset = threadIdx.x * level.tile + piece.start;
    const auto totals = gather.map(offset, piece.length, 0, piece.start);
    if (tiles > blockDim.x || totals.length > blockDim.x * ITEMS) {
      if (finishing.listed || !finishing.overflow)
        sort_overfull(move, level, slot);
      else if (threadIdx.x == 0)
        finishing.overflow[atomicAdd(&level.progress->overflow, 1)] = slot;
      continue;
    }
    if (!totals.length) continue;
    const Count begin = uniform(u64{bucket.group_begin}), to = begin + totals.extra;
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
      if (finishing.keys_ahead && to + finishing.keys_ahead + totals.length <= level.count.capacity)
        prefetch_run<S>(move.from, to + finishing.keys_ahead, totals.length);
      prefetch_entries(level, index, buckets);
    });
  }
}

// Calls function(kind, kernel, shared bytes).
template <class Function> auto with_kernel(const Problem &problem, ChunkBlocks shape, Function function) {
  return problem.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    if (shape.items == SMALL_CHUNK_ITEMS)
      return function(kind, finish_buckets<S, SMALL_CHUNK_ITEMS>,
                      shared_bytes<S, SMALL_CHUNK_ITEMS>(shape.threads));
    return function(kind, finish_buckets<S, S::CHUNK_ITEMS>, shared_bytes<S, S::CHUNK_ITEMS>(shape.threads));
  });
}

} // namespace

size_t finish_shared_bytes(const Problem &problem, ChunkBlocks shape) {
  return with_kernel(problem, shape, [](auto, auto, size_t shared) { return shared; });
}

void add_finish(Plan &plan, const Problem &problem, const Level &level, Finishing finishing, u32 blocks,
                ChunkBlocks shape) {
  with_kernel(problem, shape, [&](auto kind, auto kernel, size_t shared) {
    plan.add(finishing.listed ? "finish_buckets: larger blocks take the buckets that were too full"
                              : "finish_buckets: gathers each bucket, and sorts it in shared memory",
             kernel, {blocks, shape.threads, shared},
             problem.move<decltype(kind)>(problem.spare, problem.result), level, finishing);
  });
}

} // namespace radixlab::hybrid::splitters
