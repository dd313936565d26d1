/* One row of the results: what is measured, how long to keep at it, and what came out. */
#ifndef RADIXLAB_PLAN_CASE_H
#define RADIXLAB_PLAN_CASE_H

#include "generate.h"
#include "measure/statistics.h"
#include "ops/mirror.h"
#include "radixlab.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum bench_scope { SCOPE_DEVICE, SCOPE_CALL, SCOPE_TRANSFER } bench_scope;

typedef enum case_status {
  CASE_OK,
  CASE_WRONG,
  CASE_CRASH,
  CASE_TIMEOUT,
  CASE_OOM,
  CASE_UNSUPPORTED,
  CASE_SKIPPED,
  CASE_STATUSES
} case_status;

extern const char *const scope_names[];
extern const char *const status_names[];

/* A user's file, already in memory. */
typedef struct input_keys {
  const char *name;
  void *keys;
  size_t count;
  radixlab_key_type key_type;
  char checksum[24];
  bool shuffled;
} input_keys;

typedef struct sampling {
  unsigned least, most; /* samples */
  double precision;     /* stop once the interval is within this share of the median */
  double time_cap;      /* or once the case has used this many seconds */
  double sort_cap;      /* skip the case if one sort would take more seconds */
  double timeout;       /* seconds after which a sort counts as hung; 0 to go by its size */
} sampling;

/* In shared memory: the worker fills it in and sets `finished` last. */
typedef struct outcome {
  atomic_bool finished;
  case_status status;
  char reason[200];
  unsigned samples;
  estimate ns; /* for a case without a time, the median may still say how slow it was */
  size_t scratch_bytes;
  unsigned sm_mhz; /* the lowest seen; 0 if unknown */
  bool throttled;
  radixlab_shape shape;
  double sample_ns[];
} outcome;

typedef struct bench_case {
  const radixlab_impl *impl;   /* a sort, */
  const mirror_method *mirror; /* or a way to mirror records */
  const char *name;
  radixlab_device device;
  size_t rank; /* in its list of implementations */

  const distribution *dist; /* generated keys, */
  const input_keys *input;  /* or a file's first n */
  radixlab_key_type key_type;
  size_t record_bytes; /* 0 for a sort */
  size_t n;

  radixlab_value_type value_type;
  radixlab_order order;
  bench_scope scope;
  int block, threads; /* 0 where they do not apply */

  sampling sampling;
  outcome *outcome;
  bool written; /* its row is on disk */
} bench_case;

/* How much two cases share; each level includes those before it. */
typedef enum likeness {
  SAME_SOURCE,   /* distribution or file, and key type */
  SAME_WORKLOAD, /* the very same keys */
  SAME_HEAT,     /* rivals: also values, order, device and scope */
  SAME_CASE
} likeness;

/* The order in which cases run, or 0 if they are alike to that level. */
int case_compare(const bench_case *a, const bench_case *b, likeness level);

const char *case_source_name(const bench_case *c);
const char *case_key_name(const bench_case *c);
size_t case_key_bytes(const bench_case *c); /* of one key or record */

/* The job without its buffers. */
radixlab_job case_job(const bench_case *c);

/* Seconds that one run of the case may take before it counts as hung. */
double case_timeout(const bench_case *c);

/* The median of the faster of cub and cub64 in the heat of cases[index]; 0 if neither has a time. */
double faster_cub_ns(const bench_case *cases, size_t count, size_t index);

static inline bool case_has_time(const bench_case *c) {
  return c->outcome->finished && c->outcome->status == CASE_OK;
}

/* Ends the case without a time. */
__attribute__((format(printf, 3, 4))) void case_fail(const bench_case *c, case_status status,
                                                     const char *format, ...);

#endif
