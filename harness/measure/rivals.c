#include "rivals.h"
#include "machine/clocks.h"
#include "machine/device.h"
#include "machine/host.h"
#include "machine/supervisor.h"
#include "messages.h"
#include "mix.h"
#include "plan/axes.h"
#include "streams.h"
#include <math.h>
#include <stdlib.h>

/* Fewer samples than this are too often alike by chance for their interval to end a case. */
enum { SAMPLES_TO_TRUST = 10 };

/* More than any sort's fixed cost, so any time above it is taken to grow with the count. */
static const double FIXED_COST_NS = 5e6;
/* Without this limit on a prediction, a short delay in a tiny case would rule out every large one. */
static const double MOST_SCALING = 1024;

/* In a CPU sort this long, cold code and new threads are lost in the noise, so its first run counts. */
static const double NEEDS_NO_WARM_UP_NS = 1e8;

typedef struct rival {
  const bench_case *c;
  stream_use streams;
  bool streams_known, warm;
  double spent_ns;
  finding input;
} rival;

typedef struct rival_group {
  workspace *w;
  worker_position *now;
  const bench_case *cases; /* the whole plan's */
  rival *rivals;
  size_t count;
  uint64_t random;
} rival_group;

static void enter(const rival_group *group, const bench_case *c) {
  group->now->running = c;
  worker_deadline(c ? case_timeout(c) : 0);
}

static void fail_with(const bench_case *c, radixlab_status status) {
  const case_status as = status == RADIXLAB_NO_MEMORY     ? CASE_OOM
                         : status == RADIXLAB_UNSUPPORTED ? CASE_UNSUPPORTED
                         : status == RADIXLAB_UNAVAILABLE ? CASE_SKIPPED
                                                          : CASE_CRASH;
  case_fail(c, as, "%s", radixlab_last_error());
}

static void leave_if_poisoned(const bench_case *c) {
  if (device_poisoned(c->device)) worker_exit(WORKER_SPENT);
}

static bool same_but_for_size(const bench_case *a, const bench_case *b) {
  bench_case resized = *a;
  resized.n = b->n;
  return case_compare(&resized, b, SAME_CASE) == 0;
}

/* A low estimate of one sort's time, from the nearest smaller size that has run; 0 if there is none. */
static double predicted_ns(const bench_case *cases, const bench_case *c) {
  for (size_t i = (size_t)(c - cases); i-- > 0 && case_compare(&cases[i], c, SAME_SOURCE) == 0;) {
    const double ns = cases[i].outcome->ns.median;
    if (ns > 0 && cases[i].n && same_but_for_size(&cases[i], c))
      return fmax(0, ns - FIXED_COST_NS) * fmin((double)c->n / (double)cases[i].n, MOST_SCALING);
  }
  return 0;
}

static bool skip_if_slow(const bench_case *c, double ns, const char *verb) {
  if (ns <= 1e9 * c->sampling.sort_cap) return false;
  case_fail(c, CASE_SKIPPED, "too slow: one sort %s %s, and --sort-cap is %g s", verb, time_text(ns).text,
            c->sampling.sort_cap);
  return true;
}

/* Adds the case to the rivals and its memory to `need`, or ends it. */
static void admit(rival_group *group, const bench_case *c, memory_need *need) {
  outcome *out = c->outcome;
  out->samples = out->sm_mhz = 0; /* an earlier worker may have begun it */
  out->throttled = false;
  out->shape = (radixlab_shape){.size = sizeof out->shape};

  /* A size that cannot fit is reported as that, however slow it would be. */
  memory_need own = need_of(c, group->w->machine);
  radixlab_status status = workspace_admit(group->w, &own);
  if (!status && skip_if_slow(c, predicted_ns(group->cases, c), "would take about")) return;
  enter(group, c);
  if (!status) status = size_up_case(c, group->w->seed);
  if (!status && c->block) status = c->op->shape(c, &out->shape);
  enter(group, NULL);
  own = need_of(c, group->w->machine);
  if (!status) status = workspace_admit(group->w, &own);
  if (status) {
    fail_with(c, status);
    return;
  }
  need_include(need, &own);
  group->rivals[group->count++] =
      (rival){.c = c,
              .streams = needs_stream_trials(c) ? USES_ANY_STREAM : USES_JOB_STREAM,
              .streams_known = !needs_stream_trials(c)};
}

static bool has_enough(const rival *r) {
  const sampling *rule = &r->c->sampling;
  const outcome *out = r->c->outcome;
  if (out->samples < rule->least) return false;
  if (out->samples >= rule->most || r->spent_ns >= 1e9 * rule->time_cap) return true;
  return out->samples >= SAMPLES_TO_TRUST &&
         estimate_within(estimate_median(out->sample_ns, out->samples), rule->precision);
}

/* Samples of one process agree more closely than two processes do, whose buffers and code lie elsewhere. The
 * interval is never narrower than their usual difference. On a GPU most of it is in the launches. */
static double repeatability_ns(const bench_case *c, double median) {
  return c->device == RADIXLAB_CPU ? 0.02 * median : 0.005 * median + fmin(0.025 * median, 1500);
}

