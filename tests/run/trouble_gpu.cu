// A plugin of GPU sorts that go wrong, for the harness to notice.
#include "cuda/ptx.cuh"

namespace {

using radixlab::u32;

__global__ void write_to(u32 *address) { *address = 1; }

// The first ends by itself, long after the test's timeout.
constexpr radixlab::u64 HANG_NS = 8'000'000'000, DELAY_NS = 2'000'000;

__global__ void spin(radixlab::u64 ns) {
  const radixlab::u64 start = radixlab::nanoseconds();
  while (radixlab::nanoseconds() - start < ns) __nanosleep(1000);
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
  launch_one_thread(job, spin, HANG_NS);
  return RADIXLAB_OK;
}

radixlab_status sort_well(radixlab_job *job) { return radixlab_sort(radixlab_default(RADIXLAB_GPU), job); }

// Takes at least DELAY_NS, so a shorter time is a false one.
radixlab_status sort_slowly_on(cudaStream_t stream, radixlab_job *job) {
  job->stream = stream;
  launch_one_thread(job, spin, DELAY_NS);
  return sort_well(job);
}

cudaStream_t own_stream() {
  static cudaStream_t stream;
  if (!stream) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void make_wait(cudaStream_t later, cudaStream_t earlier) {
  static cudaEvent_t event;
  if (!event) cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event, 0);
}

radixlab_status on_default(radixlab_job *job) { return sort_slowly_on(nullptr, job); }
radixlab_status on_own(radixlab_job *job) { return sort_slowly_on(own_stream(), job); }

template <radixlab_status (*sort)(radixlab_job *)> radixlab_status then_waits(radixlab_job *job) {
  const radixlab_status status = sort(job);
  cudaDeviceSynchronize();
  return status;
}

radixlab_status forks(radixlab_job *job) {
  make_wait(own_stream(), stream_of(job));
  return on_own(job);
}

radixlab_status forks_and_joins(radixlab_job *job) {
  cudaStream_t given = stream_of(job);
  const radixlab_status status = forks(job);
  make_wait(given, own_stream());
  return status;
}

radixlab_status leaves_work(radixlab_job *job) {
  const radixlab_status status = sort_well(job);
  make_wait(own_stream(), stream_of(job));
  job->stream = own_stream();
  launch_one_thread(job, spin, DELAY_NS);
  return status;
}

radixlab_impl describe(const char *name, radixlab_status (*sort)(radixlab_job *)) {
  radixlab_impl impl = {};
  impl.size = sizeof impl;
  impl.name = name;
  impl.summary = "a test sort";
  impl.device = RADIXLAB_GPU;
  impl.key_types = 1 << RADIXLAB_U32;
  impl.features = RADIXLAB_PAIRS;
  impl.scratch_bytes = scratch;
  impl.sort = sort;
  return impl;
}

} // namespace

const radixlab_impl *const *radixlab_plugin(void) {
  static const radixlab_impl all[] = {describe("idle", idle),
                                      describe("zeros", zeros),
                                      describe("swaps-ties", swaps_ties),
                                      describe("faults", faults),
                                      describe("hangs", hangs),
                                      describe("default", on_default),
                                      describe("default-waits", then_waits<on_default>),
                                      describe("own", on_own),
                                      describe("own-waits", then_waits<on_own>),
                                      describe("forks", forks),
                                      describe("forks-and-joins", forks_and_joins),
                                      describe("leaves-work", leaves_work)};
  static const radixlab_impl *list[sizeof all / sizeof *all + 1];
  for (const radixlab_impl &impl : all) list[&impl - all] = &impl;
  return list;
}
