// cub::DeviceTopK, a radix select of one array. It has one setting: any of the keys that tie, in any order.
#include "peers.cuh"

#if CUB_VERSION >= RADIXLAB_CUB_WITH_TOP_K
#include <cub/device/device_topk.cuh>

#include "top_k.cuh"

cudaError_t radixlab::peers::cub_top_k(radixlab_job &job) {
  return with_native_types<for_top_k>(job, [&](auto key, auto value, auto descending) {
    using Key = decltype(key);
    using Index = decltype(value);
    using Select = cub::DeviceTopK;
    const auto *keys_in = static_cast<const Key *>(job.keys_in);
    const auto keys = selected_keys(static_cast<Key *>(job.keys), 0);
    const auto count = static_cast<std::uint32_t>(job.count), k = static_cast<std::uint32_t>(job.k);
    const auto env = environment(job, cuda::execution::determinism::not_guaranteed,
                                 cuda::execution::output_ordering::unsorted);
    if constexpr (std::is_null_pointer_v<Index>) {
      if constexpr (descending)
        return Select::MaxKeys(job.scratch, job.scratch_bytes, keys_in, keys, count, k, env);
      else
        return Select::MinKeys(job.scratch, job.scratch_bytes, keys_in, keys, count, k, env);
    } else {
      const cuda::counting_iterator<Index> positions(0);
      auto *indices = static_cast<Index *>(job.values);
      if constexpr (descending)
        return Select::MaxPairs(job.scratch, job.scratch_bytes, keys_in, keys, positions, indices, count, k,
                                env);
      else
        return Select::MinPairs(job.scratch, job.scratch_bytes, keys_in, keys, positions, indices, count, k,
                                env);
    }
  });
}
#else
cudaError_t radixlab::peers::cub_top_k(radixlab_job &) { return cudaErrorNotSupported; }
#endif
