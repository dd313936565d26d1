/* What the operations that call radixlab_sort() share. Each function is the member of `operation` that it is
 * named after. */
#ifndef RADIXLAB_OPS_SORT_H
#define RADIXLAB_OPS_SORT_H

#include "operation.h"

void sort_set_impl(bench_case *c, size_t index);
void sort_set_type(bench_case *c, size_t index);
void sort_default_sizes(const bench_case *c, const machine *m, option_list *sizes);
const char *sort_why_unavailable(const bench_case *c, const machine *m);
radixlab_status sort_supports(const bench_case *c);
void sort_buffer_bytes(const bench_case *c, size_t bytes[SLOTS]);
radixlab_status sort_scratch_bytes(const bench_case *c, size_t *bytes);
radixlab_status sort_shape(const bench_case *c, radixlab_shape *found);
radixlab_status sort_call(const bench_case *c, const buffers *b, arrays *result);
specimen sort_specimen_of(const bench_case *c, const buffers *b, arrays result);

#endif
