/* Sorts host arrays on whichever device is fastest.
 *   cc sort_host.c $(pkg-config --cflags --libs radixlab) */
#include <radixlab.h>
#include <stdint.h>
#include <stdio.h>

int main(void) {
  float scores[] = {0.5F, -2.0F, 9.25F, 0.5F, 3.0F};
  uint32_t ids[] = {10, 11, 12, 13, 14};
  const size_t count = sizeof scores / sizeof *scores;

  radixlab_job job = radixlab_job_init(RADIXLAB_F32, count);
  job.order = RADIXLAB_DESCENDING;
  job.keys = scores;
  job.value_type = RADIXLAB_VALUES_U32;
  job.values = ids;
  if (radixlab_sort_host(NULL, &job) != RADIXLAB_OK) {
    fprintf(stderr, "%s\n", radixlab_last_error());
    return 1;
  }
  for (size_t i = 0; i < count; i++) printf("%g:%u%c", scores[i], ids[i], i + 1 < count ? ' ' : '\n');
  return 0;
}
