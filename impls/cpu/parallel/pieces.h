#ifndef RADIXLAB_PARALLEL_PIECES_H
#define RADIXLAB_PARALLEL_PIECES_H

#include "sorter.h"

/* What is known of a piece's ranks, from a sample or from all of them. */
typedef struct inspection {
  survey ranks;
  bool sampled;
} inspection;

/* Surveys a sample if that is enough, and all keys if they may be in order already. */
inspection radixlab_cpu_inspect(const sorter *sort, team crew, piece part);

/* These sort a piece into its home. The first is for one that is not a leaf. */
void radixlab_cpu_sort_inspected(const sorter *sort, team crew, piece part, inspection seen);
void radixlab_cpu_sort_piece(const sorter *sort, team crew, piece part);

/* A piece that is only a few times a leaf does not repay a partition. */
static inline bool is_for_halving(const sorter *sort, team crew, piece part) {
  return crew.size == 1 && !sort->stable && !part.lopsided &&
         halves_quickly(sort->kernels, sort->ranking.width) &&
         part.count * sort->ranking.width <= HALVING_BYTES;
}

#endif
