#include "tuning.h"
#include "results/winners.h"
#include "text.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A block size this near the leader is in the final, and so is the runner-up. */
static const double FINAL_MARGIN = 1.05;

typedef struct span {
  const bench_case *first, *end;
} span;

static double median_of(const bench_case *c) { return c->outcome->ns.median; }

/* The fastest timed case that is in the final, or that is not; null if there is none. */
static const bench_case *fastest(const plan *p, span rivals, const bool *finalist, bool in_final) {
  const bench_case *best = NULL;
  for (const bench_case *c = rivals.first; c < rivals.end; c++)
    if (case_has_time(c) && finalist[c - p->cases] == in_final && (!best || median_of(c) < median_of(best)))
      best = c;
  return best;
}

static span rivals_at(const plan *p, const bench_case *first) {
  return (span){first, p->cases + plan_group_end(p, (size_t)(first - p->cases), RIVALS)};
}

static bool ties_with(const bench_case *c, const bench_case *best) {
  return c != best && case_has_time(c) && c->outcome->ns.low <= best->outcome->ns.high;
}

static void choose_finalists(const plan *p, span rivals, bool *finalist) {
  const bench_case *leader = fastest(p, rivals, finalist, false);
  if (!leader) return;
  finalist[leader - p->cases] = true;
  const bench_case *second = fastest(p, rivals, finalist, false);
  for (const bench_case *c = rivals.first; c < rivals.end; c++)
    if (c == second || ties_with(c, leader) ||
        (case_has_time(c) && median_of(c) <= FINAL_MARGIN * median_of(leader)))
      finalist[c - p->cases] = true;
}

void reopen_finalists(plan *p, sampling again, bool *finalist) {
  for (const bench_case *c = p->cases; c < p->cases + p->count; c = rivals_at(p, c).end)
    choose_finalists(p, rivals_at(p, c), finalist);
  for (size_t i = 0; i < p->count; i++) {
    if (!finalist[i]) continue;
    p->cases[i].sampling = again;
    p->cases[i].outcome->finished = false;
  }
}

static phrase list_ties(span rivals, const bench_case *best) {
  phrase ties = {""};
  for (const bench_case *c = rivals.first; c < rivals.end; c++) {
    const size_t used = strlen(ties.text);
    if (ties_with(c, best))
      snprintf(ties.text + used, sizeof ties.text - used, "%s%d", used ? " " : "", c->block);
  }
  return ties;
}

static word percent_text(double share) {
  word w = {"-"};
  if (share > 0) snprintf(w.text, sizeof w.text, "%.0f%%", 100 * share);
  return w;
}

static word number_text(int number) {
  word w = {"-"};
  if (number > 0) snprintf(w.text, sizeof w.text, "%d", number);
  return w;
}

/* Which of a multiprocessor's resources is nearest to running out. */
static const char *limit_of(const gpu_facts *gpu, const bench_case *c) {
  enum { RESERVED_SHARED = 1024 }; /* the system's part of each block */
  const radixlab_shape *shape = &c->outcome->shape;
  if (!shape->resident_blocks || !gpu->sm_threads) return "-";
  if ((shape->resident_blocks + 1) * c->block > gpu->sm_threads) return "threads";
  if (shape->resident_blocks >= gpu->sm_blocks) return "block count";
  if ((size_t)(shape->resident_blocks + 1) * (shape->shared_bytes + RESERVED_SHARED) > gpu->sm_shared_bytes)
    return "shared memory";
  return shape->registers ? "registers" : "-";
}

static const bench_case *with_block(span rivals, int block) {
  for (const bench_case *c = rivals.first; c < rivals.end; c++)
    if (c->block == block && case_has_time(c)) return c;
  return NULL;
}

/* Twice the warps can at best hide twice the waiting. Returns whether that accounts for the whole gap. */
static bool explain_occupancy(const gpu_facts *gpu, const bench_case *fast, const bench_case *slow) {
  const double more = fast->outcome->shape.occupancy, less = slow->outcome->shape.occupancy;
  if (more <= 0 || less <= 0) return false;
  if (more < 1.1 * less) {
    printf("Occupancy is not the cause: %s against %s.\n", percent_text(more).text, percent_text(less).text);
    return false;
  }
  printf("With %d threads a block, the limit on %s leaves a multiprocessor %s full, against %s:\n"
         "fewer warps can run while others wait for memory. That can cost up to %.2fx.\n",
         slow->block, limit_of(gpu, slow), percent_text(less).text, percent_text(more).text, more / less);
  return more / less >= median_of(slow) / median_of(fast);
}

