// A plugin that plants a slowdown, to try `radixlab compare` on real times. Its sort `slowed` runs the GPU
// sort that SLOWED_SORT names (hybrid), then keeps the stream busy for SLOWED_PERCENT (0) of the time that it
// took.
#include "cuda/ptx.cuh"
#include <cstdlib>

namespace {

radixlab_impl slowed;
radixlab_status (*wrapped_sort)(radixlab_job *job);
double share;
__device__ radixlab::u64 started_ns;

__global__ void note_start() { started_ns = radixlab::nanoseconds(); }

__global__ void linger(double share_of_sort) {
  const radixlab::u64 sorted_ns = radixlab::nanoseconds();
  const auto extra_ns =
      static_cast<radixlab::u64>(share_of_sort * static_cast<double>(sorted_ns - started_ns));
  while (radixlab::nanoseconds() - sorted_ns < extra_ns) {
  }
}

radixlab_status sort(radixlab_job *job) {
  cudaLaunchConfig_t launch = {};
  launch.gridDim = launch.blockDim = dim3(1);
  launch.stream = static_cast<cudaStream_t>(job->stream);
  cudaError_t error = cudaLaunchKernelEx(&launch, note_start);
  if (const radixlab_status status = error ? RADIXLAB_OK : wrapped_sort(job)) return status;
  if (!error) error = cudaLaunchKernelEx(&launch, linger, share);
  return error ? radixlab_fail(RADIXLAB_DEVICE_ERROR, "slowed: %s", cudaGetErrorString(error)) : RADIXLAB_OK;
}

} // namespace

const radixlab_impl *const *radixlab_plugin(void) {
  const char *name = std::getenv("SLOWED_SORT"), *percent = std::getenv("SLOWED_PERCENT");
  const radixlab_impl *wrapped = radixlab_find(name ? name : "hybrid");
  static const radixlab_impl *impls[2];
  if (!wrapped || !wrapped->sort || wrapped->device != RADIXLAB_GPU) return impls;
  share = percent ? std::strtod(percent, nullptr) / 100 : 0;
  wrapped_sort = wrapped->sort;
  slowed = *wrapped;
  slowed.name = "slowed";
  slowed.summary = "another sort, and then a wait";
  slowed.sort = sort;
  impls[0] = &slowed;
  return impls;
}
