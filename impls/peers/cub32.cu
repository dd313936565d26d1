// CUB's radix sort with a 32-bit count.
#include "cub_radix.cuh"

cudaError_t radixlab::peers::cub_radix32(radixlab_job &job) { return cub_radix<std::uint32_t, for_cub>(job); }
