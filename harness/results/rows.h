/* Rows of the CSV files that a run writes, and reads again to resume. */
#ifndef RADIXLAB_RESULTS_ROWS_H
#define RADIXLAB_RESULTS_ROWS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_FIELDS = 64 };

/* Writes a field and then `end`, a comma or a newline. Text that a spreadsheet would run as a formula goes
 * behind an apostrophe. */
void put_text(FILE *file, const char *text, char end);

/* An empty field unless the number is `known`. */
void put_number(FILE *file, bool known, uint64_t number, char end);

typedef struct row {
  size_t index; /* 0 for the header */
  size_t count;
  char *fields[MOST_FIELDS]; /* without the apostrophe; null past the last */
} row;

/* What a last row without a line end is: half of what a run was writing, or the way an editor saved it. */
typedef enum open_row { OPEN_ROW_IS_TORN, OPEN_ROW_IS_WHOLE } open_row;

/* Calls take() for each row that is not blank, until it returns false. Returns the offset just past the last
 * line end of a row taken. */
long read_rows(FILE *file, open_row last, bool (*take)(const row *r, void *context), void *context);

#endif
