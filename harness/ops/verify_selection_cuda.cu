// The kernel that runs verify_selection.h on the GPU.
#include "machine/device.h"
#include "verify_selection.h"
#include <algorithm>
#include <cuda_runtime.h>

namespace {

constexpr unsigned THREADS = 256;
constexpr size_t MOST_BLOCKS = 16384;

__global__ void step_kernel(const specimen s, selection_step step, size_t items) {
  for (size_t item = size_t{blockIdx.x} * THREADS + threadIdx.x; item < items;
       item += size_t{gridDim.x} * THREADS)
    take_step(&s, step, item);
}

} // namespace

radixlab_status gpu_take_step(const specimen *s, selection_step step, size_t items, void *stream) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(std::min(items / THREADS + 1, MOST_BLOCKS));
  config.blockDim = dim3(THREADS);
  config.stream = static_cast<cudaStream_t>(stream);
  return gpu_status(cudaLaunchKernelEx(&config, step_kernel, *s, step, items), "cannot verify the selection");
}
