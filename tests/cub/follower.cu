// Whatever follows a call on its stream sees the whole result.
//
// From sm_90 on, a kernel may ask to start before the one ahead of it ends, and is then meant to wait for
// that one itself. CUB asks even when it is compiled for an older card, whose code has no such wait. That is
// what nvcc compiles by default, and how this file is compiled.
#include <radixlab.h>

#include "on_gpu.cuh"
#include <cub/device/device_merge_sort.cuh>
#include <functional>
#include <random>

namespace {

using Word = std::uint32_t;
constexpr int ROUNDS = 20, SEEN = 512;

// Gives the host time to queue everything behind it.
__global__ void delay() {
  const long long start = clock64();
  while (clock64() - start < 2000000) {
  }
}

struct AllTie {
  __device__ bool operator()(Word, Word) const { return false; }
};

__global__ void take_sample(const Word *result, size_t step, Word *seen) {
  seen[threadIdx.x] = result[threadIdx.x * step];
}

struct Result {
  const Word *words;
  size_t count; // SEEN or more
};

class Followers {
public:
  Followers() { check(cudaStreamCreate(&stream)); }

  // `reset` queues what spoils the last result, and `call` the work that is followed.
  void follow(const std::function<void()> &reset, const std::function<Result()> &call) {
    int early[2] = {};
    for (int round = 0; round < 2 * ROUNDS; round++) {
      const bool by_cub = round % 2;
      reset();
      delay<<<1, 1, 0, stream>>>();
      const Result result = call();
      const Word *const first = by_cub ? result.words + result.count - SEEN : result.words;
      const size_t step = by_cub ? 1 : result.count / SEEN;
      check(by_cub ? copy_with_cub(first) : sample_early(first, step));
      check(cudaStreamSynchronize(stream));
      const std::vector<Word> followers_view = read_back(seen.data, SEEN);
      take_sample<<<1, SEEN, 0, stream>>>(first, step, seen.data);
      check(cudaStreamSynchronize(stream));
      early[by_cub] += followers_view != read_back(seen.data, SEEN);
    }
    std::printf("%s: of %d rounds, CUB read early in %d, and a plain kernel in %d\n", current_case.c_str(),
                ROUNDS, early[1], early[0]);
    if (early[0] || early[1]) fail("a follower saw an unfinished result");
  }

  cudaStream_t stream = nullptr;

private:
  // A merge sort of one tile in which all keys tie is a copy.
  cudaError_t copy_with_cub(const Word *words) {
    size_t bytes = STORAGE;
    return cub::DeviceMergeSort::SortKeysCopy(storage.data, bytes, words, seen.data, SEEN, AllTie{}, stream);
  }

  // The same request to start early, whichever CUB this is.
  cudaError_t sample_early(const Word *words, size_t step) {
    int device = 0, major = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {dim3(1), dim3(SEEN), 0, stream, &early, major >= 9 ? 1U : 0U};
    return cudaLaunchKernelEx(&config, take_sample, words, step, seen.data);
  }

  static constexpr size_t STORAGE = 1 << 20;
  const OnGpu<char> storage{std::vector<char>(STORAGE)};
  const OnGpu<Word> seen{std::vector<Word>(SEEN)};
};

void check_status(radixlab_status status) { require(!status, radixlab_last_error()); }

constexpr size_t MOST_KEYS = 1 << 24, MOST_WORDS = 2 * MOST_KEYS;

template <class Function> std::vector<Word> words_from(Function function) {
  std::vector<Word> words(MOST_WORDS);
  for (size_t i = 0; i < words.size(); i++) words[i] = static_cast<Word>(function(i));
  return words;
}

struct Bench {
  Followers followers;
  std::mt19937 random{1};
  const OnGpu<Word> uniform{words_from([&](size_t) { return random(); })};
  const OnGpu<Word> few{words_from([&](size_t) { return random() % 1000; })};
  const OnGpu<Word> falling{words_from([](size_t i) { return MOST_WORDS - i; })};
  const std::vector<Word> zeros = std::vector<Word>(MOST_WORDS);
  const OnGpu<Word> keys{zeros}, keys_alt{zeros}, values{zeros}, values_alt{zeros};

  void blank(void *memory, size_t bytes) const {
    check(cudaMemsetAsync(memory, 0xEE, bytes, followers.stream));
  }

