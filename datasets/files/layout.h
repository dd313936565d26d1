/* Where a text file's keys are: below which title and header, and in which column. */
#ifndef RADIXLAB_DATASETS_LAYOUT_H
#define RADIXLAB_DATASETS_LAYOUT_H

#include "rows.h"

typedef struct table_layout {
  char separator;
  uint64_t heading_end;     /* the last line of the title and header; 0 if there is neither */
  size_t column;            /* from 0 */
  size_t cells;             /* in the first row of keys */
  size_t header_cells;      /* 0 if there is no header */
  size_t header_names;      /* its cells up to the last that is filled */
  bool single;              /* there is no other column */
  bool starts_with_numbers; /* the first column holds numbers */
} table_layout;

/* Works from the first rows, and takes nothing from the source. A separator of 0 is worked out. */
bool find_layout(source *in, const char *name, char separator, table_layout *layout);

/* Advice for a row that commas split into numbers, which might be one number instead; else empty. */
const char *comma_advice(char separator, const row *r);

#endif
