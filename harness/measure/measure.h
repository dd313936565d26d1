/* In the supervisor: has a plan measured, by as many workers as it takes. */
#ifndef RADIXLAB_MEASURE_MEASURE_H
#define RADIXLAB_MEASURE_MEASURE_H

#include "machine/supervisor.h"
#include "plan/plan.h"
#include "results/results.h"

/* Finishes every unfinished case, and saves rows to `to`, unless it is null, as they finish.
 * Returns 0, or the signal that interrupted it. */
int measure_plan(plan *p, results *to);

/* Says what failed and what was left out, and returns the exit status. A sort that cannot run here, or a
 * size that does not fit, counts against the run only if the user chose it. */
int judge_plan(const plan *p, bool chose_sorts, bool chose_sizes);

#endif
