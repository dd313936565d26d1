// Memory and record movement on the GPU.
//
// Records move as the widest words that their size and addresses allow, one word a lane, so that a warp
// reads and writes consecutive memory whatever the record's size.
#include "backend.h"
#include "cuda/keys.cuh"
#include <cstring>

namespace radixlab {
namespace {

constexpr u32 THREADS = EMULATED ? 32 : 256;

// Each thread loads this many words before it stores any: enough bytes in flight to fill the memory bus.
template <class Word> constexpr u32 words_in_flight(u32 bytes) {
  return bytes / sizeof(Word) < 8 ? bytes / sizeof(Word) : 8;
}
template <class Word> constexpr u32 SWAP_ITEMS = words_in_flight<Word>(16); // at each end
template <class Word> constexpr u32 GATHER_ITEMS = words_in_flight<Word>(32);

// Where a word lies: its record, and its number within that.
struct Place {
  u64 record, word;
};

// The block's words. It divides in 64 bits once, and then in 32 for each word.
template <u32 ITEMS> class Tile {
public:
  static constexpr u32 WORDS = THREADS * ITEMS;

  __device__ explicit Tile(u64 record_words)
      : record_words(record_words),
        first(u64{blockIdx.x} * WORDS), start{first / record_words, first % record_words} {}

  __device__ u64 position(u32 item) const { return first + offset(item); }

  __device__ Place place(u32 item) const {
    const u64 word = start.word + offset(item);
    const u32 records = record_words > WORDS ? u32{word >= record_words}
                                             : static_cast<u32>(word) / static_cast<u32>(record_words);
    return {start.record + records, word - records * record_words};
  }

private:
  static __device__ u32 offset(u32 item) { return item * THREADS + threadIdx.x; }

  u64 record_words, first;
  Place start;
};

// A thread reads a word of the front half and its mirror image before it writes either, so this works in
// place too. The middle record of an odd count is its own image.
template <class Word>
__global__ void __launch_bounds__(THREADS)
    reverse_words(const Word *in, Word *out, u64 count, u64 record_words) {
  constexpr u32 ITEMS = SWAP_ITEMS<Word>;
  const Tile<ITEMS> tile(record_words);
  const u64 half = (count + 1) / 2 * record_words;
  Word front[ITEMS], back[ITEMS];
  u64 image[ITEMS];
#pragma unroll
  for (u32 item = 0; item < ITEMS; item++) {
    if (tile.position(item) >= half) break;
    const Place place = tile.place(item);
    image[item] = (count - 1 - place.record) * record_words + place.word;
    front[item] = in[tile.position(item)];
    back[item] = in[image[item]];
  }
#pragma unroll
  for (u32 item = 0; item < ITEMS; item++) {
    if (tile.position(item) >= half) break;
    out[tile.position(item)] = back[item];
    out[image[item]] = front[item];
  }
}

template <class Word, class Index>
__global__ void __launch_bounds__(THREADS)
    gather_words(const Word *in, u64 records, const Index *index, Word *out, u64 words, u64 record_words) {
  constexpr u32 ITEMS = GATHER_ITEMS<Word>;
  const Tile<ITEMS> tile(record_words);
  Word loaded[ITEMS] = {};
#pragma unroll
  for (u32 item = 0; item < ITEMS; item++) {
    if (tile.position(item) >= words) break;
    const Place place = tile.place(item);
    const u64 source = index[place.record];
    if (source < records) loaded[item] = in[source * record_words + place.word];
  }
#pragma unroll
  for (u32 item = 0; item < ITEMS; item++)
    if (tile.position(item) < words) out[tile.position(item)] = loaded[item];
}

template <class Key, class Index>
__global__ void extract_keys(const char *first_key, u64 record_bytes, u64 count, Key *keys, Index *index) {
  const u64 i = u64{blockIdx.x} * THREADS + threadIdx.x;
  if (i >= count) return;
  const char *field = first_key + i * record_bytes;
  Key key;
  if ((reinterpret_cast<uintptr_t>(first_key) | record_bytes) % sizeof(Key))
    memcpy(&key, field, sizeof key);
  else
    key = *reinterpret_cast<const Key *>(field);
  keys[i] = key;
  if (index) index[i] = static_cast<Index>(i);
}

template <class Function>
auto with_widest_word(const radixlab_records &records, const void *out, Function function) {
  const uintptr_t bits =
      records.record_bytes | reinterpret_cast<uintptr_t>(records.data) | reinterpret_cast<uintptr_t>(out);
  if (bits % 16 == 0) return function(uint4{});
  if (bits % 8 == 0) return function(u64{});
  if (bits % 4 == 0) return function(u32{});
  return bits % 2 == 0 ? function(u16{}) : function(u8{});
}

template <class Function> radixlab_status with_key_word(size_t bytes, Function function) {
  if (bytes == sizeof(u8)) return function(u8{});
  return bytes == sizeof(u16) ? function(u16{}) : with_word(bytes, function);
}

Launch covering(u64 words, u32 items, const radixlab_records &records) {
  return {static_cast<u32>(ceil_div<u64>(words, u64{THREADS} * items)), THREADS, 0,
          static_cast<cudaStream_t>(records.stream)};
}

radixlab_status reverse(const radixlab_records *records, void *out) {
  const cudaError_t error = with_widest_word(*records, out, [&](auto word) {
    using Word = decltype(word);
    const u64 count = records->count, record_words = records->record_bytes / sizeof word;
    return launch(reverse_words<Word>, covering((count + 1) / 2 * record_words, SWAP_ITEMS<Word>, *records),
                  static_cast<const Word *>(records->data), static_cast<Word *>(out), count, record_words);
  });
  return status_of(error, "reverse");
}

radixlab_status gather(const radixlab_records *records, const void *index, size_t count, void *out) {
  return with_widest_word(*records, out, [&](auto word) {
    return with_word(radixlab_value_bytes(records->index_type), [&](auto position) {
      using Word = decltype(word);
      using Index = decltype(position);
      const u64 record_words = records->record_bytes / sizeof(Word), words = count * record_words;
      return status_of(launch(gather_words<Word, Index>, covering(words, GATHER_ITEMS<Word>, *records),
                              static_cast<const Word *>(records->data), u64{records->count},
                              static_cast<const Index *>(index), static_cast<Word *>(out), words,
                              record_words),
                       "gather");
    });
  });
}

radixlab_status extract(const radixlab_records *records, void *keys, void *index) {
  return with_key_word(radixlab_key_bytes(records->key_type), [&](auto key) {
    return with_word(radixlab_value_bytes(records->index_type), [&](auto position) {
      using Key = decltype(key);
      using Index = decltype(position);
      return status_of(launch(extract_keys<Key, Index>, covering(records->count, 1, *records),
                              static_cast<const char *>(records->data) + records->key_offset,
                              u64{records->record_bytes}, u64{records->count}, static_cast<Key *>(keys),
                              static_cast<Index *>(index)),
                       "argsort");
    });
  });
}

radixlab_status allocate(size_t bytes, void **memory) {
  const radixlab_status status = status_of(cudaMalloc(memory, bytes), "cudaMalloc");
  return status ? radixlab_fail(status, "cannot allocate %zu bytes on the GPU (%s)", bytes,
                                radixlab_last_error())
                : status;
}

void release(void *memory) { cudaFree(memory); }

radixlab_status copy(void *to, const void *from, size_t bytes, void *stream) {
  return status_of(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)),
                   "copy");
}

radixlab_status wait(void *stream) {
  return status_of(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "waiting for the GPU");
}

} // namespace
} // namespace radixlab

const backend radixlab_gpu_backend = {radixlab::allocate, radixlab::release, radixlab::copy,   radixlab::wait,
                                      radixlab::extract,  radixlab::gather,  radixlab::reverse};
