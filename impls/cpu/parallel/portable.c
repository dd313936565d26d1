/* The kernels for any processor. */
#include "kernels.h"

#include "vector_portable.h"

#include "kernels_partition.h"
#include "kernels_words.h"

const kernels radixlab_cpu_portable = {
    .name = "portable",
    .usable = usable,
    .survey = survey_keys,
    .recode = recode,
    .tag = tag,
    .count = count_digits,
    .scatter = scatter,
    .group = group,
    .finish = finish,
};
