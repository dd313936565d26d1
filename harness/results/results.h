/* A results folder. A case's samples reach the disk before its summary row does, and that row is what makes
 * it done: however a run ends, cutting both files back to the last whole summary row leaves them in step. */
#ifndef RADIXLAB_RESULTS_RESULTS_H
#define RADIXLAB_RESULTS_RESULTS_H

#include "provenance.h"

/* What to do if the folder already holds results. */
typedef enum if_present { REFUSE, RESUME, OVERWRITE } if_present;

typedef struct results {
  const char *folder;
  FILE *summary, *samples;
} results;

/* These exit with a message if they cannot do their job. */

/* Creates and locks the folder. On resuming, the plan's saved cases become finished. */
results results_open(const char *folder, if_present policy, const provenance *run, plan *p);

/* Appends the cases that have finished since the last call. */
void results_save(results *r, plan *p);
void results_close(results *r);

/* Another file in the folder; `mode` is fopen's. */
FILE *results_file(const results *r, const char *name, const char *mode);
void results_sync(const results *r, FILE *file);

#endif
