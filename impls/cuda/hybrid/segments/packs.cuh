// The host's entry to the kernels in which warps sort short segments.
#pragma once

#include "cuda/hybrid/chunks.cuh"

namespace radixlab::hybrid::packs {

// Equal rows of up to LARGE_PACK keys.
void enqueue_rows(Call &call);
// Every segment of up to SMALL_PACK keys, unless *refused is set.
void enqueue_walk(Call &call, const u32 *refused);
// Segments that are no longer than `capacity`, which is the size of a pack.
void enqueue_list(Call &call, ChunkList list, u32 capacity);

} // namespace radixlab::hybrid::packs
