// Sorts an array of structs by a field, and turns one end to end, on the GPU.
//   nvcc sort_records_gpu.cu $(pkg-config --cflags --libs radixlab)
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <radixlab.h>

struct Point {
  int x, y;
};

constexpr size_t COUNT = 5;

static void check(bool failed, const char *message) {
  if (!failed) return;
  std::fprintf(stderr, "%s\n", message);
  std::exit(1);
}
static void check(radixlab_status status) { check(status != RADIXLAB_OK, radixlab_last_error()); }
static void check(cudaError_t error) { check(error != cudaSuccess, cudaGetErrorString(error)); }

static void show(const char *title, const void *on_gpu) {
  Point points[COUNT];
  check(cudaMemcpy(points, on_gpu, sizeof points, cudaMemcpyDeviceToHost));
  std::printf("%s:", title);
  for (const Point &point : points) std::printf(" (%d,%d)", point.x, point.y);
  std::printf("\n");
}

int main() {
  check(radixlab_available(radixlab_default(RADIXLAB_GPU)));
  const Point input[COUNT] = {{1, 2}, {5, 4}, {-2, 5}, {6, 1}, {2, 6}};
  void *points = nullptr, *sorted = nullptr, *index = nullptr;
  check(cudaMalloc(&points, sizeof input));
  check(cudaMalloc(&sorted, sizeof input));
  check(cudaMalloc(&index, COUNT * sizeof(unsigned)));
  check(cudaMemcpy(points, input, sizeof input, cudaMemcpyHostToDevice));

  radixlab_records records = radixlab_records_init(RADIXLAB_GPU, points, COUNT, sizeof(Point));
  records.key_offset = offsetof(Point, y);
  records.key_type = RADIXLAB_I32;
  check(radixlab_argsort_scratch_bytes(nullptr, &records, &records.scratch_bytes));
  check(cudaMalloc(&records.scratch, records.scratch_bytes));
  check(radixlab_argsort(nullptr, &records, index));
  check(radixlab_gather(&records, index, COUNT, sorted));
  show("by y", sorted);

  check(radixlab_reverse(&records, points));
  show("reversed", points);
  cudaFree(records.scratch);
  cudaFree(index);
  cudaFree(sorted);
  cudaFree(points);
}
