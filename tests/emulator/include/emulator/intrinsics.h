// The intrinsics that involve one thread only. Fibers never interrupt each other, so atomics are plain code.
#pragma once

#include <cstdint>
#include <type_traits>

namespace emulator {

template <class T> struct Same { using type = T; };

// CUDA has no atomics for unsigned long, which uint64_t is, so the emulator must not accept it either.
template <class T>
using Atomic = std::enable_if_t<
    std::is_same_v<T, int> || std::is_same_v<T, unsigned> || std::is_same_v<T, unsigned long long>, T>;

template <class T> T replace(T *at, T value) {
  const T old = *at;
  *at = value;
  return old;
}

inline std::uint64_t join(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }

} // namespace emulator

template <class A, class B> constexpr std::common_type_t<A, B, int> min(A a, B b) {
  const std::common_type_t<A, B, int> x = a, y = b;
  return y < x ? y : x;
}

template <class A, class B> constexpr std::common_type_t<A, B, int> max(A a, B b) {
  const std::common_type_t<A, B, int> x = a, y = b;
  return x < y ? y : x;
}

template <class T> T atomicExch(T *at, emulator::Atomic<T> value) { return emulator::replace(at, value); }
template <class T> T atomicAdd(T *at, emulator::Atomic<T> value) {
  return emulator::replace(at, *at + value);
}
template <class T> T atomicSub(T *at, emulator::Atomic<T> value) {
  return emulator::replace(at, *at - value);
}
template <class T> T atomicOr(T *at, emulator::Atomic<T> value) { return emulator::replace(at, *at | value); }
template <class T> T atomicAnd(T *at, emulator::Atomic<T> value) {
  return emulator::replace(at, *at & value);
}
template <class T> T atomicXor(T *at, emulator::Atomic<T> value) {
  return emulator::replace(at, *at ^ value);
}
template <class T> T atomicMin(T *at, emulator::Atomic<T> value) {
  return emulator::replace(at, min(*at, value));
}
template <class T> T atomicMax(T *at, emulator::Atomic<T> value) {
  return emulator::replace(at, max(*at, value));
}
template <class T> T atomicCAS(T *at, emulator::Atomic<T> expected, emulator::Atomic<T> value) {
  return emulator::replace(at, *at == expected ? value : *at);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
inline void __threadfence() {}
inline void __threadfence_block() {}

template <class T> T __ldg(const T *at) { return *at; }
template <class T> T __ldca(const T *at) { return *at; }
template <class T> T __ldcg(const T *at) { return *at; }
template <class T> T __ldcs(const T *at) { return *at; }
template <class T> T __ldlu(const T *at) { return *at; }
template <class T> void __stcg(T *at, typename emulator::Same<T>::type value) { *at = value; }
template <class T> void __stcs(T *at, typename emulator::Same<T>::type value) { *at = value; }

inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(unsigned long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(unsigned x) { return x ? __builtin_ctz(x) + 1 : 0; }
inline int __ffsll(unsigned long long x) { return x ? __builtin_ctzll(x) + 1 : 0; }

inline unsigned long long __brevll(unsigned long long x) {
  x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
  x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
  x = (x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4;
  return __builtin_bswap64(x);
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

inline unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<__uint128_t>(a) * b >> 64;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (unsigned i = 0; i < 4; i++)
    result |= (emulator::join(low, high) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return emulator::join(low, high) << min(shift, 32U) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return emulator::join(low, high) >> min(shift, 32U);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}
// NOLINTEND(bugprone-reserved-identifier)
