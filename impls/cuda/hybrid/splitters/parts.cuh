// How the levels of one array make do with one buffer of keys, in an argsort that wants only indices.
//
// The array is cut into parts, which share their splitters. No key leaves its part before the finish, so a
// level can move one part after the other. Between two levels that write the spare buffers, each part lies
// in the place of the next, and the last one in the result, which is not needed yet:
//
//   spare levels      spare: | 0 | 1 | 2 |    result: |   |
//   interim levels    spare: |   | 0 | 1 |    result: | 2 |
#pragma once

#include "cuda/hybrid/call.cuh"

namespace radixlab::hybrid::splitters {

constexpr u32 MOST_PARTS = 3;
static_assert(MOST_PARTS * WARP <= RADIXLAB_LEAN_MARGIN,
              "rounding the parts up overruns the count by this much");

struct Parts {
  u32 count;
  Count keys; // in each; the last may have fewer

  // The fewest parts of which one, with its values, fits in the result. With count_at the result must stay
  // untouched past the live count. Counting a key as at least as wide as an index keeps the last part before
  // it.
  static Parts to_fit_result(const Call &call) {
    const u32 index = radixlab_value_bytes(call.job.value_type);
    const u32 count =
        ceil_div(std::max(call.key_bytes(), call.job.count_at ? index : 0) + call.value_bytes(), index);
    // The last part is a little short, which leaves room to align its keys.
    return {count, count == 1 ? call.job.count : round_up<Count>(call.job.count / count + 1, WARP)};
  }

  __host__ __device__ Count begin(u32 part) const { return part * keys; }

  // Its share of an array's first `live` keys.
  __device__ __forceinline__ Count keys_in(u32 part, Count live) const {
    return min(max(live, begin(part)) - begin(part), keys);
  }

  // A part's interim place, for values of `value` bytes. The pointers are shifted, so that a key's index is
  // the same as in the spare buffers.
  template <class S> PairsOf<S> interim(const Call &call, u32 part, u32 value) const {
    const auto address = [](const void *at) { return reinterpret_cast<std::uintptr_t>(at); };
    const u32 key = call.key_bytes();
    std::uintptr_t keys_at = address(call.job.keys_alt) + keys * key;
    std::uintptr_t values_at =
        address(call.job.values_alt) + begin(part + 1) * call.value_bytes() - begin(part) * value;
    if (part == count - 1) {
      values_at = address(call.job.values) - begin(part) * value;
      keys_at = round_up<std::uintptr_t>(values_at + call.job.count * value, key) - begin(part) * key;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): these may point outside the buffers
    return {{reinterpret_cast<void *>(keys_at), key}, {reinterpret_cast<void *>(values_at), value}};
  }
};

} // namespace radixlab::hybrid::splitters
