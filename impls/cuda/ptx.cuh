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

// A kernel launched with Launch::early calls this before it touches global memory. It also lets the next
// such kernel take its place on the card, so that launch latency hides behind this one's work.
__device__ __forceinline__ void wait_for_previous_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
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

// The lanes whose word has the same value in this bit. From the plain twin nvcc makes twice the instructions.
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
