// A plugin of GPU sorts that go wrong, for the harness to notice.
#include "cuda/ptx.cuh"

namespace {

using radixlab::u32;

__global__ void write_to(u32 *address) { *address = 1; }

// Eight seconds, and then it ends by itself.
__global__ void spin() {
  const radixlab::u64 start = radixlab::nanoseconds();
  while (radixlab::nanoseconds() - start < 8'000'000'000) __nanosleep(1000);
}

__global__ void swap_last_tie(const u32 *keys, u32 *values, size_t count) {
  size_t i = count - 1;
  while (i > 1 && keys[i - 1] != keys[i]) i--;
  const u32 held = values[i];
  values[i] = values[i - 1];
  values[i - 1] = held;
}

cudaStream_t stream_of(const radixlab_job *job) { return static_cast<cudaStream_t>(job->stream); }

template <class... Parameters>
void launch_one_thread(const radixlab_job *job, void (*kernel)(Parameters...), Parameters... arguments) {
  cudaLaunchConfig_t launch = {};
  launch.gridDim = launch.blockDim = dim3(1);
  launch.stream = stream_of(job);
  cudaLaunchKernelEx(&launch, kernel, arguments...);
}

radixlab_status scratch(const radixlab_job *job, size_t *bytes) {
  return radixlab_scratch_bytes(radixlab_default(RADIXLAB_GPU), job, bytes);
}

radixlab_status idle(radixlab_job *) { return RADIXLAB_OK; }

radixlab_status zeros(radixlab_job *job) {
  cudaMemsetAsync(job->keys, 0, job->count * sizeof(u32), stream_of(job));
  return RADIXLAB_OK;
}

radixlab_status swaps_ties(radixlab_job *job) {
  const radixlab_status status = radixlab_sort(radixlab_default(RADIXLAB_GPU), job);
  if (!status && job->values)
    launch_one_thread(job, swap_last_tie, static_cast<const u32 *>(job->sorted_keys),
                      static_cast<u32 *>(job->sorted_values), job->count);
  return status;
}

radixlab_status faults(radixlab_job *job) {
  launch_one_thread(job, write_to, static_cast<u32 *>(nullptr));
  return RADIXLAB_OK;
}

radixlab_status hangs(radixlab_job *job) {
  launch_one_thread(job, spin);
  return RADIXLAB_OK;
}

radixlab_impl describe(const char *name, radixlab_status (*sort)(radixlab_job *)) {
  radixlab_impl impl = {};
  impl.size = sizeof impl;
  impl.name = name;
  impl.summary = "a test sort";
  impl.device = RADIXLAB_GPU;
  impl.key_types = 1 << RADIXLAB_U32;
  impl.features = RADIXLAB_PAIRS;
  impl.scratch_bytes = sort == swaps_ties ? scratch : nullptr;
  impl.sort = sort;
  return impl;
}

} // namespace

const radixlab_impl *const *radixlab_plugin(void) {
  static const radixlab_impl all[] = {describe("idle", idle), describe("zeros", zeros),
                                      describe("swaps-ties", swaps_ties), describe("faults", faults),
                                      describe("hangs", hangs)};
  static const radixlab_impl *const list[] = {&all[0], &all[1], &all[2], &all[3], &all[4], nullptr};
  return list;
}
