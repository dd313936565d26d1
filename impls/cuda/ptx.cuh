// Every line of PTX, each beside the plain twin that the emulator and older cards use.
#pragma once

#include "cuda/platform.cuh"
#include <ctime>

namespace radixlab {

// A word that other blocks write while this kernel runs: read from L2, never from a stale L1 line.
__device__ __forceinline__ u32 load_relaxed(const u32 *at) {
#ifdef __CUDA_ARCH__
  u32 word;
  asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(at) : "memory");
  return word;
#else
  return *static_cast<const volatile u32 *>(at);
#endif
}

__device__ __forceinline__ u64 load_relaxed(const u64 *at) {
#ifdef __CUDA_ARCH__
  u64 word;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(at) : "memory");
  return word;
#else
  return *static_cast<const volatile u64 *>(at);
#endif
}

__device__ __forceinline__ void store_relaxed(u32 *at, u32 word) {
#ifdef __CUDA_ARCH__
  asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(at), "r"(word) : "memory");
#else
  *static_cast<volatile u32 *>(at) = word;
#endif
}

__device__ __forceinline__ void store_relaxed(u64 *at, u64 word) {
#ifdef __CUDA_ARCH__
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(at), "l"(word) : "memory");
#else
  *static_cast<volatile u64 *>(at) = word;
#endif
}

// The same value, which the compiler can no longer work out again or take apart to spend more registers on.
__device__ __forceinline__ u32 opaque(u32 value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
  return value;
}

__device__ __forceinline__ u64 opaque(u64 value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+l"(value));
#endif
  return value;
}

// For a pointer to global memory.
template <class T> __device__ __forceinline__ T *opaque(T *pointer) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

__device__ __forceinline__ void prefetch_to_l2([[maybe_unused]] const void *at) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
#endif
}

__device__ __forceinline__ void prefetch_to_l2(const void *at, u32 bytes) {
  constexpr u32 BURST = 64, LINE = 128; // what DRAM delivers at once, and what L2 keeps together
  const char *first = static_cast<const char *>(at);
#pragma unroll 1
  for (u32 i = 0; i < bytes + reinterpret_cast<std::uintptr_t>(at) % BURST; i += LINE)
    prefetch_to_l2(first + min(i, bytes - 1));
}

// A load that brings the 256 bytes around it into L2, for when other blocks are about to read those.
template <class T> __device__ __forceinline__ T load_with_neighbours(const T *at) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  T word;
  if constexpr (sizeof(T) == 4)
    asm volatile("ld.global.L2::256B.u32 %0, [%1];" : "=r"(word) : "l"(at));
  else if constexpr (sizeof(T) == 8)
    asm volatile("ld.global.L2::256B.u64 %0, [%1];" : "=l"(word) : "l"(at));
  else if constexpr (sizeof(T) == 2)
    asm volatile("ld.global.L2::256B.u16 %0, [%1];" : "=h"(word) : "l"(at));
  else
    word = *at;
  return word;
#else
  return *at;
#endif
}

// A load whose line leaves the caches first, so that a long read does not push out what else they hold.
template <class T> __device__ __forceinline__ T load_once(const T *at) {
#ifdef __CUDA_ARCH__
  return __ldcs(at);
#else
  return *at;
#endif
}

// Lets a kernel launched with Launch::early take its place on the card, so that its launch latency hides
// behind this one's work.
__device__ __forceinline__ void let_next_kernel_start() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// In such a kernel, waits until the one before it has ended.
__device__ __forceinline__ void wait_for_previous_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// The whole block copies from shared to global memory. Both addresses and the size are
// multiples of 16. Comes after finish_shared_writes() and a barrier. From sm_90 on, the copy engine does it.
__device__ __forceinline__ void copy_to_global(void *to, const void *from, u32 bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  if (threadIdx.x == 0 && bytes)
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to),
                 "r"(static_cast<u32>(__cvta_generic_to_shared(from))), "r"(bytes)
                 : "memory");
#else
  for (u32 i = threadIdx.x; i < bytes / sizeof(uint4); i += blockDim.x)
    static_cast<uint4 *>(to)[i] = static_cast<const uint4 *>(from)[i];
#endif
}

__device__ __forceinline__ void finish_shared_writes() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

// Keeps the block's shared memory alive until its copies have read it.
__device__ __forceinline__ void wait_for_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.commit_group;\ncp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}

// A clock that all multiprocessors share.
__device__ __forceinline__ u64 nanoseconds() {
#ifdef __CUDA_ARCH__
  u64 now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
#else
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return u64{1000000000} * now.tv_sec + now.tv_nsec;
#endif
}

// The lanes for which `word & bit` is as true as for this one. The plain twin takes twice the instructions.
__device__ __forceinline__ u32 lanes_agreeing(u32 word, u32 bit) {
#ifdef __CUDA_ARCH__
  u32 lanes;
  asm volatile("{ .reg .pred set;\n"
               "  and.b32 %0, %1, %2;\n"
               "  setp.ne.u32 set, %0, 0;\n"
               "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
               "  @!set not.b32 %0, %0; }"
               : "=r"(lanes)
               : "r"(word), "r"(bit));
  return lanes;
#else
  const u32 set = __ballot_sync(ALL_LANES, word & bit);
  return word & bit ? set : ~set;
#endif
}

// One instruction, which nvcc does not find by itself after lanes_agreeing().
__device__ __forceinline__ u32 and3(u32 a, u32 b, u32 c) {
#ifdef __CUDA_ARCH__
  asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  return a & b & c;
#endif
}

} // namespace radixlab
