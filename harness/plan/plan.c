/* What is done to a plan's cases as a whole. sweep.c makes them. */
#include "plan.h"
#include "machine/supervisor.h"
#include "messages.h"
#include <math.h>
#include <stdlib.h>

static int by_case(const void *a, const void *b) { return case_compare(a, b, SAME_CASE); }

static void allow_the_more(sampling *kept, const sampling *other) {
  if (other->least > kept->least) kept->least = other->least;
  if (other->most > kept->most) kept->most = other->most;
  kept->time_cap = fmax(kept->time_cap, other->time_cap);
  kept->sort_cap = fmax(kept->sort_cap, other->sort_cap);
}

void plan_order(plan *p) {
  if (!p->count) return;
  qsort(p->cases, p->count, sizeof *p->cases, by_case);
  size_t kept = 1;
  for (size_t i = 1; i < p->count; i++) {
    if (by_case(&p->cases[kept - 1], &p->cases[i]) == 0)
      allow_the_more(&p->cases[kept - 1].sampling, &p->cases[i].sampling);
    else
      p->cases[kept++] = p->cases[i];
  }
  p->count = kept;
}

size_t plan_group_end(const plan *p, size_t first, likeness level) {
  size_t end = first + 1;
  while (end < p->count && case_compare(&p->cases[first], &p->cases[end], level) == 0) end++;
  return end;
}

/* Inputs come in rising sizes, so they are dealt to shards 1..N and then N..1. That way no shard always gets
 * the larger one. */
void plan_shard(plan *p, size_t index, size_t shards) {
  size_t kept = 0;
  for (size_t first = 0, input = 0; first < p->count; input++) {
    const size_t end = plan_group_end(p, first, SAME_KEYS), place = input % shards;
    const bool mine = (input / shards % 2 ? shards - place : place + 1) == index;
    for (; first < end; first++)
      if (mine) p->cases[kept++] = p->cases[first];
  }
  p->count = kept;
}

const char *plan_why_unavailable(const plan *p, const bench_case *c) {
  return c->op->why_unavailable(c, p->machine);
}

bool plan_is_all_unavailable(const plan *p) {
  for (size_t i = 0; i < p->count; i++)
    if (!plan_why_unavailable(p, &p->cases[i])) return false;
  return p->count > 0;
}

void plan_trim_unavailable(plan *p) {
  option_list told = {0};
  size_t kept = 0;
  for (size_t i = 0; i < p->count; i++) {
    const bench_case *c = &p->cases[i];
    if (plan_why_unavailable(p, c)) {
      if (list_has(&told, (uintptr_t)c->name)) continue;
      list_add(&told, (uintptr_t)c->name);
    }
    p->cases[kept++] = *c;
  }
  p->count = kept;
}

static bool is_mismatched(const bench_case *c) {
  if (!c->impl || !c->impl->sort) return false;
  if (!c->k && case_has_feature(c, RADIXLAB_ONLY_SELECTS)) return true;
  if (layout_has_ends(c->segments)) return !case_has_feature(c, RADIXLAB_SEGMENT_ENDS);
  if (!c->segments) return case_has_feature(c, RADIXLAB_ONLY_SEGMENTS);
  return !case_has_feature(c, kind_of_layout(c->segments) == LAYOUT_CAPACITY ? RADIXLAB_COUNT_AT
                                                                             : RADIXLAB_SEGMENTS);
}

void plan_trim_mismatched(plan *p) {
  size_t kept = 0;
  for (size_t i = 0; i < p->count; i++)
    if (!is_mismatched(&p->cases[i])) p->cases[kept++] = p->cases[i];
  p->count = kept;
}

static size_t outcome_bytes(const bench_case *c) {
  return sizeof(outcome) + c->sampling.most * sizeof(double);
}

static void screen(const plan *p, const bench_case *c) {
  const char *why = plan_why_unavailable(p, c);
  if (why)
    case_fail(c, CASE_SKIPPED, "unavailable: %s", why);
  else if (c->op->supports && c->op->supports(c))
    case_fail(c, CASE_UNSUPPORTED, "%s", radixlab_last_error());
}

void plan_open(plan *p) {
  for (size_t i = 0; i < p->count; i++) p->outcome_bytes += outcome_bytes(&p->cases[i]);
  char *at = p->outcomes = shared_memory(p->outcome_bytes);
  for (bench_case *c = p->cases; c < p->cases + p->count; c++) {
    c->outcome = (outcome *)at;
    at += outcome_bytes(c);
    screen(p, c);
  }
}

void plan_free(plan *p) {
  if (p->outcomes) shared_memory_free(p->outcomes, p->outcome_bytes);
  free(p->cases);
  free(p->winners);
  *p = (plan){0};
}
