// Questions to the CUDA runtime: is there a usable GPU, what is it, and how does a kernel fit on it.
#include "cuda/platform.cuh"

namespace radixlab {
namespace {

// Has code for the same architectures as every other kernel, so it shows whether they can run.
__global__ void probe() {}

cudaError_t ask_runtime(Card &card) {
  cudaError_t error = card_attribute(cudaDevAttrMultiProcessorCount, card.multiprocessors);
  if (!error) error = card_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, card.shared_per_block);
  if (!error) error = card_attribute(cudaDevAttrComputeCapabilityMajor, card.major);
  // Code for an older card, which the driver compiles for this one, lacks the instruction that waits.
  cudaFuncAttributes code = {};
  if (!error && card.major >= 9) error = cudaFuncGetAttributes(&code, reinterpret_cast<const void *>(probe));
  card.early_launch = code.ptxVersion >= 90;
  return error;
}

// `driver` is the newest CUDA that the driver runs, as 12080 is 12.8.
radixlab_status refuse_gpu(cudaError_t error, int driver) {
  constexpr int MAJOR = CUDART_VERSION / 1000, MINOR = CUDART_VERSION % 1000 / 10;
  const char *least = MAJOR == 12 ? " (525 or later)" : MAJOR == 13 ? " (580 or later)" : "";
  if (driver / 1000 < MAJOR)
    return radixlab_fail(RADIXLAB_UNAVAILABLE,
                         "no usable GPU: this build needs a driver for CUDA %d%s, and the driver here is for "
                         "CUDA %d.%d",
                         MAJOR, least, driver / 1000, driver % 1000 / 10);
  if (error == cudaErrorUnsupportedPtxVersion)
    return radixlab_fail(RADIXLAB_UNAVAILABLE,
                         "no usable GPU: this build has only PTX for the card, which needs a driver for CUDA "
                         "%d.%d; the driver here is for CUDA %d.%d",
                         MAJOR, MINOR, driver / 1000, driver % 1000 / 10);
  return radixlab_fail(RADIXLAB_UNAVAILABLE, "no usable GPU: %s", cudaGetErrorString(error));
}

} // namespace

cudaError_t query_card(const radixlab_job &job, Card &card) {
  // The answers never change, and asking takes a noticeable part of a small sort.
  static thread_local int known_device = -1;
  static thread_local Card known;
  int device = 0;
  if (const cudaError_t error = cudaGetDevice(&device)) return error;
  if (device != known_device) {
    if (const cudaError_t error = ask_runtime(card)) return error;
    known = card;
    known_device = device;
  }
  card = known.within(job);
  return cudaSuccess;
}

radixlab_status status_of(cudaError_t error, const char *what) {
  if (!error) return RADIXLAB_OK;
  cudaGetLastError(); // reported here, so that the next call does not take it for its own
  return radixlab_fail(error == cudaErrorMemoryAllocation ? RADIXLAB_NO_MEMORY : RADIXLAB_DEVICE_ERROR,
                       "%s: %s", what, cudaGetErrorString(error));
}

radixlab_status describe_kernel(const void *kernel, u32 threads, size_t shared, radixlab_shape &shape) {
  cudaFuncAttributes attributes = {};
  u32 most_threads = 0;
  cudaError_t error = allow_shared(kernel, shared);
  if (!error) error = cudaFuncGetAttributes(&attributes, kernel);
  if (!error) error = card_attribute(cudaDevAttrMaxThreadsPerMultiProcessor, most_threads);
  if (!error)
    error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&shape.resident_blocks, kernel,
                                                          static_cast<int>(threads), shared);
  if (error) return status_of(error, "occupancy query");
  shape.shared_bytes = shared + attributes.sharedSizeBytes;
  shape.registers = attributes.numRegs;
  shape.occupancy = static_cast<double>(shape.resident_blocks) * round_up(threads, WARP) / most_threads;
  return RADIXLAB_OK;
}

} // namespace radixlab

radixlab_status radixlab_gpu_usable(void) {
  // Every sort asks, and small sorts take microseconds, so a thread remembers the last card that passed.
  static thread_local int usable_device = -1;
  int device = -1;
  if (!cudaGetDevice(&device) && device == usable_device) return RADIXLAB_OK;
  int driver = 0, devices = 0;
  cudaDriverGetVersion(&driver);
  if (!driver) return radixlab_fail(RADIXLAB_UNAVAILABLE, "no NVIDIA driver is installed");
  cudaFuncAttributes attributes = {};
  cudaError_t error = cudaGetDeviceCount(&devices);
  if (!error) error = cudaFuncGetAttributes(&attributes, reinterpret_cast<const void *>(radixlab::probe));
  if (error) {
    cudaGetLastError();
    return radixlab::refuse_gpu(error, driver);
  }
  usable_device = device;
  return RADIXLAB_OK;
}
