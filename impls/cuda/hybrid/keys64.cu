// hybrid's kernels for keys of 8 bytes.
#include "cuda/hybrid/launches.cuh"

template struct radixlab::hybrid::OneArray<radixlab::u64>;
