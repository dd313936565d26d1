/* The table of axes. The options, the plan, the CSV columns, --resume and the printed table all come from
 * it. */
#ifndef RADIXLAB_PLAN_AXES_H
#define RADIXLAB_PLAN_AXES_H

#include "ops/operation.h"
#include "text.h"

/* A list of values for each axis, which stands for every combination of them. */
typedef struct sweep {
  const operation *op;
  const char *axes[AXES];   /* as the command line gives them; null for the default */
  option_list impls;        /* from op->parse_impls(); this, and not axes[AXIS_IMPL], counts */
  const input_keys *inputs; /* if there are any, they take the place of distributions and key types */
  size_t input_count;
  sampling sampling;
} sweep;

/* How much two cases share; each level includes those before it. */
typedef enum likeness {
  SAME_SOURCE, /* operation, distribution or file, and key type */
  SAME_KEYS,   /* also the size */
  RIVALS,      /* the whole job, the device and the scope: they differ only in who does it */
  SAME_CASE
} likeness;

/* The columns of the printed table. Each joins the labels of one or more axes. */
typedef enum cell { CELL_TYPES, CELL_KEYS, CELL_N, CELL_SCOPE, CELL_IMPL, CELLS } cell;

typedef struct axis_row {
  const char *option, *help;
  const char *column;
  likeness level; /* the first at which cases must agree on it */
  cell cell;

  /* Adds the items that the text names, or exits with a message. `fallback` is the text when none is given.
   * Where it is null, or where there is no parser, sweep.c chooses the items case by case. */
  void (*parse)(const sweep *s, const char *option, const char *text, option_list *list);
  const char *fallback;
  void (*set)(const sweep *s, bench_case *c, uint64_t item);
  uint64_t (*order)(const bench_case *c); /* cases run by rising order */
  phrase (*field)(const bench_case *c);   /* for the CSV files */
  phrase (*label)(const bench_case *c);   /* for people; null if it is the field */
} axis_row;

extern const axis_row axes[AXES];

/* From the outermost loop of a sweep to the innermost. An axis may depend on those before it. */
extern const axis axis_nesting[AXES];

/* An item of AXIS_BITS. */
enum { WHOLE_KEYS = 0xffff };

/* The order in which cases run, or 0 if they are alike to that level. */
int case_compare(const bench_case *a, const bench_case *b, likeness level);

phrase cell_text(const bench_case *c, cell which); /* u64+u32 desc, or naive (block 32) */
phrase case_text(const bench_case *c);             /* naive (block 32), u32 uniform 2^20, device */

#endif
