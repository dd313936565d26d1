/* Picks the best block size among each set of rivals, and explains the choice. */
#ifndef RADIXLAB_MEASURE_TUNING_H
#define RADIXLAB_MEASURE_TUNING_H

#include "plan/plan.h"
#include <stdio.h>

/* Reopens each set's best cases, to be measured again with `again`. The fastest of many noisy times is
 * partly luck, so only fresh samples may choose among them. */
void reopen_finalists(plan *p, sampling again, bool *finalist);

/* Prints each set's winner and ties and why, and saves them to `winners` unless it is null. */
void announce_winners(const plan *p, const bool *finalist, FILE *winners);

#endif
