/* The options that `run` and `tune` share. */
#ifndef RADIXLAB_COMMANDS_REQUEST_H
#define RADIXLAB_COMMANDS_REQUEST_H

#include "plan/plan.h"

typedef struct request {
  char *axes[AXES];  /* null where not given; a repeated option adds to its list */
  sampling sampling; /* negative or 0 where not given: see request_sampling() */
  uint64_t seed;
  const char *folder;
  bool overwrite;
} request;

/* An argp child whose input is a request. A command lists axis_option() for each axis that it takes among its
 * own options, and passes their keys to request_add_axis(). */
extern const struct argp request_argp;

/* `help` is null for the axis's own. */
struct argp_option axis_option(axis a, const char *help);
bool request_add_axis(request *r, int key, const char *text);
void request_free(request *r);

extern const sampling default_sampling;

/* `usual`, with what the user gave in its place. */
sampling request_sampling(const request *r, sampling usual);

/* Exits with a message if this is a debug or sanitizer build. */
void require_timing_build(void);

#endif
