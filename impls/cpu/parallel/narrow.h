#ifndef RADIXLAB_PARALLEL_NARROW_H
#define RADIXLAB_PARALLEL_NARROW_H

#include "sorter.h"

/* Sorts keys for which is_for_counting() holds into the first buffer. */
void radixlab_cpu_sort_narrow(const sorter *sort, team crew, piece whole);

#endif
