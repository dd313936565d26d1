#include "supervisor.h"
#include "messages.h"
#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100 };

typedef struct watch {
  atomic_ulong renewals;
  _Atomic double allowed_seconds;
  atomic_bool exiting; /* tells worker_exit() from a sort that calls exit() */
} watch;

static watch *current;
static double grace_seconds;

void *shared_memory(size_t bytes) {
  void *memory = mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return or_die(memory == MAP_FAILED ? NULL : memory);
}

void shared_memory_free(void *memory, size_t bytes) { munmap(memory, bytes + 1); }

void worker_deadline(double seconds) {
  if (!current) return;
  current->renewals++;
  current->allowed_seconds = seconds > 0 ? seconds + grace_seconds : 0;
}

void extend_deadlines(double seconds) { grace_seconds = seconds; }

void worker_exit(int status) {
  fflush(NULL);
  if (current) current->exiting = true;
  _exit(status);
}

void exit_by_signal(int number) {
  fflush(NULL);
  signal(number, SIG_DFL);
  raise(number);
  _exit(128 + number);
}

static worker_end describe_exit(int status) {
  worker_end end = {.fate = WORKER_CRASHED};
  if (WIFSIGNALED(status))
    snprintf(end.reason, sizeof end.reason, "killed by signal %d (%s)", WTERMSIG(status),
             strsignal(WTERMSIG(status)));
  else if (!current->exiting)
    snprintf(end.reason, sizeof end.reason, "ended the process with status %d", WEXITSTATUS(status));
  else
    end = (worker_end){.fate = WORKER_EXITED, .status = WEXITSTATUS(status)};
  return end;
}

static worker_end stop(pid_t worker, worker_end end) {
  kill(worker, SIGKILL);
  waitpid(worker, NULL, 0);
  return end;
}

/* Counts ticks and not the clock, so that a run that was suspended does not wake to a timeout. */
static worker_end wait_for(pid_t worker, const sigset_t *signals, void (*tick)(void *), void *context) {
  unsigned long renewals = 0, silent_ms = 0;
  for (;;) {
    const int got = sigtimedwait(signals, NULL, &(struct timespec){.tv_nsec = TICK_MS * 1000000L});
    if (got > 0 && got != SIGCHLD)
      return stop(worker, (worker_end){.fate = WORKER_INTERRUPTED, .status = got});
    int status = 0;
    if (waitpid(worker, &status, WNOHANG) == worker) return describe_exit(status);

    const double allowed = current->allowed_seconds;
    const unsigned long latest = current->renewals;
    silent_ms = latest == renewals ? silent_ms + TICK_MS : 0;
    renewals = latest;
    if (allowed > 0 && (double)silent_ms > 1000 * allowed) {
      worker_end end = {.fate = WORKER_TIMED_OUT};
      snprintf(end.reason, sizeof end.reason, "no result after %.3g s", allowed);
      return stop(worker, end);
    }
    if (tick) tick(context);
  }
}

/* A signal that is ignored, as SIGHUP is under nohup, stays so. */
static sigset_t watched_signals(void) {
  static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
    struct sigaction action;
    if (!sigaction(stops[i], NULL, &action) && action.sa_handler != SIG_IGN) sigaddset(&signals, stops[i]);
  }
  return signals;
}

worker_end supervise(int (*work)(void *context), void (*tick)(void *context), void *context) {
  current = shared_memory(sizeof *current);
  fflush(NULL);
  omp_pause_resource_all(omp_pause_soft); /* a fork would inherit OpenMP's pool without its threads */
  signal(SIGCHLD, SIG_DFL);

  /* The worker keeps these blocked: Ctrl-C reaches both processes, and must not look like a crash. */
  const sigset_t signals = watched_signals();
  sigset_t before;
  sigprocmask(SIG_BLOCK, &signals, &before);
  const pid_t supervisor = getpid(), worker = fork();
  if (worker < 0) die(EXIT_MACHINE, "cannot start a worker process: %s", strerror(errno));
  if (worker == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    worker_exit(getppid() == supervisor ? work(context) : EXIT_MACHINE);
  }

  const worker_end end = wait_for(worker, &signals, tick, context);
  sigprocmask(SIG_SETMASK, &before, NULL);
  shared_memory_free(current, sizeof *current);
  current = NULL;
  return end;
}
