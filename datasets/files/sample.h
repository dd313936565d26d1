/* The first rows of a text file that are not empty, split at the separator that suits them best. */
#ifndef RADIXLAB_DATASETS_SAMPLE_H
#define RADIXLAB_DATASETS_SAMPLE_H

#include "rows.h"

enum { SAMPLE_ROWS = 200 };

typedef struct sample {
  char separator;
  bool commas_tie; /* they would do as well as that separator */
  size_t count;
  row rows[SAMPLE_ROWS];
} sample;

/* Fills a zeroed sample, to be freed in any case. A separator of 0 is worked out. The source stays put. */
bool sample_take(source *in, char separator, sample *first);
void sample_free(sample *first);

/* In any spelling that parse_number() knows. */
bool is_number(const char *cell);

size_t numbers_in(const row *r);

/* The commonest of values[0..count) that is at least `least`, the larger on a tie; 0 if there is none. */
size_t commonest(const size_t *values, size_t count, size_t least, size_t *times);

#endif
