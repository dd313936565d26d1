// CUB's radix sort with a 64-bit count, and Thrust. Thrust runs those same kernels, so in one file they
// are compiled once.
#include "cub_radix.cuh"
#include <new>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

namespace radixlab::peers {
namespace {

// Thrust takes its radix sort only for the comparisons that it knows, and release 3 moved those.
#if CUB_VERSION >= 300000
namespace comparisons = cuda::std;
#else
namespace comparisons = thrust;
#endif

// Thrust makes one allocation a sort: second buffers, each rounded up to this, then CUB's scratch.
constexpr size_t THRUST_ALIGNMENT = 128;

class ScratchAllocator {
public:
  using value_type = char;
  explicit ScratchAllocator(const radixlab_job &job)
      : start(static_cast<char *>(job.scratch)), capacity(job.scratch_bytes) {}

  char *allocate(std::ptrdiff_t bytes) {
    if (in_use || static_cast<size_t>(bytes) > capacity) throw std::bad_alloc();
    in_use = true;
    return start;
  }
  void deallocate(char *, size_t) { in_use = false; }

private:
  char *start;
  size_t capacity;
  bool in_use = false;
};

template <class Policy> cudaError_t thrust_sort(const Policy &policy, const radixlab_job &job) try {
  return with_native_types<is_wide>(job, [&](auto key, auto value, auto descending) {
    using Key = decltype(key);
    using Value = decltype(value);
    const std::conditional_t<descending, comparisons::greater<Key>, comparisons::less<Key>> before;
    Key *keys = static_cast<Key *>(job.keys);
    if constexpr (std::is_null_pointer_v<Value>)
      thrust::stable_sort(policy, keys, keys + job.count, before);
    else
      thrust::stable_sort_by_key(policy, keys, keys + job.count, static_cast<Value *>(job.values), before);
    return cudaSuccess;
  });
} catch (const thrust::system_error &error) {
  return static_cast<cudaError_t>(error.code().value());
} catch (const std::bad_alloc &) {
  return cudaErrorMemoryAllocation;
}

} // namespace

cudaError_t cub_radix64(radixlab_job &job) { return cub_radix<std::uint64_t, for_cub64>(job); }

cudaError_t thrust_plain(radixlab_job &job) {
  return thrust_sort(thrust::cuda::par.on(static_cast<cudaStream_t>(job.stream)), job);
}

cudaError_t thrust_cached(radixlab_job &job) {
  if (!job.scratch) {
    const cudaError_t error = THRUST_COUNTS_IN_INT ? cub_radix32(job) : cub_radix64(job);
    const size_t pair = radixlab_key_bytes(job.key_type) + radixlab_value_bytes(job.value_type);
    job.scratch_bytes += job.count * pair + 2 * THRUST_ALIGNMENT;
    return error;
  }
  ScratchAllocator allocator(job);
  return thrust_sort(thrust::cuda::par_nosync(allocator).on(static_cast<cudaStream_t>(job.stream)), job);
}

} // namespace radixlab::peers
