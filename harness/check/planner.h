/* A case starts as a sketch that fixes the axes it is about. The planner draws the others at random, from the
 * command line's lists where it gives any. */
#ifndef RADIXLAB_HARNESS_CHECK_PLANNER_H
#define RADIXLAB_HARNESS_CHECK_PLANNER_H

#include "case.h"
#include "inputs.h"

#define FREE UINT64_MAX
#define WHOLE_KEY (UINT64_MAX - 1)  /* on AXIS_BITS */
#define ANY_LAYOUT (UINT64_MAX - 1) /* on AXIS_SEGMENTS */
#define POWER(exponent) (UINT64_C(1) << (exponent))

/* How much is checked. Counts are given as powers of two. */
typedef struct effort {
  int cases, usual;   /* this many random cases, of up to so many keys */
  int big_cases, big; /* and a few of between `big` - 4 and `big` */
} effort;

typedef struct planner {
  const check_request *request;
  const radixlab_impl *impl;
  effort effort;
  option_list choices[AXES]; /* a repeated item is drawn more often */
  uint64_t draws;
  check_case *cases;
  size_t count;
} planner;

/* A sketch with every axis free, and a copy of one with an axis fixed. */
check_case blank(void);
check_case with(check_case sketch, check_axis axis, uint64_t value);

/* The same, unless the command line names that axis's values, which a fixed one might not be among. */
check_case with_default(const planner *plan, check_case sketch, check_axis axis, uint64_t value);

check_case sketch_of(radixlab_key_type type, uint64_t values, uint64_t order, uint64_t bits,
                     check_pattern pattern, uint64_t count);

/* Fills plan->choices from the request and the implementation. */
void set_choices(planner *plan);

uint64_t draw_below(planner *plan, uint64_t limit);
uint64_t draw_count(planner *plan, int least, int most); /* between these powers of two */
layout draw_layout_of(planner *plan, layout_kind kind, uint64_t count);

/* A type of so many bytes that the implementation takes, or FREE if there is none. */
uint64_t draw_type_of_width(planner *plan, size_t bytes);

/* Fills in the free axes. False if no draw suits both the command line and the implementation. */
bool complete_case(planner *plan, check_case *sketch);

/* Completes the sketch, and keeps it unless it is planned already. */
void add_case(planner *plan, check_case sketch);

/* plan_large.c and plan_selections.c */
void add_large(planner *plan);
void add_selections(planner *plan);

#endif
