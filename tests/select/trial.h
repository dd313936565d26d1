// One selection on the card, and the stable sort on the host that it is held against.
#pragma once

#include "internal.h"
#include "key_order.h"
#include <algorithm>
#include <cstring>
#include <cuda_runtime.h>
#include <numeric>
#include <random>
#include <string>
#include <vector>

enum class Keys { RANDOM, FEW, EQUAL, EXTREMES, RISING, FALLING, MASKED, STRETCH, SPECIAL };
constexpr unsigned KINDS_OF_KEYS = 9;

enum class Shape { ARRAY, ROWS, OFFSETS, ENDS };

struct Case {
  size_t count, first, k;
  Shape shape = Shape::ARRAY;
  size_t row_length = 0;
  std::vector<uint64_t> begins = {}, ends = {}; // for OFFSETS each end is the next begin
  size_t live = SIZE_MAX;                       // given as count_at, if it is not this
  Keys keys = Keys::RANDOM;
  radixlab_key_type type = RADIXLAB_F32;
  radixlab_order order = RADIXLAB_DESCENDING;
  radixlab_value_type index_type = RADIXLAB_VALUES_U32, offset_type = RADIXLAB_VALUES_U32;
  bool wants_keys = true, nans_last = false;
  int begin_bit = 0, end_bit = RADIXLAB_ALL_BITS;
  size_t misalignment = 0; // in keys
  unsigned seed = 0;

  size_t segments() const {
    return shape == Shape::ARRAY ? 1 : shape == Shape::ROWS ? count / row_length : begins.size();
  }

  std::pair<size_t, size_t> bounds(size_t segment) const {
    const size_t length = shape == Shape::ROWS ? row_length : count, limit = std::min(count, live);
    const size_t begin = std::min<size_t>(begins.empty() ? segment * length : begins[segment], limit);
    return {begin, std::clamp<size_t>(begins.empty() ? begin + length : ends[segment], begin, limit)};
  }

  std::string text() const {
    const auto field = [](const char *name, auto value) {
      return std::string(" ") + name + " " + std::to_string(static_cast<long long>(value));
    };
    return radixlab_key_name(type) + field("count", count) + field("shape", shape) +
           field("segments", segments()) + field("first", first) + field("k", k) + field("keys", keys) +
           field("live", live) + field("seed", seed);
  }
};

inline std::vector<uint64_t> keys_of(const Case &c) {
  const key_traits key = key_traits_of(c.type);
  const uint64_t all = word_mask(key.bytes), sign = word_sign_bit(key.bytes), infinity = key_infinity(key);
  const uint64_t special[] = {0, sign, infinity, sign | infinity, infinity + 1, all, sign - 1, 1, sign | 1};
  std::mt19937_64 random(c.seed);
  const uint64_t one = special[random() % std::size(special)],
                 step = std::max<uint64_t>(all / 2 / (c.count + 1), 1);
  const size_t stretch = random() % (c.count + 1);
  std::vector<uint64_t> keys(c.count);
  for (size_t i = 0; i < c.count; i++) {
    const uint64_t any = random(), rising = std::min(i * step, all / 2);
    const uint64_t of_kind[KINDS_OF_KEYS] = {any,
                                             any % 5,
                                             one,
                                             any % 2 ? all : 0,
                                             rising,
                                             all / 2 - rising,
                                             any % 997 ? sign | infinity : any >> 10,
                                             i - stretch < 200 ? any : any % 16,
                                             special[any % std::size(special)]};
    keys[i] = of_kind[static_cast<unsigned>(c.keys)] & all;
  }
  return keys;
}

// Numbers of 1 to 8 bytes each, in an allocation of just their size, so that a stray access is caught.
class CardArray {
public:
  CardArray(size_t count, size_t width, size_t gap = 0) : count(count), width(width) {
    if (count && width && cudaMalloc(&memory, (gap + count) * width) == cudaSuccess)
      at = memory + gap * width;
    if (at) cudaMemset(at, 0x5a, count * width);
  }
  CardArray(const CardArray &) = delete;
  CardArray &operator=(const CardArray &) = delete;
  ~CardArray() { cudaFree(memory); }

  void write(const std::vector<uint64_t> &numbers) const {
    std::vector<char> bytes(count * width);
    for (size_t i = 0; at && i < count; i++) std::memcpy(&bytes[i * width], &numbers[i], width);
    if (at) cudaMemcpy(at, bytes.data(), bytes.size(), cudaMemcpyDefault);
  }

