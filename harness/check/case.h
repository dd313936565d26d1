/* A conformance case is one value on each axis, and each axis is an option, so any case can be run alone. */
#ifndef RADIXLAB_HARNESS_CHECK_CASE_H
#define RADIXLAB_HARNESS_CHECK_CASE_H

#include "segments.h"

typedef enum check_axis {
  AXIS_SCENARIO,
  AXIS_TYPE,
  AXIS_VALUES,
  AXIS_ORDER,
  AXIS_BITS,  /* bit_range() */
  AXIS_INPUT, /* inputs.h */
  AXIS_COUNT,
  AXIS_BLOCK,
  AXIS_THREADS,
  AXIS_SEGMENTS,
  AXIS_COUNT_AT, /* 1 if a count drawn from the seed is in job.count_at */
  AXIS_OFFSET_TYPE,
  AXIS_CALL,
  AXIS_NANS,   /* 1 for RADIXLAB_NANS_LAST */
  AXIS_STABLE, /* 1 for RADIXLAB_STABLE */
  AXIS_K,      /* this and the next are 0 unless the call selects */
  AXIS_FIRST,
  AXES
} check_axis;

/* How the sort is called. */
typedef enum check_scenario {
  SCENARIO_PLAIN,   /* buffers between guard zones; dirty scratch that starts one byte in */
  SCENARIO_EXACT,   /* no guard zones, so that a memory checker sees reads past the end */
  SCENARIO_SHIFT_1, /* keys that start 1, 2 or 3 elements past an aligned address */
  SCENARIO_SHIFT_2,
  SCENARIO_SHIFT_3,
  SCENARIO_REFUSALS, /* bad calls first, which must touch nothing */
  SCENARIO_STREAMS,  /* two non-blocking streams, each still filling its input */
  SCENARIO_GRAPH,    /* captured once, replayed on three inputs, offsets and counts */
  SCENARIO_LARGE     /* 2^28 keys and more, made and verified where they are sorted */
} check_scenario;

/* What the sort reads and writes. */
typedef enum check_call {
  CALL_IN_PLACE,
  CALL_CONST,
  CALL_ARGSORT,       /* the keys are sorted in place */
  CALL_CONST_ARGSORT, /* with the sorted keys */
  CALL_INDICES,       /* without them */
  CALL_SELECT,        /* keys, and indices if there is a value type */
  CALL_SELECT_INDICES,
  CALLS
} check_call;

typedef struct check_case {
  uint64_t on[AXES];
} check_case;

/* What the command line asks for. */
typedef struct check_request {
  option_list axes[AXES]; /* empty where the plan may choose */
  uint64_t seed;
  int shared_kib;
  bool quick;
  bool any_segments; /* --segments all */
} check_request;

extern const char *const scenario_names[];
extern const char *const call_names[];
extern const char *const no_or_yes[];

static inline bool is_selection(uint64_t call) { return call == CALL_SELECT || call == CALL_SELECT_INDICES; }

/* Whether the implementation declares the options of this call. */
bool takes_call(const radixlab_impl *impl, check_call call);

/* Whether the axis means anything to this implementation. */
bool axis_applies(check_axis axis, const radixlab_impl *impl);

/* Whether the job has an array of offsets or a count in the sort's memory. */
bool case_has_offset_type(const check_case *which);

/* Whether its segments overlap or pass the count, or the sort need not take offsets that fall. */
bool is_invalid_layout(layout l, const radixlab_impl *impl);

/* The case's job, with no buffers yet, and without the number of its segments. A selection has the options
 * that it implies. */
radixlab_job job_of_case(const check_request *request, const check_case *which);

/* Prints the command that runs this case alone. */
void case_print_command(const check_request *request, const radixlab_impl *impl, const check_case *which);

/* plan.c: the same cases for the same request. The caller frees them. */
check_case *plan_cases(const check_request *request, const radixlab_impl *impl, size_t *count);

/* A wrong result is reported as this status, with radixlab_last_error() saying what is wrong. */
#define CHECK_WRONG RADIXLAB_INVALID

/* scenarios.c and large.c */
radixlab_status run_case(const check_request *request, const radixlab_impl *impl, const check_case *which);
radixlab_status run_large_case(const radixlab_impl *impl, const radixlab_job *job, size_t input);

#endif
