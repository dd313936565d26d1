/* The table of operations that `run --op` can time. Planning, measuring and verifying know an operation only
 * through its row. */
#ifndef RADIXLAB_OPS_OPERATION_H
#define RADIXLAB_OPS_OPERATION_H

#include "case.h"
#include "machine/machine.h"
#include "verify.h"

/* The buffers that a case can have. No sort sees the two inputs: before each sample they are copied to KEYS
 * and OFFSETS. An operation that leaves KEYS and VALUES as they are writes to the second buffers. */
typedef enum slot {
  INPUT,
  INPUT_OFFSETS,
  KEYS,
  KEYS_ALT,
  VALUES,
  VALUES_ALT,
  OFFSETS,
  TALLIES, /* the verifier's, for a selection */
  SCRATCH,
  FLUSH,
  SLOTS
} slot;

/* On the case's device. */
typedef struct buffers {
  void *at[SLOTS];
  void *stream;
} buffers;

typedef struct arrays {
  void *keys, *values;
} arrays;

typedef struct operation {
  const char *name;

  /* Planning. The parsers give the indexes that the setters take. */
  unsigned refused_axes; /* a bit for each axis that it does not have; AXIS_DIST stands for --input too */
  const char *refusal;   /* why not */
  const char *default_types, *default_values;
  unsigned options; /* the bits of AXIS_OPTIONS that mean something to it */
  void (*parse_impls)(const char *option, const char *text, option_list *list);
  void (*parse_types)(const char *option, const char *text, option_list *list);
  void (*set_impl)(bench_case *c, size_t index);
  void (*set_type)(bench_case *c, size_t index);
  void (*default_sizes)(const bench_case *c, const machine *m, option_list *sizes);
  const char *(*why_unavailable)(const bench_case *c, const machine *m); /* null if it can run here */
  radixlab_status (*supports)(const bench_case *c);                      /* may be null */

  /* Measuring. For a GPU case, scratch_bytes() initialises CUDA. */
  unsigned (*job_options)(
      const bench_case *c); /* before the case's own; null unless it calls radixlab_sort() */
  void (*buffer_bytes)(const bench_case *c, size_t bytes[SLOTS]); /* of KEYS to TALLIES; 0 if unused */
  radixlab_status (*scratch_bytes)(const bench_case *c, size_t *bytes);
  radixlab_status (*shape)(const bench_case *c, radixlab_shape *shape); /* for a case with a block size */
  radixlab_status (*call)(const bench_case *c, const buffers *b, arrays *result);

  /* Verifying: what makes that result right. The input is examined as the result in KEYS and VALUES. */
  specimen (*specimen_of)(const bench_case *c, const buffers *b, arrays result);
} operation;

extern const operation sort_operation, argsort_operation, select_operation, mirror_operation;

const operation *option_operation(const char *option, const char *text);

/* Its place in the table, which is the order in which a run takes them. */
size_t operation_index(const operation *op);

#endif
