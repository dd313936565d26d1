// The CUB peers are given what CUB needs and no more, and its selections are called rightly.
#include <radixlab.h>

#include "on_gpu.cuh"
#include <numeric>
#include <random>

namespace {

using Index = std::uint32_t;

void check_status(radixlab_status status) { require(!status, radixlab_last_error()); }

void run(const radixlab_impl *impl, radixlab_job &job) {
  check_status(radixlab_scratch_bytes(impl, &job, &job.scratch_bytes));
  const OnGpu<char> scratch(std::vector<char>(job.scratch_bytes + 1, 'x'));
  job.scratch = scratch.data;
  check_status(radixlab_sort(impl, &job));
  check(cudaDeviceSynchronize());
}

// CUB asks for one copy of a const input. An argsort adds the indices that it reads and the keys that it
// writes.
void scratch_is_what_cub_asks_for() {
  constexpr size_t COUNT = 1 << 27;
  for (const char *name : {"cub", "cub64", "cub-merge"})
    for (const bool argsort : {false, true}) {
      current_case = std::string(name) + (argsort ? ", argsort" : ", const input");
      radixlab_job job = radixlab_argsort_init(RADIXLAB_F32, COUNT, nullptr, RADIXLAB_VALUES_U32, nullptr);
      if (!argsort) job.options = RADIXLAB_CONST_INPUT;
      size_t bytes = 0;
      check_status(radixlab_scratch_bytes(radixlab_find(name), &job, &bytes));
      std::printf("%s: %.2f bytes a key\n", current_case.c_str(), static_cast<double>(bytes) / COUNT);
      if (bytes / COUNT != (argsort ? 16 : 8)) fail("the scratch has " + std::to_string(bytes) + " bytes");
    }
}

void segments_have_ends_of_their_own() {
  const std::vector<Index> input = {9, 8, 7, 6, 5, 4, 3, 2};
  for (const char *name : {"cub-segmented", "cub-segmented-radix"}) {
    current_case = name;
    const OnGpu<Index> keys(input), keys_alt(input), begins({5, 4, UINT32_MAX, 1}), ends({8, 2, 0, 3});
    radixlab_job job = radixlab_job_init(RADIXLAB_U32, input.size());
    job.keys = keys.data, job.keys_alt = keys_alt.data;
    job.begins = begins.data, job.ends = ends.data;
    job.segment_count = 4;
    job.offset_type = RADIXLAB_VALUES_U32;
    run(radixlab_find(name), job);
    if (read_back(static_cast<Index *>(job.sorted_keys), input.size()) !=
        std::vector<Index>{9, 7, 8, 6, 5, 2, 3, 4})
      fail("the keys are wrong");
  }
}

struct Shape {
  size_t rows, length, k;
};

// Any of the keys that tie may be taken, so the indices must be distinct and lead to the k greatest keys.
bool is_top_k(const float *row, size_t length, std::vector<Index> indices, const float *keys, bool sorted) {
  std::vector<float> taken, greatest(indices.size());
  for (const Index index : indices) {
    if (index >= length) return false;
    taken.push_back(row[index]);
  }
  if (keys && !std::equal(taken.begin(), taken.end(), keys)) return false;
  if (!sorted) std::sort(taken.rbegin(), taken.rend());
  std::partial_sort_copy(row, row + length, greatest.begin(), greatest.end(), std::greater<>());
  std::sort(indices.begin(), indices.end());
  return taken == greatest && std::adjacent_find(indices.begin(), indices.end()) == indices.end();
}

void selects(const char *name, const std::vector<Shape> &shapes) {
  const radixlab_impl *impl = radixlab_find(name);
  std::mt19937 random(1);
  for (const auto [rows, length, k] : shapes)
    for (const bool with_keys : {true, false}) {
      current_case = std::string(name) + ", " + std::to_string(k) + " of " + std::to_string(length) +
                     (with_keys ? "" : ", indices alone");
      std::vector<float> input(rows * length);
      for (float &key : input) key = static_cast<float>(random() % length) - 50;
      const OnGpu<float> keys_in(input), keys{std::vector<float>(rows * k)};
      const OnGpu<Index> indices{std::vector<Index>(rows * k)};
      radixlab_job job = radixlab_select_init(RADIXLAB_F32, input.size(), keys_in.data, 0, k);
      job.order = RADIXLAB_DESCENDING;
      job.row_length = rows > 1 ? length : 0;
      job.keys = with_keys ? keys.data : nullptr;
      job.values = indices.data;
      job.value_type = RADIXLAB_VALUES_U32;
      if (radixlab_scratch_bytes(impl, &job, &job.scratch_bytes) == RADIXLAB_UNSUPPORTED) {
        const std::string reason = radixlab_last_error();
        std::printf("%s: skipped: %s\n", current_case.c_str(), reason.c_str());
        if (reason.find("lacks") == reason.npos && reason.find("sm_90") == reason.npos) fail(reason);
        continue;
      }
      run(impl, job);
      const std::vector<float> found_keys = read_back(keys.data, rows * k);
      bool right = true;
      for (size_t row = 0; row < rows; row++)
        right &= is_top_k(&input[row * length], length, read_back(indices.data + row * k, k),
                          with_keys ? &found_keys[row * k] : nullptr, !(impl->features & RADIXLAB_UNSORTED));
      if (right)
        std::printf("%s: right\n", current_case.c_str());
      else
        fail("these are not the greatest keys");
    }
}

} // namespace

int main() {
  skip_without_gpu();
  scratch_is_what_cub_asks_for();
  segments_have_ends_of_their_own();
  selects("cub-topk", {{1, 1, 1}, {1, 1000, 1000}, {1, 128256, 50}, {1, 1 << 22, 1 << 17}});
  // One for each pair of bounds.
  selects("cub-batched-topk", {{9, 64, 2},
                               {9, 256, 8},
                               {9, 1000, 32},
                               {9, 2048, 1},
                               {9, 4095, 20},
                               {9, 4096, 32},
                               {9, 4096, 100},
                               {1, 4097, 20},
                               {9, 128256, 50},
                               {3, 1000000, 100},
                               {9, 16384, 500},
                               {1, 1 << 21, 1000},
                               {9, 32768, 2048}});
  return failures != 0;
}