  void sort(const std::string &name, radixlab_job job, const OnGpu<Word> &input) {
    const bool selects = job.options & RADIXLAB_SELECT,
               const_input = selects || job.options & RADIXLAB_CONST_INPUT;
    current_case = name + ", " + std::to_string(job.count) + " " + radixlab_key_name(job.key_type) + " keys" +
                   (job.value_type ? " with values" : "") + (const_input ? ", const input" : "");
    job.stream = followers.stream;
    job.keys = keys.data;
    job.values = job.value_type ? values.data : nullptr;
    if (const_input)
      job.keys_in = input.data, job.values_in = uniform.data;
    else
      job.keys_alt = keys_alt.data, job.values_alt = values_alt.data;
    check_status(radixlab_scratch_bytes(nullptr, &job, &job.scratch_bytes));
    const OnGpu<char> scratch(std::vector<char>(job.scratch_bytes + 1));
    job.scratch = scratch.data;

    const size_t results = selects ? job.k * (job.row_length ? job.count / job.row_length : 1) : job.count;
    const size_t key_bytes = results * radixlab_key_bytes(job.key_type);
    const size_t value_bytes = results * radixlab_value_bytes(job.value_type);
    const auto reset = [&] {
      for (Word *const buffer : {keys.data, keys_alt.data}) blank(buffer, key_bytes);
      for (Word *const buffer : {values.data, values_alt.data}) blank(buffer, value_bytes);
      if (const_input) return;
      check(cudaMemcpyAsync(keys.data, input.data, key_bytes, cudaMemcpyDefault, followers.stream));
      check(cudaMemcpyAsync(values.data, uniform.data, value_bytes, cudaMemcpyDefault, followers.stream));
    };
    followers.follow(reset, [&] {
      check_status(radixlab_sort(nullptr, &job));
      const void *const result = job.value_type ? job.sorted_values : job.sorted_keys;
      return Result{static_cast<const Word *>(result),
                    (job.value_type ? value_bytes : key_bytes) / sizeof(Word)};
    });
  }

  // Keys alone in their own buffers, pairs from a const input, and indices alone.
  void three_forms(const std::string &name, radixlab_job job, const OnGpu<Word> &input) {
    sort(name, job, input);
    job.value_type = RADIXLAB_VALUES_U32;
    job.options = RADIXLAB_CONST_INPUT;
    sort(name, job, input);
    job.options |= RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES;
    sort(name + ", argsort", job, input);
  }

  void arrays() {
    for (const size_t count :
         {size_t{4096}, size_t{12000}, size_t{1} << 16, size_t{1} << 20, size_t{1} << 22, MOST_KEYS}) {
      for (const radixlab_key_type type : {RADIXLAB_U8, RADIXLAB_U16, RADIXLAB_U32, RADIXLAB_U64})
        three_forms("uniform", radixlab_job_init(type, count), uniform);
      radixlab_job job = radixlab_job_init(RADIXLAB_U32, count);
      sort("few values", job, few);
      three_forms("falling", job, falling);
      job.end_bit = 21;
      three_forms("21 bits", job, uniform);
    }
  }

  void segments() {
    for (const size_t length : {32, 1024, 8192, 1 << 19}) {
      radixlab_job job = radixlab_job_init(RADIXLAB_U32, 1 << 21);
      job.row_length = length;
      three_forms("rows of " + std::to_string(length), job, uniform);
      std::vector<Word> starts;
      for (size_t start = 0; start <= job.count; start += length) starts.push_back(static_cast<Word>(start));
      const OnGpu<Word> offsets(starts);
      job.row_length = 0;
      job.offsets = offsets.data;
      job.segment_count = starts.size() - 1;
      job.offset_type = RADIXLAB_VALUES_U32;
      three_forms("segments of " + std::to_string(length), job, uniform);
    }
  }

  void records() {
    constexpr size_t COUNT = 1 << 20, BYTES = 12;
    radixlab_records records = radixlab_records_init(RADIXLAB_GPU, uniform.data, COUNT, BYTES);
    records.stream = followers.stream;
    for (const bool gathers : {true, false}) {
      current_case = gathers ? "gather" : "reverse";
      followers.follow([&] { blank(keys.data, COUNT * BYTES); },
                       [&] {
                         check_status(gathers ? radixlab_gather(&records, few.data, COUNT, keys.data)
                                              : radixlab_reverse(&records, keys.data));
                         return Result{keys.data, COUNT * BYTES / sizeof(Word)};
                       });
    }
  }

  void selections() {
    struct Shape {
      size_t rows, length, k;
    };
    for (const auto [rows, length, k] : {Shape{4096, 64, 2},
                                         {512, 4096, 32},
                                         {64, 128256, 50},
                                         {1, 1 << 17, 2048},
                                         {1, MOST_KEYS, 1000},
                                         {1, MOST_KEYS, 1 << 20}}) {
      radixlab_job job = radixlab_select_init(RADIXLAB_U32, rows * length, nullptr, 0, k);
      job.row_length = rows > 1 ? length : 0;
      job.value_type = RADIXLAB_VALUES_U32;
      sort("the least " + std::to_string(k) + " of " + std::to_string(length), job, uniform);
    }
  }
};

} // namespace

int main() {
  skip_without_gpu();
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Bench bench;
  bench.arrays();
  bench.segments();
  bench.records();
  bench.selections();
  return failures != 0;
}
