#include "measure.h"
#include "machine/clocks.h"
#include "messages.h"
#include "progress.h"
#include "rivals.h"
#include <omp.h>
#include <string.h>
#include <sys/resource.h>

typedef struct measurement {
  plan *plan;
  results *results;
  worker_position *now;
  progress progress;
} measurement;

static size_t count_unfinished(const plan *p, size_t first, size_t end) {
  size_t count = 0;
  for (size_t i = first; i < end; i++) count += !p->cases[i].outcome->finished;
  return count;
}

static int work(void *context) {
  const measurement *job = context;
  const plan *p = job->plan;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* writing out gigabytes of keys would hold up the sweep */
  omp_set_dynamic(0); /* under OMP_DYNAMIC a sort would get fewer threads than its row says */
  if (p->machine->has_gpu) clocks_open(p->machine->gpu.bus);
  workspace w = {.machine = p->machine, .seed = p->seed};
  for (size_t first = 0, end; first < p->count; first = end) {
    end = plan_group_end(p, first, RIVALS);
    if (count_unfinished(p, first, end)) measure_rivals(&w, job->now, p->cases, first, end);
  }
  return EXIT_DONE;
}

static void tick(void *context) {
  measurement *job = context;
  if (job->results) results_save(job->results, job->plan);
  progress_show(&job->progress, job->plan, job->now->rivals);
}

/* Ends at least one case, so that the next worker gets further. */
static void assign_blame(const measurement *job, const worker_end *end) {
  const plan *p = job->plan;
  const bench_case *running = job->now->running, *rivals = job->now->rivals;
  if (running && end->fate == WORKER_TIMED_OUT) {
    running->outcome->ns.median = 1e9 * case_timeout(running);
    case_fail(running, CASE_TIMEOUT, "%s", end->reason);
  } else if (running) {
    case_fail(running, CASE_CRASH, "%s", end->reason);
  } else if (rivals) {
    const size_t first = (size_t)(rivals - p->cases), last = plan_group_end(p, first, RIVALS);
    for (size_t i = first; i < last; i++)
      if (!p->cases[i].outcome->finished)
        case_fail(&p->cases[i], CASE_CRASH, "%s while the input was being prepared", end->reason);
  } else {
    die(EXIT_MACHINE, "the worker process could not start: %s", end->reason);
  }
}

int measure_plan(plan *p, results *to) {
  measurement job = {p, to, shared_memory(sizeof(worker_position)), progress_start(p)};
  int interruption = 0;
  while (!interruption && count_unfinished(p, 0, p->count)) {
    job.now->rivals = job.now->running = NULL;
    const worker_end end = supervise(work, tick, &job);
    if (end.fate == WORKER_INTERRUPTED) interruption = end.status;
    if (end.fate == WORKER_CRASHED || end.fate == WORKER_TIMED_OUT) assign_blame(&job, &end);
    if (to) results_save(to, p);
  }
  if (to) results_save(to, p);
  progress_clear(&job.progress);
  shared_memory_free(job.now, sizeof *job.now);
  return interruption;
}

/* One line for each reason, with the sorts that it keeps out. */
static bool tell_unavailable(const plan *p) {
  option_list told = {0};
  for (const bench_case *first = p->cases; first < p->cases + p->count; first++) {
    const char *why = plan_why_unavailable(p, first);
    if (!why || list_has(&told, (uintptr_t)first->name)) continue;
    fputs("radixlab: left out", stderr);
    for (const bench_case *c = first; c < p->cases + p->count; c++) {
      const char *own = plan_why_unavailable(p, c);
      if (!own || strcmp(own, why) != 0 || list_has(&told, (uintptr_t)c->name)) continue;
      fprintf(stderr, "%s %s", c == first ? "" : ",", c->name);
      list_add(&told, (uintptr_t)c->name);
    }
    fprintf(stderr, ": %s\n", why);
  }
  return told.count > 0;
}

static bool tell_cases(const plan *p, case_status status) {
  enum { MOST_TOLD = 10 };
  size_t count = 0;
  for (const bench_case *c = p->cases; c < p->cases + p->count; c++)
    if (c->outcome->status == status && count++ < MOST_TOLD)
      note("%s: %s: %s", status_names[status], case_text(c).text, c->outcome->reason);
  if (count > MOST_TOLD) note("%s: %zu more cases", status_names[status], count - MOST_TOLD);
  return count > 0;
}

int judge_plan(const plan *p, bool chose_sorts, bool chose_sizes) {
  const bool unavailable = tell_unavailable(p), too_large = tell_cases(p, CASE_OOM);
  bool failed = false;
  for (case_status status = CASE_WRONG; status <= CASE_TIMEOUT; status++) failed |= tell_cases(p, status);
  if (failed) return EXIT_WRONG;
  return (unavailable && chose_sorts) || (too_large && chose_sizes) ? EXIT_MACHINE : EXIT_DONE;
}
