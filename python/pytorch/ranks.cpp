#include "ranks.h"
#include "key_types.h"
#include <algorithm>
#include <cstring>
#include <numeric>

namespace radixlab::pytorch {
namespace {

#ifdef RADIXLAB_HAVE_KERNELS
constexpr bool HAVE_KERNELS = true;
#else
constexpr bool HAVE_KERNELS = false;
#endif

// Up to these, one launch with a block for each line beats the library, which may need several.
constexpr int64_t FEW_KEYS = 1 << 20, FEW_LINES = 1 << 13;
// The library sorts rows in one launch too, so there this saves only its planning.
constexpr int64_t SHORT_ROW = 64, FEW_ROWS = 1 << 12;

Shape dimensions_of(const View &view) {
  Shape order(view.sizes.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

// The dimensions, from the greatest stride to the least.
Shape by_stride(const View &view) {
  Shape order = dimensions_of(view);
  std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
    return std::pair(view.strides[b], a) < std::pair(view.strides[a], b);
  });
  return order;
}

// The strides of torch.empty_like: the view's own if it is dense, or else dense ones in the same order. A
// stride of 0 says nothing about the order, so its dimension keeps its place.
Shape strides_like(const View &view) {
  if (view.is_contiguous() || view.permuted(by_stride(view)).is_contiguous()) return view.strides;
  const Shape &sizes = view.sizes, &strides = view.strides;
  Shape order = dimensions_of(view);
  std::reverse(order.begin(), order.end());
  for (size_t next = 1; next < order.size(); next++) {
    for (size_t moving = next, before = next; before--;) {
      const int64_t a = order[before], b = order[moving];
      if (!strides[a] || !strides[b]) continue;
      if (strides[a] < strides[b]) break;
      if (strides[a] > strides[b] || sizes[a] > sizes[b])
        std::swap(order[before], order[std::exchange(moving, before)]);
    }
  }
  Shape dense(order.size());
  int64_t covered = 1;
  for (const int64_t d : order) dense[d] = std::exchange(covered, covered * sizes[d]);
  return dense;
}

// The lines along the last dimension, if the other dimensions merge into two.
std::optional<Lines> lines_of(const View &view) {
  Lines lines = {1, uint64_t(view.sizes.back()), 1, 0, 0, uint64_t(view.strides.back())};
  for (size_t d = view.sizes.size() - 1; d--; lines.count *= view.sizes[d]) {
    const uint64_t size = view.sizes[d], stride = view.strides[d];
    if (size == 1) continue;
    if (lines.count == 1) lines.inner_stride = stride;
    if (lines.count == lines.inner && stride == lines.inner * lines.inner_stride)
      lines.inner *= size;
    else if (lines.count == lines.inner)
      lines.outer_stride = stride;
    else if (stride != lines.count / lines.inner * lines.outer_stride)
      return std::nullopt;
  }
  return lines;
}

// One of the two is contiguous. PyTorch's copy is slow where it has to transpose.
void copy(const Place &place, const View &from, const View &to) {
  if constexpr (HAVE_KERNELS) {
    const bool to_rows = to.is_contiguous();
    const std::optional<Lines> lines = place.is_gpu() ? lines_of(to_rows ? from : to) : std::nullopt;
    if (lines && lines->inner_stride < lines->step) {
      return to_rows ? lines_to_rows(*lines, from.data, to.data, to.width, place.stream())
                     : rows_to_lines(*lines, from.data, from.width, to.data, to.width, place.stream());
    }
  }
  to.copy_from(from);
}

// Contiguous rows that stand in for a view, unless it is contiguous itself.
struct Rows {
  Rows(const Place &place, const View &original, int32_t dtype)
      : temporary(original.is_contiguous() ? Tensor() : place.empty(original.sizes, dtype)),
        view(temporary ? temporary.to_write() : original) {}
  Tensor temporary;
  View view;
};

void prefer_nans_on_cpu(radixlab_key_type type, uint64_t rows, uint64_t length, const Buffers &buffers) {
  const auto search = [&](auto word) {
    using Word = decltype(word);
    const key_traits traits = key_traits_of(type);
    for (uint64_t row = 0; row < rows; row++) {
      const Word *keys = static_cast<const Word *>(buffers.keys) + row * length;
      const Word *nan = std::find_if(keys, keys + length, [&](Word key) { return key_is_nan(traits, key); });
      if (nan == keys + length) continue;
      static_cast<Word *>(buffers.values)[row] = *nan;
      buffers.indices[row] = nan - keys;
    }
  };
  const size_t bytes = radixlab_key_bytes(type);
  bytes == 2 ? search(uint16_t{}) : bytes == 4 ? search(uint32_t{}) : search(uint64_t{});
}

Buffers buffers_of(const View &keys, const View *values, const View &indices) {
  return {keys.data, values ? values->data : nullptr, reinterpret_cast<int64_t *>(indices.data)};
}

} // namespace

Request::Request(const Tensor &input, int64_t dim) : input(input), keys(input.to_read()), sizes(keys.sizes) {
  const std::optional<radixlab_key_type> known = input.key_type();
  if (!known)
    throw std::runtime_error("radixlab sorts bool, integers and floats of 16 to 64 bits, not this dtype");
  type = *known;
  if (sizes.empty()) keys.sizes = keys.strides = {1};
  this->dim = dim < 0 ? dim + keys.sizes.size() : dim;
  if (this->dim >= keys.sizes.size())
    throw std::out_of_range("Dimension out of range: " + std::to_string(dim));
}

Request Request::sort(const Tensor &input, int64_t dim, bool descending) {
  Request request(input, dim);
  request.ranks = {descending, 0, request.keys.sizes[request.dim], false};
  return request;
}

Request Request::select(const Tensor &input, int64_t dim, const Ranks &ranks, bool keepdim) {
  Request request(input, dim);
  Shape &sizes = request.sizes;
  if (sizes.empty() || ranks.first < 0 || ranks.k < 0 || ranks.k > sizes[request.dim] - ranks.first)
    throw std::runtime_error("radixlab: the dimension has no " + std::to_string(ranks.k) + " ranks from " +
                             std::to_string(ranks.first));
  if (ranks.k != 1 && ranks.nan_wins) throw std::runtime_error("radixlab: nan_wins needs k = 1");
  request.selects = true;
  request.ranks = ranks;
  request.ranks.nan_wins &= key_traits_of(request.type).reads_as == KEY_FLOAT;
  sizes[request.dim] = ranks.k;
  if (!keepdim) sizes.erase(sizes.begin() + request.dim);
  return request;
}

Results Request::run(bool with_values) const {
  const Place place(input);
  const Shape strides = selects || sizes.empty() ? contiguous_strides(sizes) : strides_like(keys);
  Results results = {with_values ? place.empty(sizes, strides, input.dtype()) : Tensor(),
                     place.empty(sizes, strides, index_dtype(8))};
  write(place, results);
  return results;
}

void Request::run_into(const Results &results) const { write(Place(input), results); }

void Request::write(const Place &place, const Results &results) const {
  View indices = results.indices.to_write();
  if (!indices.count()) return;
  if (indices.sizes.size() < keys.sizes.size()) {
    indices.sizes.insert(indices.sizes.begin() + dim, 1);
    indices.strides.insert(indices.strides.begin() + dim, 1);
  }
  // The lines are taken in the order in which the results hold them.
  Shape order = by_stride(indices);
  order.erase(std::find(order.begin(), order.end(), dim));
  order.push_back(dim);
  const View from = keys.permuted(order);
  indices = indices.permuted(order);
  std::optional<View> values;
  if (results.values) {
    values = results.values.to_write();
    values->sizes = indices.sizes;
    values->strides = indices.strides;
  }

  const bool are_rows = from.is_contiguous() && indices.is_contiguous();
  if constexpr (HAVE_KERNELS) {
    const int64_t count = from.count(), length = from.sizes.back();
    const bool is_small = count <= FEW_KEYS && count / length <= FEW_LINES && can_rank(length, ranks);
    const bool is_tiny = length <= SHORT_ROW && count / length <= FEW_ROWS;
    if (place.is_gpu() && (are_rows && !selects ? is_tiny : is_small)) {
      const std::optional<Lines> source = lines_of(from), target = lines_of(indices);
      const Buffers buffers = buffers_of(from, values ? &*values : nullptr, indices);
      if (source && target) return rank_lines(type, *source, *target, ranks, buffers, place.stream());
    }
  }
  if (are_rows) return write_rows(place, from, values ? &*values : nullptr, indices);

  const Rows key_rows(place, from, input.dtype());
  if (key_rows.temporary) copy(place, from, key_rows.view);
  // Indices that are copied anyway are narrow, which makes that cheaper.
  const Rows index_rows(place, indices, index_dtype(from.sizes.back() <= int64_t{1} << 31 ? 4 : 8));
  std::optional<Rows> value_rows;
  if (values) value_rows.emplace(place, *values, input.dtype());
  write_rows(place, key_rows.view, values ? &value_rows->view : nullptr, index_rows.view);
  if (!index_rows.temporary) return;
  copy(place, index_rows.view, indices);
  if (values) copy(place, value_rows->view, *values);
}

void Request::write_rows(const Place &place, const View &rows, const View *values,
                         const View &indices) const {
  const uint64_t count = rows.count(), length = rows.sizes.back();
  radixlab_job job = radixlab_job_init(type, count);
  job.row_length = length < count ? length : 0;
  job.order = ranks.descending ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING;
  job.options = RADIXLAB_CONST_INPUT | RADIXLAB_NANS_LAST | (selects ? RADIXLAB_SELECT : RADIXLAB_ARGSORT) |
                (values ? 0 : RADIXLAB_ONLY_INDICES);
  job.first = ranks.first;
  job.k = selects ? ranks.k : 0;
  job.keys_in = rows.data;
  job.keys = values ? values->data : nullptr;
  job.values = indices.data;
  job.value_type = indices.width == 4 ? RADIXLAB_VALUES_U32 : RADIXLAB_VALUES_U64;
  place.run(job);

  if (!ranks.nan_wins) return;
  const Buffers buffers = buffers_of(rows, values, indices);
  if (!place.is_gpu()) return prefer_nans_on_cpu(type, count / length, length, buffers);
  if constexpr (HAVE_KERNELS) prefer_nans(type, count / length, length, buffers, place.stream());
}

int64_t length_along(const Tensor &input, int64_t dim) {
  const Shape sizes = input.sizes();
  const size_t index = dim < 0 ? dim + sizes.size() : dim;
  return index < sizes.size() ? sizes[index] : 0;
}

Tensor median_of_all(const Tensor &input) {
  const Place place(input);
  const View keys = input.to_read();
  const Rows rows(place, keys, input.dtype());
  if (rows.temporary) rows.view.copy_from(keys);
  const Tensor flat = View{rows.view.tensor, rows.view.data, keys.width, {keys.count()}, {1}}.as_tensor();
  return Request::select(flat, 0, median_of(keys.count()), false).run().values;
}

} // namespace radixlab::pytorch
