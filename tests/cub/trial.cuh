// Seeded inputs on the GPU for same_bytes.cu, and the check of a result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <numeric>
#include <random>
#include <vector>

#ifdef RADIXLAB_EMULATED
constexpr int LARGE = 2000;
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
constexpr int LARGE = 100003;
#endif

inline void require(bool holds, const char *what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}
inline void check(cudaError_t error) { require(!error, cudaGetErrorString(error)); }

// A copy on the GPU, `shift` bytes past an aligned address.
template <class T> struct OnGpu {
  explicit OnGpu(const std::vector<T> &host, int shift = 0) {
    check(cudaMalloc(&memory, host.size() * sizeof(T) + shift + 1));
    data = reinterpret_cast<T *>(memory + shift);
    if (!host.empty()) check(cudaMemcpy(data, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  OnGpu(const OnGpu &) = delete;
  ~OnGpu() { cudaFree(memory); }

  char *memory = nullptr;
  T *data;
};

template <class T> std::vector<T> read_back(const T *data, size_t count) {
  std::vector<T> host(count);
  if (count) check(cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
  return host;
}

// CUB's two calls: one for the size, and one that sorts.
template <class Call> void query_and_run(Call call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  const OnGpu<char> storage(std::vector<char>(bytes, 'x'), 1);
  check(call(storage.data, bytes));
  check(cudaDeviceSynchronize());
}

struct Spec {
  int count;
  bool descending = false;
  int begin_bit = 0, end_bit = 64;
  int value_shift = 0;
  std::vector<int> offsets = {}; // empty for one array
};

template <class Key, class Value> class Trial {
  using Bytes = std::vector<unsigned char>;
  static constexpr bool IS_FLOAT = !std::is_integral_v<Key>;
  static constexpr uint64_t SIGN = uint64_t{1} << (8 * sizeof(Key) - 1);

  const Spec spec;
  const bool pairs;
  std::mt19937_64 random{1};
  const Bytes key_bytes = make_keys(), value_bytes = make_values();
  const Bytes blank_keys = Bytes(key_bytes.size(), 1), blank_values = Bytes(value_bytes.size(), 1);
  const OnGpu<unsigned char> buffers[4] = {OnGpu(key_bytes), OnGpu(blank_keys),
                                           OnGpu(value_bytes, spec.value_shift),
                                           OnGpu(blank_values, spec.value_shift)};

  Bytes make_keys() {
    Bytes bytes(spec.count * sizeof(Key));
    for (int i = 0; i < spec.count; i++) {
      uint64_t bits = random();
      if (bits % 2) bits = std::mt19937_64::max() / 7 * (bits % 7); // ties, which show stability
      if (IS_FLOAT && i % 5 == 0) bits = i % 2 ? SIGN : 0;
      // No NaNs in segments, where CUB's order depends on the length.
      if (IS_FLOAT && !spec.offsets.empty()) bits &= ~(SIGN >> 1);
      if (std::is_same_v<Key, bool>) bits = bits >> 9 & 1;
      std::memcpy(&bytes[i * sizeof(Key)], &bits, sizeof(Key));
    }
    return bytes;
  }

  Bytes make_values() {
    Bytes bytes(spec.count * sizeof(Value));
    for (unsigned char &byte : bytes) byte = static_cast<unsigned char>(random());
    return bytes;
  }

  uint64_t rank(int i) const {
    uint64_t bits = 0;
    std::memcpy(&bits, &key_bytes[i * sizeof(Key)], sizeof(Key));
    if (IS_FLOAT && bits > SIGN)
      bits ^= SIGN | (SIGN - 1);
    else if (IS_FLOAT)
      bits |= SIGN;
    else if (std::is_signed_v<Key>)
      bits ^= SIGN;
    if (spec.end_bit < 64) bits &= (uint64_t{1} << spec.end_bit) - 1;
    return (spec.descending ? ~bits : bits) >> spec.begin_bit;
  }

public:
  Trial(const Spec &spec, bool pairs) : spec(spec), pairs(pairs) {}

  Key *const keys[2] = {reinterpret_cast<Key *>(buffers[0].data), reinterpret_cast<Key *>(buffers[1].data)};
  Value *const values[2] = {reinterpret_cast<Value *>(buffers[2].data),
                            reinterpret_cast<Value *>(buffers[3].data)};

  // The result is in keys[key_side] and values[value_side].
  void verify(const char *name, bool double_buffer, int key_side, int value_side) const {
    const std::vector<int> offsets = spec.offsets.empty() ? std::vector<int>{0, spec.count} : spec.offsets;
    std::vector<int> order(spec.count);
    std::iota(order.begin(), order.end(), 0);
    for (size_t i = 0; i + 1 < offsets.size(); i++)
      std::stable_sort(order.begin() + offsets[i], order.begin() + offsets[i + 1],
                       [&](int a, int b) { return rank(a) < rank(b); });

    uint64_t checksum = 0;
    const auto compare = [&](const Bytes &input, const OnGpu<unsigned char> *sides, int side, size_t width) {
      const Bytes result = read_back(sides[side].data, input.size());
      Bytes expected = side ? Bytes(input.size(), 1) : input; // outside the segments
      for (int i = offsets.front(); i < offsets.back(); i++)
        std::memcpy(&expected[i * width], &input[order[i] * width], width);
      require(result == expected, name);
      require(double_buffer || read_back(sides[0].data, input.size()) == input, "the input is untouched");
      for (size_t i = offsets.front() * width; i < offsets.back() * width; i++)
        checksum = checksum * 1000003 + result[i];
    };
    compare(key_bytes, buffers, key_side, sizeof(Key));
    if (pairs) compare(value_bytes, buffers + 2, value_side, sizeof(Value));
    require(!pairs || key_side == value_side, "the selectors stay in step");
    std::printf("%s, %d keys, %s: %016llx\n", name, spec.count, double_buffer ? "DoubleBuffer" : "pointers",
                static_cast<unsigned long long>(checksum));
  }
};
