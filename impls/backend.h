/* What the calls on host arrays and on records need from a device. Arguments have passed validation, counts
 * are not 0, and on the GPU all but `allocate`, `release` and `wait` only queue work. */
#ifndef RADIXLAB_BACKEND_H
#define RADIXLAB_BACKEND_H

#include "radixlab.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct backend {
  radixlab_status (*allocate)(size_t bytes, void **memory);
  void (*release)(void *memory);
  radixlab_status (*copy)(void *to, const void *from, size_t bytes, void *stream);
  radixlab_status (*wait)(void *stream);
  /* keys[i] is the key field of record i, and index[i] is i unless index is null. */
  radixlab_status (*extract)(const radixlab_records *records, void *keys, void *index);
  radixlab_status (*gather)(const radixlab_records *records, const void *index, size_t count, void *out);
  radixlab_status (*reverse)(const radixlab_records *records, void *out);
} backend;

extern const backend radixlab_cpu_backend, radixlab_gpu_backend;

/* Call it only for a device that is usable. */
static inline const backend *backend_of(radixlab_device device) {
#ifdef RADIXLAB_HAVE_KERNELS
  if (device == RADIXLAB_GPU) return &radixlab_gpu_backend;
#endif
  (void)device;
  return &radixlab_cpu_backend;
}

#ifdef __cplusplus
}
#endif

#endif
