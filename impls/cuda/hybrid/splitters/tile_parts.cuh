// The steps that every kernel which splits a tile takes in the same way.
#pragma once

#include "cuda/block/output_stage.cuh"
#include "cuda/hybrid/splitters/level.cuh"

namespace radixlab::hybrid::splitters {

template <class K>
__device__ __forceinline__ Splitter<K> splitter_of(const Level &level, const Tile &tile, u32 bucket) {
  if (!bucket || bucket >= tile.buckets) return {};
  const Sampled splitter = level.splitters[tile.first_bucket + bucket];
  return {static_cast<K>(splitter.code), splitter.code == splitter.code_before ? splitter.position : 0};
}

// For keys that the route has not seen yet. Tells the later kernels too, and holds a barrier.
template <class S, u32 ITEMS>
__device__ __forceinline__ bool ties_may_differ(const typename S::Key (&key)[ITEMS], const Rows<ITEMS> &rows,
                                                const Coder<typename S::Keys> &code_of, Progress &progress) {
  __shared__ BlockScanStorage<u32> storage;
  if (!S::STABLE) return false;
  const typename S::Key other = progress.any_key;
  // Only pairs gain from bits that never vary.
  u32 found =
      S::PAIRS ? static_cast<u32>(differing_bits(key, rows, other)) & ~TIES_MAY_DIFFER : ~TIES_MAY_DIFFER;
  if (code_of.ties_may_differ(key, rows, other)) found |= TIES_MAY_DIFFER;
  found = block_reduce(found, Or{}, 0U, storage);
  if (threadIdx.x == 0) atomicOr(&progress.differences, found);
  return found & TIES_MAY_DIFFER;
}

// Collects a tile in shared memory, from `offset` bytes on, and writes it back as one run.
template <class S, u32 ITEMS> class TileOutput {
  using K = typename S::Key;
  using V = typename S::Value;

  const PairsOf<typename S::Keys> &to;
  Count begin;

  __device__ __forceinline__ bool narrow() const { return to.keys.width() < sizeof(K); }

public:
  OutputStage<K> keys;
  OutputStage<V> values;

  static __host__ __device__ constexpr size_t shared_bytes(u32 threads) {
    return OutputStage<K>::shared_bytes(threads * ITEMS) +
           (S::PAIRS ? OutputStage<V>::shared_bytes(threads * ITEMS) : 0);
  }

  __device__ __forceinline__ TileOutput(const PairsOf<typename S::Keys> &to, const Level &level,
                                        const Tile &tile, u32 offset = 0)
      : to(to), begin(tile.group_begin + tile.position),
        keys(offset, narrow() ? nullptr : static_cast<K *>(to.keys.at) + begin),
        values(offset + OutputStage<K>::shared_bytes(blockDim.x * ITEMS),
               S::PAIRS ? to.values.template as<V>(tile.group_begin * level.value_stretch + tile.position)
                        : nullptr) {}

  // Holds a barrier, and wait_for_copies() comes after it.
  __device__ __forceinline__ void write(u32 count) const {
    finish_shared_writes();
    __syncthreads();
    if constexpr (S::PAIRS) values.write(count);
    if (!narrow()) return keys.write(count);
    to.keys.visit(begin, [&](auto *typed) {
#pragma unroll 4
      for (u32 i = threadIdx.x; i < count; i += blockDim.x)
        typed[i] = as_stored<std::remove_pointer_t<decltype(typed)>>(keys[i]);
    });
  }
};

} // namespace radixlab::hybrid::splitters