  std::vector<uint64_t> read() const {
    std::vector<char> bytes(count * width);
    std::vector<uint64_t> numbers(at ? count : 0);
    if (at) cudaMemcpy(bytes.data(), at, bytes.size(), cudaMemcpyDefault);
    for (size_t i = 0; i < numbers.size(); i++) std::memcpy(&numbers[i], &bytes[i * width], width);
    return numbers;
  }

  char *at = nullptr;

private:
  char *memory = nullptr;
  size_t count, width;
};

class Trial {
public:
  Case c;
  const CardArray input, keys_out, indices;
  radixlab_job job;

  explicit Trial(const Case &given)
      : c(given), input(c.count, radixlab_key_bytes(c.type), c.misalignment),
        keys_out(c.segments() * c.k, c.wants_keys ? radixlab_key_bytes(c.type) : 0),
        indices(c.segments() * c.k, radixlab_value_bytes(c.index_type)),
        job(radixlab_select_init(c.type, c.count, input.at, c.first, c.k)),
        begins(c.begins.size() + (c.shape == Shape::OFFSETS), radixlab_value_bytes(c.offset_type)),
        ends(c.ends.size(), radixlab_value_bytes(c.offset_type)),
        live(1, radixlab_value_bytes(c.offset_type)) {
    job.keys = keys_out.at, job.values = indices.at, job.value_type = c.index_type;
    job.order = c.order, job.begin_bit = c.begin_bit, job.end_bit = c.end_bit;
    if (c.nans_last) job.options |= RADIXLAB_NANS_LAST;
    job.row_length = c.row_length, job.segment_count = c.begins.size(), job.offset_type = c.offset_type;
    if (c.shape == Shape::OFFSETS) job.offsets = begins.at;
    if (c.shape == Shape::ENDS) job.begins = begins.at, job.ends = ends.at;
    if (c.live != SIZE_MAX) job.count_at = live.at;
    upload();
  }

  // For when the case's keys, bounds or live count have changed.
  void upload() {
    keys = keys_of(c);
    input.write(keys);
    std::vector<uint64_t> offsets = c.begins;
    if (!c.ends.empty()) offsets.push_back(c.ends.back());
    begins.write(offsets), ends.write(c.ends), live.write({c.live});
  }

  radixlab_status run() {
    if (const radixlab_status status =
            radixlab_scratch_bytes(&radixlab_impl_hybrid, &job, &job.scratch_bytes))
      return status;
    const CardArray scratch(job.scratch_bytes, 1);
    job.scratch = scratch.at;
    const radixlab_status status = radixlab_sort(&radixlab_impl_hybrid, &job);
    return status || !cudaDeviceSynchronize() ? status : RADIXLAB_DEVICE_ERROR;
  }

  // Empty if the result is right.
  std::string fault() const {
    const std::vector<uint64_t> got_keys = keys_out.read(), got_indices = indices.read();
    for (size_t segment = 0; segment < c.segments(); segment++) {
      const auto [begin, end] = c.bounds(segment);
      const std::vector<size_t> order = stable_order(begin, end);
      for (size_t i = 0, place = segment * c.k; i < c.k; i++, place++) {
        const bool exists = c.first + i < order.size();
        const uint64_t index = exists ? order[c.first + i] : word_mask(radixlab_value_bytes(c.index_type));
        if ((indices.at && got_indices[place] != index) ||
            (keys_out.at && got_keys[place] != (exists ? keys[begin + index] : 0)))
          return c.text() + ": place " + std::to_string(i) + " of segment " + std::to_string(segment) +
                 " is wrong";
      }
    }
    return "";
  }

private:
  const CardArray begins, ends, live;
  std::vector<uint64_t> keys;

