/* Reads a folder's rows back into the plan, and cuts off what an interrupted run left half written. */
#ifndef RADIXLAB_RESULTS_RESUME_H
#define RADIXLAB_RESULTS_RESUME_H

#include "plan/plan.h"
#include <stdio.h>

/* The saved cases become finished. Exits with a message, which names the folder, if a row is not the plan's.
 */
void resume_rows(const char *folder, FILE *summary, FILE *samples, plan *p);

#endif
