/* The options that `run`, `tune` and `explain` share. */
#ifndef RADIXLAB_COMMANDS_REQUEST_H
#define RADIXLAB_COMMANDS_REQUEST_H

#include "plan/plan.h"

typedef struct request {
  char *axes[AXES];  /* null where not given; a repeated option adds to its list */
  sampling sampling; /* negative or 0 where not given: see request_sampling() */
  uint64_t seed;
  int shared_kib;
  const operation *op; /* null if not given */
  const char *folder;
  bool overwrite;
} request;

request default_request(void);

/* An argp child for sampling and results, whose input is a request. */
extern const struct argp request_argp;

/* A command lists among its own options those of these that it takes, and axis_option() for each of its axes.
 * It passes their keys to request_add_option(). */
extern const struct argp_option op_option, seed_option, shared_kib_option;

/* `help` is null for the axis's own. */
struct argp_option axis_option(axis a, const char *help);
bool request_add_option(request *r, int key, const char *text);
void request_free(request *r);

/* Exits with a message if the request has an axis that its operation does not. */
void request_check_axes(const request *r, bool has_input);

/* The sweep that the request describes for an operation. `impls` stands in if it has no --impl. */
sweep request_sweep(const request *r, const operation *op, const char *impls);

extern const sampling default_sampling;

/* `usual`, with what the user gave in its place. */
sampling request_sampling(const request *r, sampling usual);

/* Exits with a message if this is a debug or sanitizer build, or if a profiler is watching. */
void require_true_times(void);

#endif
