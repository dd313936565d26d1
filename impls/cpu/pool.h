/* Threads that help with one call into the library and end with it. OpenMP would not do: its threads outlive
 * the call, so a forked child waits for ever for threads that it does not have, and it ends the process when
 * it cannot start one. Here the caller does whatever no helper takes, so any number of helpers will do. */
#ifndef RADIXLAB_CPU_POOL_H
#define RADIXLAB_CPU_POOL_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef void pool_task(void *context, int part);

typedef struct pool pool;

/* The helpers form a binary tree below the caller, so that they start and end side by side. */
typedef struct helper {
  pool *of;
  int number; /* the caller is 0, and the children of n are 2n + 1 and 2n + 2 */
  bool running;
  pthread_t thread;
} helper;

struct pool {
  int threads; /* at most, with the caller */
  bool started, closing;
  int cancel_state;
  helper children[2];
  pthread_mutex_t lock; /* guards `closing` and what follows */
  pthread_cond_t changed;
  atomic_uint changes; /* how often that was signalled, for threads that have not gone to sleep yet */
  pool_task *task;
  void *context;
  int parts, taken, finished;
};

/* No thread starts until there is work for several. */
static inline pool pool_of(int threads) {
  return (pool){.threads = threads, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

/* Calls task(context, part) once for each part, and returns when all have. A part must not wait for another,
 * as one thread may take them in turn. A single part runs at once and leaves the pool alone, so tasks may do
 * that. */
void radixlab_pool_run(pool *self, int parts, pool_task *task, void *context);

void radixlab_pool_close(pool *self);

#endif
