// Sorts keys that are on the GPU, on a stream, with buffers that the caller owns.
//   nvcc sort_device.cu $(pkg-config --cflags --libs radixlab)
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <radixlab.h>

static void check(bool failed, const char *message) {
  if (!failed) return;
  std::fprintf(stderr, "%s\n", message);
  std::exit(1);
}
static void check(radixlab_status status) { check(status != RADIXLAB_OK, radixlab_last_error()); }
static void check(cudaError_t error) { check(error != cudaSuccess, cudaGetErrorString(error)); }

int main() {
  int keys[] = {170, -45, 75, 90, -802, 24, 2, 66};
  const radixlab_impl *sort = radixlab_default(RADIXLAB_GPU);
  radixlab_job job = radixlab_job_init(RADIXLAB_I32, sizeof keys / sizeof *keys);
  check(radixlab_scratch_bytes(sort, &job, &job.scratch_bytes));

  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  job.stream = stream;
  check(cudaMalloc(&job.keys, sizeof keys));
  check(cudaMalloc(&job.keys_alt, sizeof keys));
  check(cudaMalloc(&job.scratch, job.scratch_bytes));

  check(cudaMemcpyAsync(job.keys, keys, sizeof keys, cudaMemcpyHostToDevice, stream));
  check(radixlab_sort(sort, &job));
  check(cudaMemcpyAsync(keys, job.sorted_keys, sizeof keys, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  for (size_t i = 0; i < job.count; i++) std::printf("%d%c", keys[i], i + 1 < job.count ? ' ' : '\n');

  cudaFree(job.scratch);
  cudaFree(job.keys_alt);
  cudaFree(job.keys);
  cudaStreamDestroy(stream);
}
