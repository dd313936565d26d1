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

/* An argp child whose input is a request. A command lists the axes that it takes among its own options, with
 * the key OPTION_AXIS + axis, and passes them to request_add_axis(). */
extern const struct argp request_argp;
enum { OPTION_AXIS = 0x5000 };

bool request_add_axis(request *r, int key, const char *text);
void request_free(request *r);

extern const sampling default_sampling;

/* `usual`, with what the user gave in its place. */
sampling request_sampling(const request *r, sampling usual);

/* Exits with a message if this is a debug or sanitizer build. */
void require_timing_build(void);

#endif
