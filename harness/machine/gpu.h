/* What timing needs from CUDA beyond device.h: gpu_cuda.cu, or gpu_none.c in a build without nvcc. */
#ifndef RADIXLAB_MACHINE_GPU_H
#define RADIXLAB_MACHINE_GPU_H

#include "radixlab.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpu_facts {
  char name[256], bus[32], cub_version[32];
  int multiprocessors, sm_mhz, memory_mhz, driver_api;
  size_t memory_bytes, l2_bytes;
  int sm_threads, sm_blocks, sm_registers; /* one multiprocessor's limits */
  size_t sm_shared_bytes;
  int runs_ptx; /* whether the build has no code for this card, so that the driver compiles each kernel */
} gpu_facts;

radixlab_status gpu_describe(gpu_facts *facts);
size_t gpu_free_bytes(void);

radixlab_status gpu_allocate_pinned(size_t bytes, void **memory);
void gpu_free_pinned(void *memory);

/* Events around what is queued between the two calls. The second waits for it. */
radixlab_status gpu_timer_start(void *stream);
radixlab_status gpu_timer_stop(void *stream, double *ns);

/* An NVTX range, which Nsight shows and can filter by. */
void gpu_range_begin(const char *name);
void gpu_range_end(void);

#ifdef __cplusplus
}
#endif

#endif
