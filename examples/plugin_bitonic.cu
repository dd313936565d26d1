// A kernel as a plugin: a bitonic network in global memory, for u32 keys.
// docs/recipes.md shows how to build, check, tune and measure it.
#include <cuda_runtime.h>
#include <radixlab.h>

namespace {

// Every comparison puts the smaller key first, so partners past the end count as infinite.
__global__ void order_partners(unsigned *keys, size_t count, size_t partner_mask) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x, partner = i ^ partner_mask;
  if (partner <= i || partner >= count) return;
  const unsigned a = keys[i], b = keys[partner];
  keys[i] = a < b ? a : b;
  keys[partner] = a < b ? b : a;
}

radixlab_status sort(radixlab_job *job) {
  cudaLaunchConfig_t launch = {};
  launch.gridDim = dim3((job->count + job->block - 1) / job->block);
  launch.blockDim = dim3(job->block);
  launch.stream = static_cast<cudaStream_t>(job->stream);
  auto *keys = static_cast<unsigned *>(job->keys);
  cudaError_t error = cudaSuccess;
  for (size_t run = 1; run < job->count; run *= 2)
    for (size_t step = run; step && !error; step /= 2)
      error = cudaLaunchKernelEx(&launch, order_partners, keys, job->count, step == run ? 2 * run - 1 : step);
  return error ? radixlab_fail(RADIXLAB_DEVICE_ERROR, "bitonic: %s", cudaGetErrorString(error)) : RADIXLAB_OK;
}

} // namespace

const radixlab_impl *const *radixlab_plugin(void) {
  static const int blocks[] = {32, 64, 128, 256, 512, 1024, 0};
  static radixlab_impl bitonic = {};
  bitonic.size = sizeof bitonic;
  bitonic.name = "bitonic";
  bitonic.summary = "a bitonic network in global memory";
  bitonic.device = RADIXLAB_GPU;
  bitonic.key_types = 1 << RADIXLAB_U32;
  bitonic.features = RADIXLAB_IN_PLACE | RADIXLAB_CAPTURE;
  bitonic.blocks = blocks;
  bitonic.default_block = 256;
  bitonic.sort = sort;
  static const radixlab_impl *const impls[] = {&bitonic, nullptr};
  return impls;
}
