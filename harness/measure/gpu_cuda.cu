// The card's facts, pinned memory, the event timer, and the kernels that run verify.h on the GPU.
#include "gpu.h"
#include "machine/device.h"
#include <algorithm>
#include <cstdio>
#include <cub/version.cuh>
#include <cuda_runtime.h>

namespace {

constexpr unsigned THREADS = 256;
constexpr size_t MOST_BLOCKS = 16384;

using atomic_word = unsigned long long;
__device__ atomic_word totals[2]; // laid out as a finding

cudaEvent_t started, stopped;

unsigned blocks_for(size_t count) { return std::min(count / THREADS + 1, MOST_BLOCKS); }
__device__ size_t first_index() { return size_t{blockIdx.x} * THREADS + threadIdx.x; }
__device__ size_t grid_stride() { return size_t{gridDim.x} * THREADS; }

__global__ void clear_totals() {
  totals[0] = NOWHERE;
  totals[1] = 0;
}

__global__ void examine_kernel(const specimen s) {
  atomic_word misplaced = NOWHERE, fingerprint = 0;
#pragma unroll 4
  for (size_t i = first_index(); i < s.count; i += grid_stride()) {
    if (!in_place(&s, i) && i < misplaced) misplaced = i;
    fingerprint += hash_at(&s, i);
  }
  if (misplaced != NOWHERE) atomicMin(&totals[0], misplaced);
  for (int lanes = 16; lanes; lanes /= 2) fingerprint += __shfl_down_sync(~0U, fingerprint, lanes);
  if (threadIdx.x % 32 == 0) atomicAdd(&totals[1], fingerprint);
}

__global__ void number_kernel(numbering rule, void *values, size_t count, size_t bytes) {
  for (size_t i = first_index(); i < count; i += grid_stride()) number_value(rule, values, bytes, i);
}

int megahertz(cudaDeviceAttr clock) {
  int kilohertz = 0;
  cudaDeviceGetAttribute(&kilohertz, clock, 0);
  return kilohertz / 1000;
}

} // namespace

radixlab_status gpu_describe(gpu_facts *facts) {
  *facts = {};
  cudaDeviceProp card = {};
  cudaError_t error = cudaGetDeviceProperties(&card, 0);
  if (!error) error = cudaDeviceGetPCIBusId(facts->bus, sizeof facts->bus, 0);
  if (!error) error = cudaDriverGetVersion(&facts->driver_api);
  if (error) return gpu_status(error, "cannot query the GPU");
  std::snprintf(facts->name, sizeof facts->name, "%s", card.name);
  std::snprintf(facts->cub_version, sizeof facts->cub_version, "%d.%d.%d", CUB_MAJOR_VERSION,
                CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
  facts->multiprocessors = card.multiProcessorCount;
  facts->sm_mhz = megahertz(cudaDevAttrClockRate);
  facts->memory_mhz = megahertz(cudaDevAttrMemoryClockRate);
  facts->memory_bytes = card.totalGlobalMem;
  facts->l2_bytes = card.l2CacheSize;
  facts->sm_threads = card.maxThreadsPerMultiProcessor;
  facts->sm_blocks = card.maxBlocksPerMultiProcessor;
  facts->sm_registers = card.regsPerMultiprocessor;
  facts->sm_shared_bytes = card.sharedMemPerMultiprocessor;
  return RADIXLAB_OK;
}

size_t gpu_free_bytes(void) {
  size_t free = 0, total = 0;
  return cudaMemGetInfo(&free, &total) ? 0 : free;
}

radixlab_status gpu_allocate_pinned(size_t bytes, void **memory) {
  return gpu_status(cudaMallocHost(memory, bytes), "cannot pin host memory");
}

void gpu_free_pinned(void *memory) { cudaFreeHost(memory); }

radixlab_status gpu_timer_start(void *stream) {
  cudaError_t error = started ? cudaSuccess : cudaEventCreate(&started);
  if (!error && !stopped) error = cudaEventCreate(&stopped);
  if (!error) error = cudaEventRecord(started, static_cast<cudaStream_t>(stream));
  return gpu_status(error, "cannot start the timer");
}

radixlab_status gpu_timer_stop(void *stream, double *ns) {
  float ms = 0;
  cudaError_t error = cudaEventRecord(stopped, static_cast<cudaStream_t>(stream));
  if (!error) error = cudaEventSynchronize(stopped);
  if (!error) error = cudaEventElapsedTime(&ms, started, stopped);
  if (!error) error = cudaGetLastError(); // a launch that failed, and that the sort did not notice
  *ns = 1e6 * ms;
  return gpu_status(error, "the GPU failed");
}

radixlab_status gpu_examine(const specimen *s, void *stream, finding *found) {
  static_assert(sizeof *found == sizeof totals);
  const auto queue = static_cast<cudaStream_t>(stream);
  clear_totals<<<1, 1, 0, queue>>>();
  examine_kernel<<<blocks_for(s->count), THREADS, 0, queue>>>(*s);
  const cudaError_t error =
      cudaMemcpyFromSymbolAsync(found, totals, sizeof *found, 0, cudaMemcpyDeviceToHost, queue);
  return error ? gpu_status(error, "the GPU failed") : gpu_wait(stream);
}

radixlab_status gpu_number_values(numbering rule, void *values, size_t count, size_t bytes, void *stream) {
  number_kernel<<<blocks_for(count), THREADS, 0, static_cast<cudaStream_t>(stream)>>>(rule, values, count,
                                                                                      bytes);
  return gpu_status(cudaGetLastError(), "cannot number the values");
}
