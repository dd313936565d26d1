// What hybrid's own tests share. They link the emulated library, and read its structs through its headers.
#pragma once

#include "cuda/hybrid/routes.cuh"
#include <csetjmp>
#include <cstdarg>
#include <vector>

extern "C" {
#include <cmocka.h>
}

using namespace radixlab;
using namespace radixlab::hybrid;

inline Call call_for(radixlab_job job, const Card &card) {
  if (job.end_bit == RADIXLAB_ALL_BITS) job.end_bit = 8 * static_cast<int>(radixlab_key_bytes(job.key_type));
  if (!job.block) job.block = DEFAULT_THREADS;
  return {job, card};
}

constexpr unsigned ONLY_INDICES = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES;
constexpr u32 GPU_BLOCK = 512;
constexpr Card H100 = {132, 227 << 10, 9, true};
constexpr Card CARDS[] = {
    H100, {108, 163 << 10, 8, false}, {128, 99 << 10, 8, false}, {40, 64 << 10, 7, false}};

template <class T> class OnCard {
public:
  explicit OnCard(const std::vector<T> &items) : count(items.size()) {
    assert_int_equal(cudaMalloc(&at, count * sizeof(T)), cudaSuccess);
    cudaMemcpy(at, items.data(), count * sizeof(T), cudaMemcpyDefault);
  }
  OnCard(const OnCard &) = delete;
  OnCard &operator=(const OnCard &) = delete;
  ~OnCard() { cudaFree(at); }

  bool holds(const std::vector<T> &items) const { return std::equal(at, at + count, items.begin()); }

  T *at = nullptr;
  size_t count;
};
