// The arithmetic of sampling, which the host uses to size buffers and the GPU to choose brackets. It affects
// only the time that a selection takes, never its result.
#pragma once

#include "cuda/bits.cuh"
#include "cuda/select/words.cuh"
#include <cmath>

namespace radixlab::selection {

// Ranks within a sorted sample. -1 and the sample's size stand for no limit.
struct SampleRanks {
  int low, high;
};

struct Odds {
  float deviations; // how far, in standard deviations, a sample may stray before its bracket misses
  u32 seed;

  // How far a count with this mean and variance may stray. The constant covers the long tail of a small
  // count.
  __host__ __device__ __forceinline__ float margin(float variance) const {
    return deviations * sqrtf(fmaxf(variance, 0)) + (deviations * deviations + 2) / 6;
  }

  // A larger sample lets fewer surplus words into its bracket. This size makes the two about equal.
  __host__ __device__ __forceinline__ u32 samples(float count, float begin, float end, u32 most) const {
    const float spread = deviations * (sqrtf(begin * (1 - begin / count)) + sqrtf(end * (1 - end / count)));
    const float balanced = 2 * sqrtf(count) + 1.25F * cbrtf(count * spread * spread);
    return static_cast<u32>(fminf(balanced, static_cast<float>(most)));
  }

  // The samples that very likely lie on either side of ranks `begin` to `end` - 1 of `count` words.
  __host__ __device__ __forceinline__ SampleRanks around(float count, float begin, float end,
                                                         u32 samples) const {
    const float size = static_cast<float>(samples), before = begin / count, through = end / count;
    const float low = size * before - margin(size * before * (1 - before));
    const float high = size * through + margin(size * through * (1 - through));
    return {static_cast<int>(fmaxf(low, 0)) - 1, static_cast<int>(fminf(high, size))};
  }

  // How many words to expect between those samples.
  static __host__ __device__ __forceinline__ float between(float count, SampleRanks ranks, u32 samples) {
    return count * static_cast<float>(ranks.high - ranks.low) / static_cast<float>(samples + 1);
  }
};

// Cuts `count` items into equal strata and picks one from each. No item is picked twice, and items that are
// in order give a better sample than a random one.
struct Strata {
  static constexpr u32 FRACTION_BITS = 16;
  u64 width; // in fixed point
  u32 seed;

  __device__ __forceinline__ Strata(u64 count, u32 strata, u32 seed)
      : width((count << FRACTION_BITS) / strata), seed(seed) {}

  __device__ __forceinline__ u64 operator()(u32 stratum) const {
    const u64 start = stratum * width + seed % (1 << FRACTION_BITS);
    const u64 begin = start >> FRACTION_BITS, end = (start + width) >> FRACTION_BITS;
    return begin + __umulhi(scramble(seed + stratum), static_cast<u32>(end - begin));
  }
};

} // namespace radixlab::selection
