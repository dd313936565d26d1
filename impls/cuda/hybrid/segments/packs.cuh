// The host's entry to the kernels in which warps sort short segments.
#pragma once

#include "cuda/hybrid/chunks.cuh"

namespace radixlab::hybrid::packs {

// Equal rows of up to LARGE_PACK keys.
void add_rows(Plan &plan, const Problem &problem);
// Every segment of up to SMALL_PACK keys, unless *refused is set.
void add_walk(Plan &plan, const Problem &problem, const u32 *refused);
// A list of up to `most` segments that are no longer than `capacity`, which is the size of a pack.
void add_list(Plan &plan, const Problem &problem, ChunkList list, Count most, u32 capacity);

} // namespace radixlab::hybrid::packs
