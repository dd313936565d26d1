// Arrays on the GPU and the reporting of failures, for the programs in this folder.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <string>
#include <vector>

inline std::string current_case;
inline int failures;

inline void fail(const std::string &what) {
  std::fprintf(stderr, "failed: %s: %s\n", current_case.c_str(), what.c_str());
  failures++;
}

inline void require(bool holds, const char *what) {
  if (holds) return;
  fail(what);
  std::exit(1);
}

inline void check(cudaError_t error) {
#ifdef RADIXLAB_H
  if (error) std::fprintf(stderr, "radixlab's last error: %s\n", radixlab_last_error());
#endif
  require(!error, cudaGetErrorString(error));
}

inline void skip_without_gpu() {
  int cards = 0;
  if (!cudaGetDeviceCount(&cards) && cards) return;
  std::fputs("skipped: no GPU\n", stderr);
  std::exit(77);
}

template <class T> std::vector<T> read_back(const T *data, size_t count) {
  std::vector<T> host(count);
  if (count) check(cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
  return host;
}

// A copy on the GPU, `shift` bytes past an aligned address, between bytes that must not change.
template <class T> class OnGpu {
#ifdef RADIXLAB_EMULATED
  static constexpr size_t GUARD = 0; // the sanitizer sees reads too
#else
  static constexpr size_t GUARD = 256;
#endif
  const size_t before, bytes;
  char *memory = nullptr;

public:
  explicit OnGpu(const std::vector<T> &host, int shift = 0)
      : before(GUARD + shift), bytes(host.size() * sizeof(T)) {
    check(cudaMalloc(&memory, before + bytes + GUARD + 1));
    check(cudaMemset(memory, 'g', before + bytes + GUARD));
    data = reinterpret_cast<T *>(memory + before);
    if (bytes) check(cudaMemcpy(data, host.data(), bytes, cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
  }
  OnGpu(const OnGpu &) = delete;
  ~OnGpu() {
    if (read_back(memory, before) != std::vector<char>(before, 'g') ||
        read_back(memory + before + bytes, GUARD) != std::vector<char>(GUARD, 'g'))
      fail("bytes beside a buffer of " + std::to_string(bytes) + " were written");
    cudaFree(memory);
  }

  T *data;
};
