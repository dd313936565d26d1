// hybrid's kernels for keys of 4 bytes.
#include "cuda/hybrid/launches.cuh"
#include "cuda/hybrid/segments/launches.cuh"

template struct radixlab::hybrid::OneArray<radixlab::u32>;
template struct radixlab::hybrid::Segmented<radixlab::u32>;
