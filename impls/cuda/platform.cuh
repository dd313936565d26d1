// What every kernel file needs from CUDA. In tests <cuda_runtime.h> is the emulator's.
#pragma once

#include "internal.h"
#include <cstddef>
#include <cstdint>
#include <cuda_runtime.h>

// Before CUDA 12.4 the compiler alone decides how many registers a kernel has.
#ifndef __maxnreg__
#define __maxnreg__(registers) __launch_bounds__(1024) // NOLINT(bugprone-reserved-identifier): CUDA's name
#endif

namespace radixlab {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using i16 = std::int16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// A count or position in a whole array. CUDA's 64-bit atomics take only this type.
using Count = unsigned long long;

constexpr u32 WARP = 32;
constexpr u32 MOST_THREADS = 1024; // in a block
constexpr u32 ALL_LANES = 0xffffffff;

// The emulator is slow, so its builds shrink tiles until 10^5 keys reach every path.
#ifdef RADIXLAB_EMULATED
constexpr bool EMULATED = true;
#else
constexpr bool EMULATED = false;
#endif

template <class T> __host__ __device__ constexpr T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> __host__ __device__ constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }

constexpr u32 ceil_log2(Count x) {
  u32 bits = 0;
  while (Count{1} << bits < x) bits++;
  return bits;
}

// The block's dynamic shared memory, aligned to 16 bytes.
template <class T> __device__ __forceinline__ T *dynamic_shared() {
#ifdef RADIXLAB_EMULATED
  return static_cast<T *>(emulator::dynamic_shared());
#else
  extern __shared__ uint4 memory[];
  return reinterpret_cast<T *>(memory);
#endif
}

inline cudaError_t card_attribute(cudaDeviceAttr which, u32 &result) {
  int device = 0, value = 0;
  cudaError_t error = cudaGetDevice(&device);
  if (!error) error = cudaDeviceGetAttribute(&value, which, device);
  result = value;
  return error;
}

// The current GPU, as far as launch shapes depend on it.
struct Card {
  u32 multiprocessors;
  u32 shared_per_block; // bytes, after the job's own limit
  u32 major;            // compute capability
  bool early_launch;    // whether Launch::early is safe

  Card within(const radixlab_job &job) const {
    const u32 limit = job.shared_limit;
    return {multiprocessors, limit && limit < shared_per_block ? limit : shared_per_block, major,
            early_launch};
  }
};
cudaError_t query_card(const radixlab_job &job, Card &card);

// Turns a CUDA error into the library's status and message.
radixlab_status status_of(cudaError_t error, const char *what);

struct Launch {
  u32 blocks;
  u32 threads;
  size_t shared; // dynamic shared memory, in bytes
  cudaStream_t stream;
  bool early = false; // sm_90 and later: may start while the kernel before it drains, and waits for it itself
};

// Beyond 48 KiB, static shared memory included, a kernel has to opt in.
inline cudaError_t allow_shared(const void *kernel, size_t bytes) {
  if (bytes <= 32 * 1024) return cudaSuccess; // no kernel has 16 KiB of static shared memory
  cudaFuncAttributes attributes = {};
  cudaError_t error = cudaFuncGetAttributes(&attributes, kernel);
  if (error || bytes <= static_cast<size_t>(attributes.maxDynamicSharedSizeBytes)) return error;
  // The limit is the kernel's and not this launch's. All that the card has is right for every host thread.
  u32 most = 0;
  error = card_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, most);
  if (error) return error;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(most - attributes.sharedSizeBytes));
}

// Stands in for <<<>>>, which only nvcc can parse.
template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const Launch &how, const Arguments &...arguments) {
  if (const cudaError_t error = allow_shared(reinterpret_cast<const void *>(kernel), how.shared))
    return error;
  cudaLaunchAttribute early = {};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(how.blocks);
  config.blockDim = dim3(how.threads);
  config.dynamicSmemBytes = how.shared;
  config.stream = how.stream;
  config.attrs = &early;
  config.numAttrs = how.early ? 1 : 0;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

// Fills in the part of a shape that describes a sort's main kernel.
radixlab_status describe_kernel(const void *kernel, u32 threads, size_t shared, radixlab_shape &shape);

} // namespace radixlab
