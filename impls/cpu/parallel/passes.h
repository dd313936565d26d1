#ifndef RADIXLAB_PARALLEL_PASSES_H
#define RADIXLAB_PARALLEL_PASSES_H

#include "sorter.h"

survey radixlab_cpu_survey(const sorter *sort, team crew, piece part);
void radixlab_cpu_bring_home(const sorter *sort, team crew, piece part);
void radixlab_cpu_fetch_keys(const sorter *sort, team crew, piece part);

/* Leaves the piece moved_across(). */
void radixlab_cpu_reverse(const sorter *sort, team crew, piece part);

/* So does this, and `starts` gets rule.digits + 1 offsets within the piece. It returns false if the keys
 * changed between its two passes. Only the piece's old place then holds each of its values. */
bool radixlab_cpu_partition(const sorter *sort, team crew, piece part, digit_rule rule, size_t *starts);

#endif
