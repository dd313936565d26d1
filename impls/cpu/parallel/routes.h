#ifndef RADIXLAB_PARALLEL_ROUTES_H
#define RADIXLAB_PARALLEL_ROUTES_H

#include "sorter.h"

/* Sorts all keys into a home of its choice. */
void radixlab_cpu_sort_all(sorter *sort, team crew);

/* Sorts keys that no pass has moved yet into the first buffers. */
void radixlab_cpu_sort_segment(const sorter *sort, team crew, piece part);

#endif
