#include "tensor.h"
#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <numeric>

namespace radixlab::pytorch {
namespace {

// c10's ArrayRef and Device.
struct Numbers {
  const int64_t *data;
  size_t size;
};
struct Device {
  int8_t type, index;
};

struct Interface {
  Checked<Handle *> new_tensor{"aoti_torch_new_uninitialized_tensor"};
  Checked<Handle, Handle *> share_tensor{"aoti_torch_new_tensor_handle"};
  Checked<Handle> delete_tensor{"aoti_torch_delete_tensor_object"};
  Checked<Handle, int64_t *> dimensions{"aoti_torch_get_dim"};
  Checked<Handle, int64_t **> sizes{"aoti_torch_get_sizes"}, strides{"aoti_torch_get_strides"};
  Checked<Handle, int32_t *> dtype{"aoti_torch_get_dtype"}, device_type{"aoti_torch_get_device_type"},
      device_index{"aoti_torch_get_device_index"}, layout{"aoti_torch_get_layout"};
  Checked<Handle, char **> const_data{"torch_get_const_data_ptr"}, mutable_data{"torch_get_mutable_data_ptr"};
  Function<size_t(int32_t)> width{"aoti_torch_dtype_element_size"};
  Checked<Handle, int64_t, const int64_t *, const int64_t *, int64_t, Handle *> reinterpret{
      "aoti_torch__reinterpret_tensor"};
  Checked<Handle, Handle, int32_t> copy{"aoti_torch_copy_"};
  Checked<Handle, double> fill{"aoti_torch_aten_fill__Scalar"};
  Checked<int64_t, const int64_t *, const int64_t *, int32_t, int32_t, int32_t, Handle *> empty{
      "aoti_torch_empty_strided"};
  // This one raises OutOfMemoryError.
  Function<Returned(Numbers, Numbers, int8_t, std::optional<Device>)> empty_on_gpu{
      "_ZN2at6detail18empty_strided_cudaEN3c108ArrayRefIlEES3_NS1_10ScalarTypeESt8optionalINS1_6DeviceEE"};

  Checked<int32_t, void **> new_guard{"aoti_torch_create_cuda_guard"},
      stream{"aoti_torch_get_current_cuda_stream"};
  Checked<void *> delete_guard{"aoti_torch_delete_cuda_guard"};
  Checked<uint32_t *> threads{"torch_get_num_threads"};

  Checked<size_t, Slot *> new_list{"torch_new_list_reserve_size"};
  Checked<Slot, Slot> append{"torch_list_push_back"};
  Checked<Slot, size_t *> list_size{"torch_list_size"};
  Checked<Slot, size_t, int64_t *> list_item{"torch_list_get_item"};
  Checked<Slot> delete_list{"torch_delete_list"};
  Function<int32_t(Slot *)> delete_slot{"torch_delete_stable_ivalue"};
  Checked<const char *, const char *, Slot *, uint64_t> dispatch{"torch_call_dispatcher"};

  Checked<const char *, const char *, const char *, uint32_t, void **> new_library{
      "aoti_torch_library_init_impl"};
  Checked<void *, const char *, Kernel, uint64_t> add_kernel{"torch_library_impl"};
  Checked<void *> delete_library{"aoti_torch_delete_library_object"};

