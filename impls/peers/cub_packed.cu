// Segments by one flat cub::DeviceRadixSort: each key is joined to its segment's number in a word twice as
// wide. Packing and unpacking are part of the sort, and only the bits that matter are sorted.
#include "segments.cuh"

#include "key_order.h"
#include <cub/device/device_radix_sort.cuh>

namespace radixlab::peers {
namespace {

constexpr unsigned THREADS = 256, TILE = 8 * THREADS;
constexpr size_t ALIGNMENT = 256;

// From the top, a packed word holds a flag for -0.0, which has the rank of +0.0; the segment; and the key's
// rank, rotated so that its bit range lies just below the segment.
template <class Word, class Packed> struct Packing {
  static constexpr int BITS = 8 * sizeof(Word);
  static constexpr Word SIGN = Word{1} << (BITS - 1);

  key_order order;
  int rotation;
  SegmentBound start;
  int segments;
  unsigned count;

  __device__ static Word rotate_left(Word word, int by) {
    return word << by % BITS | word >> (BITS - by) % BITS;
  }

  __device__ Packed pack(Word key, int segment) const {
    const Word rank = BITS == 32 ? key_rank32(order, key) : key_rank64(order, key);
    const bool negative_zero = order.negative && key == SIGN;
    return Packed{(negative_zero ? SIGN : 0) | static_cast<Word>(segment)} << BITS |
           rotate_left(rank, rotation);
  }

  __device__ Word unpack(Packed packed) const {
    if (packed >> (2 * BITS - 1)) return SIGN;
    const Word rank = rotate_left(static_cast<Word>(packed), BITS - rotation);
    return BITS == 32 ? key_decode32(order, rank) : key_decode64(order, rank);
  }

  // The last segment of low..high that starts at or before i.
  __device__ int segment_of(int i, int low, int high) const {
    if (start.row_length) return i / start.row_length;
    while (low < high) {
      const int middle = high - (high - low) / 2;
      if (start(middle) <= i)
        low = middle;
      else
        high = middle - 1;
    }
    return low;
  }
};

// Keys outside all segments become the least or the greatest word, so a stable sort leaves their values in
// place.
template <class Word, class Packed>
__global__ void pack_keys(const Packing<Word, Packed> packing, const Word *__restrict__ keys,
                          Packed *__restrict__ packed) {
  __shared__ int bounds[2]; // the tile's first and last segments
  const unsigned first = blockIdx.x * TILE, end = min(first + TILE, packing.count);
  const int last_segment = packing.segments - 1;
  if (threadIdx.x < 2)
    bounds[threadIdx.x] = packing.segment_of(threadIdx.x ? end - 1 : first, 0, last_segment);
  __syncthreads();
  const unsigned low = packing.start(0), high = packing.start(packing.segments);
  const Packed greatest = (Packed{static_cast<Word>(last_segment)} << packing.BITS) | ~Word{0};
#pragma unroll 4
  for (unsigned i = first + threadIdx.x; i < end; i += THREADS) {
    const Packed inside = packing.pack(keys[i], packing.segment_of(i, bounds[0], bounds[1]));
    packed[i] = i < low ? 0 : i < high ? inside : greatest;
  }
}

template <class Word, class Packed>
__global__ void unpack_keys(const Packing<Word, Packed> packing, const Packed *__restrict__ packed,
                            Word *__restrict__ keys) {
  const unsigned first = blockIdx.x * TILE, low = packing.start(0), high = packing.start(packing.segments);
#pragma unroll 4
  for (unsigned i = first + threadIdx.x; i < min(first + TILE, high); i += THREADS)
    if (i >= low) keys[i] = packing.unpack(packed[i]);
}

// `flat` has keys of type Packed, which no radixlab_key_type need name.
template <class Packed> cudaError_t sort_flat(radixlab_job &flat) {
  if constexpr (sizeof(Packed) == 8) {
    return cub_radix32(flat);
  } else if constexpr (!CUB_SORTS_128_BITS) {
    return cudaErrorNotSupported;
  } else {
    return with_value_type(
        flat, [&](auto value) { return cub_radix_of<std::uint32_t, Packed, decltype(value), false>(flat); });
  }
}

template <class Word, class Packed> cudaError_t sort_packed(radixlab_job &job) {
  constexpr int BITS = 8 * sizeof(Word);
  const int segments = segment_count(job);
  const size_t buffer_bytes = (job.count * sizeof(Packed) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  radixlab_job flat = job;
  flat.key_type = RADIXLAB_U64;
  flat.order = RADIXLAB_ASCENDING;
  flat.begin_bit = BITS - (job.end_bit - job.begin_bit);
  flat.end_bit = BITS + (segments > 1 ? 32 - __builtin_clz(segments - 1) : 0);
  if (!job.scratch) {
    const cudaError_t error = sort_flat<Packed>(flat);
    job.scratch_bytes = 2 * buffer_bytes + flat.scratch_bytes;
    return error;
  }
  flat.keys = job.scratch;
  flat.keys_alt = static_cast<char *>(job.scratch) + buffer_bytes;
  flat.scratch = static_cast<char *>(job.scratch) + 2 * buffer_bytes;
  flat.scratch_bytes -= 2 * buffer_bytes;

  const Packing<Word, Packed> packing = {key_order_of(job.key_type, job.order), BITS - job.end_bit,
                                         SegmentBound(job, job.offsets), segments,
                                         static_cast<unsigned>(job.count)};
  const unsigned blocks = (packing.count + TILE - 1) / TILE;
  const auto stream = static_cast<cudaStream_t>(job.stream);
  auto *keys = static_cast<Word *>(job.keys);
  pack_keys<<<blocks, THREADS, 0, stream>>>(packing, keys, static_cast<Packed *>(flat.keys));
  const cudaError_t error = sort_flat<Packed>(flat);
  if (error) return error;
  unpack_keys<<<blocks, THREADS, 0, stream>>>(packing, static_cast<const Packed *>(flat.sorted_keys), keys);
  job.sorted_values = flat.sorted_values;
  return cudaGetLastError();
}

} // namespace

cudaError_t cub_packed(radixlab_job &job) {
  const size_t key_bytes = radixlab_key_bytes(job.key_type);
  if (key_bytes == 4) return sort_packed<std::uint32_t, std::uint64_t>(job);
  if (key_bytes == 8) return sort_packed<std::uint64_t, __uint128_t>(job);
  return cudaErrorNotSupported;
}

} // namespace radixlab::peers
