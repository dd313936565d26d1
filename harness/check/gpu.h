/* What check needs from CUDA beyond device.h: gpu.cu, or gpu_none.c in a build without nvcc. */
#ifndef RADIXLAB_HARNESS_CHECK_GPU_H
#define RADIXLAB_HARNESS_CHECK_GPU_H

#include "formula.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Captures a sort on job->stream into a graph that is ready to replay. */
radixlab_status gpu_capture_sort(const radixlab_impl *impl, radixlab_job *job, void **graph);
radixlab_status gpu_replay(void *graph, void *stream);
void gpu_graph_destroy(void *graph);

radixlab_status gpu_formula_fill(const formula *f);
radixlab_status gpu_formula_verify(const formula *f, formula_faults *faults);

#ifdef __cplusplus
}
#endif

#endif
