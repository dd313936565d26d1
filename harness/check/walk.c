#include "walk.h"
#include "machine/supervisor.h"
#include "messages.h"
#include <stdio.h>
#include <stdlib.h>

/* A broken sort fails most cases, and a few say all there is to say. */
enum { MOST_FAILURES = 3 };
enum { WORKER_FINISHED, WORKER_NEEDS_RESTART };

/* The slowest honest sort, with the reference's work, takes less than this a key. */
static const double SECONDS_A_KEY = 1e-6;

typedef struct tally {
  size_t next; /* the case to run, or running */
  size_t passed, failed, refused, too_big;
  bool abandoned;
  bool worked;       /* it passed a case that the library cannot finish without it */
  char refusal[200]; /* the latest */
} tally;

/* Outlives a worker. */
typedef struct progress {
  const check_walk *walk;
  size_t position; /* in walk->impls */
  tally tally;
  bool in_case;
  check_case running;
  size_t passed, failed, too_big, unavailable, without_cases;
} progress;

static const radixlab_impl *current_impl(const progress *at) {
  return radixlab_impl_at(at->walk->impls.items[at->position]);
}

static void record_failure(progress *at, const char *reason) {
  printf("%s: FAILED: %s\n", current_impl(at)->name, reason);
  if (at->in_case) {
    fputs("  repeat with: ", stdout);
    case_print_command(&at->walk->request, current_impl(at), &at->running);
  }
  at->tally.abandoned = ++at->tally.failed == MOST_FAILURES || !at->in_case;
}

static void finish_impl(progress *at) {
  const tally sum = at->tally;
  if (sum.refused && !sum.worked && !sum.failed && !sum.too_big) {
    printf("%s: skipped: it refused every case that has keys to sort: %s\n", current_impl(at)->name,
           sum.refusal);
    at->unavailable++;
    return;
  }
  printf("%s: ", current_impl(at)->name);
  if (sum.next || sum.failed)
    printf("%zu passed", sum.passed);
  else
    fputs("it takes none of these cases", stdout);
  if (sum.passed && current_impl(at)->features & RADIXLAB_UNSTABLE) fputs(" as an unstable sort", stdout);
  if (sum.failed) printf(", %zu FAILED", sum.failed);
  if (sum.refused) printf(", %zu refused as unsupported", sum.refused);
  if (sum.too_big) printf(", %zu did not fit in memory", sum.too_big);
  puts(sum.abandoned ? ", and the rest were not run" : "");
  at->passed += sum.passed;
  at->failed += sum.failed;
  at->too_big += sum.too_big;
  at->without_cases += !sum.passed && !sum.failed && !sum.too_big;
}

static bool takes_work(const check_case *which) {
  const uint64_t *on = which->on;
  return layout_keys(on[AXIS_SEGMENTS], on[AXIS_COUNT]) > 2 &&
         range_begin(on[AXIS_BITS]) < range_end(on[AXIS_BITS]) &&
         kind_of_layout(on[AXIS_SEGMENTS]) != LAYOUT_NO_SEGMENTS &&
         kind_of_layout(on[AXIS_SEGMENTS]) < LAYOUT_DROPS && on[AXIS_SEGMENTS] != layout_of(LAYOUT_ROWS, 1) &&
         (on[AXIS_K] || !is_selection(on[AXIS_CALL]));
}

/* False if the worker cannot go on. */
static bool run_one(progress *at, const check_case *which) {
  const check_walk *walk = at->walk;
  const radixlab_impl *impl = current_impl(at);
  at->running = *which;
  at->in_case = true;
  if (walk->verbose) case_print_command(&walk->request, impl, which);
  fflush(stdout);
  worker_deadline(walk->timeout_seconds + SECONDS_A_KEY * (double)which->on[AXIS_COUNT]);
  const radixlab_status status = run_case(&walk->request, impl, which);
  const bool failed = status && status != RADIXLAB_UNSUPPORTED && status != RADIXLAB_NO_MEMORY;
  at->tally.passed += status == RADIXLAB_OK;
  at->tally.refused += status == RADIXLAB_UNSUPPORTED;
  at->tally.worked |= status == RADIXLAB_OK && takes_work(which);
  if (status == RADIXLAB_UNSUPPORTED)
    snprintf(at->tally.refusal, sizeof at->tally.refusal, "%s", radixlab_last_error());
  at->tally.too_big += status == RADIXLAB_NO_MEMORY;
  if (failed) record_failure(at, radixlab_last_error());
  at->in_case = false;
  at->tally.next++;
  return !failed; /* it may have spoiled the heap or the CUDA context */
}

static bool check_impl(progress *at) {
  const radixlab_impl *impl = current_impl(at);
  worker_deadline(0); /* starting CUDA can take long, and is not the sort's doing */
  if (!at->tally.abandoned && radixlab_available(impl) && !at->tally.failed) {
    printf("%s: skipped: %s\n", impl->name, radixlab_last_error());
    at->unavailable++;
    return true;
  }
  worker_deadline(at->walk->timeout_seconds);
  size_t count = 0;
  check_case *cases = at->tally.abandoned ? NULL : plan_cases(&at->walk->request, impl, &count);
  bool healthy = true;
  while (healthy && at->tally.next < count) healthy = run_one(at, &cases[at->tally.next]);
  free(cases);
  if (healthy) finish_impl(at);
  return healthy;
}

static int work(void *context) {
  progress *at = context;
  for (; at->position < at->walk->impls.count; at->position++, at->tally = (tally){0}) {
    if (!check_impl(at)) return WORKER_NEEDS_RESTART;
    fflush(stdout);
  }
  return WORKER_FINISHED;
}

static int conclude(const progress *at) {
  const bool named = at->walk->impls_named;
  if (at->failed) return fail(EXIT_WRONG, "%zu cases failed", at->failed);
  if (at->unavailable && (named || !at->passed))
    return fail(EXIT_MACHINE, "%zu of the implementations cannot run here", at->unavailable);
  if (at->too_big) return fail(EXIT_MACHINE, "%zu cases did not fit in memory", at->too_big);
  if (!at->passed || (named && at->without_cases))
    return fail(EXIT_USAGE, "the options leave nothing to check; 'radixlab list' shows what each sort takes");
  return EXIT_DONE;
}

int walk_impls(const check_walk *walk) {
  progress *at = shared_memory(sizeof *at);
  at->walk = walk;
  while (at->position < walk->impls.count) {
    const worker_end end = supervise(work, NULL, at);
    if (end.fate == WORKER_INTERRUPTED) exit_by_signal(end.status);
    if (end.fate == WORKER_EXITED || at->position == walk->impls.count) continue;
    record_failure(at, end.reason);
    at->tally.abandoned |= end.fate == WORKER_TIMED_OUT;
    at->tally.next += at->in_case;
    at->in_case = false;
  }
  const int status = conclude(at);
  shared_memory_free(at, sizeof *at);
  return status;
}
