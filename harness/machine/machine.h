/* What the benchmark runs on. */
#ifndef RADIXLAB_MACHINE_MACHINE_H
#define RADIXLAB_MACHINE_MACHINE_H

#include "gpu.h"
#include <stdbool.h>

typedef struct machine {
  char name[96]; /* safe as a folder's name */
  char cpu[128];
  int cpu_threads, thread_limit; /* that a sort gets by default, and at most */
  size_t cpu_l2_bytes;
  bool has_gpu;
  char no_gpu_reason[200];
  gpu_facts gpu;
  char driver[96];
  double copy_bytes_per_s; /* read plus written; 0 if it was not measured */
} machine;

/* Asks about the GPU in a worker, so that this process can still start others. */
machine probe_machine(bool measure_bandwidth);

/* Why the implementation cannot run here, or null. Unlike radixlab_available() it does not initialise CUDA.
 */
const char *why_unavailable(const machine *m, const radixlab_impl *impl);

/* Lower-case letters and digits with single hyphens between, and without trademark signs or a clock rate. */
void folder_name(const char *product, char *name, size_t size);

#endif
