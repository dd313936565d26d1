/* A build without nvcc. */
#include "gpu.h"
#include "ops/verify_selection.h"

static radixlab_status no_gpu(void) { return radixlab_fail(RADIXLAB_UNAVAILABLE, "built without nvcc"); }

radixlab_status gpu_capture_sort(const radixlab_impl *impl, radixlab_job *job, void **graph) {
  return (void)impl, (void)job, (void)graph, no_gpu();
}

radixlab_status gpu_replay(void *graph, void *stream) { return (void)graph, (void)stream, no_gpu(); }

void gpu_graph_destroy(void *graph) { (void)graph; }

radixlab_status gpu_take_step(const specimen *s, selection_step step, size_t items, void *stream) {
  return (void)s, (void)step, (void)items, (void)stream, no_gpu();
}

radixlab_status gpu_formula_fill(const formula *f) { return (void)f, no_gpu(); }

radixlab_status gpu_formula_verify(const formula *f, formula_faults *faults) {
  return (void)f, (void)faults, no_gpu();
}
