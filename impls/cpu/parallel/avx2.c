/* The kernels for processors with AVX2. */
#include "kernels.h"

#ifdef __x86_64__
#include "vector_avx2.h"

#include "kernel_set.h"

const kernels radixlab_cpu_avx2 = KERNEL_SET("avx2");
#endif
