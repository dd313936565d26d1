/* Two members of a team write one word, which the race detector has to report. */
#include "cpu/parallel/parallel.h"

static void write_word(void *word, int member) { *(int *)word = member; }

int main(void) {
  int word = 0;
  radixlab_cpu_together((team){.size = 2}, write_word, &word);
  return 0;
}
