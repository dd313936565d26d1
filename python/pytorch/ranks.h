// Sorts or selects along one dimension of a tensor with any strides.
#pragma once

#include "lines.h"
#include "tensor.h"

namespace radixlab::pytorch {

struct Results {
  Tensor values, indices; // the values may be left out
};

// As an operator's results.
inline void give(Results results, Slot *stack) {
  stack[0] = results.values.release();
  stack[1] = results.indices.release();
}

// One call, with its arguments checked. A tensor of no dimensions counts as having one.
class Request {
public:
  // Both throw for a dtype, dimension or rank that is not valid.
  static Request sort(const Tensor &input, int64_t dim, bool descending);
  static Request select(const Tensor &input, int64_t dim, const Ranks &ranks, bool keepdim);

  const Shape &result_sizes() const { return sizes; }
  // With the strides that PyTorch gives its own results.
  Results run(bool with_values = true) const;
  // The results are dense, have the same strides, and overlap nothing.
  void run_into(const Results &results) const;

private:
  Request(const Tensor &input, int64_t dim);
  void write(const Place &place, const Results &results) const;
  void write_rows(const Place &place, const View &rows, const View *values, const View &indices) const;

  const Tensor &input;
  radixlab_key_type type;
  View keys;
  size_t dim;
  Shape sizes;
  Ranks ranks = {};
  bool selects = false;
};

// 0 if there is no such dimension.
int64_t length_along(const Tensor &input, int64_t dim);

// Counted from 1.
inline Ranks kth_of(int64_t k) { return {false, k < 1 ? -1 : k - 1, 1, false}; }

// The lower of two middle keys.
inline Ranks median_of(int64_t length) { return {false, (length - 1) / 2, 1, true}; }

// The median of all the keys, of which there are some.
Tensor median_of_all(const Tensor &input);

} // namespace radixlab::pytorch
