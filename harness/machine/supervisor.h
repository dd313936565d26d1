/* Runs sorts in a worker process, so that one that crashes, hangs or poisons the CUDA context costs one case.
 *
 * The worker is a fork, and CUDA does not survive one: the supervising process must never initialise it, not
 * even through radixlab_available(). The worker notes its position in shared_memory(); after an abnormal end
 * the supervisor records that case and starts another worker past it. */
#ifndef RADIXLAB_MACHINE_SUPERVISOR_H
#define RADIXLAB_MACHINE_SUPERVISOR_H

#include <stddef.h>

typedef enum worker_fate {
  WORKER_EXITED,  /* work() returned, or the worker called worker_exit() */
  WORKER_CRASHED, /* a signal, or an exit of someone else's making */
  WORKER_TIMED_OUT,
  WORKER_INTERRUPTED /* the supervisor got SIGINT, SIGTERM or SIGHUP */
} worker_fate;

typedef struct worker_end {
  worker_fate fate;
  int status;      /* the exit status if it exited; the signal if it was interrupted */
  char reason[96]; /* if it crashed or timed out */
} worker_end;

/* Zeroed memory that the supervisor and all later workers share. */
void *shared_memory(size_t bytes);
void shared_memory_free(void *memory, size_t bytes);

/* Runs work(context) in a new process until it ends. Meanwhile calls tick(context), unless it is null, here
 * about ten times a second. The worker never outlives the supervisor. */
worker_end supervise(int (*work)(void *context), void (*tick)(void *context), void *context);

/* In the worker: be killed unless this is called again within so many seconds; 0 for no limit. */
void worker_deadline(double seconds);

/* Adds so many seconds to every deadline of the workers that start from now on. */
void extend_deadlines(double seconds);

/* In the worker: end now, as if work() had returned status. */
__attribute__((noreturn)) void worker_exit(int status);

/* In the supervisor, after WORKER_INTERRUPTED: die of that signal, as the shell expects. */
__attribute__((noreturn)) void exit_by_signal(int number);

#endif
