#include "device.h"
#include <stdlib.h>
#include <string.h>

radixlab_status device_allocate(radixlab_device where, size_t bytes, void **memory) {
  *memory = NULL;
  if (!bytes) return RADIXLAB_OK;
  if (where == RADIXLAB_GPU) return gpu_allocate(bytes, memory);
  if (posix_memalign(memory, 256, bytes))
    return radixlab_fail(RADIXLAB_NO_MEMORY, "cannot allocate %zu bytes of host memory", bytes);
  return RADIXLAB_OK;
}

void device_free(radixlab_device where, void *memory) {
  if (where == RADIXLAB_CPU)
    free(memory);
  else if (memory)
    gpu_free(memory);
}

radixlab_status device_copy(radixlab_device where, void *to, const void *from, size_t bytes, void *stream) {
  if (!bytes) return RADIXLAB_OK;
  if (where == RADIXLAB_GPU) return gpu_copy(to, from, bytes, stream);
  memcpy(to, from, bytes);
  return RADIXLAB_OK;
}

radixlab_status device_fill(radixlab_device where, void *memory, int byte, size_t bytes, void *stream) {
  if (!bytes) return RADIXLAB_OK;
  if (where == RADIXLAB_GPU) return gpu_fill(memory, byte, bytes, stream);
  memset(memory, byte, bytes);
  return RADIXLAB_OK;
}

radixlab_status device_wait(radixlab_device where, void *stream) {
  return where == RADIXLAB_GPU ? gpu_wait(stream) : RADIXLAB_OK;
}

radixlab_status device_wait_all(radixlab_device where) {
  return where == RADIXLAB_GPU ? gpu_wait_all() : RADIXLAB_OK;
}

radixlab_status device_stream_create(radixlab_device where, void **stream) {
  *stream = NULL;
  return where == RADIXLAB_GPU ? gpu_stream_create(stream) : RADIXLAB_OK;
}

void device_stream_destroy(radixlab_device where, void *stream) {
  if (where == RADIXLAB_GPU && stream) gpu_stream_destroy(stream);
}

bool device_poisoned(radixlab_device where) { return where == RADIXLAB_GPU && gpu_poisoned(); }
