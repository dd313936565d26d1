#include "verify_selection.h"
#include "machine/device.h"

enum { WORTH_THREADS = 1 << 12 };

static radixlab_status run_step(radixlab_device where, const specimen *s, selection_step step, void *stream) {
  const size_t elements = step == COUNT_INPUT ? s->count : s->segment_count * s->slice.k;
  const size_t items = step == COMPARE_COUNTS ? s->segment_count : (elements + STRETCH - 1) / STRETCH;
  if (where == RADIXLAB_GPU) return gpu_take_step(s, step, items, stream);
#pragma omp parallel for if (items >= WORTH_THREADS)
  for (size_t item = 0; item < items; item++) take_step(s, step, item);
  return RADIXLAB_OK;
}

radixlab_status examine_selection(radixlab_device where, const specimen *s, void *stream,
                                  uint64_t *misplaced) {
  radixlab_status status =
      device_fill(where, s->slice.tallies, 0, selection_tally_bytes(s->count, s->segment_count), stream);
  for (selection_step step = 0; step < STEPS && !status; step++) status = run_step(where, s, step, stream);
  counter inverted = 0;
  if (!status) status = device_copy(where, &inverted, s->slice.tallies, sizeof inverted, stream);
  if (!status) status = device_wait(where, stream);
  *misplaced = ~inverted;
  return status;
}
