#include "sample.h"
#include "number.h"
#include <stdlib.h>

bool is_number(const char *cell) {
  number parsed;
  return parse_number(cell, 0, &parsed);
}

size_t numbers_in(const row *r) {
  size_t numbers = 0;
  const char *cell = r->text;
  for (size_t i = 0; i < r->extent; i++, cell = next_cell(cell)) numbers += is_number(cell);
  return numbers;
}

size_t commonest(const size_t *values, size_t count, size_t least, size_t *times) {
  size_t best = 0;
  *times = 0;
  for (size_t i = 0; i < count; i++) {
    size_t equal = 0;
    for (size_t k = 0; k < count; k++) equal += values[k] == values[i];
    if (values[i] < least || equal < *times || (equal == *times && values[i] < best)) continue;
    best = values[i];
    *times = equal;
  }
  return best;
}

void sample_free(sample *first) {
  while (first->count) free(first->rows[--first->count].text);
}

/* Returns the preview that it read, which may have failed. */
static source split_rows(source *in, char separator, sample *first) {
  source preview = source_preview(in);
  row_reader reader;
  sample_free(first);
  first->separator = separator;
  rows_open(&reader, &preview, separator);
  for (const row *next; first->count < SAMPLE_ROWS && (next = rows_next(&reader));) {
    if (!next->filled) continue;
    char *text = malloc(next->length);
    if (!text) {
      out_of_memory(&preview);
      break;
    }
    first->rows[first->count] = *next;
    first->rows[first->count++].text = memcpy(text, next->text, next->length);
  }
  rows_close(&reader);
  return preview;
}

/* How many rows fall into the same number of cells, or 0 if the file is rather one number a line. Rows above
 * the last two without a number are left out, so that a title's commas do not count. */
static size_t agreement(const sample *first) {
  size_t widths[SAMPLE_ROWS], start = 0, count = 0, lone_numbers = 0, agreeing = 0;
  while (start + 1 < first->count && !numbers_in(&first->rows[start]) && !numbers_in(&first->rows[start + 1]))
    start++;
  for (size_t i = start; i < first->count; i++) {
    if (i > start && first->rows[i].comment) continue;
    widths[count++] = first->rows[i].cells;
    lone_numbers += first->rows[i].cells == 1 && is_number(first->rows[i].text);
  }
  commonest(widths, count, 2, &agreeing);
  return agreeing > lone_numbers ? agreeing : 0;
}

/* Whether each line below a header with no comma is one number, given the decimal mark. */
static bool is_one_column(source *in, sample *first) {
  number parsed;
  split_rows(in, '\t', first);
  size_t start = first->count;
  while (start && first->rows[start - 1].cells == 1 &&
         parse_number(first->rows[start - 1].text, in->options->decimal, &parsed))
    start--;
  return start < first->count && (!start || !strpbrk(first->rows[start - 1].text, ","));
}

static char choose_separator(source *in, sample *first) {
  const read_options *options = in->options;
  /* Unless --decimal accounts for them, unquoted commas split, so that 1,234 is never taken for one number
   * unasked. The comma comes last, and loses a tie if it makes more cells: 1,5;2,5. */
  const bool commas_split = !options->decimal || (options->column && !is_one_column(in, first));
  char best = commas_split ? ',' : '\t';
  size_t most = 0, width = 0;
  bool unsplit = false; /* a quote ends where no cell does, as after R's row names */
  for (const char *candidate = commas_split ? "\t;|," : "\t;|"; *candidate; candidate++) {
    unsplit = split_rows(in, *candidate, first).failed;
    const size_t score = agreement(first), cells = score ? first->rows[first->count - 1].cells : 0;
    first->commas_tie = *candidate == ',' && score && score == most && cells <= width && best != '\t' &&
                        options->decimal != ',';
    if (score <= most) continue;
    most = score;
    width = cells;
    best = *candidate;
  }
  if (most || !(unsplit || (options->column && commas_split))) return best;
  split_rows(in, ' ', first);
  return (char)(agreement(first) ? ' ' : best);
}

bool sample_take(source *in, char separator, sample *first) {
  if (!separator) separator = choose_separator(in, first);
  in->failed = split_rows(in, separator, first).failed;
  return !in->failed;
}
