/* Takes implementations through their cases in a supervised worker, and prints what it finds. */
#ifndef RADIXLAB_HARNESS_CHECK_WALK_H
#define RADIXLAB_HARNESS_CHECK_WALK_H

#include "case.h"

typedef struct check_walk {
  check_request request;
  option_list impls;
  bool impls_named; /* then one that cannot be checked is an error */
  bool verbose;
  double timeout_seconds;
} check_walk;

/* Returns the exit status. */
int walk_impls(const check_walk *walk);

#endif
