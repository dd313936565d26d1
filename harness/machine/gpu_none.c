/* gpu.h in a build without nvcc, where no GPU case gets as far as calling it. */
#include "gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */

static radixlab_status absent(void) { return radixlab_fail(RADIXLAB_UNAVAILABLE, "built without nvcc"); }

radixlab_status gpu_describe(gpu_facts *facts) { return absent(); }
size_t gpu_free_bytes(void) { return 0; }
radixlab_status gpu_allocate_pinned(size_t bytes, void **memory) { return absent(); }
void gpu_free_pinned(void *memory) {}
radixlab_status gpu_timer_start(void *stream) { return absent(); }
radixlab_status gpu_timer_stop(void *stream, double *ns) { return absent(); }

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */

void gpu_range_begin(const char *name) { (void)name; }
void gpu_range_end(void) {}
