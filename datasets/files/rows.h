/* Splits a source's lines into rows of cells, with libcsv. */
#ifndef RADIXLAB_DATASETS_ROWS_H
#define RADIXLAB_DATASETS_ROWS_H

#include "source.h"
#include <csv.h>

typedef struct row {
  uint64_t line, last_line; /* they differ where a quoted cell holds a line break */
  size_t cells;
  size_t filled; /* cells that are not empty */
  size_t extent; /* cells up to the last of those */
  char *text;    /* the cells, trimmed, each ending with a zero byte */
  size_t length;
  bool indented, quoted; /* it starts with a space; with a quote */
  bool comment;          /* "# text", as numpy.savetxt and gnuplot write. Not a spreadsheet's #N/A */
} row;

/* Empty past the row's end. */
const char *cell_at(const row *r, size_t index);

static inline const char *next_cell(const char *cell) { return cell + strlen(cell) + 1; }

static inline const char *first_filled(const row *r) {
  const char *cell = r->text;
  while (!*cell) cell++;
  return cell;
}

typedef struct row_reader {
  source *in;
  struct csv_parser parser;
  char separator; /* a space stands for any run of spaces */
  row current;
  bool complete;
  const char *line; /* the current row's last line, as the file has it */
  size_t line_length;
} row_reader;

/* Close the reader whatever this returns. */
bool rows_open(row_reader *reader, source *in, char separator);
void rows_close(row_reader *reader);

/* The next row, valid until the next call. Null at the end, or with in->failed set. Blank lines are no rows,
 * but separators or quotes alone make one, with no cell filled. */
const row *rows_next(row_reader *reader);

#endif
