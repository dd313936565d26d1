/* The kernels for processors with AVX-512. */
#include "kernels.h"

#ifdef __x86_64__
#include "vector_avx512.h"

#include "kernels_partition.h"
#include "kernels_words.h"

const kernels radixlab_cpu_avx512 = {
    .name = "avx512",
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
