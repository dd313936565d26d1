/* winners.csv: the block sizes that `tune` found best, for `run --tuned`. */
#ifndef RADIXLAB_RESULTS_WINNERS_H
#define RADIXLAB_RESULTS_WINNERS_H

#include "plan/plan.h"
#include <stdio.h>

void winners_put_header(FILE *to);

/* `ties` are the other block sizes that did as well, with spaces between them. */
void winners_put(FILE *to, const bench_case *best, const char *ties);

/* Adds the winners of a file, or of the one in a folder, to the plan's. Exits with a message if it is bad. */
void winners_load(plan *p, const char *path);

#endif
