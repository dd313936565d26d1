#include "table.h"
#include "measure/workspace.h"
#include "messages.h"
#include "text.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct widths {
  int of[CELLS]; /* negative for text that is set flush left */
} widths;

static widths print_heading(const plan *p, const char *rest) {
  static const char *const titles[CELLS] = {"types", "keys", "n", "scope", "impl"};
  widths w = {{5, 4, 10, 8, 4}};
  for (cell k = 0; k < CELLS; k++) {
    for (const bench_case *c = p->cases; c < p->cases + p->count; c++)
      w.of[k] = (int)fmax(w.of[k], (double)strlen(cell_text(c, k).text));
    if (k != CELL_N) w.of[k] = -w.of[k];
    printf("%*s  ", w.of[k], titles[k]);
  }
  puts(rest);
  return w;
}

static void print_case(const widths *w, const bench_case *c) {
  for (cell k = 0; k < CELLS; k++) printf("%*s  ", w->of[k], cell_text(c, k).text);
}

static bool is_cub(const bench_case *c) {
  return c->role == RADIXLAB_ROLE_PEER && c->impl && c->impl->version &&
         strncmp(c->impl->version, "CUB ", 4) == 0;
}

/* The time of the fastest CUB sort among the case's rivals, over the case's own; 0 unless both ran. */
static double speed_up(const plan *p, size_t index) {
  const bench_case *c = &p->cases[index];
  if (!case_has_time(c)) return 0;
  while (index > 0 && case_compare(&p->cases[index - 1], c, RIVALS) == 0) index--;
  double fastest = INFINITY;
  for (const size_t end = plan_group_end(p, index, RIVALS); index < end; index++) {
    const bench_case *rival = &p->cases[index];
    if (is_cub(rival) && case_has_time(rival)) fastest = fmin(fastest, rival->outcome->ns.median);
  }
  return isinf(fastest) ? 0 : fastest / c->outcome->ns.median;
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
         100 * fmax(ns.high - ns.median, ns.median - ns.low) / ns.median,
         1e3 * (double)layout_sorted_keys(c->segments, c->n) / ns.median);
  if (speed_up(p, index) > 0) printf("  %5.2fx", speed_up(p, index));
  const bool ties_can_differ = c->value_type || c->end_bit != RADIXLAB_ALL_BITS;
  if (ties_can_differ && case_has_feature(c, RADIXLAB_UNSTABLE)) fputs("  unstable", stdout);
  if (case_is_unsorted(c)) fputs("  unsorted", stdout);
  if (case_sorts_to_select(c)) fputs("  full sort", stdout);
  puts(out->throttled ? "  throttled" : "");
}

/* Whether b is the same sort as a, on the same types and in the same scope, and on segments if a is. */
static bool same_series(const bench_case *a, const bench_case *b) {
  return a->op == b->op && a->options == b->options && a->name == b->name && a->key_name == b->key_name &&
         a->value_type == b->value_type && a->order == b->order && a->scope == b->scope &&
         !a->segments == !b->segments;
}

static bool in_digest(const plan *p, size_t index) {
  const bench_case *c = &p->cases[index];
  if (!case_has_time(c) || c->value_type || c->order || c->segments || c->options || c->k ||
      (c->device == RADIXLAB_GPU && c->scope != SCOPE_DEVICE))
    return false;
  if (!c->input && strcmp(c->dist->name, "uniform") != 0) return false;
  const size_t end = plan_group_end(p, index, SAME_SOURCE);
  for (const bench_case *other = c + 1; other < p->cases + end; other++)
    if (other->n > c->n && same_series(c, other) && case_has_time(other)) return false;
  return true;
}

/* A sort can win by a wide margin on these without sorting, so they get a mean of their own. */
static bool is_presorted(const bench_case *c) {
  static const char *const names[] = {"sorted", "reversed", "equal"};
  for (size_t i = 0; c->dist && i < sizeof names / sizeof *names; i++)
    if (strcmp(c->dist->name, names[i]) == 0) return true;
  return false;
}

/* Sums up one sort's speed-ups over all distributions and sizes, and marks those cases as told. */
static void print_mean(const plan *p, size_t first, bool *told) {
  const bench_case *c = &p->cases[first], *worst = c;
  size_t count = 0;
  double log_sum = 0, least = INFINITY;
  for (size_t i = first; i < p->count; i++) {
    const bench_case *other = &p->cases[i];
    if (!same_series(c, other) || other->block != c->block || is_presorted(other) != is_presorted(c))
      continue;
    const double ratio = speed_up(p, i);
    if (ratio == 0) continue;
    told[i] = true;
    count++;
    log_sum += log(ratio);
    if (ratio < least) least = ratio, worst = other;
  }
  if (count < 2) return;
  printf("%s over CUB, %s%s%s%s, %s%s%s%s: ", cell_text(c, CELL_IMPL).text, c->key_name,
         axes[AXIS_VALUES].label(c).text, axes[AXIS_ORDER].label(c).text, axes[AXIS_OPTIONS].label(c).text,
         scope_names[c->scope], c->segments ? ", segments" : "", c->k ? ", select" : "",
         is_presorted(c) ? ", inputs in order or constant" : "");
  printf("geometric mean %.2fx of %zu cases, least %.2fx (%s%s%s %s)\n", exp(log_sum / (double)count), count,
         least, cell_text(worst, CELL_KEYS).text, axes[AXIS_BITS].label(worst).text,
         axes[AXIS_K].label(worst).text, count_text(worst->n).text);
}

static void print_means(const plan *p) {
  bool *told = or_die(calloc(p->count + 1, sizeof *told));
  for (size_t i = 0; i < p->count; i++)
    if (!told[i] && !is_cub(&p->cases[i]) && speed_up(p, i) > 0) print_mean(p, i, told);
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

static void print_time_spent(const plan *p) {
  double preparing = 0, sampling[2] = {0};
  for (const bench_case *c = p->cases; c < p->cases + p->count; c++) {
    preparing += c->outcome->preparing_ns / 1e9;
    sampling[c->device] += c->outcome->sampling_ns / 1e9;
  }
  printf("Time spent: %.0f s making inputs, %.0f s in GPU cases and %.0f s in CPU cases\n", preparing,
         sampling[RADIXLAB_GPU], sampling[RADIXLAB_CPU]);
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
  (digest ? print_time_spent : print_means)(p);
  print_counts(p);
}

void print_dry_run(const plan *p) {
  const widths w = print_heading(p, "host memory  GPU memory");
  workspace room = {.machine = p->machine};
  size_t most[2] = {0};
  for (size_t i = 0; i < p->count; i++) {
    const bench_case *c = &p->cases[i];
    memory_need need = need_of(c, p->machine);
    const bool quick_to_size = !layout_has_offsets(c->segments) || !workspace_admit(&room, &need);
    if (!c->outcome->finished && quick_to_size && !size_up_case(c, p->seed)) need = need_of(c, p->machine);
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
