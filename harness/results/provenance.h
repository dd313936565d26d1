/* machine.csv: where, how and from what code a run's results came. */
#ifndef RADIXLAB_RESULTS_PROVENANCE_H
#define RADIXLAB_RESULTS_PROVENANCE_H

#include "plan/plan.h"
#include <stdio.h>

typedef struct provenance {
  const plan *plan;
  const char *command;
  const char *shard; /* null for a whole run */
  const input_keys *inputs;
  size_t input_count;
} provenance;

void provenance_write(const provenance *run, FILE *to);

/* Exits with a message unless `recorded` describes this machine, build, seed and set of cases. */
void provenance_require_same(const provenance *run, FILE *recorded, const char *folder);

/* The arguments as a shell command, with the folders taken off their paths, for the caller to free. */
char *publishable_command(int argc, char **argv);

/* Why this build's times would mislead, or null. */
const char *why_build_cannot_time(void);

#endif
