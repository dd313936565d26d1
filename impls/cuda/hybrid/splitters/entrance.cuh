// How segments that no block holds join the splitter route. Each enters at the latest level that can still
// cut it into buckets for the finish, so its own length decides how often its keys move.
#pragma once

#include "cuda/hybrid/splitters/level.cuh"

namespace radixlab::hybrid::splitters {

struct Entrance {
  Progress *progress;
  u32 levels;
  Count longest[MOST_LEVELS];
  Extent *list[MOST_LEVELS];

  __device__ __forceinline__ void add(Extent segment) const {
    u32 level = levels - 1;
    while (level && segment.count > longest[level]) level--;
    list[level][atomicAdd(&progress->entering[level], 1)] = segment;
  }
};

void enqueue_rows(Call &call);

// For offsets. The caller lists the segments between these two.
Entrance begin_segments(Call &call);
void enqueue_segments(Call &call);

} // namespace radixlab::hybrid::splitters
