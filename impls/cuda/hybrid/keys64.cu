// hybrid's kernels for keys of 8 bytes.
#include "cuda/hybrid/launches.cuh"
#include "cuda/hybrid/segments/launches.cuh"

template struct radixlab::hybrid::OneArray<radixlab::u64>;
template struct radixlab::hybrid::Segmented<radixlab::u64>;
