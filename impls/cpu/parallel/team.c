/* The only OpenMP construct of the sort. Members never wait for each other, so it does not matter how many
 * threads OpenMP really gives: with fewer, or inside another parallel region, a thread plays several members
 * in turn. */
#include "parallel.h"

void radixlab_cpu_together(team crew, void (*task)(void *context, int member), void *context) {
  if (crew.size == 1) {
    task(context, 0);
    return;
  }
#pragma omp parallel for num_threads(crew.size) schedule(static, 1)
  for (int member = 0; member < crew.size; member++) task(context, member);
}
