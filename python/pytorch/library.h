// PyTorch's functions, looked up in the running process, so that the package builds without PyTorch.
//
// Nearly all are from its stable C interface. That turns an exception into a status, so the few calls whose
// exceptions must reach the user go to ATen's C++ functions. A mangled name spells out the parameters, so if
// those change, the function is not found.
#pragma once

#include <cstdint>
#include <dlfcn.h>
#include <stdexcept>
#include <string>

namespace radixlab::pytorch {

struct TensorObject; // an at::Tensor
using Handle = TensorObject *;
using Slot = uint64_t; // an operator's argument or result
using Kernel = void (*)(Slot *stack, uint64_t arguments, uint64_t results);

// The version of the interface that this is written for: 2.10.
constexpr uint64_t INTERFACE = uint64_t{2} << 56 | uint64_t{10} << 48;

// Null if this PyTorch lacks it.
inline void *find_symbol(const char *name) {
  for (const char *file : {"libtorch_cpu.so", "libtorch_cuda.so"}) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (void *found = library ? dlsym(library, name) : nullptr) return found;
  }
  return nullptr;
}

template <class Signature> class Function;
template <class Result, class... Parameters> class Function<Result(Parameters...)> {
public:
  explicit Function(std::string name) : name(std::move(name)), address(find_symbol(this->name.c_str())) {}
  explicit operator bool() const { return address; }

  void require() const {
    if (!address) throw std::runtime_error("radixlab: this version of PyTorch lacks the function " + name);
  }
  Result operator()(Parameters... arguments) const {
    require();
    return reinterpret_cast<Result (*)(Parameters...)>(address)(arguments...);
  }

  const std::string name;

private:
  void *address;
};

// One that returns a status.
template <class... Parameters> struct Checked {
  explicit Checked(const char *name) : unchecked(name) {}
  void operator()(Parameters... arguments) const {
    if (unchecked(arguments...))
      throw std::runtime_error("radixlab: PyTorch's " + unchecked.name + " failed");
  }
  Function<int32_t(Parameters...)> unchecked;
};

inline int32_t constant(const std::string &name) { return Function<int32_t()>("aoti_torch_" + name)(); }

// An at::Tensor as ATen's C++ functions return it: one counted reference, which Tensor::adopt takes over.
struct Returned {
  void *reference;
  ~Returned() {} // NOLINT(modernize-use-equals-default): as at::Tensor's, it makes the return go by memory
};

} // namespace radixlab::pytorch
