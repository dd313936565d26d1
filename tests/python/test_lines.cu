// The kernels for PyTorch's other dimensions, against plain loops. It runs on the GPU and on the emulator.
#include "../../python/pytorch/lines.h"
#include "key_types.h"
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>
#include <numeric>
#include <random>
#include <vector>

using namespace radixlab::pytorch;

namespace {

int failures;
std::mt19937_64 draw(1);

void expect(bool holds, const char *what, const Lines &lines) {
  if (!holds)
    std::printf("%s is wrong for %zu lines of %zu\n", what, size_t(lines.count), size_t(lines.length));
  failures += !holds;
}

// Of exactly the array's size, so that a memory checker sees any access past it.
template <class T> struct OnGpu {
  explicit OnGpu(const std::vector<T> &host) : count(host.size()) {
    cudaMalloc(&data, count * sizeof(T));
    cudaMemcpy(data, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~OnGpu() { cudaFree(data); }
  std::vector<T> fetch() const {
    std::vector<T> host(count);
    cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
    return host;
  }
  size_t count;
  T *data = nullptr;
};

// The middle dimension of a contiguous array.
Lines middle(uint64_t outer, uint64_t length, uint64_t inner) {
  return {outer * inner, length, inner, length * inner, 1, inner};
}

size_t at(const Lines &lines, size_t line, size_t place) {
  return line / lines.inner * lines.outer_stride + line % lines.inner + place * lines.step;
}

// With many ties, zeros of both signs, and one key in `nan_share` a NaN of any sign and payload.
template <class Word> std::vector<Word> keys_for(key_traits key, size_t count, size_t nan_share) {
  std::vector<Word> keys(count);
  for (Word &word : keys) {
    const uint64_t sign = draw() % 2 ? word_sign_bit(key.bytes) : 0;
    const uint64_t magnitude = draw() % 2   ? draw() % 3
                               : draw() % 4 ? draw() >> (66 - 8 * key.bytes)
                                            : key_infinity(key);
    word = sign | (draw() % nan_share ? magnitude : key_infinity(key) + 1 + draw() % 99);
  }
  return keys;
}

template <class Word> bool is_less(key_traits key, Word a, Word b) {
  const auto number = [&](Word word) -> long double {
    const long double magnitude = word & ~word_sign_bit(key.bytes), sign = word & word_sign_bit(key.bytes);
    if (key.reads_as != KEY_FLOAT) return key.reads_as == KEY_SIGNED ? magnitude - sign : magnitude + sign;
    return key_is_nan(key, word) ? HUGE_VALL : sign ? -magnitude : magnitude;
  };
  return number(a) < number(b);
}

template <class Word>
void check_ranks(radixlab_key_type type, const Lines &from, const Ranks &ranks, size_t nan_share) {
  const key_traits key = key_traits_of(type);
  const Lines to = middle(from.count / from.inner, ranks.k, from.inner);
  const std::vector<Word> keys = keys_for<Word>(key, from.count * from.length, nan_share);
  std::vector<Word> values(to.count * to.length);
  std::vector<int64_t> indices(values.size()), order(from.length);
  const OnGpu<Word> gpu_keys(keys), gpu_values(values);
  const OnGpu<int64_t> gpu_indices(indices);
  rank_lines(type, from, to, ranks, {gpu_keys.data, gpu_values.data, gpu_indices.data}, nullptr);

  for (size_t line = 0; line < from.count; line++) {
    const auto key_at = [&](int64_t place) { return keys[at(from, line, place)]; };
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
      return ranks.descending ? is_less(key, key_at(b), key_at(a)) : is_less(key, key_at(a), key_at(b));
    });
    const auto nan =
        std::find_if(order.begin(), order.end(), [&](int64_t a) { return key_is_nan(key, key_at(a)); });
    for (int64_t i = 0; i < ranks.k; i++) {
      const int64_t source = ranks.nan_wins && nan != order.end() ? *nan : order[ranks.first + i];
      indices[at(to, line, i)] = source;
      values[at(to, line, i)] = key_at(source);
    }
  }
  expect(gpu_values.fetch() == values && gpu_indices.fetch() == indices, "ranking", from);
}

template <class Word, class Wide = Word> void check_transposes(const Lines &lines) {
  std::vector<Word> keys(lines.count * lines.length), rows(keys.size());
  std::generate(keys.begin(), keys.end(), std::ref(draw));
  const OnGpu<Word> gpu_keys(keys), gpu_rows(rows);
  const OnGpu<Wide> back((std::vector<Wide>(keys.size())));
  lines_to_rows(lines, gpu_keys.data, gpu_rows.data, sizeof(Word), nullptr);
  rows_to_lines(lines, gpu_rows.data, sizeof(Word), back.data, sizeof(Wide), nullptr);
  for (size_t i = 0; i < rows.size(); i++) rows[i] = keys[at(lines, i / lines.length, i % lines.length)];
  expect(gpu_rows.fetch() == rows, "transposing", lines);
  expect(back.fetch() == std::vector<Wide>(keys.begin(), keys.end()), "transposing back", lines);
}

template <class Word> void check_nans(radixlab_key_type type, size_t rows, size_t length, size_t nan_share) {
  const key_traits key = key_traits_of(type);
  const std::vector<Word> keys = keys_for<Word>(key, rows * length, nan_share);
  std::vector<Word> values(rows);
  std::vector<int64_t> indices(rows);
  for (size_t row = 0; row < rows; row++) values[row] = keys[row * length + (indices[row] = draw() % length)];
  const OnGpu<Word> gpu_keys(keys), gpu_values(values);
  const OnGpu<int64_t> gpu_indices(indices);
  prefer_nans(type, rows, length, {gpu_keys.data, gpu_values.data, gpu_indices.data}, nullptr);
  for (size_t i = keys.size(); i--;)
    if (key_is_nan(key, keys[i])) values[i / length] = keys[i], indices[i / length] = i % length;
  expect(gpu_values.fetch() == values && gpu_indices.fetch() == indices, "the first NaN",
         middle(rows, length, 1));
}

template <class Word> void check(radixlab_key_type type) {
  const bool is_float = key_traits_of(type).reads_as == KEY_FLOAT;
  for (const Lines &lines : {middle(1, 1, 3), middle(3, 7, 2), middle(5, 34, 1), middle(1, 256, 2),
                             middle(2, 3001, 2), middle(1, LONGEST_RANKED_LINE, 1)}) {
    const int64_t length = lines.length, most = std::min(length, MOST_RANKS);
    for (const size_t nan_share : {2, 5000}) {
      check_ranks<Word>(type, lines, {false, 0, most, false}, nan_share);
      check_ranks<Word>(type, lines, {true, most / 3, (most + 1) / 2, false}, nan_share);
      check_ranks<Word>(type, lines, {false, length * 3 / 4, 1, false}, nan_share);
      check_ranks<Word>(type, lines, {false, length / 2, 1, is_float}, nan_share);
    }
  }
  if (!is_float) return;
  for (const size_t nan_share : {1, 4, 300, 4000})
    for (const size_t length : {1, 7, 513, 5000}) check_nans<Word>(type, 5, length, nan_share);
}

} // namespace

int main() {
  if (cudaFree(nullptr)) return std::puts("skipped: no usable GPU"), 77;
  check<uint8_t>(RADIXLAB_U8), check<uint8_t>(RADIXLAB_I8);
  check<uint16_t>(RADIXLAB_I16), check<uint16_t>(RADIXLAB_F16), check<uint16_t>(RADIXLAB_BF16);
  check<uint32_t>(RADIXLAB_I32), check<uint32_t>(RADIXLAB_F32);
  check<uint64_t>(RADIXLAB_U64), check<uint64_t>(RADIXLAB_I64), check<uint64_t>(RADIXLAB_F64);
  for (const Lines &lines : {middle(1, 2, 600), middle(7, 17, 23), middle(1, 130, 65), middle(1, 2100, 3)}) {
    check_transposes<uint8_t>(lines), check_transposes<uint16_t>(lines), check_transposes<uint32_t>(lines);
    check_transposes<uint64_t>(lines), check_transposes<uint32_t, uint64_t>(lines);
  }
  const cudaError_t error = cudaDeviceSynchronize();
  if (error) std::puts(cudaGetErrorString(error));
  return error || failures;
}
