#include "table.h"
#include "measure/workspace.h"
#include "messages.h"
#include "plan/text.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct widths {
  int types, source, rival;
} widths;

static void widen(int *width, const char *text) {
  if ((int)strlen(text) > *width) *width = (int)strlen(text);
}

static widths print_heading(const plan *p, const char *rest) {
  widths w = {5, 4, 4};
  for (const bench_case *c = p->cases; c < p->cases + p->count; c++) {
    widen(&w.types, types_text(c).text);
    widen(&w.source, case_source_name(c));
    widen(&w.rival, rival_text(c).text);
  }
  printf("%-*s  %-*s  %10s  %-8s  %-*s  %s\n", w.types, "types", w.source, "keys", "n", "scope", w.rival,
         "impl", rest);
  return w;
}

static void print_case(const widths *w, const bench_case *c) {
  printf("%-*s  %-*s  %10s  %-8s  %-*s  ", w->types, types_text(c).text, w->source, case_source_name(c),
         count_text(c->n).text, scope_names[c->scope], w->rival, rival_text(c).text);
}

/* The faster CUB's time over this case's; 0 unless both ran. */
static double speed_up(const plan *p, size_t index) {
  const bench_case *c = &p->cases[index];
  return case_has_time(c) ? faster_cub_ns(p->cases, p->count, index) / c->outcome->ns.median : 0;
}

static void print_outcome(const plan *p, size_t index) {
  const bench_case *c = &p->cases[index];
  const outcome *out = c->outcome;
  if (out->status != CASE_OK) {
    printf("%s: %s\n", status_names[out->status], out->reason);
    return;
  }
  const estimate ns = out->ns;
  printf("%9s  %5.1f%%  %9.1f", time_text(ns.median).text,
         100 * fmax(ns.high - ns.median, ns.median - ns.low) / ns.median, 1e3 * (double)c->n / ns.median);
  if (speed_up(p, index) > 0) printf("  %5.2fx", speed_up(p, index));
  puts(out->throttled ? "  throttled" : "");
}

/* Whether b is the same sort as a, on the same types and in the same scope. */
static bool same_contest(const bench_case *a, const bench_case *b) {
  return a->name == b->name && a->key_type == b->key_type && a->record_bytes == b->record_bytes &&
         a->value_type == b->value_type && a->order == b->order && a->scope == b->scope;
}

static bool in_digest(const plan *p, size_t index) {
  const bench_case *c = &p->cases[index];
  if (!case_has_time(c) || c->value_type || c->order ||
      (c->device == RADIXLAB_GPU && c->scope != SCOPE_DEVICE))
    return false;
  if (!c->input && strcmp(c->dist->name, "uniform") != 0) return false;
  const size_t end = plan_group_end(p, index, SAME_SOURCE);
  for (const bench_case *other = c + 1; other < p->cases + end; other++)
    if (other->n > c->n && same_contest(c, other) && case_has_time(other)) return false;
  return true;
}

/* Sums up one sort's speed-ups over all distributions and sizes, and marks those cases as told. */
static void print_standing(const plan *p, size_t first, bool *told) {
  const bench_case *c = &p->cases[first];
  size_t count = 0, worst = first;
  double log_sum = 0;
  for (size_t i = first; i < p->count; i++) {
    if (!same_contest(c, &p->cases[i]) || p->cases[i].block != c->block || speed_up(p, i) == 0) continue;
    told[i] = true;
    count++;
    log_sum += log(speed_up(p, i));
    if (speed_up(p, i) < speed_up(p, worst)) worst = i;
  }
  if (count < 2) return;
  printf("%s over CUB, %s, %s: geometric mean %.2fx of %zu cases, least %.2fx (%s %s)\n", rival_text(c).text,
         types_text(c).text, scope_names[c->scope], exp(log_sum / (double)count), count, speed_up(p, worst),
         case_source_name(&p->cases[worst]), count_text(p->cases[worst].n).text);
}

static void print_standings(const plan *p) {
  bool *told = or_die(calloc(p->count + 1, sizeof *told));
  for (size_t i = 0; i < p->count; i++)
    if (!told[i] && strncmp(p->cases[i].name, "cub", 3) != 0 && speed_up(p, i) > 0)
      print_standing(p, i, told);
  free(told);
}

static void print_counts(const plan *p) {
  size_t counts[CASE_STATUSES] = {0}, throttled = 0;
  for (const bench_case *c = p->cases; c < p->cases + p->count; c++) {
    counts[c->outcome->status]++;
    throttled += case_has_time(c) && c->outcome->throttled;
  }
  printf("%zu case%s: %zu ok", p->count, p->count == 1 ? "" : "s", counts[CASE_OK]);
  if (throttled) printf(" (%zu while the GPU throttled)", throttled);
  for (case_status status = CASE_OK + 1; status < CASE_STATUSES; status++)
    if (counts[status]) printf(", %zu %s", counts[status], status_names[status]);
  putchar('\n');
}

void print_results(const plan *p, bool digest) {
  bool against_cub = false;
  for (size_t i = 0; i < p->count && !against_cub; i++) against_cub = speed_up(p, i) > 0;
  if (digest) puts("Each sort at its largest size; summary.csv has every case.\n");
  const widths w =
      print_heading(p, against_cub ? "   median     +/-    Mkeys/s  vs CUB" : "   median     +/-    Mkeys/s");
  for (size_t i = 0; i < p->count; i++) {
    if (digest && !in_digest(p, i)) continue;
    print_case(&w, &p->cases[i]);
    print_outcome(p, i);
  }
  putchar('\n');
  if (!digest) print_standings(p);
  print_counts(p);
}

void print_dry_run(const plan *p) {
  const widths w = print_heading(p, "host memory  GPU memory");
  workspace room = {.machine = p->machine};
  size_t most[2] = {0};
  for (size_t i = 0; i < p->count; i++) {
    const bench_case *c = &p->cases[i];
    size_t scratch = 0;
    if (!c->outcome->finished && case_scratch_bytes(c, &scratch)) scratch = 0;
    const memory_need need = need_of(c, p->machine, scratch);
    const size_t host = need_total(&need, RADIXLAB_CPU), gpu = need_total(&need, RADIXLAB_GPU);
    print_case(&w, c);
    printf("%11s  %10s", bytes_text(host).text, gpu ? bytes_text(gpu).text : "-");
    if (c->outcome->finished)
      printf("  %s: %s", status_names[c->outcome->status], c->outcome->reason);
    else if (workspace_admit(&room, &need))
      printf("  oom: %s", radixlab_last_error());
    putchar('\n');
    if (host > most[RADIXLAB_CPU]) most[RADIXLAB_CPU] = host;
    if (gpu > most[RADIXLAB_GPU]) most[RADIXLAB_GPU] = gpu;
  }
  printf("\n%zu case%s; the largest needs %s of host memory", p->count, p->count == 1 ? "" : "s",
         bytes_text(most[RADIXLAB_CPU]).text);
  if (most[RADIXLAB_GPU]) printf(" and %s of GPU memory", bytes_text(most[RADIXLAB_GPU]).text);
  putchar('\n');
}
