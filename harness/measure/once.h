/* `run --once`: one untimed call, in this process, for a profiler or a debugger to watch. */
#ifndef RADIXLAB_MEASURE_ONCE_H
#define RADIXLAB_MEASURE_ONCE_H

#include "plan/plan.h"

/* Runs and verifies the plan's case, and returns the exit status. It must have exactly one. */
int run_once(const plan *p);

#endif
