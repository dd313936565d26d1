/* The kernels for processors with AVX2. */
#include "kernels.h"

#ifdef __x86_64__
#include "vector_avx2.h"

#include "kernels_partition.h"
#include "kernels_words.h"

const kernels radixlab_cpu_avx2 = {
    .name = "avx2",
    .usable = usable,
    .survey = survey_keys,
    .recode = recode,
    .tag = tag,
    .count = count_digits,
    .scatter = scatter,
    .group = group,
    .finish = finish,
};
#endif