static void finish(const bench_case *c) {
  outcome *out = c->outcome;
  const estimate found = estimate_median(out->sample_ns, out->samples);
  out->ns = estimate_widen(found, repeatability_ns(c, found.median));
  out->status = CASE_OK;
  out->finished = true;
}

static void note_clocks(outcome *out) {
  const clock_reading reading = clocks_read();
  if (!reading.sm_mhz) return;
  if (!out->sm_mhz || reading.sm_mhz < out->sm_mhz) out->sm_mhz = reading.sm_mhz;
  out->throttled |= reading.throttled;
}

static void record(rival *r, double ns, double spent_ns) {
  const bench_case *c = r->c;
  outcome *out = c->outcome;
  const bool counts = r->warm || (c->device == RADIXLAB_CPU && ns >= NEEDS_NO_WARM_UP_NS);
  r->warm = true;
  if (!counts) return;
  if (!out->samples) {
    out->ns.median = ns;
    if (skip_if_slow(c, ns, "took")) return;
  }
  out->sample_ns[out->samples++] = ns;
  r->spent_ns += spent_ns;
  if (c->device == RADIXLAB_GPU) note_clocks(out);
  if (has_enough(r)) finish(c);
}

/* The first run, with the whole device idle around it, has loaded the sort's code. The second says how long
 * it takes. */
static radixlab_status learn_streams(rival *r, sampler *s, sample *t) {
  const double ns = t->ns;
  if (!r->warm) {
    r->warm = true;
    return RADIXLAB_OK;
  }
  r->c->outcome->ns.median = ns;
  if (skip_if_slow(r->c, ns, "took")) return RADIXLAB_OK;
  const radixlab_status status = find_stream_use(s, ns, t);
  r->streams = s->streams;
  r->streams_known = true;
  return status;
}

static void sample_once(const rival_group *group, rival *r) {
  const double start = now_ns();
  sampler s = {.w = group->w, .c = r->c, .streams = r->streams, .fingerprint = r->input.fingerprint};
  sample t;
  enter(group, r->c);
  radixlab_status status = take_sample(&s, &t);
  const bool learning = !r->streams_known;
  if (!status && !t.fault[0] && learning) status = learn_streams(r, &s, &t);
  if (status) {
    fail_with(r->c, status);
    leave_if_poisoned(r->c);
  } else if (t.fault[0]) {
    case_fail(r->c, CASE_WRONG, "%s", t.fault);
  } else if (!learning) {
    record(r, t.ns, now_ns() - start);
  }
  enter(group, NULL);
  r->c->outcome->sampling_ns += now_ns() - start;
}

/* Every unfinished rival gives one sample, in a new order each time, so that drift favours none. */
static void run_round(rival_group *group) {
  for (size_t i = group->count; i > 1; i--) {
    group->random = mix64(group->random);
    const size_t other = group->random % i;
    const rival held = group->rivals[i - 1];
    group->rivals[i - 1] = group->rivals[other];
    group->rivals[other] = held;
  }
  size_t left = 0;
  for (size_t i = 0; i < group->count; i++) {
    if (!group->rivals[i].c->outcome->finished) sample_once(group, &group->rivals[i]);
    if (!group->rivals[i].c->outcome->finished) group->rivals[left++] = group->rivals[i];
  }
  group->count = left;
}

/* Rivals share their input, but those that sort in order to select may each take it in another form. */
static radixlab_status prepare_rivals(const rival_group *group) {
  radixlab_status status = RADIXLAB_OK;
  for (rival *r = group->rivals; r < group->rivals + group->count && !status; r++) {
    if (r == group->rivals || r->c->k)
      status = prepare_samples(group->w, r->c, &r->input);
    else
      r->input = group->rivals->input;
  }
  return status;
}

static void run_rounds(rival_group *group, const memory_need *need) {
  const double start = now_ns();
  radixlab_status status = workspace_reserve(group->w, need);
  if (!status) status = prepare_rivals(group);
  group->rivals[0].c->outcome->preparing_ns = now_ns() - start;
  if (status) {
    for (size_t i = 0; i < group->count; i++) fail_with(group->rivals[i].c, status);
    leave_if_poisoned(group->rivals[0].c);
    return;
  }
  for (const rival *r = group->rivals; r < group->rivals + group->count; r++)
    if (case_has_feature(r->c, RADIXLAB_NO_NANS) && workspace_has_nan(group->w, r->c))
      case_fail(r->c, CASE_UNSUPPORTED, "%s does not sort NaNs, and the keys have some", r->c->name);
  while (group->count) run_round(group);
}

void measure_rivals(workspace *w, worker_position *now, const bench_case *cases, size_t first, size_t end) {
  rival_group group = {.w = w, .now = now, .cases = cases, .random = w->seed + first};
  group.rivals = or_die(calloc(end - first, sizeof *group.rivals));
  now->rivals = &cases[first];
  memory_need need = {0};
  for (const bench_case *c = cases + first; c < cases + end; c++)
    if (!c->outcome->finished) admit(&group, c, &need);
  if (group.count) run_rounds(&group, &need);
  free(group.rivals);
}
