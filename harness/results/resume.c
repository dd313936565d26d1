#include "resume.h"
#include "columns.h"
#include "messages.h"
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct recovery {
  const char *folder;
  struct hsearch_data cases; /* by their first columns */
  size_t samples;            /* that the summary's rows own */
  size_t samples_found;
} recovery;

__attribute__((noreturn)) static void refuse(const recovery *job, size_t row_index, const char *cause) {
  die(EXIT_USAGE, "cannot resume %s: row %zu of summary.csv %s", job->folder, row_index + 1, cause);
}

static bench_case *find_case(recovery *job, const row *r) {
  ENTRY wanted = {0}, *found = NULL;
  size_t size = 0;
  FILE *key = or_die(open_memstream(&wanted.key, &size));
  for (size_t i = 0; i < CASE_COLUMNS; i++) put_text(key, r->fields[i], ',');
  fclose(key);
  hsearch_r(wanted, FIND, &found, &job->cases);
  free(wanted.key);
  return found ? found->data : NULL;
}

static bool take_summary(const row *r, void *context) {
  recovery *job = context;
  if (!has_summary_columns(r)) refuse(job, r->index, "does not have the columns that radixlab wrote");
  if (r->index == 0) return true;
  bench_case *c = find_case(job, r);
  if (!c || c->written)
    refuse(job, r->index, c ? "repeats an earlier one" : "is not one of this run's cases");

  if (!read_outcome(r, c->outcome)) refuse(job, r->index, "has an unknown status");
  c->written = true;
  job->samples += c->outcome->samples;
  return true;
}

static bool take_sample(const row *r, void *context) {
  recovery *job = context;
  if (r->index > job->samples) return false;
  job->samples_found = r->index;
  return true;
}

static void cut(const char *folder, FILE *file, long length) {
  if (ftruncate(fileno(file), length) || fseek(file, 0, SEEK_END))
    die(EXIT_MACHINE, "cannot resume %s: %s", folder, strerror(errno));
}

void resume_rows(const char *folder, FILE *summary, FILE *samples, plan *p) {
  recovery job = {.folder = folder};
  char **keys = or_die(calloc(p->count + 1, sizeof *keys));
  or_die(hcreate_r(2 * p->count + 1, &job.cases) ? &job : NULL);
  for (size_t i = 0; i < p->count; i++) {
    ENTRY *entry = NULL;
    keys[i] = case_columns(&p->cases[i]);
    hsearch_r((ENTRY){keys[i], &p->cases[i]}, ENTER, &entry, &job.cases);
  }
  const long summary_end = read_rows(summary, OPEN_ROW_IS_TORN, take_summary, &job);
  const long samples_end = read_rows(samples, OPEN_ROW_IS_TORN, take_sample, &job);
  if (!summary_end) refuse(&job, 0, "is cut short");
  if (!samples_end || job.samples_found < job.samples)
    die(EXIT_USAGE, "cannot resume %s: samples.csv lacks rows that summary.csv counts", folder);
  cut(folder, summary, summary_end);
  cut(folder, samples, samples_end);

  hdestroy_r(&job.cases);
  for (size_t i = 0; i < p->count; i++) free(keys[i]);
  free(keys);
}
