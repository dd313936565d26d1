// PyTorch's tensors, and the place where they live.
#pragma once

#include "library.h"
#include "radixlab.h"
#include <optional>
#include <utility>
#include <vector>

namespace radixlab::pytorch {

using Shape = std::vector<int64_t>;

Shape contiguous_strides(const Shape &sizes);

class Tensor;

// A tensor's elements, perhaps with its dimensions rearranged. It does not keep the tensor alive.
struct View {
  Handle tensor;
  char *data;
  size_t width; // of an element, in bytes
  Shape sizes, strides;

  int64_t count() const;
  bool is_contiguous() const;
  View permuted(const Shape &order) const;
  bool overlaps(const View &other) const;
  Tensor as_tensor() const;
  void copy_from(const View &source) const; // by PyTorch's copy_, which converts
};

// Owns a handle. Empty for an optional argument that was None.
class Tensor {
public:
  Tensor() = default;
  explicit Tensor(Slot slot) : handle(reinterpret_cast<Handle>(slot)) {}
  Tensor(Tensor &&other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  Tensor &operator=(Tensor &&other) noexcept {
    std::swap(handle, other.handle);
    return *this;
  }
  ~Tensor();
  static Tensor adopt(const Returned &returned);

  explicit operator bool() const { return handle; }
  Handle get() const { return handle; }
  Slot release() { return reinterpret_cast<Slot>(std::exchange(handle, nullptr)); }

  int32_t dtype() const;
  std::optional<radixlab_key_type> key_type() const;
  int32_t gpu() const; // its number, or -1 on the CPU
  Shape sizes() const;
  View to_read() const;
  View to_write() const;
  void fill(double value) const;
  bool resize(const Shape &sizes) const; // false if PyTorch refuses

private:
  View view(const Checked<Handle, char **> &data) const;
  Handle handle = nullptr;
};

int32_t index_dtype(size_t bytes);

// Takes over an optional argument.
std::optional<Slot> optional_of(Slot slot);
Shape list_of(Slot slot);

// Where a tensor lives. A GPU is the current one for as long as this lasts.
class Place {
public:
  explicit Place(const Tensor &tensor);
  Place(const Place &) = delete;
  ~Place();

  bool is_gpu() const { return gpu >= 0; }
  void *stream() const;
  Tensor empty(const Shape &sizes, const Shape &strides, int32_t dtype) const;
  Tensor empty(const Shape &sizes, int32_t dtype) const {
    return empty(sizes, contiguous_strides(sizes), dtype);
  }
  void run(radixlab_job job) const; // with PyTorch's stream, threads and allocator

private:
  int32_t gpu;
  void *guard = nullptr;
};

// Kernels for one namespace and dispatch key, registered for as long as this lasts.
class Registration {
public:
  Registration(const char *space, const char *key);
  Registration(const Registration &) = delete;
  ~Registration();
  void add(const char *name, Kernel kernel);

private:
  void *library = nullptr;
};

} // namespace radixlab::pytorch
