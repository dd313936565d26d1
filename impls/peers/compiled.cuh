// Which jobs each CUB sort is compiled for. CUB tunes by type, so every combination of key type, value type
// and order is a set of kernels, and takes from one to nine seconds to compile.
#pragma once

#include "radixlab.h"

namespace radixlab::peers {

struct Combination {
  radixlab_key_type key;
  radixlab_value_type value;
  radixlab_order order;
};

using Selection = bool (*)(Combination);

#ifdef RADIXLAB_ALL_PEER_TYPES
constexpr bool ALL_PEER_TYPES = true;
#else
constexpr bool ALL_PEER_TYPES = false;
#endif

constexpr bool is_wide(Combination c) { return RADIXLAB_ALL_KEY_TYPES >> c.key & 1; }

// Ascending, alone or with u32 values, as the presets' cases are.
constexpr bool is_usual(Combination c) {
  return ALL_PEER_TYPES || (c.order == RADIXLAB_ASCENDING && c.value != RADIXLAB_VALUES_U64);
}

constexpr bool for_cub(Combination c) { return is_wide(c) || is_usual(c); }

constexpr bool for_cub64(Combination c) {
  return is_wide(c) || (is_usual(c) && (ALL_PEER_TYPES || c.key == RADIXLAB_U8 || c.key == RADIXLAB_BF16));
}

constexpr bool for_segments(Combination c) {
  return is_wide(c) && is_usual(c) &&
         (ALL_PEER_TYPES || c.key == RADIXLAB_U32 || c.key == RADIXLAB_F32 || c.key == RADIXLAB_U64);
}

// The selections are compiled for the types of a model's scores.
constexpr unsigned TOP_K_KEY_TYPES = 1 << RADIXLAB_F32 | 1 << RADIXLAB_BF16;

constexpr bool for_top_k(Combination c) {
  return TOP_K_KEY_TYPES >> c.key & 1 && c.value != RADIXLAB_VALUES_U64;
}

// Each of these is compiled for many bounds on the length and on k.
constexpr bool for_batched_top_k(Combination c) {
  return for_top_k(c) && c.value == RADIXLAB_VALUES_U32 && (ALL_PEER_TYPES || c.order == RADIXLAB_DESCENDING);
}

// For radixlab_impl.key_types.
constexpr unsigned key_types_of(Selection selection) {
  unsigned types = 0;
  for (int key = 0; key < RADIXLAB_KEY_TYPES; key++)
    types |=
        unsigned{selection({static_cast<radixlab_key_type>(key), RADIXLAB_NO_VALUES, RADIXLAB_ASCENDING})}
        << key;
  return types;
}

} // namespace radixlab::peers
