#ifndef RADIXLAB_PARALLEL_TALLY_H
#define RADIXLAB_PARALLEL_TALLY_H

#include "sorter.h"

/* Sorts keys alone into the first buffer if many repeat. Otherwise it returns false and leaves them. */
bool radixlab_cpu_sort_by_tally(const sorter *sort, team crew, piece whole);

#endif
