// Barriers and warp collectives: the points at which one fiber hands over to another.
#pragma once

#include <cstdint>
#include <cstring>

namespace emulator {

// Where a kernel called from, for messages.
struct Site {
  const char *file;
  int line;
  static Site here(const char *file = __builtin_FILE(), int line = __builtin_LINE()) { return {file, line}; }
};

enum class Collective { Sync, Shuffle, Ballot, Match };

// Waits for every live thread of the block, and returns how many of them voted yes.
unsigned block_barrier(bool vote, Site site);

// Waits for the live lanes of the mask. A shuffle returns the value of the lane named by source.
std::uint64_t warp_collective(Collective kind, unsigned mask, std::uint64_t value, unsigned source,
                              Site site);

unsigned lane();
void nap(Site site);
void *dynamic_shared();
[[noreturn]] void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

template <class T> std::uint64_t bits_of(T value) {
  static_assert(sizeof value <= sizeof(std::uint64_t));
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T> T shuffle(unsigned mask, T value, unsigned source, Site site) {
  const std::uint64_t bits = warp_collective(Collective::Shuffle, mask, bits_of(value), source, site);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

} // namespace emulator

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
inline void __syncthreads(emulator::Site site = emulator::Site::here()) {
  emulator::block_barrier(false, site);
}

inline int __syncthreads_count(int vote, emulator::Site site = emulator::Site::here()) {
  return static_cast<int>(emulator::block_barrier(vote, site));
}

inline int __syncthreads_or(int vote, emulator::Site site = emulator::Site::here()) {
  return emulator::block_barrier(vote, site) > 0;
}

inline int __syncthreads_and(int vote, emulator::Site site = emulator::Site::here()) {
  return emulator::block_barrier(!vote, site) == 0;
}

inline void __syncwarp(unsigned mask = ~0U, emulator::Site site = emulator::Site::here()) {
  emulator::warp_collective(emulator::Collective::Sync, mask, 0, 0, site);
}

inline unsigned __ballot_sync(unsigned mask, int vote, emulator::Site site = emulator::Site::here()) {
  return emulator::warp_collective(emulator::Collective::Ballot, mask, vote != 0, 0, site);
}

inline int __any_sync(unsigned mask, int vote, emulator::Site site = emulator::Site::here()) {
  return __ballot_sync(mask, vote, site) != 0;
}

inline int __all_sync(unsigned mask, int vote, emulator::Site site = emulator::Site::here()) {
  return __ballot_sync(mask, !vote, site) == 0;
}

template <class T>
unsigned __match_any_sync(unsigned mask, T value, emulator::Site site = emulator::Site::here()) {
  return emulator::warp_collective(emulator::Collective::Match, mask, emulator::bits_of(value), 0, site);
}

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned source, unsigned width = 32,
              emulator::Site site = emulator::Site::here()) {
  return emulator::shuffle(mask, value, (emulator::lane() & -width) + source % width, site);
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, unsigned width = 32,
                 emulator::Site site = emulator::Site::here()) {
  const unsigned lane = emulator::lane();
  return emulator::shuffle(mask, value, lane % width >= delta ? lane - delta : lane, site);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned delta, unsigned width = 32,
                   emulator::Site site = emulator::Site::here()) {
  const unsigned lane = emulator::lane();
  return emulator::shuffle(mask, value, lane % width + delta < width ? lane + delta : lane, site);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned flip, unsigned width = 32,
                  emulator::Site site = emulator::Site::here()) {
  const unsigned lane = emulator::lane();
  return emulator::shuffle(mask, value, (lane ^ flip) <= (lane | (width - 1)) ? lane ^ flip : lane, site);
}

inline void __nanosleep(unsigned /*nanoseconds*/, emulator::Site site = emulator::Site::here()) {
  emulator::nap(site);
}

[[noreturn]] inline void __trap(emulator::Site site = emulator::Site::here()) {
  emulator::fault("__trap() at %s:%d", site.file, site.line);
}
// NOLINTEND(bugprone-reserved-identifier)
