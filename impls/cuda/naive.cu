// serial-decimal made parallel. That sort counts digits, scans the counts and scatters the keys, in one loop
// each. Here every thread does the counting and scattering for a short chunk of its own, and one scan over
// all the threads' counts tells each where its keys go.
//
// What it still pays for: neighbouring threads work on distant addresses, so every key is a memory
// transaction of its own; a decimal digit takes divisions and many passes; the host waits for the maximum.
#include "cuda/device/scan.cuh"
#include "cuda/digit.cuh"

namespace radixlab {
namespace {

constexpr u32 BASE = 10;
constexpr u32 CHUNK = 16; // keys a thread: more than BASE, so that there are fewer counts than keys

// The keys [begin, end) of this thread, which is number `index` of the `total` that have any.
struct Chunk {
  u64 index, total, begin, end;

  __device__ explicit Chunk(u64 count)
      : index(u64{blockIdx.x} * blockDim.x + threadIdx.x), total(ceil_div<u64>(count, CHUNK)),
        begin(index * CHUNK), end(min(begin + CHUNK, count)) {}
};

template <class K> __global__ void find_largest(const K *keys, u64 count, unsigned long long *largest) {
  const Chunk chunk(count);
  K most = 0;
  for (u64 i = chunk.begin; i < chunk.end; i++) most = max(most, keys[i]);
  // Atomics on one address queue up, and a stale look is enough to spare nearly all of them.
  if (most > __ldcg(largest)) atomicMax(largest, most);
}

// Counts are laid out digit by digit, and thread by thread within a digit: the order of the sorted keys.
template <class K> __global__ void count_digits(const K *keys, u64 count, K place, u32 *counts) {
  const Chunk chunk(count);
  if (chunk.index >= chunk.total) return;
  u32 own[BASE] = {};
  for (u64 i = chunk.begin; i < chunk.end; i++) own[keys[i] / place % BASE]++;
  for (u32 digit = 0; digit < BASE; digit++) counts[digit * chunk.total + chunk.index] = own[digit];
}

// Scanned, each count has become the slot of that thread's first key with that digit.
template <class K> __global__ void scatter(PassBuffers<K, NoValue> pass, K place, const u32 *starts) {
  const Chunk chunk(pass.count);
  if (chunk.index >= chunk.total) return;
  u32 next[BASE];
  for (u32 digit = 0; digit < BASE; digit++) next[digit] = starts[digit * chunk.total + chunk.index];
  for (u64 i = chunk.begin; i < chunk.end; i++) {
    const K key = pass.keys[i];
    pass.keys_out[next[key / place % BASE]++] = key;
  }
}

u64 chunk_count(const radixlab_job &job) { return ceil_div<u64>(job.count, CHUNK); }

Launch thread_a_chunk(const radixlab_job &job) {
  return {static_cast<u32>(ceil_div<u64>(chunk_count(job), job.block)), static_cast<u32>(job.block), 0,
          static_cast<cudaStream_t>(job.stream)};
}

template <class K> cudaError_t fetch_largest(const radixlab_job &job, unsigned long long &largest) {
  const Launch grid = thread_a_chunk(job);
  auto *on_card = static_cast<unsigned long long *>(job.scratch);
  cudaError_t error = cudaMemsetAsync(on_card, 0, sizeof largest, grid.stream);
  if (!error) error = launch(find_largest<K>, grid, static_cast<const K *>(job.keys), job.count, on_card);
  if (!error) error = cudaMemcpyAsync(&largest, on_card, sizeof largest, cudaMemcpyDeviceToHost, grid.stream);
  return error ? error : cudaStreamSynchronize(grid.stream);
}

template <class K> cudaError_t sort_keys(radixlab_job &job) {
  const Launch grid = thread_a_chunk(job);
  u32 *counts = static_cast<u32 *>(job.scratch);
  unsigned long long rest = 0;
  cudaError_t error = fetch_largest<K>(job, rest);
  for (K place = 1; rest > 0 && !error; rest /= BASE, place *= BASE) {
    const auto pass = next_pass_buffers<K, NoValue>(job);
    error = launch(count_digits<K>, grid, pass.keys, pass.count, place, counts);
    if (!error) error = device_exclusive_sum(counts, BASE * chunk_count(job), grid.stream);
    if (!error) error = launch(scatter<K>, grid, pass, place, counts);
  }
  return error;
}

radixlab_status sort(radixlab_job *job) {
  return status_of(job->key_type == RADIXLAB_U32 ? sort_keys<u32>(*job) : sort_keys<u64>(*job), "naive");
}

radixlab_status scratch_bytes(const radixlab_job *job, size_t *bytes) {
  *bytes = device_scan_words(BASE * chunk_count(*job)) * sizeof(u32);
  return RADIXLAB_OK;
}

radixlab_status describe(const radixlab_job *job, radixlab_shape *shape) {
  shape->tiles[0] = size_t{CHUNK} * job->block;
  shape->tiles[1] = CHUNK;
  const void *kernel = job->key_type == RADIXLAB_U32 ? reinterpret_cast<const void *>(scatter<u32>)
                                                     : reinterpret_cast<const void *>(scatter<u64>);
  return describe_kernel(kernel, job->block, 0, *shape);
}

constexpr int BLOCKS[] = {32, 64, 128, 256, 512, 1024, 0};

} // namespace
} // namespace radixlab

const radixlab_impl radixlab_impl_naive = {
    sizeof(radixlab_impl),
    "naive",
    "serial-decimal made parallel: count, scan and scatter in global memory",
    RADIXLAB_GPU,
    1 << RADIXLAB_U32 | 1 << RADIXLAB_U64,
    RADIXLAB_ANY_BLOCK,
    UINT32_MAX, // slots are 32 bits
    radixlab::BLOCKS,
    256,
    radixlab::scratch_bytes,
    radixlab::sort,
    radixlab::describe,
    RADIXLAB_ROLE_TEACHING,
    nullptr,
    nullptr};
