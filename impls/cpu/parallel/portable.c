/* The kernels for any processor. */
#include "kernels.h"

#include "vector_portable.h"

#include "kernel_set.h"

const kernels radixlab_cpu_portable = KERNEL_SET("portable");
