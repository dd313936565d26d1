// The host's entry to a counting pass over so few tiles that each can add up the counts for itself.
#pragma once

#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid::counting {

// The bits of a key's code that one pass sorts by.
struct DigitBits {
  u32 shift, digits;

  template <class S> __device__ __forceinline__ u32 of(const Coder<S> &code, typename S::Key key) const {
    return static_cast<u32>(code.rank(key) >> shift) & (digits - 1);
  }
};

// Adds a pass by these bits from one buffer to another. All of a sort's passes share their scratch.
using AddPass = std::function<void(DigitBits, const Buffer &, const Buffer &)>;

// Both take the usual block size, which sets the number of digits. Larger arrays get up to twice that.
namespace few_tiles {
Count most_keys(const Problem &problem, const Policy &policy, u32 threads);
AddPass prepare(Plan &plan, const Problem &problem, u32 usual);
} // namespace few_tiles

} // namespace radixlab::hybrid::counting
