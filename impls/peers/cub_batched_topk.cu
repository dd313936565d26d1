// cub::DeviceBatchedTopK, which gives each row a block or a cluster of blocks. Its output is sorted, as the
// job asks, and it may take any of the keys that tie, which is its fastest setting.
//
// CUB sizes its kernels by compile-time bounds on the length and on k. A job gets the least bounds that hold
// it, or is refused if those are not compiled, since looser ones would slow CUB down.
#define CUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT // long rows need sm_90, and peers.cu refuses them before
                                                 // that
#include "peers.cuh"

#if CUB_VERSION >= RADIXLAB_CUB_WITH_BATCHED_TOP_K
#include <cub/device/device_batched_topk.cuh>

#include "top_k.cuh"

namespace radixlab::peers {
namespace {

template <class T> struct RowStart {
  T *first;
  size_t length;
  __host__ __device__ T *operator()(size_t row) const { return first + row * length; }
};

template <class Key> struct SelectedRow {
  Key *keys;
  size_t k;
  __host__ __device__ auto operator()(size_t row) const { return selected_keys(keys, row * k); }
};

template <class Function> auto each_row(Function function) {
  return cuda::make_transform_iterator(cuda::counting_iterator<std::int64_t>(0), function);
}

template <int MOST> auto at_most(size_t number) {
  return cuda::args::immediate{static_cast<int>(number), cuda::args::bounds<1, MOST>()};
}

template <class Key, bool DESCENDING, class Length, class K>
cudaError_t select_rows(radixlab_job &job, Length length, K k) {
  using Select = cub::DeviceBatchedTopK;
  namespace setting = cuda::execution;
  const auto keys_in = each_row(RowStart<const Key>{static_cast<const Key *>(job.keys_in), row_length(job)});
  const auto keys = each_row(SelectedRow<Key>{static_cast<Key *>(job.keys), job.k});
  const auto positions = cuda::make_constant_iterator(cuda::counting_iterator<std::uint32_t>(0));
  const auto indices = each_row(RowStart<std::uint32_t>{static_cast<std::uint32_t *>(job.values), job.k});
  const auto rows = static_cast<int>(job.count / row_length(job));
  const auto env = environment(job, setting::determinism::not_guaranteed, setting::tie_break::unspecified,
                               setting::output_ordering::sorted);
  if constexpr (DESCENDING)
    return Select::MaxPairs(job.scratch, job.scratch_bytes, keys_in, keys, positions, indices, length, k,
                            rows, env);
  else
    return Select::MinPairs(job.scratch, job.scratch_bytes, keys_in, keys, positions, indices, length, k,
                            rows, env);
}

// With the least of these bounds on k that holds it.
template <class Key, bool DESCENDING, int MOST_K, int... LARGER, class Length>
cudaError_t select_by_k(radixlab_job &job, Length length) {
  if (job.k <= MOST_K) return select_rows<Key, DESCENDING>(job, length, at_most<MOST_K>(job.k));
  if constexpr (sizeof...(LARGER) > 0)
    return select_by_k<Key, DESCENDING, LARGER...>(job, length);
  else
    return cudaErrorNotSupported;
}

template <class Key, bool DESCENDING> cudaError_t select_by_length(radixlab_job &job) {
  const size_t length = row_length(job);
  // Clusters are sized as they are launched, so one bound serves all long rows.
  if (length > LONGEST_ROW_OF_A_BLOCK)
    return select_by_k<Key, DESCENDING, 32, 64, 128, 512, 1024, 2048>(job,
                                                                      at_most<LONGEST_BATCHED_ROW>(length));
  if constexpr (std::is_same_v<Key, float>) {
    // A row that is known to fill its block is read with no checks.
    if (length == 256 && job.k <= 32)
      return select_by_k<Key, DESCENDING, 32>(job, cuda::args::constant<256>{});
    if (length == 4096 && job.k <= 32)
      return select_by_k<Key, DESCENDING, 32>(job, cuda::args::constant<4096>{});
    if (length <= 256) return select_by_k<Key, DESCENDING, 32>(job, at_most<256>(length));
    if (length <= 1024) return select_by_k<Key, DESCENDING, 32>(job, at_most<1024>(length));
    if (length <= 2048) return select_by_k<Key, DESCENDING, 32>(job, at_most<2048>(length));
    return select_by_k<Key, DESCENDING, 32, 128>(job, at_most<LONGEST_ROW_OF_A_BLOCK>(length));
  } else {
    return cudaErrorNotSupported;
  }
}

} // namespace

cudaError_t cub_batched_top_k(radixlab_job &job) {
  return with_native_types<for_batched_top_k>(
      job, [&](auto key, auto, auto descending) { return select_by_length<decltype(key), descending>(job); });
}

} // namespace radixlab::peers
#else
cudaError_t radixlab::peers::cub_batched_top_k(radixlab_job &) { return cudaErrorNotSupported; }
#endif
