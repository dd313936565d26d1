/* The GPU's half of device.h in a build without nvcc. */
#include "device.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static radixlab_status absent(void) { return radixlab_fail(RADIXLAB_UNAVAILABLE, "built without nvcc"); }

radixlab_status gpu_allocate(size_t bytes, void **memory) { return absent(); }
void gpu_free(void *memory) {}
radixlab_status gpu_copy(void *to, const void *from, size_t bytes, void *stream) { return absent(); }
radixlab_status gpu_fill(void *memory, int byte, size_t bytes, void *stream) { return absent(); }
radixlab_status gpu_wait(void *stream) { return absent(); }
radixlab_status gpu_wait_all(void) { return absent(); }
radixlab_status gpu_stream_create(void **stream) { return absent(); }
void gpu_stream_destroy(void *stream) {}
radixlab_status gpu_pause(void *stream, size_t microseconds) { return absent(); }
bool gpu_poisoned(void) { return false; }

/* NOLINTEND(misc-unused-parameters) */