  std::vector<size_t> stable_order(size_t begin, size_t end) const {
    const key_traits key = key_traits_of(c.type);
    const key_order order = key_order_of(c.type, c.order);
    const int bits =
        (c.end_bit == RADIXLAB_ALL_BITS ? 8 * static_cast<int>(key.bytes) : c.end_bit) - c.begin_bit;
    std::vector<uint64_t> codes(keys.begin() + static_cast<long>(begin),
                                keys.begin() + static_cast<long>(end));
    for (uint64_t &code : codes) {
      if (c.nans_last) code = key_with_one_nan(order, code, key_infinity(key));
      code = bits ? key_rank(order, code, key.bytes) >> c.begin_bit << (64 - bits) : 0;
    }
    std::vector<size_t> positions(codes.size());
    std::iota(positions.begin(), positions.end(), 0);
    std::stable_sort(positions.begin(), positions.end(),
                     [code = codes.data()](size_t a, size_t b) { return code[a] < code[b]; });
    return positions;
  }
};

// Seeded cases of every kind, with up to so many keys.
class RandomCases {
public:
  RandomCases(unsigned seed, size_t most_keys) : random(seed), most_keys(most_keys) {}

  Case next(Shape shape) {
    Case c = {up_to(most_keys) + (one_in(2) ? most_keys / 2 : 0), 0, 0, shape};
    size_t length = c.count;
    if (shape != Shape::ARRAY) length = std::max<size_t>(c.count / (1 + up_to(MOST_SEGMENTS)), 1);
    if (shape != Shape::ARRAY && one_in(3))
      length = 1 + up_to(700), c.count = length * (1 + up_to(MOST_SEGMENTS / 4));
    if (shape == Shape::ROWS) c.row_length = length, c.count -= c.count % length;
    if (shape == Shape::OFFSETS || shape == Shape::ENDS) cut(c, c.count / length + 1);
    if (shape == Shape::ENDS) shorten_and_shuffle(c, length);
    c.k = 1 + up_to(one_in(2) ? 40 : length + 3);
    c.first = one_in(2) ? 0 : one_in(2) ? up_to(length) : below(length + 3);
    if (one_in(5)) c.live = below(c.count + c.count / 8 + 1);
    choose_options(c);
    return c;
  }

  // Cuts the keys into contiguous segments, among which one may be far longer than the rest.
  void cut(Case &c, size_t segments) {
    const size_t span = one_in(2) ? c.count : c.count / 8;
    std::vector<uint64_t> offsets(segments + 1);
    for (uint64_t &offset : offsets) offset = below(span + 1);
    std::sort(offsets.begin(), offsets.end());
    for (size_t i = 1 + below(segments); i <= segments; i++) offsets[i] += c.count - span;
    c.begins.assign(offsets.begin(), offsets.end() - 1), c.ends.assign(offsets.begin() + 1, offsets.end());
  }

private:
  static constexpr size_t MOST_SEGMENTS = 200;
  std::mt19937_64 random;
  size_t most_keys;

  size_t below(size_t limit) { return random() % limit; }
  bool one_in(size_t chances) { return below(chances) == 0; }
  // Each power of two is about as likely as the next.
  size_t up_to(size_t most) { return below((most >> below(64 - __builtin_clzll(most | 1))) + 1); }

  void shorten_and_shuffle(Case &c, size_t most) {
    for (size_t i = 0; i < c.begins.size(); i++) {
      c.ends[i] -= std::min<uint64_t>(c.ends[i], one_in(3) ? up_to(most) : 0);
      const size_t other = below(i + 1);
      std::swap(c.begins[i], c.begins[other]), std::swap(c.ends[i], c.ends[other]);
    }
  }

  void choose_options(Case &c) {
    c.seed = static_cast<unsigned>(random());
    c.keys = one_in(3) ? Keys::RANDOM : static_cast<Keys>(below(KINDS_OF_KEYS));
    c.type = static_cast<radixlab_key_type>(below(RADIXLAB_KEY_TYPES));
    c.order = one_in(2) ? RADIXLAB_ASCENDING : RADIXLAB_DESCENDING;
    c.offset_type = one_in(2) ? RADIXLAB_VALUES_U32 : RADIXLAB_VALUES_U64;
    c.index_type = one_in(5) ? RADIXLAB_NO_VALUES : one_in(2) ? RADIXLAB_VALUES_U32 : RADIXLAB_VALUES_U64;
    c.wants_keys = !c.index_type || !one_in(4);
    c.misalignment = below(16);
    const size_t bits = 8 * radixlab_key_bytes(c.type);
    if (one_in(6))
      c.end_bit = static_cast<int>(below(bits + 1)), c.begin_bit = static_cast<int>(below(c.end_bit + 1));
    else
      c.nans_last = one_in(2);
  }
};
