// The kernels for short segments of 4-byte keys.
#include "cuda/hybrid/segments/pack_kernels.cuh"

template struct radixlab::hybrid::Packs<radixlab::u32>;
