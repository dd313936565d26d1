// One program for two libraries: -DWITH_CUB changes the include and the namespace, and nothing else.
// It checks every result against the host's stable sort, and every byte that must not change, and prints a
// checksum of the result.
#ifdef WITH_CUB
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
namespace library = cub;
#else
#include <radixlab/cub.cuh>
namespace library = radixlab;
#endif

#include "trial.cuh"
#ifndef RADIXLAB_EMULATED
#include <thrust/device_ptr.h>
#endif

using Radix = library::DeviceRadixSort;
using SegmentedRadix = library::DeviceSegmentedRadixSort;
using Segmented = library::DeviceSegmentedSort;

// A function template cannot be passed as an argument, so a lambda stands for it.
#define CALL(function) [](auto &&...arguments) { return function(arguments...); }

// Sorts by pointers and then in DoubleBuffers. `rest` is what follows the count in the call.
template <class Key, class Value = void, class Call, class... Rest>
void both_forms(const char *name, const Spec &spec, Call call, Rest... rest) {
  constexpr bool PAIRS = !std::is_void_v<Value>;
  using Stored = std::conditional_t<PAIRS, Value, char>;
  for (const bool double_buffer : {false, true}) {
    const int count = spec.layout.count;
    current_case = std::string(name) + ", " + spec.layout.name + ", " + std::to_string(count) +
                   " keys, bits from " + std::to_string(spec.begin_bit) + " below " +
                   std::to_string(spec.end_bit) + (double_buffer ? ", DoubleBuffer" : ", pointers");
    Trial<Key, Stored> trial(spec, PAIRS);
    library::DoubleBuffer<Key> keys(trial.keys[0], trial.keys[1]);
    library::DoubleBuffer<Stored> values(trial.values[1], trial.values[0]);
    values.selector = 1; // the two need not start alike
    const Key *keys_in = keys.Current();
    const Stored *values_in = values.Current();
    const auto sort = [&](void *storage, size_t &bytes) {
      if constexpr (PAIRS)
        return double_buffer
                   ? call(storage, bytes, keys, values, count, rest...)
                   : call(storage, bytes, keys_in, trial.keys[1], values_in, trial.values[1], count, rest...);
      else
        return double_buffer ? call(storage, bytes, keys, count, rest...)
                             : call(storage, bytes, keys_in, trial.keys[1], count, rest...);
    };
    trial.with_gaps_forbidden([&] { query_and_run(sort, spec.captured); });
    trial.verify(double_buffer, !double_buffer || keys.Current() == trial.keys[1],
                 !double_buffer || values.Current() == trial.values[1]);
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
  const Spec up{one_array(count)}, down{one_array(count), true};
  both_forms<float>("SortKeys", up, CALL(Radix::SortKeys));
  both_forms<float>("SortKeysDescending", down, CALL(Radix::SortKeysDescending), 0, 32, stream);
  both_forms<float, int>("SortPairs", up, CALL(Radix::SortPairs), 0, 32, stream);
  both_forms<float, int>("SortPairsDescending", down, CALL(Radix::SortPairsDescending));
}

void other_types_and_bits(int count) {
  const Spec up{one_array(count)};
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
    both_forms<unsigned, TwoInts>("two ints", {up.layout, false, 0, 64, shift}, CALL(Radix::SortPairs));
  for (const int end : {5, 12, 24})
    both_forms<unsigned, TwoInts>("bits", {up.layout, false, 5, end}, CALL(Radix::SortPairs), 5, end);
}

void every_segmented_call(const Layout &layout, cudaStream_t stream) {
  const OnGpu<int> begins(layout.begins), ends(layout.ends);
  const Spec up{layout}, down{layout, true};
  const int segments = static_cast<int>(layout.begins.size());
  const auto keys = [&](const char *name, const Spec &spec, auto call) {
    both_forms<int>(name, spec, call, segments, begins.data, ends.data, stream);
  };
  const auto pairs = [&](const char *name, const Spec &spec, auto call) {
    both_forms<int, float>(name, spec, call, segments, begins.data, ends.data);
  };
  keys("segments, SortKeys", up, CALL(Segmented::SortKeys));
  keys("segments, SortKeysDescending", down, CALL(Segmented::SortKeysDescending));
  keys("StableSortKeys", up, CALL(Segmented::StableSortKeys));
  keys("StableSortKeysDescending", down, CALL(Segmented::StableSortKeysDescending));
  pairs("segments, SortPairs", up, CALL(Segmented::SortPairs));
  pairs("segments, SortPairsDescending", down, CALL(Segmented::SortPairsDescending));
  pairs("StableSortPairs", up, CALL(Segmented::StableSortPairs));
  pairs("StableSortPairsDescending", down, CALL(Segmented::StableSortPairsDescending));
  both_forms<int, Point>("segments, 12 bytes", up, CALL(Segmented::StableSortPairs), segments, begins.data,
                         ends.data);
}

void every_segmented_radix_call(const Layout &layout, cudaStream_t stream) {
  const OnGpu<int> begins(layout.begins), ends(layout.ends);
  const int segments = static_cast<int>(layout.begins.size());
  both_forms<float>("radix segments, SortKeys", {layout}, CALL(SegmentedRadix::SortKeys), segments,
                    begins.data, ends.data);
  both_forms<float>("radix segments, SortKeysDescending", {layout, true},
                    CALL(SegmentedRadix::SortKeysDescending), segments, begins.data, ends.data, 0, 32,
                    stream);
  for (const int begin : {0, 45})
    both_forms<long long, int>("radix segments, SortPairs", {layout, false, begin, 45},
                               CALL(SegmentedRadix::SortPairs), segments, begins.data, ends.data, begin, 45);
  Spec captured = {layout, true, 3, 14};
  captured.captured = stream;
  both_forms<short, Point>("radix segments, SortPairsDescending, captured", captured,
                           CALL(SegmentedRadix::SortPairsDescending), segments, begins.data, ends.data, 3, 14,
                           stream);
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
};

// The least that CUB asks of an iterator, and all that PyTorch gives it.
struct BareOffsets {
  int first, step;
  __host__ __device__ int operator[](int i) const { return first + i * step; }
  __host__ __device__ BareOffsets &operator+=(int i) { return *this = {first + i * step, step}; }
};

void other_offsets() {
  const RowStarts rows{0, 50};
  Spec spec = {contiguous("rows", 150, {0, 50, 100, 150})};
  spec.nans = false; // DeviceSegmentedSort compares them in short segments
  both_forms<double, short>("computed", spec, CALL(Segmented::StableSortPairs), 3, rows, rows + 1);
  const OnGpu<int> offsets({0, 50, 100, 150});
  both_forms<int>("one array of offsets", spec, CALL(Segmented::SortKeys), 3, offsets.data, offsets.data + 1);

  const Spec padded = {{"padded rows", 150, {0, 50, 100}, {30, 80, 130}}};
  both_forms<unsigned char>("bare iterators", padded, CALL(SegmentedRadix::SortKeys), 3, BareOffsets{0, 50},
                            BareOffsets{30, 50});
  const OnGpu<long long> ends({30, 80, 130});
#ifdef RADIXLAB_EMULATED
  const long long *const other_kind = ends.data;
#else
  const thrust::device_ptr<const long long> other_kind(ends.data);
#endif
  both_forms<unsigned char>("two kinds of iterator", padded, CALL(SegmentedRadix::SortKeys), 3, offsets.data,
                            other_kind);
}

// These must compile, and do no work.
void other_ways_to_ask_for_the_size() {
  current_case = "size queries";
  struct Stream {
    operator cudaStream_t() const { return nullptr; }
  };
  float *const keys = nullptr;
  int *const ints = nullptr;
  size_t bytes = 0;
  // NOLINTBEGIN(modernize-use-nullptr): programs pass NULL and 0
  check(Radix::SortKeys<float>(NULL, bytes, keys, keys, 9));
  check(Radix::SortPairs<float, int>(NULL, bytes, keys, keys, ints, ints, 9));
  check(Radix::SortPairs<float, int>(nullptr, bytes, nullptr, nullptr, nullptr, nullptr, 9));
  check(Radix::SortPairs(0, bytes, keys, keys, ints, ints, 9, 0L, 32L, Stream{}));
  check(Segmented::SortPairs<int, float>(NULL, bytes, ints, ints, keys, keys, 9, 2, ints, ints));
  check(SegmentedRadix::SortKeys<float>(NULL, bytes, nullptr, nullptr, 9, 2, ints, ints, 0, 32, Stream{}));
  // NOLINTEND(modernize-use-nullptr)
}

// Programs ask once, for their largest count and without a bit range.
void one_size_serves_smaller_sorts() {
  for (const int end : {8, 25}) {
    const auto sized_for_more = [&](void *storage, size_t &bytes, auto &&...rest) {
      library::DoubleBuffer<float> none;
      if (storage) return Radix::SortKeys(storage, bytes, rest...);
      if (sizeof...(rest) == 4) return Radix::SortKeys(storage, bytes, none, LARGE + 9);
      return Radix::SortKeys(storage, bytes, none.Current(), none.Alternate(), LARGE + 9);
    };
    both_forms<float>("sized for more", {one_array(LARGE), false, 0, end}, sized_for_more, 0, end);
  }
}

int main() {
  skip_without_gpu();
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  for (const int count : {0, 1, 777, LARGE}) every_radix_call(count, stream);
  for (const int count : {1, LARGE}) other_types_and_bits(count);
  for (const Layout &layout :
       {contiguous("no segments", 7, {2}), contiguous("padded with zeros", 1000, {0, 400, 1000, 0, 0}),
        contiguous("the middle", LARGE, {5, 6, 40, 40, 300, 1400, LARGE - 9}), scattered(LARGE / 4, 40),
        scattered(LARGE, LARGE / 3)}) {
    every_segmented_call(layout, stream);
    every_segmented_radix_call(layout, stream);
  }
  other_offsets();
  other_ways_to_ask_for_the_size();
  one_size_serves_smaller_sorts();
  check(cudaStreamDestroy(stream));
  return failures != 0;
}
