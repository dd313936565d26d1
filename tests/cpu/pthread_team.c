/* Stands in for team.c under ThreadSanitizer, which sees POSIX threads start and end but not OpenMP's. */
#include "cpu/parallel/parallel.h"
#include <pthread.h>
#include <stdlib.h>

typedef struct call {
  void (*task)(void *context, int member);
  void *context;
  int member;
  pthread_t thread;
} call;

static void *make_call(void *argument) {
  const call *one = argument;
  one->task(one->context, one->member);
  return NULL;
}

void radixlab_cpu_together(team crew, void (*task)(void *context, int member), void *context) {
  call calls[MOST_THREADS];
  for (int member = 1; member < crew.size; member++) {
    calls[member] = (call){.task = task, .context = context, .member = member};
    if (pthread_create(&calls[member].thread, NULL, make_call, &calls[member])) abort();
  }
  task(context, 0);
  for (int member = 1; member < crew.size; member++) pthread_join(calls[member].thread, NULL);
}
