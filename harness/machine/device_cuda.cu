// The GPU's half of device.h. The emulator compiles it too, so it keeps to a few calls.
#include "device.h"
#include <cuda_runtime.h>
#include <unistd.h>

radixlab_status gpu_status(int error, const char *what) {
  if (!error) return RADIXLAB_OK;
  cudaGetLastError(); // reported here, so that the next sort does not take it for its own
  return radixlab_fail(error == cudaErrorMemoryAllocation ? RADIXLAB_NO_MEMORY : RADIXLAB_DEVICE_ERROR,
                       "%s: %s", what, cudaGetErrorString(static_cast<cudaError_t>(error)));
}

radixlab_status gpu_allocate(size_t bytes, void **memory) {
  const radixlab_status status = gpu_status(cudaMalloc(memory, bytes), "allocation");
  if (status != RADIXLAB_NO_MEMORY) return status;
  return radixlab_fail(status, "cannot allocate %zu bytes of GPU memory", bytes);
}

void gpu_free(void *memory) { cudaFree(memory); }

radixlab_status gpu_copy(void *to, const void *from, size_t bytes, void *stream) {
  return gpu_status(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)),
                    "copy");
}

radixlab_status gpu_fill(void *memory, int byte, size_t bytes, void *stream) {
  return gpu_status(cudaMemsetAsync(memory, byte, bytes, static_cast<cudaStream_t>(stream)), "fill");
}

radixlab_status gpu_wait(void *stream) {
  const cudaError_t error = cudaStreamSynchronize(static_cast<cudaStream_t>(stream));
  return gpu_status(error ? error : cudaGetLastError(), "the GPU failed");
}

radixlab_status gpu_wait_all(void) { return gpu_status(cudaDeviceSynchronize(), "the GPU failed"); }

radixlab_status gpu_stream_create(void **stream) {
  cudaStream_t created = nullptr;
  const cudaError_t error = cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking);
  *stream = created;
  return gpu_status(error, "stream creation");
}

void gpu_stream_destroy(void *stream) { cudaStreamDestroy(static_cast<cudaStream_t>(stream)); }

radixlab_status gpu_pause(void *stream, size_t microseconds) {
  const auto sleep = [](void *length) { usleep(reinterpret_cast<size_t>(length)); };
  return gpu_status(
      cudaLaunchHostFunc(static_cast<cudaStream_t>(stream), sleep, reinterpret_cast<void *>(microseconds)),
      "pause");
}

// An ordinary error is reported once; a kernel's fault is reported by every later call.
bool gpu_poisoned(void) {
  cudaDeviceSynchronize();
  cudaGetLastError();
  return cudaDeviceSynchronize() != cudaSuccess;
}
