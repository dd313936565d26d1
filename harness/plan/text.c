#include "text.h"
#include <stdio.h>

word count_text(size_t count) {
  word w;
  if (count >= 1024 && (count & (count - 1)) == 0)
    snprintf(w.text, sizeof w.text, "2^%d", __builtin_ctzl(count));
  else
    snprintf(w.text, sizeof w.text, "%zu", count);
  return w;
}

/* Three significant digits, in the largest unit that leaves at least 1. */
static word scaled(double value, double step, const char *const *units) {
  for (; value >= step && units[1]; units++) value /= step;
  word w;
  snprintf(w.text, sizeof w.text, "%.*f %s", value < 10 ? 2 : value < 100 ? 1 : 0, value, *units);
  return w;
}

word bytes_text(size_t bytes) {
  return scaled((double)bytes / 1024, 1024, (const char *const[]){"KiB", "MiB", "GiB", "TiB", "PiB", NULL});
}

word time_text(double ns) { return scaled(ns, 1000, (const char *const[]){"ns", "us", "ms", "s", NULL}); }

word types_text(const bench_case *c) {
  word w;
  snprintf(w.text, sizeof w.text, "%s%s%s%s", case_key_name(c), c->value_type ? "+" : "",
           c->value_type ? radixlab_value_name(c->value_type) : "", c->order ? " desc" : "");
  return w;
}

phrase rival_text(const bench_case *c) {
  phrase p;
  if (c->block)
    snprintf(p.text, sizeof p.text, "%s (block %d)", c->name, c->block);
  else if (c->impl && c->impl->features & RADIXLAB_THREADS)
    snprintf(p.text, sizeof p.text, "%s (%d thread%s)", c->name, c->threads, c->threads == 1 ? "" : "s");
  else
    snprintf(p.text, sizeof p.text, "%s", c->name);
  return p;
}

phrase case_text(const bench_case *c) {
  phrase p;
  snprintf(p.text, sizeof p.text, "%.100s, %s %.200s %s, %s", rival_text(c).text, types_text(c).text,
           case_source_name(c), count_text(c->n).text, scope_names[c->scope]);
  return p;
}
