#include "streams.h"
#include "machine/supervisor.h"
#include "mix.h"
#include "options.h"
#include <math.h>

enum { MOST_SCRAMBLES = 16 };

/* A short sort may happen to win a race once, but hardly three times. */
static const double SHORT_SORT_NS = 1e7;
enum { MOST_TRIALS = 3 };

/* Waiting for an idle device takes a few microseconds. */
static const double LEFT_RUNNING_NS = 5e4;

typedef enum verdict { KEEPS_TO_STREAM, NOT_ORDERED, LEAVES_WORK } verdict;

bool needs_stream_trials(const bench_case *c) {
  return c->device == RADIXLAB_GPU && c->impl && (c->role == RADIXLAB_ROLE_PLUGIN || is_plugin(c->impl));
}

/* An input that is already in order would hide a sort that ran too early. */
static radixlab_status choose_input(const sampler *s, trial *t) {
  radixlab_status status = trial_examine_input(s, t);
  for (uint64_t i = 0; i < MOST_SCRAMBLES && !status && t->input.misplaced == NOWHERE; i++) {
    t->scramble = mix64(i) | 1;
    status = trial_examine_input(s, t);
  }
  return status;
}

static radixlab_status try_stream(const sampler *s, const trial *t, double sort_ns, verdict *found) {
  *found = NOT_ORDERED;
  for (int i = 0; i < (sort_ns < SHORT_SORT_NS ? MOST_TRIALS : 1); i++) {
    sample result;
    worker_deadline(case_timeout(s->c) + 1e-6 * (double)t->pause_us);
    const radixlab_status status = run_trial(s, t, &result);
    if (status || result.fault[0]) return status;
  }
  /* The host too can be held up once, so work counts as left running only if it is there every time. */
  double leftover_ns = INFINITY;
  for (int i = 0; i < MOST_TRIALS && leftover_ns > LEFT_RUNNING_NS; i++) {
    worker_deadline(case_timeout(s->c));
    const radixlab_status status = time_leftover_work(s, t, &leftover_ns);
    if (status) return status;
  }
  *found = leftover_ns > LEFT_RUNNING_NS ? LEAVES_WORK : KEEPS_TO_STREAM;
  return RADIXLAB_OK;
}

radixlab_status find_stream_use(sampler *s, double sort_ns, sample *last) {
  /* Long enough for a sort that starts early to be over before its input is written. */
  trial t = {.pause_us = 1000 + (size_t)(2e-3 * sort_ns)};
  radixlab_status status = choose_input(s, &t);
  verdict found = NOT_ORDERED;
  for (s->streams = USES_JOB_STREAM; s->streams < USES_ANY_STREAM && !status; s->streams++) {
    status = try_stream(s, &t, sort_ns, &found);
    if (!status && found == KEEPS_TO_STREAM) return RADIXLAB_OK;
  }
  if (!status) status = run_trial(s, &t, last);
  if (status || last->fault[0] || s->c->scope != SCOPE_DEVICE) return status;
  return radixlab_fail(RADIXLAB_UNSUPPORTED,
                       "it %s a stream of its own, where events on job->stream cannot time it: fork it from "
                       "job->stream and join it again, or use --scope call",
                       found == LEAVES_WORK ? "leaves work running on" : "sorts on");
}
