// The emulated card: an H100's limits for a block, but few multiprocessors and little memory.
#include "emulator.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace emulator {
namespace {

constexpr int MULTIPROCESSORS = 3;
constexpr int THREADS_PER_MULTIPROCESSOR = 2048;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 32;
constexpr int SHARED_PER_MULTIPROCESSOR = 228 << 10;
constexpr size_t SHARED_WITHOUT_OPT_IN = 48 << 10;
constexpr size_t MEMORY_BYTES = size_t{2} << 30;

// RADIXLAB_EMULATOR_SHARED_KIB makes it a smaller card.
const size_t SHARED_PER_BLOCK = size_t{setting("SHARED_KIB", 227)} << 10;

thread_local cudaError_t last_error = cudaSuccess;
std::map<const void *, size_t> dynamic_shared_allowed;
std::map<uintptr_t, size_t> allocations;

cudaError_t refuse(cudaError_t error, const char *what, size_t asked, size_t most) {
  std::fprintf(stderr, "emulator: a kernel asks for %zu %s, and the limit is %zu\n", asked, what, most);
  return failed(error);
}

size_t dynamic_shared_limit(const void *kernel) {
  const size_t fixed = std::min(static_shared_bytes(kernel), SHARED_WITHOUT_OPT_IN);
  return dynamic_shared_allowed.emplace(kernel, SHARED_WITHOUT_OPT_IN - fixed).first->second;
}

cudaError_t check_launch(const cudaLaunchConfig_t &config, const void *kernel) {
  const dim3 grid = config.gridDim, block = config.blockDim;
  if (grid.y != 1 || grid.z != 1 || block.y != 1 || block.z != 1) fault("only x dimensions are emulated");
  if (!grid.x || grid.x > INT32_MAX)
    return refuse(cudaErrorInvalidConfiguration, "blocks", grid.x, INT32_MAX);
  if (!block.x || block.x > MOST_THREADS)
    return refuse(cudaErrorInvalidConfiguration, "threads a block", block.x, MOST_THREADS);
  const size_t fixed = static_shared_bytes(kernel);
  if (fixed > SHARED_WITHOUT_OPT_IN)
    return refuse(cudaErrorInvalidValue, "bytes of static shared memory", fixed, SHARED_WITHOUT_OPT_IN);
  const size_t most = dynamic_shared_limit(kernel);
  if (config.dynamicSmemBytes > most)
    return refuse(cudaErrorInvalidValue, "bytes of dynamic shared memory", config.dynamicSmemBytes, most);
  return cudaSuccess;
}

cudaError_t answer(int *result, int value) {
  *result = value;
  return cudaSuccess;
}

} // namespace

cudaError_t failed(cudaError_t error) { return last_error = error; }

unsigned setting(const char *name, unsigned otherwise) {
  const char *text = std::getenv((std::string("RADIXLAB_EMULATOR_") + name).c_str());
  return text ? std::strtoul(text, nullptr, 10) : otherwise;
}

bool is_on_card(const void *memory) {
  const auto address = reinterpret_cast<uintptr_t>(memory);
  const auto found = allocations.upper_bound(address);
  return found != allocations.begin() && address - std::prev(found)->first < std::prev(found)->second;
}

cudaError_t launch(const cudaLaunchConfig_t &config, const void *kernel, const std::function<void()> &body) {
  if (const cudaError_t error = check_launch(config, kernel)) return error;
  return enqueue(config.stream,
                 [=] { run_grid(config.gridDim.x, config.blockDim.x, config.dynamicSmemBytes, body); });
}

} // namespace emulator

using namespace emulator;

cudaError_t cudaGetLastError() { return replace(&last_error, cudaSuccess); }

const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
  case cudaSuccess:
    return "no error";
  case cudaErrorInvalidValue:
    return "invalid argument";
  case cudaErrorMemoryAllocation:
    return "out of memory";
  case cudaErrorInvalidConfiguration:
    return "invalid configuration argument";
  case cudaErrorStreamCaptureUnsupported:
  case cudaErrorStreamCaptureInvalidated:
    return "operation not permitted when stream is capturing";
  default:
    return "not emulated";
  }
}

cudaError_t cudaDriverGetVersion(int *version) { return answer(version, 13000); }
cudaError_t cudaGetDeviceCount(int *count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int *device) { return answer(device, 0); }

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr which, int /*device*/) {
  static const std::map<cudaDeviceAttr, int> attributes = {
      {cudaDevAttrMaxThreadsPerBlock, MOST_THREADS},
      {cudaDevAttrMultiProcessorCount, MULTIPROCESSORS},
      {cudaDevAttrL2CacheSize, 1 << 20},
      {cudaDevAttrMaxThreadsPerMultiProcessor, THREADS_PER_MULTIPROCESSOR},
      {cudaDevAttrComputeCapabilityMajor, 9},
      {cudaDevAttrComputeCapabilityMinor, 0},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, SHARED_PER_MULTIPROCESSOR},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, static_cast<int>(SHARED_PER_BLOCK)}};
  return answer(value, attributes.at(which));
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  *attributes = {static_shared_bytes(kernel), 0, 0, static_cast<int>(dynamic_shared_limit(kernel))};
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute which, int value) {
  if (which != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  const size_t bytes = static_shared_bytes(kernel) + value;
  if (bytes > SHARED_PER_BLOCK)
    return refuse(cudaErrorInvalidValue, "bytes of shared memory", bytes, SHARED_PER_BLOCK);
  dynamic_shared_allowed[kernel] = value;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads,
                                                          size_t shared) {
  const int bytes = static_cast<int>(shared + static_shared_bytes(kernel)) + 1024; // CUDA reserves 1 KiB
  const int by_threads = THREADS_PER_MULTIPROCESSOR / ((threads + warpSize - 1) / warpSize * warpSize);
  return answer(blocks, min(BLOCKS_PER_MULTIPROCESSOR, min(by_threads, SHARED_PER_MULTIPROCESSOR / bytes)));
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  *available = *total = MEMORY_BYTES;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
  *memory = nullptr;
  if (const cudaError_t error = outside_capture()) return error;
  if (bytes > MEMORY_BYTES || posix_memalign(memory, 256, bytes)) return failed(cudaErrorMemoryAllocation);
  if (bytes) std::memset(*memory, POISON, bytes);
  allocations[reinterpret_cast<uintptr_t>(*memory)] = bytes;
  return cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
  if (const cudaError_t error = cudaDeviceSynchronize()) return error;
  allocations.erase(reinterpret_cast<uintptr_t>(memory));
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void **memory, size_t bytes) { return cudaMalloc(memory, bytes); }
cudaError_t cudaFreeHost(void *memory) { return cudaFree(memory); }
