#include "case.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const scope_names[] = {"device", "call", "transfer", NULL};
const char *const status_names[] = {"ok", "wrong", "crash", "timeout", "oom", "unsupported", "skipped", NULL};

enum { SORT_KEYS = 12 };

typedef struct sort_keys {
  uint64_t at[SORT_KEYS];
} sort_keys;

/* Distributions lie in one array and so do files, so their addresses give their listed order. */
static sort_keys sort_keys_of(const bench_case *c) {
  return (sort_keys){{c->record_bytes, (uintptr_t)c->input, (uintptr_t)c->dist, c->key_type, c->n,
                      c->value_type, c->order, c->device, c->scope, c->rank, (uint64_t)c->block,
                      (uint64_t)c->threads}};
}

int case_compare(const bench_case *a, const bench_case *b, likeness level) {
  static const int depth[] = {
      [SAME_SOURCE] = 4, [SAME_WORKLOAD] = 5, [SAME_HEAT] = 9, [SAME_CASE] = SORT_KEYS};
  const sort_keys left = sort_keys_of(a), right = sort_keys_of(b);
  for (int i = 0; i < depth[level]; i++)
    if (left.at[i] != right.at[i]) return left.at[i] < right.at[i] ? -1 : 1;
  return 0;
}

const char *case_source_name(const bench_case *c) { return c->input ? c->input->name : c->dist->name; }

const char *case_key_name(const bench_case *c) {
  return c->mirror ? record_name(c->record_bytes) : radixlab_key_name(c->key_type);
}

size_t case_key_bytes(const bench_case *c) {
  return c->mirror ? c->record_bytes : radixlab_key_bytes(c->key_type);
}

radixlab_job case_job(const bench_case *c) {
  radixlab_job job = radixlab_job_init(c->key_type, c->n);
  job.value_type = c->value_type;
  job.order = c->order;
  job.block = c->block;
  job.threads = c->threads;
  return job;
}

/* Room to load code, and then several times what qsort takes a key. */
double case_timeout(const bench_case *c) {
  return c->sampling.timeout > 0 ? c->sampling.timeout : 20 + 1e-6 * (double)c->n;
}

double faster_cub_ns(const bench_case *cases, size_t count, size_t index) {
  const bench_case *c = &cases[index];
  while (index > 0 && case_compare(&cases[index - 1], c, SAME_HEAT) == 0) index--;
  double best = 0;
  for (; index < count && case_compare(&cases[index], c, SAME_HEAT) == 0; index++) {
    const bench_case *rival = &cases[index];
    if (!case_has_time(rival) || (strcmp(rival->name, "cub") != 0 && strcmp(rival->name, "cub64") != 0))
      continue;
    if (best == 0 || rival->outcome->ns.median < best) best = rival->outcome->ns.median;
  }
  return best;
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
