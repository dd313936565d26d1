#include "text.h"
#include <stdarg.h>
#include <stdio.h>

phrase phrase_of(const char *format, ...) {
  phrase p;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(p.text, sizeof p.text, format, arguments);
  va_end(arguments);
  return p;
}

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
