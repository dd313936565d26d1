/* Sorts an array of structs by a field, and turns one end to end, on the CPU.
 *   cc sort_records.c $(pkg-config --cflags --libs radixlab) */
#include <radixlab.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct point {
  int32_t x, y;
} point;

enum { COUNT = 5 };

static void check(radixlab_status status) {
  if (status == RADIXLAB_OK) return;
  fprintf(stderr, "%s\n", radixlab_last_error());
  exit(1);
}

static void show(const char *title, const point *points) {
  printf("%s:", title);
  for (int i = 0; i < COUNT; i++) printf(" (%d,%d)", points[i].x, points[i].y);
  printf("\n");
}

int main(void) {
  point points[COUNT] = {{1, 2}, {5, 4}, {-2, 5}, {6, 1}, {2, 6}}, sorted[COUNT];
  uint32_t index[COUNT];

  radixlab_records records = radixlab_records_init(RADIXLAB_CPU, points, COUNT, sizeof(point));
  records.key_offset = offsetof(point, y);
  records.key_type = RADIXLAB_I32;
  size_t bytes;
  check(radixlab_argsort_scratch_bytes(NULL, &records, &bytes));
  records.scratch = malloc(bytes);
  records.scratch_bytes = bytes;
  check(radixlab_argsort(NULL, &records, index));
  check(radixlab_gather(&records, index, COUNT, sorted));
  show("by y", sorted);

  check(radixlab_reverse(&records, points));
  show("reversed", points);
  free(records.scratch);
  return 0;
}
