#ifndef RADIXLAB_PARALLEL_LEAF_H
#define RADIXLAB_PARALLEL_LEAF_H

#include "sorter.h"

/* Sorts at most LEAF_KEYS keys into their home. */
void radixlab_cpu_sort_leaf(const sorter *sort, worker *self, piece part, runs parts);
void radixlab_cpu_sort_words(const kernels *with, words all, word_space *space);

/* Moves no key, but returns a tag for each, in the stable order. A tag's bits in tag_index_mask() are its
 * key's index in the piece. */
words radixlab_cpu_order_leaf(const sorter *sort, worker *self, piece part, runs parts);

static inline uint64_t tag_index_mask(words tags) { return low_bits(bit_length(tags.count - 1)); }

/* Whether a leaf sorts a widened copy of the keys. */
static inline bool leaf_widens(const sorter *sort) {
  const size_t width = sort->ranking.width;
  return is_narrow(width) && (sort->stable || width != 2 || !sort->kernels->takes_2_bytes());
}

#endif
