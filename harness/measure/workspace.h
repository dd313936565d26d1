/* The worker's buffers. They are kept from case to case, because allocating and first touching gigabytes
 * takes longer than sorting them. */
#ifndef RADIXLAB_MEASURE_WORKSPACE_H
#define RADIXLAB_MEASURE_WORKSPACE_H

#include "machine/machine.h"
#include "plan/case.h"

typedef enum place { ON_HOST = RADIXLAB_CPU, ON_GPU = RADIXLAB_GPU, PINNED, PLACES } place;

/* Pinned KEYS and VALUES are what a transfer uploads, and their _ALT twins where it downloads to. */
typedef enum slot { INPUT, KEYS, KEYS_ALT, VALUES, VALUES_ALT, SCRATCH, FLUSH, SLOTS } slot;

typedef struct memory_need {
  size_t bytes[PLACES][SLOTS];
} memory_need;

typedef struct workspace {
  const machine *machine;
  uint64_t seed;
  void *stream;
  void *at[PLACES][SLOTS];
  memory_need held;
  size_t capacity[2];          /* by radixlab_device; 0 until first asked */
  const bench_case *loaded[2]; /* whose keys each device's INPUT holds */
} workspace;

/* Asks the implementation, so for a GPU case this initialises CUDA. */
radixlab_status case_scratch_bytes(const bench_case *c, size_t *bytes);

memory_need need_of(const bench_case *c, const machine *m, size_t scratch_bytes);
void need_include(memory_need *need, const memory_need *other);
size_t need_total(const memory_need *need, radixlab_device device); /* pinned memory counts as the host's */

/* RADIXLAB_NO_MEMORY, with both figures in the message, if the need passes what the machine has. */
radixlab_status workspace_admit(workspace *w, const memory_need *need);

radixlab_status workspace_reserve(workspace *w, const memory_need *need);

/* Puts the case's keys on its device, unless they are there. */
radixlab_status workspace_load(workspace *w, const bench_case *c);
const void *workspace_input(const workspace *w, const bench_case *c);

/* Bytes to write so that nothing else stays in the device's L2 cache. */
size_t flush_bytes(const machine *m, radixlab_device device);

#endif
