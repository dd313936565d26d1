// A block a chunk, or several in turn if there are more chunks than blocks.
#include "cuda/hybrid/chunk_sort.cuh"
#include "cuda/hybrid/chunks.cuh"

namespace radixlab::hybrid::chunks {
namespace {

struct Chunks {
  ChunkList list;
  LiveCount keys;
  u32 rows;
  // A block that has its multiprocessor to itself would leave DRAM idle while it sorts, so it fetches the
  // keys of the chunk so many places on.
  u32 ahead;

  __device__ __forceinline__ u32 count() const { return list.entries ? *list.count : rows; }

  __device__ __forceinline__ Chunk operator[](u32 index) const {
    return list.entries ? list.entries[index] : Chunk::of(Count{index} * list.row_length, list.row_length);
  }

  // count_at may cut a row short.
  __device__ __forceinline__ Chunk live(u32 index) const {
    const Chunk chunk = (*this)[index];
    if (!keys.at) return chunk;
    return Chunk::of(chunk.begin(),
                     min(max(keys.get(), chunk.begin()) - chunk.begin(), Count{chunk.count()}));
  }
};

template <class S, u32 ITEMS>
__global__ void __maxnreg__(S::CHUNK_REGISTERS)
    sort_chunks(Turn turn, const __grid_constant__ Move<S> move, const __grid_constant__ Chunks chunks) {
  turn.wait();
  const u32 count = uniform(chunks.count());
  if (turn.skipped()) return;
  // From the end, where the keys that were written last are still in L2.
  for (int index = count - 1 - blockIdx.x; index >= 0; index -= gridDim.x) {
    if (chunks.list.entries) prefetch_entry(chunks.list.entries, index - ENTRIES_AHEAD, count);
    const Chunk chunk = {uniform(chunks.live(index).word)};
    if (!chunk.count()) continue;
    ChunkSort<S, ITEMS, NoGather>(move, move.code, {}, chunk.begin(), chunk.begin(), chunk.count()).sort([&] {
      const ValueArray &values = move.from.values;
      if (S::STABLE && values.at) prefetch(values.address(chunk.begin()), chunk.count() * values.bytes);
      if (!chunks.ahead || chunks.ahead > static_cast<u32>(index)) return;
      const Chunk soon = chunks[index - chunks.ahead];
      prefetch(move.from.keys.address(soon.begin()), soon.count() * move.from.keys.width());
    });
    if (S::STABLE && static_cast<u32>(index) >= gridDim.x) __syncthreads(); // before the next one loads
  }
}

// Calls function(kind, kernel, its shared bytes for so many threads).
template <class Function> auto with_kernel(const Problem &problem, u32 items, Function function) {
  return problem.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    if constexpr (sizeof(typename S::Key) == 8 && !S::STABLE)
      if (items == ROOMY_CHUNK_ITEMS)
        return function(kind, sort_chunks<S, ROOMY_CHUNK_ITEMS>,
                        ChunkSort<S, ROOMY_CHUNK_ITEMS, NoGather>::shared_bytes);
    return function(kind, sort_chunks<S, S::CHUNK_ITEMS>,
                    ChunkSort<S, S::CHUNK_ITEMS, NoGather>::shared_bytes);
  });
}

} // namespace

ChunkBlocks fit(const Problem &problem, const Policy &policy, u32 threads, bool roomy) {
  const u32 usual = problem.with_key_kind([](auto kind) { return decltype(kind)::CHUNK_ITEMS; });
  const u32 items = roomy && problem.key_bytes() == 8 && !problem.stable() ? ROOMY_CHUNK_ITEMS : usual;
  const auto fitted = [&](auto, auto, auto bytes) {
    return policy.fit_threads(std::max(threads, WARP), bytes, CHUNK_STATIC_SHARED);
  };
  return {with_kernel(problem, items, fitted), items};
}

void add(Plan &plan, const Problem &problem, const Buffer &from, ChunkList list, ChunkBlocks blocks,
         Count expected, bool sure) {
  const Policy &policy = plan.policy;
  with_kernel(problem, blocks.items, [&](auto kind, auto kernel, auto bytes) {
    const size_t shared = bytes(blocks.threads);
    const Count waves = Count{policy.list_waves} * policy.resident_blocks(blocks.threads, shared);
    const u32 grid = sure ? expected : std::min(expected, waves);
    const u32 ahead = 2 * blocks.threads <= MOST_THREADS ? 0 : sure ? policy.card.multiprocessors : grid;
    plan.add("sort_chunks: a block sorts each run of keys in shared memory", kernel,
             {grid, blocks.threads, shared}, problem.move<decltype(kind)>(from, problem.result),
             Chunks{list, problem.live, static_cast<u32>(expected), ahead});
  });
}

} // namespace radixlab::hybrid::chunks
