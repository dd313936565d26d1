// One program for two libraries: -DWITH_CUB changes the include and the namespace, and nothing else.
// It checks every result against the host's stable sort, and prints a checksum of its bytes.
#ifdef WITH_CUB
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
namespace library = cub;
#else
#include <radixlab/cub.cuh>
namespace library = radixlab;
#endif

#include "trial.cuh"

using Radix = library::DeviceRadixSort;
using Segmented = library::DeviceSegmentedSort;

// A function template cannot be passed as an argument, so a lambda stands for it.
#define CALL(function) [](auto &&...arguments) { return function(arguments...); }

// Sorts by pointers and then in DoubleBuffers. `rest` is what follows the count in the call.
template <class Key, class Value = void, class Call, class... Rest>
void both_forms(const char *name, const Spec &spec, Call call, Rest... rest) {
  constexpr bool PAIRS = !std::is_void_v<Value>;
  using Stored = std::conditional_t<PAIRS, Value, char>;
  for (const bool double_buffer : {false, true}) {
    Trial<Key, Stored> trial(spec, PAIRS);
    library::DoubleBuffer<Key> keys(trial.keys[0], trial.keys[1]);
    library::DoubleBuffer<Stored> values(trial.values[0], trial.values[1]);
    const Key *keys_in = keys.Current();
    const Stored *values_in = values.Current();
    const int count = spec.count;
    query_and_run([&](void *storage, size_t &bytes) {
      if constexpr (PAIRS)
        return double_buffer
                   ? call(storage, bytes, keys, values, count, rest...)
                   : call(storage, bytes, keys_in, trial.keys[1], values_in, trial.values[1], count, rest...);
      else
        return double_buffer ? call(storage, bytes, keys, count, rest...)
                             : call(storage, bytes, keys_in, trial.keys[1], count, rest...);
    });
    trial.verify(name, double_buffer, double_buffer ? keys.selector : 1, double_buffer ? values.selector : 1);
  }
}

struct TwoInts {
  int first, second;
};
struct Point {
  float x, y, z;
};
struct alignas(16) Wide {
  char bytes[48];
};

void every_radix_call(int count, cudaStream_t stream) {
  const Spec up{count}, down{count, true};
  both_forms<float>("SortKeys", up, CALL(Radix::SortKeys));
  both_forms<float>("SortKeysDescending", down, CALL(Radix::SortKeysDescending), 0, 32, stream);
  both_forms<float, int>("SortPairs", up, CALL(Radix::SortPairs), 0, 32, stream);
  both_forms<float, int>("SortPairsDescending", down, CALL(Radix::SortPairsDescending));
}

void other_types_and_bits(int count) {
  const Spec up{count};
  both_forms<bool>("bool", up, CALL(Radix::SortKeys));
  both_forms<signed char, short>("i8, 2 bytes", up, CALL(Radix::SortPairs));
  both_forms<unsigned short, double>("u16, 8 bytes", up, CALL(Radix::SortPairs));
  both_forms<long long, Point>("i64, 12 bytes", up, CALL(Radix::SortPairs));
  both_forms<double, Wide>("f64, 48 bytes", up, CALL(Radix::SortPairs));
#ifndef RADIXLAB_EMULATED
  both_forms<__half, int>("f16", up, CALL(Radix::SortPairs));
  both_forms<__nv_bfloat16>("bf16", up, CALL(Radix::SortKeys));
#endif
  for (const int shift : {0, 4})
    both_forms<unsigned, TwoInts>("two ints", {count, false, 0, 64, shift}, CALL(Radix::SortPairs));
  for (const int end : {5, 12, 24})
    both_forms<unsigned, TwoInts>("bits", {count, false, 5, end}, CALL(Radix::SortPairs), 5, end);
}

