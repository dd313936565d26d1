// Onesweep (Adinets and Merrill, arXiv 2206.01784). bitwise crosses the keys three times for every 4 bits;
// this crosses them twice for every 8. How many keys have each digit does not depend on their order, so one
// histogram at the start serves every pass. What does depend on it, the share of the earlier tiles, reaches a
// tile through look-back while the pass runs. A warp ranks all 8 bits at once, so a key moves once a pass.
//
// What it still pays for: every bit of the key is a share of a pass, and every pass has to be stable.
#include "cuda/onesweep_pass.cuh"

namespace radixlab::onesweep {
namespace {

constexpr u32 MOST_PASSES = 64 / DIGIT_BITS;
constexpr u32 HISTOGRAM_THREADS = EMULATED ? 64 : 512, HISTOGRAM_ITEMS = 8, HISTOGRAM_BLOCKS_PER_SM = 4;
constexpr u32 SMALLEST_CARD_SHARED = 64 << 10;
constexpr int BLOCKS[] = {32, 128, 256, 512, 0}, DEFAULT_BLOCK = 512;

// The start of the scratch. The look-back words follow it.
struct Header {
  u64 digit_starts[MOST_PASSES][BASE]; // counts until they are scanned
  u32 tickets[64];                     // one a pass, and padding that keeps the words aligned
};

// `bits` are those of the rank that take part, after the shift.
template <class K>
__global__ void __launch_bounds__(HISTOGRAM_THREADS)
    histogram(const K *keys, u64 count, key_order order, u32 shift, K bits, Header *header) {
  constexpr u32 PASSES = sizeof(K), TILE = HISTOGRAM_THREADS * HISTOGRAM_ITEMS;
  __shared__ u32 counts[PASSES][BASE];
  for (u32 i = threadIdx.x; i < PASSES * BASE; i += HISTOGRAM_THREADS) counts[i / BASE][i % BASE] = 0;
  __syncthreads();

  const auto tally = [&](K key) {
    const K digits = rank_of(order, key) >> shift & bits;
#pragma unroll
    for (u32 pass = 0; pass < PASSES; pass++)
      atomicAdd(&counts[pass][digits >> pass * DIGIT_BITS & (BASE - 1)], 1);
  };
  u64 begin = u64{blockIdx.x} * TILE;
  for (; begin + TILE <= count; begin += u64{gridDim.x} * TILE) {
    K loaded[HISTOGRAM_ITEMS];
#pragma unroll
    for (u32 item = 0; item < HISTOGRAM_ITEMS; item++)
      loaded[item] = keys[begin + threadIdx.x + item * HISTOGRAM_THREADS];
#pragma unroll
    for (const K key : loaded) tally(key);
  }
  for (u64 i = begin + threadIdx.x; i < count; i += HISTOGRAM_THREADS) tally(keys[i]);
  __syncthreads();

  for (u32 i = threadIdx.x; i < PASSES * BASE; i += HISTOGRAM_THREADS)
    if (const u32 found = counts[i / BASE][i % BASE])
      atomicAdd(reinterpret_cast<unsigned long long *>(&header->digit_starts[i / BASE][i % BASE]), found);
}

// A block a pass, a thread a digit.
__global__ void scan_histogram(Header *header) {
  __shared__ BlockScanStorage<u64> storage;
  u64 &word = header->digit_starts[blockIdx.x][threadIdx.x];
  word = block_exclusive_sum(word, storage);
}

template <class K> cudaError_t find_digit_starts(const radixlab_job &job, Header *header) {
  const auto stream = static_cast<cudaStream_t>(job.stream);
  Card card = {};
  if (const cudaError_t error = query_card(job, card)) return error;
  const u64 tiles = ceil_div<u64>(job.count, HISTOGRAM_THREADS * HISTOGRAM_ITEMS);
  const u32 resident = card.multiprocessors * HISTOGRAM_BLOCKS_PER_SM;
  const Launch grid = {tiles < resident ? static_cast<u32>(tiles) : resident, HISTOGRAM_THREADS, 0, stream};
  const K bits = ~K{0} >> (BITS<K> - (job.end_bit - job.begin_bit));
  const cudaError_t error = launch(histogram<K>, grid, static_cast<const K *>(job.keys), job.count,
                                   key_order_of(job.key_type, job.order), job.begin_bit, bits, header);
  return error ? error : launch(scan_histogram, {pass_count(job, DIGIT_BITS), BASE, 0, stream}, header);
}

// A thread holds BYTES of keys and values. Long runs matter most, so that is as much as the registers take
// without spilling when REGISTERS is a thread's share.
template <class K, class V, u32 BLOCK, u32 BYTES, u32 REGISTERS> struct Shape {
  using Key = K;
  using Value = V;
  static constexpr u32 THREADS = BLOCK;
  static constexpr u32 ITEM_BYTES = sizeof(K) + (HAS_VALUES<V> ? sizeof(V) : 0);
  static constexpr u32 ITEMS = ceil_div(EMULATED ? BYTES / 4 : BYTES, ITEM_BYTES);
  static constexpr u32 RESIDENT = 65536 / (REGISTERS * THREADS);
};

template <class S> constexpr size_t SHARED_BYTES = sizeof(typename Tile<S>::Storage);

// Calls function(Shape{}) with the job's shape.
template <class Function> radixlab_status with_shape(const radixlab_job &job, Function function) {
  Card card = {};
  if (const cudaError_t error = query_card(job, card)) return status_of(error, "onesweep");
  const auto with_fitting = [&](auto shape) {
    constexpr size_t NEEDED = SHARED_BYTES<decltype(shape)>;
    if (NEEDED <= card.shared_per_block) return function(shape);
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "onesweep needs %zu bytes of shared memory for %d threads",
                         NEEDED, job.block);
  };
  return with_words(job, [&](auto key, auto value) {
    using K = decltype(key);
    using V = decltype(value);
    using Roomy = Shape<K, V, 512, 160, 64>;
    using Compact = Shape<K, V, 512, 80, 64>;
    using Medium = Shape<K, V, 256, 176, 80>;
    static_assert(SHARED_BYTES<Compact> <= SMALLEST_CARD_SHARED &&
                  SHARED_BYTES<Medium> <= SMALLEST_CARD_SHARED);
    if (job.block == 32) return with_fitting(Shape<K, V, 32, 176, 128>{});
    if (job.block == 128) return with_fitting(Shape<K, V, 128, 176, 80>{});
    if (job.block == 256) return with_fitting(Medium{});
    return SHARED_BYTES<Roomy> <= card.shared_per_block ? with_fitting(Roomy{}) : with_fitting(Compact{});
  });
}

template <class S> u64 tile_count(const radixlab_job &job) { return ceil_div<u64>(job.count, Tile<S>::SIZE); }

template <class S> size_t scratch_for(const radixlab_job &job) {
  return sizeof(Header) + tile_count<S>(job) * BASE * sizeof(u64);
}

template <class S> cudaError_t sort_as(radixlab_job &job) {
  using K = typename S::Key;
  const Launch grid = {static_cast<u32>(tile_count<S>(job)), S::THREADS, SHARED_BYTES<S>,
                       static_cast<cudaStream_t>(job.stream)};
  auto *header = static_cast<Header *>(job.scratch);
  cudaError_t error = cudaMemsetAsync(header, 0, scratch_for<S>(job), grid.stream);
  if (!error) error = find_digit_starts<K>(job, header);
  for (u32 i = 0; i < pass_count(job, DIGIT_BITS) && !error; i++) {
    const PassState state = {i, &header->tickets[i], header->digit_starts[i],
                             reinterpret_cast<u64 *>(header + 1)};
    error = launch(sweep<S>, grid, next_pass_buffers<K, typename S::Value>(job),
                   digit_place(job, DIGIT_BITS, i), state);
  }
  return error;
}

radixlab_status sort(radixlab_job *job) {
  return with_shape(*job, [&](auto shape) { return status_of(sort_as<decltype(shape)>(*job), "onesweep"); });
}

radixlab_status scratch_bytes(const radixlab_job *job, size_t *bytes) {
  return with_shape(*job, [&](auto shape) {
    *bytes = scratch_for<decltype(shape)>(*job);
    return RADIXLAB_OK;
  });
}

radixlab_status describe(const radixlab_job *job, radixlab_shape *found) {
  return with_shape(*job, [&](auto shape) {
    using S = decltype(shape);
    found->tiles[0] = Tile<S>::SIZE;
    if (job->block == DEFAULT_BLOCK) found->tiles[1] = HISTOGRAM_THREADS * HISTOGRAM_ITEMS;
    return describe_kernel(reinterpret_cast<const void *>(sweep<S>), S::THREADS, SHARED_BYTES<S>, *found);
  });
}

} // namespace
} // namespace radixlab::onesweep

const radixlab_impl radixlab_impl_onesweep = {
    sizeof(radixlab_impl),
    "onesweep",
    "8-bit digits, one histogram for all passes, and decoupled look-back",
    RADIXLAB_GPU,
    RADIXLAB_ALL_KEY_TYPES,
    RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE,
    size_t{1} << 37, // tiles are numbered in 31 bits, and a histogram block counts in 32
    radixlab::onesweep::BLOCKS,
    radixlab::onesweep::DEFAULT_BLOCK,
    radixlab::onesweep::scratch_bytes,
    radixlab::onesweep::sort,
    radixlab::onesweep::describe,
    RADIXLAB_ROLE_TEACHING,
    nullptr,
    nullptr};
