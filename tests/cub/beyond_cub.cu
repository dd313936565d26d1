// What <radixlab/cub.cuh> promises where CUB promises nothing.
#include <radixlab/cub.cuh>

#include "trial.cuh"

using Radix = radixlab::DeviceRadixSort;
using SegmentedRadix = radixlab::DeviceSegmentedRadixSort;
using Segmented = radixlab::DeviceSegmentedSort;

// As with cub::NullType, which generic code passes for keys alone.
void empty_values_need_no_buffers() {
  current_case = "empty values";
  struct Empty {};
  const OnGpu<int> in({3, 1, 2}), out({0, 0, 0});
  Empty *const none = nullptr;
  query_and_run([&](void *storage, size_t &bytes) {
    return Radix::SortPairs(storage, bytes, in.data, out.data, none, none, 3);
  });
  require(read_back(out.data, 3) == std::vector{1, 2, 3}, "the keys");
}

void an_input_may_be_the_output() {
  current_case = "in place";
  const OnGpu<int> keys({9, 3, 1, 2, 7, 5}), values({0, 1, 2, 3, 4, 5}), moved({9, 9, 9, 9, 9, 9}),
      offsets({1, 4, 6});
  query_and_run([&](void *storage, size_t &bytes) {
    return SegmentedRadix::SortPairs(storage, bytes, keys.data, keys.data, values.data, moved.data, 6, 2,
                                     offsets.data, offsets.data + 1);
  });
  require(read_back(keys.data, 6) == std::vector{9, 1, 2, 3, 5, 7}, "the segments' keys");
  require(read_back(moved.data, 6) == std::vector{9, 2, 3, 1, 5, 4}, "the segments' values");
  const OnGpu<short> gathered({0, 1, 2, 3, 4, 5});
  query_and_run([&](void *storage, size_t &bytes) {
    return Radix::SortPairsDescending(storage, bytes, keys.data, keys.data, gathered.data, gathered.data, 6);
  });
  require(read_back(keys.data, 6) == std::vector{9, 7, 5, 3, 2, 1}, "the keys");
  require(read_back(gathered.data, 6) == std::vector<short>{0, 5, 4, 3, 2, 1}, "the values");
}

// size(count, end_bit) is a query, of whose answers none may pass that for more keys or bits.
template <class Size> void require_rising(const char *name, Size size) {
  size_t for_fewer_keys = 0;
  for (long long count = 0; count < 1 << 30; count += count / 3 + 1) {
    current_case = std::string(name) + ", " + std::to_string(count) + " keys";
    const size_t whole = size(count, 32);
    if (whole < for_fewer_keys) fail("fewer keys need more storage");
    for (const int end : {0, 1, 8, 9, 16, 17, 24, 25})
      if (size(count, end) > whole) fail(std::to_string(end) + " bits need more storage than 32");
    for_fewer_keys = whole;
  }
}

template <class Value> void one_size_serves_every_smaller_sort() {
  radixlab::DoubleBuffer<unsigned> keys;
  radixlab::DoubleBuffer<Value> values;
  const int *const offsets = nullptr;
  size_t bytes = 0;
  require_rising("DoubleBuffer", [&](long long count, int end) {
    check(Radix::SortPairs(nullptr, bytes, keys, values, count, 0, end));
    return bytes;
  });
  require_rising("pointers", [&](long long count, int end) {
    check(
        Radix::SortPairs<unsigned, Value>(nullptr, bytes, nullptr, nullptr, nullptr, nullptr, count, 0, end));
    return bytes;
  });
  require_rising("segments", [&](long long count, int end) {
    check(SegmentedRadix::SortPairs(nullptr, bytes, keys, values, count, count / 100, offsets, offsets, 0,
                                    end));
    return bytes;
  });
}

void errors_touch_nothing() {
  current_case = "errors";
  const std::vector<int> input = {3, 2, 1, 0};
  const OnGpu<int> in(input), out(input), offsets({0, 1, 2, 4});
  const OnGpu<char> storage(std::vector<char>(1 << 25));
  const OnGpu<short> values({0, 1, 2, 3, 4});
  size_t bytes = 1 << 25, too_few = 1;
  const auto refused = [&](cudaError_t error, const char *words) {
    if (error != cudaErrorInvalidValue || !std::strstr(radixlab_last_error(), words))
      fail(std::string("error ") + std::to_string(error) + ", \"" + radixlab_last_error() + "\", and not \"" +
           words + "\"");
    require(read_back(in.data, 4) == input && read_back(out.data, 4) == input, "the keys are untouched");
  };
  refused(Radix::SortKeys(storage.data, too_few, in.data, out.data, 4), "has 1 bytes");
  refused(Radix::SortKeys(storage.data, bytes, in.data, in.data + 1, 3), "overlap");
  refused(Radix::SortKeys(storage.data, bytes, in.data, out.data, -4), "cannot fit");
  refused(Radix::SortKeys(storage.data, bytes, in.data, out.data, 4, 0, 33), "bits 0:33");
  refused(Segmented::SortKeys(storage.data, bytes, in.data, out.data, 4, -1, offsets.data, offsets.data),
          "cannot fit");
  for (short *const moved : {values.data + 1, static_cast<short *>(nullptr)})
    refused(Segmented::SortPairs(storage.data, bytes, in.data, out.data, values.data, moved, 4, 3,
                                 offsets.data, offsets.data + 1),
            moved ? "overlap" : "null");
}

// Ends the program, since a failed kernel ends all use of the GPU.
void sort_past_the_count() {
  current_case = "a segment past num_items";
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  const OnGpu<int> first({3, 2, 1, 0}), second({0, 0, 0, 0}), offsets({2, 4});
  radixlab::DoubleBuffer<int> keys(first.data, second.data);
  query_and_run([&](void *storage, size_t &bytes) {
    return Segmented::SortKeys(storage, bytes, keys, 2, 1, offsets.data, offsets.data + 1);
  });
}

int main(int argc, char **) {
  skip_without_gpu();
  if (argc > 1) {
    sort_past_the_count();
    return 0;
  }
  struct NoValue {};
  empty_values_need_no_buffers();
  an_input_may_be_the_output();
  one_size_serves_every_smaller_sort<NoValue>();
  one_size_serves_every_smaller_sort<int>();
  one_size_serves_every_smaller_sort<short>();
  errors_touch_nothing();
  return failures != 0;
}