  int32_t cpu = constant("device_type_cpu"), cuda = constant("device_type_cuda"),
          strided = constant("layout_strided");
  int32_t byte = constant("dtype_uint8"), int32 = constant("dtype_int32"), int64 = constant("dtype_int64");
  std::vector<std::pair<int32_t, radixlab_key_type>> key_types = {
      {constant("dtype_float32"), RADIXLAB_F32},   {int64, RADIXLAB_I64},
      {constant("dtype_bfloat16"), RADIXLAB_BF16}, {int32, RADIXLAB_I32},
      {constant("dtype_float16"), RADIXLAB_F16},   {byte, RADIXLAB_U8},
      {constant("dtype_float64"), RADIXLAB_F64},   {constant("dtype_bool"), RADIXLAB_U8},
      {constant("dtype_int8"), RADIXLAB_I8},       {constant("dtype_int16"), RADIXLAB_I16},
      {constant("dtype_uint16"), RADIXLAB_U16},    {constant("dtype_uint32"), RADIXLAB_U32},
      {constant("dtype_uint64"), RADIXLAB_U64}};
};

// Never destroyed, since another thread may still be sorting when the process exits.
const Interface &pytorch() {
  static const auto *found = new Interface;
  return *found;
}

// What a function returns through its last parameter.
template <class Result, class Call, class... Arguments> Result ask(const Call &call, Arguments... arguments) {
  Result result{};
  call(arguments..., &result);
  return result;
}

Tensor own(Handle handle) { return Tensor(reinterpret_cast<Slot>(handle)); }

// Python gets a ValueError or a RuntimeError.
void check(radixlab_status status) {
  if (!status) return;
  const std::string message = std::string("radixlab: ") + radixlab_last_error();
  if (status == RADIXLAB_INVALID || status == RADIXLAB_UNSUPPORTED) throw std::invalid_argument(message);
  throw std::runtime_error(message);
}

} // namespace

Shape contiguous_strides(const Shape &sizes) {
  Shape strides(sizes.size(), 1);
  for (size_t d = sizes.size(); d > 1; d--)
    strides[d - 2] = strides[d - 1] * std::max<int64_t>(sizes[d - 1], 1);
  return strides;
}

int64_t View::count() const {
  return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

bool View::is_contiguous() const {
  int64_t covered = 1;
  for (size_t d = sizes.size(); d--; covered *= sizes[d])
    if (sizes[d] > 1 && strides[d] != covered) return count() == 0;
  return true;
}

View View::permuted(const Shape &order) const {
  View result = *this;
  for (size_t d = 0; d < order.size(); d++) {
    result.sizes[d] = sizes[order[d]];
    result.strides[d] = strides[order[d]];
  }
  return result;
}

bool View::overlaps(const View &other) const {
  const auto end = [](const View &view) {
    int64_t last = 0;
    for (size_t d = 0; d < view.sizes.size(); d++) last += (view.sizes[d] - 1) * view.strides[d];
    return view.data + (last + 1) * view.width;
  };
  return count() && other.count() && data < end(other) && other.data < end(*this);
}

Tensor View::as_tensor() const {
  return own(ask<Handle>(pytorch().reinterpret, tensor, sizes.size(), sizes.data(), strides.data(), 0));
}

void View::copy_from(const View &source) const {
  pytorch().copy(as_tensor().get(), source.as_tensor().get(), false);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first lookup can throw, and that is past
Tensor::~Tensor() {
  if (handle) pytorch().delete_tensor.unchecked(handle);
}

Tensor Tensor::adopt(const Returned &returned) {
  Tensor tensor = own(ask<Handle>(pytorch().new_tensor)); // which refers to nothing yet
  std::memcpy(tensor.handle, &returned.reference, sizeof returned.reference);
  return tensor;
}

int32_t Tensor::dtype() const { return ask<int32_t>(pytorch().dtype, handle); }

std::optional<radixlab_key_type> Tensor::key_type() const {
  const int32_t own_dtype = dtype();
  for (const auto &[known, type] : pytorch().key_types)
    if (known == own_dtype) return type;
  return std::nullopt;
}

int32_t Tensor::gpu() const {
  const int32_t type = ask<int32_t>(pytorch().device_type, handle);
  if (type == pytorch().cpu) return -1;
  if (type != pytorch().cuda) throw std::invalid_argument("radixlab sorts on the CPU and on CUDA devices");
  return ask<int32_t>(pytorch().device_index, handle);
}

Shape Tensor::sizes() const {
  const int64_t *first = ask<int64_t *>(pytorch().sizes, handle);
  return {first, first + ask<int64_t>(pytorch().dimensions, handle)};
}

View Tensor::view(const Checked<Handle, char **> &data) const {
  if (ask<int32_t>(pytorch().layout, handle) != pytorch().strided)
    throw std::invalid_argument("radixlab sorts only strided tensors");
  View result = {handle, ask<char *>(data, handle), pytorch().width(dtype()), sizes(), {}};
  const int64_t *strides = ask<int64_t *>(pytorch().strides, handle);
  result.strides.assign(strides, strides + result.sizes.size());
  if (!result.data && result.count())
    throw std::invalid_argument("radixlab: the tensor has no memory of its own");
  return result;
}

View Tensor::to_read() const { return view(pytorch().const_data); }
View Tensor::to_write() const { return view(pytorch().mutable_data); }

void Tensor::fill(double value) const { pytorch().fill(handle, value); }

bool Tensor::resize(const Shape &sizes) const {
  const Slot list = ask<Slot>(pytorch().new_list, sizes.size());
  for (const int64_t size : sizes) pytorch().append(list, size);
  Slot stack[] = {own(ask<Handle>(pytorch().share_tensor, handle)).release(), list, 0};
  if (pytorch().dispatch.unchecked("aten::resize_", "", stack, INTERFACE)) return false;
  const Tensor returned(stack[0]);
  return true;
}

int32_t index_dtype(size_t bytes) { return bytes == 4 ? pytorch().int32 : pytorch().int64; }

std::optional<Slot> optional_of(Slot slot) {
  auto *held = reinterpret_cast<Slot *>(slot);
  if (!held) return std::nullopt;
  const Slot value = *held;
  if (pytorch().delete_slot)
    pytorch().delete_slot(held);
  else
    delete held; // the rule before PyTorch 2.13
  return value;
}

Shape list_of(Slot slot) {
  Shape items(ask<size_t>(pytorch().list_size, slot));
  for (size_t i = 0; i < items.size(); i++) pytorch().list_item(slot, i, &items[i]);
  pytorch().delete_list(slot);
  return items;
}

Place::Place(const Tensor &tensor) : gpu(tensor.gpu()) {
  if (!is_gpu()) return;
  // Says why a GPU cannot be used, which a failed launch would not.
  static std::atomic<bool> is_usable;
  if (!is_usable) check(radixlab_available(radixlab_default(RADIXLAB_GPU)));
  is_usable = true;
  pytorch().new_guard(gpu, &guard);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first lookup can throw, and that is past
Place::~Place() {
  if (guard) pytorch().delete_guard.unchecked(guard);
}

void *Place::stream() const { return is_gpu() ? ask<void *>(pytorch().stream, gpu) : nullptr; }

Tensor Place::empty(const Shape &sizes, const Shape &strides, int32_t dtype) const {
  const Interface &api = pytorch();
  if (is_gpu() && api.empty_on_gpu)
    return Tensor::adopt(api.empty_on_gpu({sizes.data(), sizes.size()}, {strides.data(), strides.size()},
                                          int8_t(dtype), Device{int8_t(api.cuda), int8_t(gpu)}));
  Handle result = nullptr;
  if (api.empty.unchecked(sizes.size(), sizes.data(), strides.data(), dtype, is_gpu() ? api.cuda : api.cpu,
                          gpu, &result))
    throw std::runtime_error("radixlab: PyTorch is out of memory");
  return own(result);
}

void Place::run(radixlab_job job) const {
  job.memory = is_gpu() ? RADIXLAB_GPU_MEMORY : RADIXLAB_HOST_MEMORY;
  job.stream = stream();
  if (!is_gpu() && !job.threads) job.threads = ask<uint32_t>(pytorch().threads);
  check(radixlab_scratch_bytes(nullptr, &job, &job.scratch_bytes));
  // Freed on return, while the GPU may still use it: PyTorch reuses it only on the same stream.
  const Tensor scratch = job.scratch_bytes ? empty({int64_t(job.scratch_bytes)}, pytorch().byte) : Tensor();
  if (scratch) job.scratch = ask<char *>(pytorch().mutable_data, scratch.get());
  check(radixlab_sort(nullptr, &job));
}

Registration::Registration(const char *space, const char *key) {
  pytorch().new_library(space, key, "radixlab", 0, &library);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first lookup can throw, and that is past
Registration::~Registration() { pytorch().delete_library.unchecked(library); }

void Registration::add(const char *name, Kernel kernel) {
  pytorch().add_kernel(library, name, kernel, INTERFACE);
}

} // namespace radixlab::pytorch
