// hybrid's kernels for keys of 4 bytes.
#include "cuda/hybrid/launches.cuh"

template struct radixlab::hybrid::OneArray<radixlab::u32>;
