// The card's facts, pinned memory and the event timer.
#include "device.h"
#include "gpu.h"
#include <cstdio>
#include <cub/version.cuh>
#include <cuda_runtime.h>
#if __has_include(<nvtx3/nvToolsExt.h>) // it is a package of its own in a partial toolkit
#include <nvtx3/nvToolsExt.h>
#define HAVE_NVTX
#endif

namespace {

cudaEvent_t started, stopped;

__global__ void any_kernel() {}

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
  cudaFuncAttributes code = {};
  if (!error) error = cudaFuncGetAttributes(&code, any_kernel);
  if (error) return gpu_status(error, "cannot query the GPU");
  facts->runs_ptx = code.binaryVersion != code.ptxVersion;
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

#ifdef HAVE_NVTX
void gpu_range_begin(const char *name) { nvtxRangePushA(name); }
void gpu_range_end(void) { nvtxRangePop(); }
#else
void gpu_range_begin(const char *) {}
void gpu_range_end(void) {}
#endif
