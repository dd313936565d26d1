#include "case.h"
#include <stdarg.h>
#include <stdio.h>

const char *const scope_names[] = {"device", "call", "transfer", NULL};
const char *const status_names[] = {"ok", "wrong", "crash", "timeout", "oom", "unsupported", "skipped", NULL};

const char *case_source_name(const bench_case *c) { return c->input ? c->input->name : c->dist->name; }

radixlab_value_type case_offset_type(const bench_case *c) {
  return layout_capacity(c->segments, c->n) > UINT32_MAX ? RADIXLAB_VALUES_U64 : RADIXLAB_VALUES_U32;
}

/* 20 s to load code, plus several times what qsort takes for each key. */
double case_timeout(const bench_case *c) {
  return c->sampling.timeout > 0 ? c->sampling.timeout : 20 + 1e-6 * (double)c->n;
}

void case_fail(const bench_case *c, case_status status, const char *format, ...) {
  outcome *out = c->outcome;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(out->reason, sizeof out->reason, format, arguments);
  va_end(arguments);
  out->status = status;
  out->samples = 0;
  out->finished = true;
}
