/* `sort --top K`: the start of each segment's sort, found by selection. */
#ifndef RADIXLAB_COMMANDS_SORT_TOP_H
#define RADIXLAB_COMMANDS_SORT_TOP_H

#include "output.h"

/* Writes the first k keys, or if `sort` has values the first k indexes, that each segment would have after
 * that job. Prints any problem, and returns an exit status. */
int write_top(const radixlab_impl *impl, const radixlab_job *sort, size_t k, const key_file *file,
              key_output *output);

#endif
