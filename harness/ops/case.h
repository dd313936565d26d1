/* One row of the results: what is measured, how long to keep at it, and what came out. */
#ifndef RADIXLAB_OPS_CASE_H
#define RADIXLAB_OPS_CASE_H

#include "generate.h"
#include "radixlab.h"
#include "segments.h"
#include "statistics.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The ways in which one operation's cases differ, in the order of their CSV columns. plan/axes.c has a row
 * for each. */
typedef enum axis {
  AXIS_IMPL,
  AXIS_TYPE,
  AXIS_VALUES,
  AXIS_ORDER,
  AXIS_DIST,
  AXIS_N,
  AXIS_BLOCK,
  AXIS_THREADS,
  AXIS_SCOPE,
  AXIS_BITS,
  AXIS_SEGMENTS,
  AXIS_OPTIONS,
  AXIS_K,
  AXIS_FIRST,
  AXES
} axis;

typedef enum bench_scope { SCOPE_DEVICE, SCOPE_CALL, SCOPE_TRANSFER } bench_scope;

/* The bits of AXIS_OPTIONS. */
enum { WITH_CONST_INPUT = 1 << 0, WITH_NANS_LAST = 1 << 1, WITH_KEYS = 1 << 2 };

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
  size_t segment_count, scratch_bytes;
  unsigned sm_mhz; /* the lowest seen; 0 if unknown */
  bool throttled;
  double preparing_ns, sampling_ns; /* wall clock; one of a set of rivals is charged for their input */
  radixlab_shape shape;
  double sample_ns[];
} outcome;

typedef struct bench_case {
  const struct operation *op;

  size_t impl_index;         /* among the operation's implementations */
  const radixlab_impl *impl; /* null unless it is a sort */
  const char *name;
  radixlab_device device;
  radixlab_role role;

  const distribution *dist; /* generated keys, */
  const input_keys *input;  /* or a file's first n */
  bool as_workload;         /* the distribution's own key type and bits are the defaults */
  radixlab_key_type key_type;
  const char *key_name;
  size_t key_bytes; /* of one key or record */
  size_t n;

  layout segments;
  unsigned options;
  size_t k, first;        /* of a selection; k is 0 in any other operation */
  int begin_bit, end_bit; /* end_bit is RADIXLAB_ALL_BITS for whole keys */
  radixlab_value_type value_type;
  radixlab_order order;
  bench_scope scope;
  int block, threads; /* 0 where they do not apply */
  int shared_kib;     /* 0 for the card's own limit */

  sampling sampling;
  outcome *outcome;
  bool written; /* its row is on disk */
} bench_case;

const char *case_source_name(const bench_case *c);

/* Seconds that one run of the case may take before it counts as hung. */
double case_timeout(const bench_case *c);

static inline bool case_has_feature(const bench_case *c, unsigned feature) {
  return c->impl && c->impl->features & feature;
}

static inline bool case_selects(const bench_case *c) { return c->k && case_has_feature(c, RADIXLAB_SELECTS); }

/* A sort that does not select is timed on the whole sort, of which the selection is a slice. */
static inline bool case_sorts_to_select(const bench_case *c) { return c->k && !case_selects(c); }

static inline bool case_is_unsorted(const bench_case *c) {
  return case_selects(c) && case_has_feature(c, RADIXLAB_UNSORTED);
}

static inline bool case_has_time(const bench_case *c) {
  return c->outcome->finished && c->outcome->status == CASE_OK;
}

/* 32-bit offsets wherever they reach, as a caller would choose. */
radixlab_value_type case_offset_type(const bench_case *c);

/* Ends the case without a time. */
__attribute__((format(printf, 3, 4))) void case_fail(const bench_case *c, case_status status,
                                                     const char *format, ...);

#endif
