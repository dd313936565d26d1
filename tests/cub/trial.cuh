// Seeded inputs on the GPU for same_bytes.cu, and the check of a result.
#pragma once

#include "on_gpu.cuh"
#include <numeric>
#include <random>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#ifdef RADIXLAB_EMULATED
constexpr int LARGE = 2000;
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
constexpr int LARGE = 100003;
#endif

// CUB's two calls: one for the size, and one that sorts. The second is captured if there is a stream for
// that.
template <class Call> void query_and_run(Call call, cudaStream_t captured = nullptr) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  require(bytes, "the size is not 0, for which cudaMalloc would give a null pointer");
  const OnGpu<char> storage(std::vector<char>(bytes, 'x'), 1);
  if (captured) check(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
  check(call(storage.data, bytes));
  if (captured) {
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    check(cudaStreamEndCapture(captured, &graph));
    check(cudaGraphInstantiate(&instance, graph, 0));
    check(cudaGraphLaunch(instance, captured));
    check(cudaStreamSynchronize(captured));
    check(cudaGraphExecDestroy(instance));
    check(cudaGraphDestroy(graph));
  }
  check(cudaDeviceSynchronize());
}

struct Layout {
  std::string name;
  int count;
  std::vector<int> begins, ends;
};

inline Layout one_array(int count) { return {"one array", count, {0}, {count}}; }

inline Layout contiguous(const char *name, int count, const std::vector<int> &offsets) {
  return {name, count, {offsets.begin(), offsets.end() - 1}, {offsets.begin() + 1, offsets.end()}};
}

// Segments of up to `longest` keys, in any order and with gaps, among empty ones that point anywhere.
inline Layout scattered(int count, int longest) {
  std::mt19937 random(2);
  std::vector<std::pair<int, int>> segments = {{-1, -1}, {0, -1}, {count, 0}, {count + 9, count + 9}, {5, 4}};
  for (int begin = 3, length = longest; begin + length < count;) {
    segments.emplace_back(begin, begin + length);
    begin += length + static_cast<int>(random() % 3 * 7);
    const int most = 1 + (longest >> random() % 12);
    length = 1 + static_cast<int>(random() % most);
  }
  std::shuffle(segments.begin(), segments.end(), random);
  Layout layout = {"scattered, up to " + std::to_string(longest), count, {}, {}};
  for (const auto &[begin, end] : segments) {
    layout.begins.push_back(begin);
    layout.ends.push_back(end);
  }
  return layout;
}

struct Spec {
  Layout layout;
  bool descending = false;
  int begin_bit = 0, end_bit = 64;
  int value_shift = 0;
  bool nans = true;
  cudaStream_t captured = nullptr;
};

template <class Key, class Value> class Trial {
  using Bytes = std::vector<unsigned char>;
  static constexpr bool IS_FLOAT = !std::is_integral_v<Key>;
  static constexpr uint64_t SIGN = uint64_t{1} << (8 * sizeof(Key) - 1);

  const Spec spec;
  const int count = spec.layout.count;
  const bool pairs;
  std::mt19937_64 random{1};
  const Bytes key_bytes = make_keys(), value_bytes = make_values();
  const Bytes blank_keys = Bytes(key_bytes.size(), 1), blank_values = Bytes(value_bytes.size(), 1);
  const OnGpu<unsigned char> buffers[4] = {OnGpu(key_bytes), OnGpu(blank_keys),
                                           OnGpu(value_bytes, spec.value_shift),
                                           OnGpu(blank_values, spec.value_shift)};

  Bytes make_keys() {
    Bytes bytes(count * sizeof(Key));
    for (int i = 0; i < count; i++) {
      uint64_t bits = random();
      if (bits % 2) bits = std::mt19937_64::max() / 7 * (bits % 7); // ties, which show stability
      if (IS_FLOAT && i % 5 == 0) bits = i % 2 ? SIGN : 0;
      if (IS_FLOAT && !spec.nans) bits &= ~(SIGN >> 1);
      if (std::is_same_v<Key, bool>) bits = bits >> 9 & 1;
      std::memcpy(&bytes[i * sizeof(Key)], &bits, sizeof(Key));
    }
    return bytes;
  }

  Bytes make_values() {
    Bytes bytes(count * sizeof(Value));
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

  // With the sanitizer, even a read outside the segments is a failure, as far as its 8-byte cells can tell.
  template <class Function> void with_gaps_forbidden(Function function) const {
#ifdef __SANITIZE_ADDRESS__
    const auto mark = [&](auto how, int begin, int end) {
      for (int i = 0; i < 4 && begin < end; i++) {
        const size_t width = i < 2 ? sizeof(Key) : sizeof(Value);
        how(buffers[i].data + begin * width, (end - begin) * width);
      }
    };
    mark(__asan_poison_memory_region, 0, count);
    for (size_t i = 0; i < spec.layout.begins.size(); i++)
      mark(__asan_unpoison_memory_region, spec.layout.begins[i], spec.layout.ends[i]);
    function();
    mark(__asan_unpoison_memory_region, 0, count);
#else
    function();
#endif
  }

  // The result is in keys[key_side] and values[value_side]. The other side may have changed only within the
  // segments of a DoubleBuffer.
  void verify(bool double_buffer, int key_side, int value_side) const {
    std::vector<int> order(count);
    std::vector<bool> inside(count);
    std::iota(order.begin(), order.end(), 0);
    for (size_t i = 0; i < spec.layout.begins.size(); i++) {
      const int begin = spec.layout.begins[i], end = spec.layout.ends[i];
      if (end <= begin) continue;
      std::stable_sort(order.begin() + begin, order.begin() + end,
                       [&](int a, int b) { return rank(a) < rank(b); });
      std::fill(inside.begin() + begin, inside.begin() + end, true);
    }

    uint64_t checksum = 0;
    const auto compare = [&](const char *what, const Bytes &input, const OnGpu<unsigned char> *sides,
                             int result_side, size_t width) {
      for (const int side : {0, 1}) {
        const Bytes found = read_back(sides[side].data, input.size());
        for (size_t at = 0; at < found.size(); at++) {
          const size_t i = at / width;
          const bool is_result = inside[i] && side == result_side;
          if (inside[i] && !is_result && double_buffer) continue;
          if (is_result) checksum = checksum * 1000003 + found[at];
          const int expected = is_result ? input[order[i] * width + at % width] : side ? 1 : input[at];
          if (found[at] == expected) continue;
          fail(std::string(what) + " " + std::to_string(i) + " of buffer " + std::to_string(side) +
               (is_result ? " is wrong" : " was written"));
          break;
        }
      }
    };
    compare("key", key_bytes, buffers, key_side, sizeof(Key));
    if (pairs) compare("value", value_bytes, buffers + 2, value_side, sizeof(Value));
    if (pairs && key_side != value_side) fail("the selectors are out of step");
    std::printf("%s: %016llx\n", current_case.c_str(), static_cast<unsigned long long>(checksum));
  }
};