void every_segmented_call(const std::vector<int> &offsets, int count, cudaStream_t stream) {
  const OnGpu<int> stored(offsets);
  const Spec up{count, false, 0, 64, 0, offsets}, down{count, true, 0, 64, 0, offsets};
  const int segments = static_cast<int>(offsets.size()) - 1;
  const auto keys = [&](const char *name, const Spec &spec, auto call) {
    both_forms<int>(name, spec, call, segments, stored.data, stored.data + 1, stream);
  };
  const auto pairs = [&](const char *name, const Spec &spec, auto call) {
    both_forms<int, float>(name, spec, call, segments, stored.data, stored.data + 1);
  };
  keys("segments, SortKeys", up, CALL(Segmented::SortKeys));
  keys("segments, SortKeysDescending", down, CALL(Segmented::SortKeysDescending));
  keys("StableSortKeys", up, CALL(Segmented::StableSortKeys));
  keys("StableSortKeysDescending", down, CALL(Segmented::StableSortKeysDescending));
  pairs("segments, SortPairs", up, CALL(Segmented::SortPairs));
  pairs("segments, SortPairsDescending", down, CALL(Segmented::SortPairsDescending));
  pairs("StableSortPairs", up, CALL(Segmented::StableSortPairs));
  pairs("StableSortPairsDescending", down, CALL(Segmented::StableSortPairsDescending));
  both_forms<int, Point>("segments, 12 bytes", up, CALL(Segmented::StableSortPairs), segments, stored.data,
                         stored.data + 1);
}

// Offsets that are computed, as by a transform iterator.
struct RowStarts {
  using value_type = long long;
  using reference = long long;
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;
  long long row, length;

  __host__ __device__ long long operator[](long long i) const { return (row + i) * length; }
  __host__ __device__ long long operator*() const { return row * length; }
  __host__ __device__ RowStarts operator+(long long i) const { return {row + i, length}; }
  __host__ __device__ RowStarts &operator+=(long long i) { return *this = *this + i; }
  bool operator==(const RowStarts &other) const { return row == other.row; }
};

void computed_offsets() {
  const RowStarts rows{0, 50};
  both_forms<double, short>("rows", {150, false, 0, 64, 0, {0, 50, 100, 150}},
                            CALL(Segmented::StableSortPairs), 3, rows, rows + 1);
}

#ifndef WITH_CUB
// As with cub::NullType, which generic code passes for keys alone.
void empty_values_need_no_buffers() {
  struct Empty {};
  const OnGpu<int> in({3, 1, 2}), out({0, 0, 0});
  Empty *const none = nullptr;
  query_and_run([&](void *storage, size_t &bytes) {
    return Radix::SortPairs(storage, bytes, in.data, out.data, none, none, 3);
  });
  require(read_back(out.data, 3) == std::vector{1, 2, 3}, "empty values");
}

void errors_touch_nothing() {
  const std::vector<int> input = {3, 2, 1, 0};
  const OnGpu<int> in(input), out(input), offsets({0, 1, 2, 4});
  const OnGpu<char> storage(std::vector<char>(1 << 25));
  size_t bytes = 1 << 25, too_few = 1;
  const auto expect = [&](cudaError_t error, cudaError_t wanted, const char *words) {
    require(error == wanted && std::strstr(radixlab_last_error(), words), words);
    require(read_back(in.data, 4) == input && read_back(out.data, 4) == input, "untouched");
  };
  expect(Radix::SortKeys(storage.data, too_few, in.data, out.data, 4), cudaErrorInvalidValue, "has 1 bytes");
  expect(Radix::SortKeys(storage.data, bytes, in.data, in.data, 4), cudaErrorInvalidValue, "overlap");
  expect(Radix::SortKeys(storage.data, bytes, in.data, out.data, -4), cudaErrorInvalidValue, "cannot fit");
  expect(Radix::SortKeys(storage.data, bytes, in.data, out.data, 4, 0, 33), cudaErrorInvalidValue,
         "bits 0:33");
  expect(Segmented::SortKeys(storage.data, bytes, in.data, out.data, 4, 2, offsets.data, offsets.data + 2),
         cudaErrorNotSupported, "contiguous");
}
#endif

int main() {
  int cards = 0;
  if (cudaGetDeviceCount(&cards) || !cards) {
    std::fputs("skipped: no GPU\n", stderr);
    return 77;
  }
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  for (const int count : {0, 1, 777, LARGE}) every_radix_call(count, stream);
  for (const int count : {1, LARGE}) other_types_and_bits(count);
  every_segmented_call({0, 3, 3, 7}, 7, stream);
  every_segmented_call({2}, 7, stream);
  every_segmented_call({5, 6, 40, 40, 300, 1400, LARGE - 9}, LARGE, stream);
  computed_offsets();
#ifndef WITH_CUB
  empty_values_need_no_buffers();
  errors_touch_nothing();
#endif
  check(cudaStreamDestroy(stream));
}
