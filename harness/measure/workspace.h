/* The worker's buffers. They are kept from case to case, because allocating and first touching gigabytes
 * takes longer than sorting them. */
#ifndef RADIXLAB_MEASURE_WORKSPACE_H
#define RADIXLAB_MEASURE_WORKSPACE_H

#include "ops/operation.h"

/* Pinned KEYS and VALUES are what a transfer uploads, and their _ALT twins where it downloads to. */
typedef enum place { ON_HOST = RADIXLAB_CPU, ON_GPU = RADIXLAB_GPU, PINNED, PLACES } place;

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

/* Counts the case's segments and asks for its scratch, and sets both in its outcome. For a GPU case this
 * initialises CUDA. Counting takes time, so first see whether need_of() fits without them. */
radixlab_status size_up_case(const bench_case *c, uint64_t seed);

size_t offset_bytes_of(const bench_case *c); /* of all its offsets */

memory_need need_of(const bench_case *c, const machine *m);
void need_include(memory_need *need, const memory_need *other);
size_t need_total(const memory_need *need, radixlab_device device); /* pinned memory counts as the host's */

/* RADIXLAB_NO_MEMORY, with both figures in the message, if the need passes what the machine has. */
radixlab_status workspace_admit(workspace *w, const memory_need *need);

radixlab_status workspace_reserve(workspace *w, const memory_need *need);

/* Puts the case's keys on its device, unless they are there, and its offsets. */
radixlab_status workspace_load(workspace *w, const bench_case *c);
bool workspace_has_nan(const workspace *w, const bench_case *c); /* among the loaded keys */
buffers workspace_buffers(const workspace *w, const bench_case *c);

/* Bytes to write so that nothing else stays in the device's L2 cache. */
size_t flush_bytes(const machine *m, radixlab_device device);

#endif
