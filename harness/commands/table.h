/* What `run` prints on standard output. */
#ifndef RADIXLAB_COMMANDS_TABLE_H
#define RADIXLAB_COMMANDS_TABLE_H

#include "plan/plan.h"

/* Every case or, as a digest, the largest size of each sort on uniform keys and on files. */
void print_results(const plan *p, bool digest);

/* The cases with the memory that each needs. This initialises CUDA: no worker can follow. */
void print_dry_run(const plan *p);

#endif
