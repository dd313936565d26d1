#include "columns.h"
#include "messages.h"
#include "plan/axes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What follows the case's columns in summary.csv. */
enum {
  STATUS,
  REASON,
  SAMPLES,
  MEDIAN,
  LOW,
  HIGH,
  RATE,
  SCRATCH_BYTES,
  SM_MHZ,
  THROTTLED,
  ROLE,
  STABLE,
  SORTED,
  FULL_SORT,
  OUTCOME_COLUMNS
};

static const char *const outcome_names[OUTCOME_COLUMNS] = {
    "status",        "reason", "samples",   "median_ns", "ci_low_ns", "ci_high_ns", "keys_per_s",
    "scratch_bytes", "sm_mhz", "throttled", "role",      "stable",    "sorted",     "full_sort"};

static const char *role_name(radixlab_role role) {
  static const char *const names[] = {"plugin", "teaching", "tuned", "peer"};
  return names[(unsigned)role <= RADIXLAB_ROLE_PEER ? role : RADIXLAB_ROLE_PLUGIN];
}

char *case_columns(const bench_case *c) {
  char *text = NULL;
  size_t size = 0;
  FILE *to = or_die(open_memstream(&text, &size));
  fprintf(to, "%d,%s,", SCHEMA, c->op->name);
  for (axis a = 0; a < AXES; a++) put_text(to, axes[a].field(c).text, ',');
  fclose(to);
  return or_die(text);
}

static void put_case_header(FILE *to) {
  fputs("schema,op,", to);
  for (axis a = 0; a < AXES; a++) put_text(to, axes[a].column, ',');
}

void put_samples_header(FILE *to) {
  put_case_header(to);
  fputs("sample,ns\n", to);
}

void put_samples(FILE *to, const bench_case *c) {
  char *columns = case_columns(c);
  for (unsigned i = 0; i < c->outcome->samples; i++)
    fprintf(to, "%s%u,%.0f\n", columns, i + 1, c->outcome->sample_ns[i]);
  free(columns);
}

void put_summary_header(FILE *to) {
  put_case_header(to);
  for (size_t i = 0; i < OUTCOME_COLUMNS; i++)
    put_text(to, outcome_names[i], i + 1 < OUTCOME_COLUMNS ? ',' : '\n');
}

void put_summary(FILE *to, const bench_case *c) {
  const outcome *out = c->outcome;
  const bool ok = out->status == CASE_OK, clocked = ok && out->sm_mhz;
  char *columns = case_columns(c);
  fprintf(to, "%s%s,", columns, status_names[out->status]);
  free(columns);
  put_text(to, out->reason, ',');
  put_number(to, true, out->samples, ',');
  if (ok)
    fprintf(to, "%.0f,%.0f,%.0f,%.0f,", out->ns.median, fmax(1, floor(out->ns.low)), ceil(out->ns.high),
            1e9 * (double)layout_sorted_keys(c->segments, c->n) / out->ns.median);
  else
    fputs(",,,,", to);
  put_number(to, ok, out->scratch_bytes, ',');
  put_number(to, clocked, out->sm_mhz, ',');
  put_number(to, clocked, out->throttled, ',');
  put_text(to, role_name(c->role), ',');
  put_text(to, case_has_feature(c, RADIXLAB_UNSTABLE) ? "no" : "yes", ',');
  put_text(to, case_is_unsorted(c) ? "no" : "yes", ',');
  put_text(to, case_sorts_to_select(c) ? "yes" : "no", '\n');
}

bool has_summary_columns(const row *r) { return r->count == CASE_COLUMNS + OUTCOME_COLUMNS; }

bool read_outcome(const row *r, outcome *out) {
  char *const *fields = r->fields + CASE_COLUMNS;
  for (out->status = 0; strcmp(status_names[out->status], fields[STATUS]) != 0;)
    if (++out->status == CASE_STATUSES) return false;
  snprintf(out->reason, sizeof out->reason, "%s", fields[REASON]);
  out->samples = (unsigned)strtoul(fields[SAMPLES], NULL, 10);
  out->ns = (estimate){strtod(fields[MEDIAN], NULL), strtod(fields[LOW], NULL), strtod(fields[HIGH], NULL)};
  out->throttled = *fields[THROTTLED] == '1';
  out->finished = true;
  return true;
}
