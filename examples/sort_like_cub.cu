// A program written for CUB, after two changes: the include was <cub/cub.cuh>, and the namespace was cub.
//   nvcc sort_like_cub.cu $(pkg-config --cflags --libs radixlab)
#include <cstdio>
#include <cstdlib>
#include <radixlab/cub.cuh>

static void check(cudaError_t error) {
  if (!error) return;
  std::fprintf(stderr, "%s (%s)\n", cudaGetErrorString(error), radixlab_last_error());
  std::exit(1);
}

int main() {
  int keys[] = {170, -45, 75, 90, -802, 24, 2, 66};
  const int count = sizeof keys / sizeof *keys;
  int *in = nullptr, *out = nullptr;
  void *storage = nullptr;
  size_t bytes = 0;
  check(radixlab::DeviceRadixSort::SortKeys(nullptr, bytes, in, out, count));
  check(cudaMalloc(&storage, bytes));
  check(cudaMalloc(&in, sizeof keys));
  check(cudaMalloc(&out, sizeof keys));

  check(cudaMemcpy(in, keys, sizeof keys, cudaMemcpyHostToDevice));
  check(radixlab::DeviceRadixSort::SortKeys(storage, bytes, in, out, count));
  check(cudaMemcpy(keys, out, sizeof keys, cudaMemcpyDeviceToHost));
  for (int i = 0; i < count; i++) std::printf("%d%c", keys[i], i + 1 < count ? ' ' : '\n');

  cudaFree(out);
  cudaFree(in);
  cudaFree(storage);
}