/* Compares the narrowest block with 256, the usual choice. */
static void explain(const plan *p, span rivals, const bench_case *best) {
  const bench_case *narrow = rivals.first, *usual = with_block(rivals, 256);
  if (!usual || usual == narrow) usual = best;
  if (usual == narrow || !case_has_time(narrow)) return;
  const bench_case *fast = median_of(usual) <= median_of(narrow) ? usual : narrow,
                   *slow = fast == usual ? narrow : usual;
  printf("%d or %d? ", narrow->block, usual->block);
  if (ties_with(slow, fast)) {
    puts("They tie.");
    return;
  }
  printf("%d: it is %.2fx as fast.\n", fast->block, median_of(slow) / median_of(fast));
  if (explain_occupancy(&p->machine->gpu, fast, slow)) return;
  /* What follows holds for radixlab's own tiled kernels, and not for a kernel of which nothing is known. */
  if (is_plugin(best->impl) || fast->outcome->shape.occupancy <= 0) return;
  puts(fast == usual
           ? "In a tiled sort, a narrow block takes fewer keys at once: it scans its counters more often,\n"
             "and writes in shorter runs."
           : "In a tiled sort, a wide block holds more warps at each barrier, and gives the\n"
             "multiprocessors fewer blocks to share out.");
}

/* What tells one set of rivals from another, besides the size. */
static phrase job_text(const bench_case *c) {
  return phrase_of("%s%s", cell_text(c, CELL_TYPES).text, axes[AXIS_SEGMENTS].label(c).text);
}

/* A shape has 0 for whatever the sort does not report. A kernel that has registers may truly use no shared
 * memory. */
static void print_shape(const gpu_facts *gpu, const bench_case *c) {
  const radixlab_shape *shape = &c->outcome->shape;
  printf("  %9s  %9s  %9s  %9s  %s", percent_text(shape->occupancy).text,
         number_text(shape->resident_blocks).text, number_text(shape->registers).text,
         shape->registers || shape->shared_bytes ? bytes_text(shape->shared_bytes).text : "-",
         limit_of(gpu, c));
}

static void print_details(const plan *p, span rivals, const bench_case *best) {
  const radixlab_shape *shape = &best->outcome->shape;
  const bool described =
      shape->occupancy > 0 || shape->resident_blocks || shape->registers || shape->shared_bytes;
  printf("\n%s keys, %s:\n", job_text(best).text, count_text(best->n).text);
  printf("  block     median  over best%s\n",
         described ? "  occupancy  blocks/SM  registers     shared  limited by" : "");
  for (const bench_case *c = rivals.first; c < rivals.end; c++) {
    printf("  %5d  ", c->block);
    if (!case_has_time(c)) {
      printf("%s: %s\n", status_names[c->outcome->status], c->outcome->reason);
      continue;
    }
    printf("%9s  %8.2fx", time_text(median_of(c)).text, median_of(c) / median_of(best));
    if (described) print_shape(&p->machine->gpu, c);
    putchar('\n');
  }
  explain(p, rivals, best);
}

/* A cell of the heat map: the case's time over the winner's, shaded on a terminal. */
static void print_cell(const bench_case *c, const bench_case *best) {
  static const struct {
    double below;
    int colour; /* of 256, from pale yellow to red */
  } shades[] = {{1.02, 230}, {1.1, 229}, {1.3, 222}, {2, 215}, {INFINITY, 203}};
  if (!case_has_time(c)) {
    printf(" %6s", "-");
    return;
  }
  const double ratio = median_of(c) / median_of(best);
  size_t shade = 0;
  while (ratio >= shades[shade].below) shade++;
  if (isatty(STDOUT_FILENO) && !getenv("NO_COLOR"))
    printf("\033[38;5;16;48;5;%dm %6.2f\033[m", shades[shade].colour, ratio);
  else
    printf(" %6.2f", ratio);
}

static void announce_winner(span rivals, const bench_case *best, int width, FILE *winners) {
  printf("%-*s  %10s ", width, job_text(rivals.first).text, count_text(rivals.first->n).text);
  if (!best) {
    printf(" %s: %s\n", status_names[rivals.first->outcome->status], rivals.first->outcome->reason);
    return;
  }
  for (const bench_case *c = rivals.first; c < rivals.end; c++) print_cell(c, best);
  const phrase ties = list_ties(rivals, best);
  printf("  %6d  %9s  %9s  %s\n", best->block, time_text(median_of(best)).text,
         percent_text(best->outcome->shape.occupancy).text, *ties.text ? ties.text : "-");
  if (winners) winners_put(winners, best, ties.text);
}

void announce_winners(const plan *p, const bool *finalist, FILE *winners) {
  const bench_case *end = p->cases + p->count;
  if (winners) winners_put_header(winners);
  int width = 7;
  for (const bench_case *c = p->cases; c < end; c++)
    width = (int)fmax(width, (double)strlen(job_text(c).text));
  printf("Each block size's time over the winner's:\n\n%-*s  %10s ", width, "types", "n");
  for (const bench_case *c = p->cases; c < rivals_at(p, p->cases).end; c++) printf(" %6d", c->block);
  puts("  winner     median  occupancy  ties");
  for (const bench_case *c = p->cases; c < end; c = rivals_at(p, c).end)
    announce_winner(rivals_at(p, c), fastest(p, rivals_at(p, c), finalist, true), width, winners);

  /* The largest size of each type shows the causes best. */
  for (const bench_case *c = p->cases; c < end; c = rivals_at(p, c).end) {
    const bench_case *best = fastest(p, rivals_at(p, c), finalist, true);
    if (best && c->n == layout_keys(c->segments, end[-1].n)) print_details(p, rivals_at(p, c), best);
  }
}
