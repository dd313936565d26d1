/* Memory and streams on either device, so that one piece of code drives CPU and GPU sorts alike.
 * A failure leaves its message in radixlab_last_error(). With RADIXLAB_CPU the stream is ignored and the work
 * is done on return; with RADIXLAB_GPU it is queued, and a null stream is the default one. */
#ifndef RADIXLAB_MACHINE_DEVICE_H
#define RADIXLAB_MACHINE_DEVICE_H

#include "radixlab.h"
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Exactly `bytes`, aligned to 256; null for 0 bytes. */
radixlab_status device_allocate(radixlab_device where, size_t bytes, void **memory);
void device_free(radixlab_device where, void *memory);

/* For the GPU, `to` and `from` may each be host or device memory. */
radixlab_status device_copy(radixlab_device where, void *to, const void *from, size_t bytes, void *stream);
radixlab_status device_fill(radixlab_device where, void *memory, int byte, size_t bytes, void *stream);

/* Waits for the stream, and reports an error of anything queued on it. */
radixlab_status device_wait(radixlab_device where, void *stream);

/* Waits for every stream. */
radixlab_status device_wait_all(radixlab_device where);

/* A stream that does not wait for the default one; null for the CPU. */
radixlab_status device_stream_create(radixlab_device where, void **stream);
void device_stream_destroy(radixlab_device where, void *stream);

/* Whether a kernel's fault has ruined the CUDA context, so that only a new process can go on. */
bool device_poisoned(radixlab_device where);

/* The GPU's half of the above: device_cuda.cu, or device_none.c in a build without nvcc. */
radixlab_status gpu_allocate(size_t bytes, void **memory);
void gpu_free(void *memory);
radixlab_status gpu_copy(void *to, const void *from, size_t bytes, void *stream);
radixlab_status gpu_fill(void *memory, int byte, size_t bytes, void *stream);
radixlab_status gpu_wait(void *stream);
radixlab_status gpu_wait_all(void);
radixlab_status gpu_stream_create(void **stream);
void gpu_stream_destroy(void *stream);
bool gpu_poisoned(void);

/* Holds up whatever is queued on the stream after it, and leaves the GPU free meanwhile. */
radixlab_status gpu_pause(void *stream, size_t microseconds);

/* Turns a cudaError_t into a status and a message that starts with `what`. */
radixlab_status gpu_status(int error, const char *what);

#ifdef __cplusplus
}
#endif

#endif
