#include "gpu.h"
#include "machine/device.h"
#include <cuda_runtime.h>

namespace {

constexpr unsigned THREADS = 256, MOST_BLOCKS = 4096;

__device__ size_t first_index() { return size_t{blockIdx.x} * THREADS + threadIdx.x; }
__device__ size_t stride() { return size_t{gridDim.x} * THREADS; }

__global__ void fill(formula f) {
  for (size_t i = first_index(); i < f.count; i += stride()) formula_fill_one(&f, i);
}

__global__ void verify(formula f, formula_faults *total) {
  formula_faults sum = {0, 0};
  for (size_t i = first_index(); i < f.count; i += stride()) {
    const formula_faults found = formula_verify_one(&f, i);
    sum.misplaced += found.misplaced;
    sum.checksum += found.checksum;
  }
  atomicAdd(&total->misplaced, sum.misplaced);
  atomicAdd(&total->checksum, sum.checksum);
}

cudaLaunchConfig_t covering(size_t count) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(count / THREADS < MOST_BLOCKS ? count / THREADS + 1 : MOST_BLOCKS);
  config.blockDim = dim3(THREADS);
  return config;
}

} // namespace

radixlab_status gpu_capture_sort(const radixlab_impl *impl, radixlab_job *job, void **graph) {
  const auto stream = static_cast<cudaStream_t>(job->stream);
  cudaError_t error = cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  if (error) return gpu_status(error, "graph capture");
  const radixlab_status status = radixlab_sort(impl, job);
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t instance = nullptr;
  error = cudaStreamEndCapture(stream, &captured);
  if (!error && !status) error = cudaGraphInstantiate(&instance, captured, 0);
  if (captured) cudaGraphDestroy(captured);
  *graph = instance;
  return error ? gpu_status(error, "graph capture") : status;
}

radixlab_status gpu_replay(void *graph, void *stream) {
  return gpu_status(cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph), static_cast<cudaStream_t>(stream)),
                    "graph launch");
}

void gpu_graph_destroy(void *graph) {
  if (graph) cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(graph));
}

radixlab_status gpu_formula_fill(const formula *f) {
  const cudaLaunchConfig_t config = covering(f->count);
  return gpu_status(cudaLaunchKernelEx(&config, fill, *f), "making the input");
}

radixlab_status gpu_formula_verify(const formula *f, formula_faults *faults) {
  const cudaLaunchConfig_t config = covering(f->count);
  formula_faults *total = nullptr;
  cudaError_t error = cudaMalloc(&total, sizeof *total);
  if (!error) error = cudaMemset(total, 0, sizeof *total);
  if (!error) error = cudaLaunchKernelEx(&config, verify, *f, total);
  if (!error) error = cudaMemcpy(faults, total, sizeof *total, cudaMemcpyDeviceToHost);
  cudaFree(total);
  return gpu_status(error, "verification");
}
