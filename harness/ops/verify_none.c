/* verify_cuda.cu in a build without nvcc, where no GPU case gets as far as calling it. */
#include "verify.h"

radixlab_status gpu_examine(const specimen *s, void *stream, finding *found) {
  (void)s, (void)stream, (void)found;
  return radixlab_fail(RADIXLAB_UNAVAILABLE, "built without nvcc");
}

radixlab_status gpu_number_values(numbering rule, void *values, size_t count, size_t bytes, void *stream) {
  (void)rule, (void)values, (void)count, (void)bytes, (void)stream;
  return radixlab_fail(RADIXLAB_UNAVAILABLE, "built without nvcc");
}
