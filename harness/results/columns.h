/* The columns of summary.csv and samples.csv, which docs/results.md describes. */
#ifndef RADIXLAB_RESULTS_COLUMNS_H
#define RADIXLAB_RESULTS_COLUMNS_H

#include "ops/case.h"
#include "rows.h"

enum { SCHEMA = 3 };

/* Both files start with the columns that tell one case from another: schema, op and the axes. */
enum { CASE_COLUMNS = 2 + AXES };

/* Those columns, each with a comma after it, for the caller to free. */
char *case_columns(const bench_case *c);

void put_samples_header(FILE *to);
void put_samples(FILE *to, const bench_case *c);

void put_summary_header(FILE *to);
void put_summary(FILE *to, const bench_case *c);

bool has_summary_columns(const row *r);

/* Takes back what put_summary() wrote, but for the samples' times. False if the status is unknown. */
bool read_outcome(const row *r, outcome *out);

#endif
