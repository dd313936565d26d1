// The host's entry to a counting pass over so few tiles that each can add up the counts for itself.
#pragma once

#include "cuda/hybrid/call.cuh"

namespace radixlab::hybrid::counting {

// The bits of a key's code that one pass sorts by.
struct DigitBits {
  u32 shift, digits;

  template <class S> __device__ __forceinline__ u32 of(const Coder<S> &code, typename S::Key key) const {
    return static_cast<u32>(code.rank(key) >> shift) & (digits - 1);
  }
};

class FewTiles {
public:
  // A 16-bit offset in a tile for each digit. Each lane reads eight of them as one vector.
  struct Edges {
    uint4 of_lane[WARP];
  };

  struct Record {
    Edges edges[2]; // where the digits start, and where they end
  };

  // `threads` is the usual block size, which sets the number of digits. Larger arrays get up to twice that.
  FewTiles(const Call &call, u32 threads);

  size_t most_keys() const;
  void carve(Call &call);
  void add_pass(Call &call, DigitBits bits, Buffer from, Buffer to) const;

private:
  u32 most_tiles, most_threads, usual_threads;
  Record *records = nullptr;
};

} // namespace radixlab::hybrid::counting
