// The splitter route's finish. A block gathers one bucket of the last level, and sorts it as a chunk.
// Fewer samples with more overfull buckets are no quicker, nor are larger blocks.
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

// Shares the buckets of more than so many keys evenly among the blocks. A team of blocks has a run of slots
// at a time, one for each thread, and its members take turns with the buckets in it.
class LargeBuckets {
public:
  static constexpr u32 NONE = ~0U;

  __device__ __forceinline__ explicit LargeBuckets(u32 slots)
      : teams(max(min(ceil_div(slots, blockDim.x), gridDim.x), 1U)), run(blockIdx.x % teams),
        turn(blockIdx.x / teams) {}

  // The slot of this block's next. Holds barriers.
  __device__ __forceinline__ u32 next(const u32 *sizes, u32 slots, u32 keys) {
    __shared__ BlockScanStorage<u32> storage;
    __shared__ u32 chosen;
    for (; run * blockDim.x < slots; run += teams, turn = blockIdx.x / teams) {
      const u32 slot = run * blockDim.x + threadIdx.x;
      const bool large = slot < slots && sizes[slot] > keys;
      const bool mine = block_exclusive_sum<u32>(large, storage) == turn && large;
      if (mine) chosen = slot;
      if (!__syncthreads_or(mine)) continue;
      turn += ceil_div(gridDim.x - blockIdx.x % teams, teams);
      return chosen;
    }
    return NONE;
  }

private:
  u32 teams, run, turn;
};

template <class S, u32 ITEMS>
__device__ __forceinline__ void finish_bucket(const Move<S> &move, const Level &level,
                                              const Finishing &finishing, u32 slot, u32 slots) {
  using K = typename S::Key;
  using Sort = BucketSort<S, ITEMS>;
  Bucket bucket = level.bucket(slot);
  const u32 size = level.sizes && !finishing.larger_than ? level.sizes[slot] : 0;
  const K any_key = level.progress->any_key;
  const u32 differences = level.progress->differences;
  if (slot >= slots) bucket.tiles = 0;
  const Piece piece = level.pieces(bucket)[threadIdx.x];
  bucket.tiles = uniform(size <= blockDim.x * ITEMS ? bucket.tiles : 0);
  if (!bucket.tiles) return; // the slot is unused, or left to a larger block
  const u32 offset = threadIdx.x * level.tile + piece.start;
  const Gather<ITEMS> gather(dynamic_shared<u32>() + Sort::shared_bytes(blockDim.x) / sizeof(u32));
  const auto totals = gather.map(offset, piece.length, 0, piece.start);
  if (bucket.tiles > blockDim.x || totals.length > blockDim.x * ITEMS)
    return sort_overfull(move, level, slot);
  if (!totals.length) return;
  const Count begin = uniform(u64{bucket.group_begin}), to = begin + totals.extra;
  const ValueArray &values = move.from.values;
  if (S::STABLE && !Sort::loads_values_early(move))
    prefetch_piece(values.address(begin + offset), piece.length * values.bytes);
  const Bounds<K> bounds = {uniform(static_cast<K>(bucket.bounds.low)),
                            uniform(static_cast<K>(bucket.bounds.high))};
  // Floats that were once narrower share their lowest bits, which would leave most of the sort's bins empty.
  const u32 varying = uniform(differences),
            shared_bits = S::STABLE ? __ffs(varying | TIES_MAY_DIFFER) - 1 : 0;
  const bool trims = S::STABLE && move.code.ignores_constant_bits() &&
                     shared_bits >= move.code.begin_bit + TRIMMED_BITS_FROM;
  const Coder<S> code = trims ? move.code.from_bit(shared_bits) : move.code;
  const bool whole = !S::STABLE || !(trims || varying & TIES_MAY_DIFFER);
  Sort(move, code, gather, begin, to, totals.length).sort({whole, any_key, bounds}, [&] {
    if (finishing.keys_ahead && to + finishing.keys_ahead + totals.length <= level.count.capacity)
      prefetch(move.from, to + finishing.keys_ahead, totals.length);
  });
}

// A kernel whose blocks take only one bucket each is compiled without the loop, which saves it registers.
template <class S, u32 ITEMS, bool SEVERAL>
__device__ __forceinline__ void finish_share(const Move<S> &move, const Level &level,
                                             const Finishing &finishing) {
  const u32 slots = level.used().buckets;
  if constexpr (SEVERAL) {
    const bool picks = level.sizes && finishing.larger_than;
    LargeBuckets large(slots);
    for (u32 index = blockIdx.x;; index += gridDim.x) {
      const u32 slot = uniform(picks ? large.next(level.sizes, slots, finishing.larger_than) : index);
      if (slot >= uniform(slots)) break;
      finish_bucket<S, ITEMS>(move, level, finishing, slot, slots);
    }
  } else {
    finish_bucket<S, ITEMS>(move, level, finishing, blockIdx.x, slots);
  }
}

// Where there are blocks of two sizes, the larger start first and the others run beside them.
template <class S, u32 ITEMS, bool SEVERAL>
__global__ void __maxnreg__(ITEMS == SMALL_CHUNK_ITEMS ? MOST_REGISTERS : S::CHUNK_REGISTERS)
    finish_buckets(Turn turn, const __grid_constant__ Move<S> move, const __grid_constant__ Level level,
                   const Finishing finishing) {
  const bool beside = level.sizes && !finishing.larger_than;
  if (!beside) turn.wait();
  if (!turn.skipped()) finish_share<S, ITEMS, SEVERAL>(move, level, finishing);
  if (beside && blockIdx.x == gridDim.x - 1) turn.wait(); // so that the kernel does not end before those
}

// Calls function(kind, kernel, shared bytes).
template <class Function>
auto with_kernel(const Problem &problem, ChunkBlocks shape, bool several, Function function) {
  return problem.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    if (shape.items == SMALL_CHUNK_ITEMS)
      return function(kind, finish_buckets<S, SMALL_CHUNK_ITEMS, false>,
                      shared_bytes<S, SMALL_CHUNK_ITEMS>(shape.threads));
    return function(
        kind, several ? finish_buckets<S, S::CHUNK_ITEMS, true> : finish_buckets<S, S::CHUNK_ITEMS, false>,
        shared_bytes<S, S::CHUNK_ITEMS>(shape.threads));
  });
}

} // namespace

size_t finish_shared_bytes(const Problem &problem, ChunkBlocks shape) {
  return with_kernel(problem, shape, false, [](auto, auto, size_t shared) { return shared; });
}

void add_finish(Plan &plan, const Problem &problem, const Level &level, Finishing finishing, u32 blocks,
                ChunkBlocks shape) {
  // The kernel for small buckets has no loop, so each needs a block. One level makes only a few of them.
  if (shape.items == SMALL_CHUNK_ITEMS) blocks = level.slots.buckets;
  with_kernel(problem, shape, finishing.larger_than || blocks < level.slots.buckets,
              [&](auto kind, auto kernel, size_t shared) {
                plan.add(finishing.larger_than
                             ? "finish_buckets: larger blocks take the buckets that came out too full"
                             : "finish_buckets: gathers each bucket, and sorts it in shared memory",
                         kernel, {blocks, shape.threads, shared},
                         problem.move<decltype(kind)>(problem.spare, problem.result), level, finishing);
              });
}

} // namespace radixlab::hybrid::splitters
