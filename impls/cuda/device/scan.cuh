// An exclusive sum over an array in global memory, for the sorts that count, scan and scatter.
#pragma once

#include "cuda/platform.cuh"

namespace radixlab {

// How many words the array needs: its own, and room behind them for partial sums.
u64 device_scan_words(u64 count);

// Replaces each word with the sum of those before it. The total must fit 32 bits.
cudaError_t device_exclusive_sum(u32 *words, u64 count, cudaStream_t stream);

} // namespace radixlab
