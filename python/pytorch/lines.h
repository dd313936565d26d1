// Kernels for what the library does not take: keys along another dimension than the last, and the NaNs of a
// median. A line is the keys along that dimension. Each function queues one kernel, and throws if it cannot.
#pragma once

#include "radixlab.h"
#include <cstdint>

namespace radixlab::pytorch {

// Element j of line i is at i / inner * outer_stride + i % inner * inner_stride + j * step.
struct Lines {
  uint64_t count, length;
  uint64_t inner, outer_stride, inner_stride, step;
};

// Ranks `first` to `first + k - 1` of each line's stable sort, in which all NaNs tie and are the greatest
// keys.
struct Ranks {
  bool descending;
  int64_t first, k;
  bool nan_wins; // with k = 1: a line that has a NaN gives its first, as for a median
};

struct Buffers {
  const void *keys;
  void *values; // may be null
  int64_t *indices;
};

constexpr int64_t LONGEST_RANKED_LINE = 16384, MOST_RANKS = 256;

inline bool can_rank(int64_t length, const Ranks &ranks) {
  return length <= LONGEST_RANKED_LINE && (ranks.k == 1 || ranks.first + ranks.k <= MOST_RANKS);
}

// Finds the ranks with the keys where they lie, for a call so small that a second launch would show.
void rank_lines(radixlab_key_type type, const Lines &from, const Lines &to, const Ranks &ranks,
                const Buffers &buffers, void *stream);

// Copies lines to contiguous rows, and back. On the way back 4-byte indices may widen to 8.
void lines_to_rows(const Lines &lines, const void *from, void *to, size_t width, void *stream);
void rows_to_lines(const Lines &lines, const void *from, size_t from_width, void *to, size_t to_width,
                   void *stream);

// Each of these contiguous rows has one result. Replaces it by the row's first NaN, if there is one.
void prefer_nans(radixlab_key_type type, uint64_t rows, uint64_t length, const Buffers &buffers,
                 void *stream);

} // namespace radixlab::pytorch
