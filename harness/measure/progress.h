/* The line that shows, on a terminal, how far a run is and how long it has to go. */
#ifndef RADIXLAB_MEASURE_PROGRESS_H
#define RADIXLAB_MEASURE_PROGRESS_H

#include "plan/plan.h"

typedef struct progress {
  bool visible;
  double started_ns;
  double effort_at_start; /* of the cases then unfinished */
} progress;

progress progress_start(const plan *p);
void progress_show(const progress *line, const plan *p, const bench_case *current);
void progress_clear(const progress *line);

#endif
