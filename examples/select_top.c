/* The two best scores of each row with their columns, and then the median of all scores.
 *   cc select_top.c $(pkg-config --cflags --libs radixlab) */
#include <radixlab.h>
#include <stdint.h>
#include <stdio.h>

enum { ROWS = 3, COLUMNS = 5, COUNT = ROWS * COLUMNS, K = 2 };

int main(void) {
  const float scores[ROWS][COLUMNS] = {{3, 9, 1, 9, 4}, {2, 6, 5, 3, 8}, {7, 0, 2, 1, 4}};
  float best[ROWS][K], median;
  uint32_t columns[ROWS][K];

  /* Ranks 0 to K - 1 of each row's descending sort. Of scores that tie, the first comes first. */
  radixlab_job top = radixlab_select_init(RADIXLAB_F32, COUNT, scores, 0, K);
  top.row_length = COLUMNS;
  top.order = RADIXLAB_DESCENDING;
  top.keys = best;
  top.value_type = RADIXLAB_VALUES_U32;
  top.values = columns;

  /* One rank from the middle, with no position. */
  radixlab_job middle = radixlab_select_init(RADIXLAB_F32, COUNT, scores, COUNT / 2, 1);
  middle.keys = &median;

  if (radixlab_sort_host(NULL, &top) != RADIXLAB_OK || radixlab_sort_host(NULL, &middle) != RADIXLAB_OK) {
    fprintf(stderr, "%s\n", radixlab_last_error());
    return 1;
  }
  for (int row = 0; row < ROWS; row++)
    for (int i = 0; i < K; i++) printf("%g:%u%c", best[row][i], columns[row][i], i + 1 < K ? ' ' : '\n');
  printf("median %g\n", median);
  return 0;
}
