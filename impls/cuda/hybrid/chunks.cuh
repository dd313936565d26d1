// The kernel that sorts chunks which each lie in one run: the cells of an array, or segments that fit a
// block.
#pragma once

#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid {

struct Chunk {
  u64 word;

  static __device__ Chunk of(Count begin, u32 count) { return {begin << 16 | count}; }
  __device__ u32 count() const { return word & 0xffff; }
  __device__ Count begin() const { return word >> 16; }
};

// A list that an earlier kernel wrote or, with no entries, equal rows.
struct ChunkList {
  Chunk *entries;
  u32 *count;
  u32 row_length = 0;
};

struct ChunkBlocks {
  u32 threads, items;

  __host__ __device__ u32 capacity() const { return threads * items; }
};

namespace chunks {

// The largest blocks up to so many threads that the card has room for. `roomy` asks for more keys a thread,
// where the kind has that choice.
ChunkBlocks fit(const Problem &problem, const Policy &policy, u32 threads, bool roomy = false);

// There are at most `expected` chunks, and if `sure` about that many.
void add(Plan &plan, const Problem &problem, const Buffer &from, ChunkList list, ChunkBlocks blocks,
         Count expected, bool sure);

} // namespace chunks
} // namespace radixlab::hybrid
