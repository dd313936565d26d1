/* `sort --offsets FILE`: where the segments start and end. */
#ifndef RADIXLAB_COMMANDS_SORT_OFFSETS_H
#define RADIXLAB_COMMANDS_SORT_OFFSETS_H

#include "key_file.h"

/* Reads one offset or more, as u32 or u64, and checks that they span the keys. Prints any problem, and
 * returns an exit status. The caller frees offsets->keys in any case. */
int load_offsets(const char *path, size_t key_count, key_file *offsets);

static inline size_t segment_length(const radixlab_job *job, size_t segment) {
  const size_t width = radixlab_value_bytes(job->offset_type);
  return word_at(job->offsets, width, segment + 1) - word_at(job->offsets, width, segment);
}

#endif
