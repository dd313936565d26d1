#include "cuda/platform.cuh"
#include "key_order.h"
#include "lines.h"
#include <algorithm>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace radixlab::pytorch {
namespace {

constexpr u32 THREADS = 256;
constexpr u32 TILE_BITS = 11, KEYS_A_THREAD = (1 << TILE_BITS) / THREADS;

__device__ u64 start_of(const Lines &lines, u64 line) {
  return line / lines.inner * lines.outer_stride + line % lines.inner * lines.inner_stride;
}

constexpr u32 MOST_KEYS_A_THREAD = LONGEST_RANKED_LINE / MOST_THREADS;
constexpr u32 BINS = 256, BINS_A_LANE = BINS / WARP;
constexpr u32 SPARE_CANDIDATES = 32;

struct Bin {
  u32 digit, before, keys;
};

// The bin that holds a rank. Every warp works it out for itself, which saves a barrier.
__device__ Bin bin_of_rank(const u32 *histogram, u32 rank) {
  const u32 lane = threadIdx.x % WARP;
  u32 counts[BINS_A_LANE], total = 0;
#pragma unroll
  for (u32 i = 0; i < BINS_A_LANE; i++) total += counts[i] = histogram[lane * BINS_A_LANE + i];
  u32 end = total;
  for (u32 distance = 1; distance < WARP; distance *= 2) {
    const u32 earlier = __shfl_up_sync(ALL_LANES, end, distance);
    end += lane >= distance ? earlier : 0;
  }
  Bin bin = {};
  u32 before = end - total;
#pragma unroll
  for (u32 i = 0; i < BINS_A_LANE; before += counts[i++])
    if (before <= rank) bin = {lane * BINS_A_LANE + i, before, counts[i]};
  const u32 owner = __ffs(__ballot_sync(ALL_LANES, end > rank)) - 1;
  return {__shfl_sync(ALL_LANES, bin.digit, owner), __shfl_sync(ALL_LANES, bin.before, owner),
          __shfl_sync(ALL_LANES, bin.keys, owner)};
}

// A block has one line, in registers. A radix select, over the bytes of each key and then of its place,
// leaves few more candidates than are wanted. Each of those finds its rank by comparing itself with the
// others.
template <class Word>
__global__ __launch_bounds__(MOST_THREADS) void rank_kernel(Lines from, Lines to, Ranks ranks,
                                                            Buffers buffers, key_order order, u64 infinity) {
  using Code = std::conditional_t<sizeof(Word) == 8, u64, u32>;
  __shared__ u32 histograms[3][BINS]; // while one is filled, the last is still read and the next is cleared
  __shared__ Code listed_codes[MOST_RANKS + SPARE_CANDIDATES];
  __shared__ u32 listed_places[MOST_RANKS + SPARE_CANDIDATES], listed, first_nan;
  const Word *keys = static_cast<const Word *>(buffers.keys) + start_of(from, blockIdx.x);
  const u32 length = from.length, threads = blockDim.x, first = ranks.first, k = ranks.k;
  const auto each_key = [&](auto visit) {
#pragma unroll
    for (u32 i = 0; i < MOST_KEYS_A_THREAD; i++) {
      if (i * threads >= length) break;
      if (const u32 place = i * threads + threadIdx.x; place < length) visit(i, place);
    }
  };
  const auto clear = [&](u32 *histogram) {
    for (u32 i = threadIdx.x; i < BINS; i += threads) histogram[i] = 0;
  };
  const auto write = [&](u32 slot, u32 place) {
    const u64 target = start_of(to, blockIdx.x) + slot * to.step;
    buffers.indices[target] = place;
    if (buffers.values) static_cast<Word *>(buffers.values)[target] = keys[place * from.step];
  };

  Code codes[MOST_KEYS_A_THREAD] = {};
  each_key([&](u32 i, u32 place) { codes[i] = keys[place * from.step]; });
  if (threadIdx.x == 0) listed = 0, first_nan = length;
  clear(histograms[0]);
  __syncthreads();
  if (ranks.nan_wins) {
    each_key([&](u32 i, u32 place) {
      if ((codes[i] & order.negative) > infinity) atomicMin(&first_nan, place);
    });
    __syncthreads();
    if (first_nan < length) return threadIdx.x ? void() : write(0, first_nan);
  }
  each_key([&](u32 i, u32) {
    codes[i] = key_rank(order, key_with_one_nan(order, codes[i], infinity), sizeof(Word));
  });

  // The passes follow the last rank wanted. The keys before its bin stay candidates, unless it is the only
  // one.
  const u32 last = first + k - 1, wanted = k == 1 ? 1 : first + k;
  u32 in_bin = ~0U, before_bin = 0; // a bit for each of this thread's keys
  u32 keys_before = 0, candidates = length;
  for (u32 pass = 0; candidates > wanted + SPARE_CANDIDATES; pass++) {
    const auto digit = [&](u32 i, u32 place) -> u32 {
      if (pass < sizeof(Word)) return codes[i] >> 8 * (sizeof(Word) - 1 - pass) & (BINS - 1);
      return pass == sizeof(Word) ? place / BINS : place % BINS;
    };
    u32 *histogram = histograms[pass % 3];
    each_key([&](u32 i, u32 place) {
      if (in_bin >> i & 1) atomicAdd(&histogram[digit(i, place)], 1);
    });
    clear(histograms[(pass + 1) % 3]);
    __syncthreads();
    const Bin bin = bin_of_rank(histogram, last - keys_before);
    each_key([&](u32 i, u32 place) {
      if (digit(i, place) < bin.digit) before_bin |= in_bin & 1 << i;
      if (digit(i, place) != bin.digit) in_bin &= ~(1 << i);
    });
    keys_before += bin.before;
    candidates = bin.keys + (k == 1 ? 0 : keys_before);
  }

  const u32 is_candidate = k == 1 ? in_bin : in_bin | before_bin;
  each_key([&](u32 i, u32 place) {
    if (!(is_candidate >> i & 1)) return;
    const u32 slot = atomicAdd(&listed, 1);
    listed_codes[slot] = codes[i];
    listed_places[slot] = place;
  });
  __syncthreads();
  for (u32 own = threadIdx.x; own < candidates; own += threads) {
    const Code code = listed_codes[own];
    const u32 place = listed_places[own];
    u32 rank = k == 1 ? keys_before : 0;
#pragma unroll 8
    for (u32 i = 0; i < candidates; i++)
      rank += (listed_codes[i] < code) | ((listed_codes[i] == code) & (listed_places[i] < place));
    if (rank - first < k) write(rank - first, place);
  }
}

// A tile has 2^line_bits lines. It passes through shared memory, so that both sides are coalesced.
template <class From, class To, bool TO_ROWS>
__global__ void transpose_kernel(Lines lines, const From *from, To *to, u32 line_bits, u32 tiles_a_line) {
  __shared__ From tile[(1 << TILE_BITS) + THREADS]; // each line is padded, against bank conflicts
  const u32 place_bits = TILE_BITS - line_bits;
  const u64 first_line = u64{blockIdx.x / tiles_a_line} << line_bits;
  const u64 first_place = u64{blockIdx.x % tiles_a_line} << place_bits;

  // Each calls `move` with this thread's elements: where one is in the tile, and where in the array.
  const auto in_lines = [&](auto move) {
    const u32 line = threadIdx.x & ((1 << line_bits) - 1);
    if (first_line + line >= lines.count) return;
    const u64 start = start_of(lines, first_line + line);
#pragma unroll
    for (u32 i = 0; i < KEYS_A_THREAD; i++) {
      const u32 place = (i * THREADS + threadIdx.x) >> line_bits;
      if (first_place + place < lines.length)
        move((line << place_bits) + line + place, start + (first_place + place) * lines.step);
    }
  };
  const auto in_rows = [&](auto move) {
#pragma unroll
    for (u32 i = 0; i < KEYS_A_THREAD; i++) {
      const u32 element = i * THREADS + threadIdx.x;
      const u32 line = element >> place_bits, place = element & ((1 << place_bits) - 1);
      if (first_line + line < lines.count && first_place + place < lines.length)
        move(element + line, (first_line + line) * lines.length + first_place + place);
    }
  };
  const auto load = [&](u32 in_tile, u64 in_array) { tile[in_tile] = from[in_array]; };
  const auto store = [&](u32 in_tile, u64 in_array) { to[in_array] = tile[in_tile]; };

  TO_ROWS ? in_lines(load) : in_rows(load);
  __syncthreads();
  TO_ROWS ? in_rows(store) : in_lines(store);
}

// The row's index gives way to a NaN's, unless it is that of an earlier NaN.
template <class Word>
__device__ void offer_nan(const Buffers &buffers, key_traits traits, u64 length, u64 row, u64 place) {
  const Word *keys = static_cast<const Word *>(buffers.keys) + row * length;
  auto *index = reinterpret_cast<Count *>(buffers.indices + row);
  const volatile Count &latest = *index;
  for (Count held = latest;;) {
    if (held < place && key_is_nan(traits, keys[held])) return;
    const Count seen = atomicCAS(index, held, place);
    if (seen == held) break;
    held = seen;
  }
  // NaNs differ in their bits, so whoever writes last must have written the one that the index names.
  for (Count written = length, held = latest; held != written; held = latest) {
    static_cast<volatile Word *>(buffers.values)[row] = keys[held];
    written = held;
    __threadfence();
  }
}

template <class Word> __global__ void nan_kernel(u64 count, u64 length, Buffers buffers, key_traits traits) {
  const u64 own = (u64{blockIdx.x} << TILE_BITS) + threadIdx.x;
  u32 nans = 0;
#pragma unroll
  for (u32 i = 0; i < KEYS_A_THREAD; i++) {
    const u64 at = own + u64{i} * THREADS;
    nans |= key_is_nan(traits, at < count ? static_cast<const Word *>(buffers.keys)[at] : 0) << i;
  }
  if (!__any_sync(ALL_LANES, nans)) return;
  const u32 lane = threadIdx.x % WARP;
  for (u32 i = 0; i < KEYS_A_THREAD; i++) {
    const u64 at = own + u64{i} * THREADS;
    // A NaN that follows another of its row in the warp cannot be the first.
    const u32 earlier = __ballot_sync(ALL_LANES, nans >> i & 1) & ((1U << lane) - 1);
    const u32 distance = lane - (WARP - 1 - __clz(earlier));
    if (nans >> i & 1 && !(earlier && distance <= at % length))
      offer_nan<Word>(buffers, traits, length, at / length, at % length);
  }
}

template <class... Parameters, class... Arguments>
void queue(void (*kernel)(Parameters...), u64 blocks, u32 threads, void *stream,
           const Arguments &...arguments) {
  const Launch how = {static_cast<u32>(blocks), threads, 0, static_cast<cudaStream_t>(stream)};
  if (const cudaError_t error = launch(kernel, how, arguments...))
    throw std::runtime_error(std::string("radixlab: launching a kernel: ") + cudaGetErrorString(error));
}

template <class Call> void with_word(size_t bytes, Call call) {
  bytes == 1 ? call(u8{}) : bytes == 2 ? call(u16{}) : bytes == 4 ? call(u32{}) : call(u64{});
}

template <class From, class To, bool TO_ROWS>
void transpose(const Lines &lines, const void *from, void *to, void *stream) {
  // 32 lines of 64, unless there are fewer lines or shorter ones.
  const u32 place_bits = std::clamp(ceil_log2(lines.length), TILE_BITS - ceil_log2(THREADS), 6u);
  const u32 line_bits = std::min(TILE_BITS - place_bits, ceil_log2(lines.count));
  const u32 tiles_a_line = ceil_div(lines.length, u64{1} << (TILE_BITS - line_bits));
  queue(transpose_kernel<From, To, TO_ROWS>, ceil_div(lines.count, u64{1} << line_bits) * tiles_a_line,
        THREADS, stream, lines, static_cast<const From *>(from), static_cast<To *>(to), line_bits,
        tiles_a_line);
}

} // namespace

