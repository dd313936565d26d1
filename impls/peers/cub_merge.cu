// cub::DeviceMergeSort, the comparison sort to hold the radix sorts against.
#include "peers.cuh"

#include "key_order.h"
#include <cub/device/device_merge_sort.cuh>

namespace radixlab::peers {
namespace {

// Integers compare as they are. A float's own < is no order once there are NaNs.
template <class Integer> __device__ Integer comparable(Integer key) { return key; }
__device__ std::uint32_t comparable(float key) {
  return key_rank32(key_order_of(RADIXLAB_F32, RADIXLAB_ASCENDING), __float_as_uint(key));
}
__device__ std::uint64_t comparable(double key) {
  return key_rank64(key_order_of(RADIXLAB_F64, RADIXLAB_ASCENDING), __double_as_longlong(key));
}

template <bool DESCENDING> struct Before {
  template <class Key> __device__ bool operator()(Key a, Key b) const {
    return DESCENDING ? comparable(b) < comparable(a) : comparable(a) < comparable(b);
  }
};

} // namespace

cudaError_t cub_merge(radixlab_job &job) {
  return with_native_types(job, [&](auto key, auto value, auto descending) {
    using Sort = cub::DeviceMergeSort;
    using Value = decltype(value);
    const Before<descending> before;
    const auto count = static_cast<std::uint32_t>(job.count);
    const auto stream = static_cast<cudaStream_t>(job.stream);
    auto *keys = static_cast<decltype(key) *>(job.keys);
    if constexpr (std::is_null_pointer_v<Value>)
      return Sort::StableSortKeys(job.scratch, job.scratch_bytes, keys, count, before, stream);
    else
      return Sort::StableSortPairs(job.scratch, job.scratch_bytes, keys, static_cast<Value *>(job.values),
                                   count, before, stream);
  });
}

} // namespace radixlab::peers
