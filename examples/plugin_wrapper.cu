// Someone else's sort as a plugin. CUB stands in for it: change the two calls and the descriptor.
// docs/recipes.md shows how to build, check and measure it.
#include <cub/device/device_radix_sort.cuh>
#include <radixlab.h>

static radixlab_status scratch_bytes(const radixlab_job *job, size_t *bytes) {
  cub::DoubleBuffer<unsigned> keys;
  const cudaError_t error =
      cub::DeviceRadixSort::SortKeys(nullptr, *bytes, keys, static_cast<int>(job->count));
  return error ? radixlab_fail(RADIXLAB_DEVICE_ERROR, "%s", cudaGetErrorString(error)) : RADIXLAB_OK;
}

// Pass job->stream if the sort takes one. If it does not, `run` still times it truly.
static radixlab_status sort(radixlab_job *job) {
  cub::DoubleBuffer<unsigned> keys(static_cast<unsigned *>(job->keys),
                                   static_cast<unsigned *>(job->keys_alt));
  const cudaError_t error =
      cub::DeviceRadixSort::SortKeys(job->scratch, job->scratch_bytes, keys, static_cast<int>(job->count), 0,
                                     32, static_cast<cudaStream_t>(job->stream));
  job->sorted_keys = keys.Current(); // either buffer will do
  return error ? radixlab_fail(RADIXLAB_DEVICE_ERROR, "%s", cudaGetErrorString(error)) : RADIXLAB_OK;
}

const radixlab_impl *const *radixlab_plugin(void) {
  static radixlab_impl wrapped = {};
  wrapped.size = sizeof wrapped;
  wrapped.name = "wrapped";
  wrapped.summary = "a published sort";
  wrapped.device = RADIXLAB_GPU;
  wrapped.key_types = 1 << RADIXLAB_U32;
  wrapped.features = 0; // such as RADIXLAB_PAIRS | RADIXLAB_UNSTABLE
  wrapped.max_count = 1 << 30;
  wrapped.scratch_bytes = scratch_bytes;
  wrapped.sort = sort;
  static const radixlab_impl *const impls[] = {&wrapped, nullptr};
  return impls;
}