void rank_lines(radixlab_key_type type, const Lines &from, const Lines &to, const Ranks &ranks,
                const Buffers &buffers, void *stream) {
  const key_traits key = key_traits_of(type);
  const key_order order = key_order_of(type, ranks.descending ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING);
  // Four keys a thread, or else a thread for each candidate.
  const u64 threads = std::max<u64>(from.length / 4, std::min<u64>(from.length, ranks.k + SPARE_CANDIDATES));
  with_word(key.bytes, [&](auto word) {
    queue(rank_kernel<decltype(word)>, from.count, std::min(round_up<u32>(threads, WARP), MOST_THREADS),
          stream, from, to, ranks, buffers, order, key_infinity(key));
  });
}

void lines_to_rows(const Lines &lines, const void *from, void *to, size_t width, void *stream) {
  with_word(width,
            [&](auto word) { transpose<decltype(word), decltype(word), true>(lines, from, to, stream); });
}

void rows_to_lines(const Lines &lines, const void *from, size_t from_width, void *to, size_t to_width,
                   void *stream) {
  if (from_width != to_width) return transpose<u32, u64, false>(lines, from, to, stream);
  with_word(to_width,
            [&](auto word) { transpose<decltype(word), decltype(word), false>(lines, from, to, stream); });
}

void prefer_nans(radixlab_key_type type, uint64_t rows, uint64_t length, const Buffers &buffers,
                 void *stream) {
  const key_traits key = key_traits_of(type);
  with_word(key.bytes, [&](auto word) {
    queue(nan_kernel<decltype(word)>, ceil_div(rows * length, u64{1} << TILE_BITS), THREADS, stream,
          rows * length, length, buffers, key);
  });
}

} // namespace radixlab::pytorch
