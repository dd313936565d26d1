// The kernels that run verify.h on the GPU.
#include "machine/device.h"
#include "verify.h"
#include <algorithm>
#include <cuda_runtime.h>

namespace {

constexpr unsigned THREADS = 256;
constexpr size_t MOST_BLOCKS = 16384;

using atomic_word = unsigned long long;

cudaLaunchConfig_t covering(size_t count, void *stream) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(std::min(count / THREADS + 1, MOST_BLOCKS));
  config.blockDim = dim3(THREADS);
  config.stream = static_cast<cudaStream_t>(stream);
  return config;
}

__device__ size_t first_index() { return size_t{blockIdx.x} * THREADS + threadIdx.x; }
__device__ size_t grid_stride() { return size_t{gridDim.x} * THREADS; }

__global__ void clear_totals(atomic_word *totals) {
  if (threadIdx.x) return;
  totals[0] = NOWHERE;
  totals[1] = 0;
}

__global__ void examine_kernel(const specimen s, atomic_word *totals) {
  atomic_word misplaced = NOWHERE, fingerprint = 0;
#pragma unroll 4
  for (size_t i = first_index(); i < s.count; i += grid_stride()) {
    const finding one = examine_one(&s, i);
    if (one.misplaced < misplaced) misplaced = one.misplaced;
    fingerprint += one.fingerprint;
  }
  if (misplaced != NOWHERE) atomicMin(&totals[0], misplaced);
  for (int lanes = 16; lanes; lanes /= 2) fingerprint += __shfl_down_sync(~0U, fingerprint, lanes);
  if (threadIdx.x % 32 == 0) atomicAdd(&totals[1], fingerprint);
}

__global__ void number_kernel(numbering rule, void *values, size_t count, size_t bytes) {
  for (size_t i = first_index(); i < count; i += grid_stride()) number_value(rule, values, bytes, i);
}

} // namespace

radixlab_status gpu_examine(const specimen *s, void *stream, finding *found) {
  static atomic_word *totals; // laid out as a finding, and kept for the life of the process
  const cudaLaunchConfig_t one_block = covering(0, stream), all = covering(s->count, stream);
  cudaError_t error = totals ? cudaSuccess : cudaMalloc(&totals, sizeof *found);
  if (!error) error = cudaLaunchKernelEx(&one_block, clear_totals, totals);
  if (!error) error = cudaLaunchKernelEx(&all, examine_kernel, *s, totals);
  if (!error) error = cudaMemcpyAsync(found, totals, sizeof *found, cudaMemcpyDeviceToHost, all.stream);
  return error ? gpu_status(error, "the GPU failed") : gpu_wait(stream);
}

radixlab_status gpu_number_values(numbering rule, void *values, size_t count, size_t bytes, void *stream) {
  const cudaLaunchConfig_t all = covering(count, stream);
  return gpu_status(cudaLaunchKernelEx(&all, number_kernel, rule, values, count, bytes),
                    "cannot number the values");
}
