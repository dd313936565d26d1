/* Two threads of a pool write one word, which the race detector has to report. */
#include "cpu/pool.h"
#include <sched.h>

/* Each part waits for the other, so that one thread cannot take both. Relaxed atomics order nothing. */
static void write_word(void *word, int part) {
  static atomic_int arrived;
  *(int *)word = part;
  atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed);
  while (atomic_load_explicit(&arrived, memory_order_relaxed) < 2) sched_yield();
}

int main(void) {
  int word = 0;
  pool two = pool_of(2);
  radixlab_pool_run(&two, 2, write_word, &word);
  radixlab_pool_close(&two);
  return 0;
}
