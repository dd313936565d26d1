/* The kernels for processors with AVX-512. */
#include "kernels.h"

#ifdef __x86_64__
#include "vector_avx512.h"

#include "kernel_set.h"

const kernels radixlab_cpu_avx512 = KERNEL_SET("avx512");
#endif
