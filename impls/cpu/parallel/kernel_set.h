/* All kernels, for the vector_*.h that was included before. */
#ifndef RADIXLAB_PARALLEL_KERNEL_SET_H
#define RADIXLAB_PARALLEL_KERNEL_SET_H

#include "kernels_pack.h"
#include "kernels_partition.h"
#include "kernels_sift.h"
#include "kernels_tally.h"
#include "kernels_words.h"

#define KERNEL_SET(label)                                                                                    \
  {                                                                                                          \
    .name = (label), .usable = usable, .takes_2_bytes = takes_2_bytes, .vector_bytes = sizeof(vec),          \
    .widen = widen, .narrow = narrow, .survey = survey_keys, .recode = recode, .tag = tag,                   \
    .count = count_digits, .scatter = scatter, .halve = halve, .tally = tally, .fill = fill, .fence = fence, \
    .sift = sift, .pack = pack_runs, .unpack = unpack_runs, .group = group, .finish = finish,                \
    .quick = quick, .sort_runs = sort_runs                                                                   \
  }

#endif
