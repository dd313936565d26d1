#include "progress.h"
#include "machine/host.h"
#include "text.h"
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* A guess at a case's seconds. Only the proportions matter: the pace so far sets the scale. */
static double effort_of(const bench_case *c) {
  const sampling *rule = &c->sampling;
  const double bytes = (double)(c->n * (c->key_bytes + radixlab_value_bytes(c->value_type)));
  const double a_sample = 1e-4 + bytes / (c->device == RADIXLAB_GPU ? 5e10 : 3e8 * sqrt(c->threads));
  return fmax(rule->least * fmin(a_sample, rule->sort_cap), fmin(rule->most * a_sample, rule->time_cap));
}

static double effort_left(const plan *p, size_t *finished) {
  double effort = 0;
  *finished = 0;
  for (const bench_case *c = p->cases; c < p->cases + p->count; c++) {
    if (c->outcome->finished)
      ++*finished;
    else
      effort += effort_of(c);
  }
  return effort;
}

progress progress_start(const plan *p) {
  size_t finished = 0;
  return (progress){isatty(STDERR_FILENO), now_ns(), effort_left(p, &finished)};
}

void progress_show(const progress *line, const plan *p, const bench_case *current) {
  if (!line->visible || !current) return;
  enum { PRIOR_SECONDS = 2 }; /* steadies the pace until there is one to go by */
  size_t finished = 0;
  const double left = effort_left(p, &finished), elapsed = (now_ns() - line->started_ns) / 1e9;
  const long seconds =
      lround(left * (elapsed + PRIOR_SECONDS) / (line->effort_at_start - left + PRIOR_SECONDS));

  char text[256];
  snprintf(text, sizeof text, "%zu/%zu cases, about %ld:%02ld left: %.40s %.100s %s", finished, p->count,
           seconds / 60, seconds % 60, cell_text(current, CELL_TYPES).text,
           cell_text(current, CELL_KEYS).text, count_text(current->n).text);
  struct winsize window = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, text);
}

void progress_clear(const progress *line) {
  if (line->visible) fputs("\r\033[K", stderr);
}
