#include "layout.h"
#include "number.h"
#include "sample.h"
#include <ctype.h>
#include <inttypes.h>

typedef struct survey {
  source *in;
  sample first;
  const row *header;   /* null if there is none */
  size_t data;         /* the first row of keys; first.count if there is none */
  bool named_as_table; /* .csv or .tsv */
  bool row_names;      /* the rows have a first column that the header leaves out */
} survey;

const char *comma_advice(char separator, const row *r) {
  if (separator != ',' || r->filled < 2 || numbers_in(r) < r->cells) return "";
  return "; commas inside a number, as in 1,234, are ambiguous: give --decimal comma if they mark decimals, "
         "or --decimal point if they group thousands";
}

/* Counts the cells with this name, and sets *column to the last. An exact match beats another letter case. */
static size_t find_name(const row *r, const char *name, size_t *column) {
  size_t matches = 0;
  for (int exact = 1; exact >= 0 && !matches; exact--) {
    const char *cell = r->text;
    for (size_t i = 0; i < r->extent; i++, cell = next_cell(cell)) {
      const char *bare = i == 0 && *cell == '#' && *name != '#' ? cell + strspn(cell, "# ") : cell;
      if ((exact ? strcmp(bare, name) : strcasecmp(bare, name)) != 0) continue;
      *column = i;
      matches++;
    }
  }
  return matches;
}

/* A mistyped or missing number, such as $5, 1O0, NA or #DIV/0!, rather than a column's name. */
static bool is_spoiled_number(const char *cell) {
  static const char *const missing[] = {"NA", "N/A", "ND", "n.d.", "null", "none", "missing", "-", "?"};
  for (size_t i = 0; i < sizeof missing / sizeof *missing; i++)
    if (strcasecmp(cell, missing[i]) == 0) return true;
  if (cell[0] == '#' && isupper((unsigned char)cell[1])) return true;
  for (size_t i = 0; i <= 4 && cell[i] && !isalpha((unsigned char)cell[i]); i++)
    if (isdigit((unsigned char)cell[i])) return true;
  return strncmp(cell, "\uff10", 3) >= 0 && strncmp(cell, "\uff19", 3) <= 0; /* a full-width digit */
}

/* The usual number of filled cells in a row that has numbers. */
static size_t usual_filled(const sample *first) {
  size_t filled[SAMPLE_ROWS], times = 0;
  for (size_t i = 0; i < first->count; i++)
    filled[i] = !first->rows[i].comment && numbers_in(&first->rows[i]) ? first->rows[i].filled : 0;
  return commonest(filled, first->count, 1, &times);
}

static bool is_data(const row *r, size_t usual) {
  if (r->comment) return false;
  if (usual <= 1) return is_number(first_filled(r));
  const size_t numbers = numbers_in(r);
  return numbers == r->filled || (numbers && r->cells >= usual);
}

/* The header is the highest of the widest rows above the first numbers, and every row below it is data. A
 * title is narrower than the header, or has a blank row under it. */
static void find_header_by_content(survey *s) {
  const row *rows = s->first.rows, *nearest = NULL;
  size_t width = usual_filled(&s->first), numbers = 0;
  while (numbers < s->first.count && !is_data(&rows[numbers], width)) numbers++;
  if (numbers == s->first.count) numbers--; /* then the last row stands for them, and is refused later */
  for (size_t i = numbers; i-- && !(s->header && rows[i].last_line + 1 < rows[i + 1].line);) {
    const row *r = &rows[i];
    if (r->comment) continue;
    if (!nearest) nearest = r;
    if (r->extent < width) continue;
    s->header = r;
    width = r->extent;
  }
  /* R leaves out the name of the first column. Any other row of the wrong length is refused later. */
  if (!s->header && nearest && nearest->cells < rows[numbers].cells) s->header = nearest;
  s->data = s->header ? (size_t)(s->header - rows) + 1 : 0;
}

/* For --header. A comment is the header only directly above a row of its width, as from numpy.savetxt. */
static void take_first_row_as_header(survey *s) {
  const row *rows = s->first.rows;
  size_t i = 0;
  while (rows[i].comment && i + 1 < s->first.count &&
         (rows[i + 1].comment || rows[i + 1].extent != rows[i].extent))
    i++;
  s->header = &rows[i];
  s->data = i + 1;
}

/* R's write.table starts each row with its name in quotes, and gives that column no header. Between commas
 * the extra cell might as well come from a number such as 1,234. */
static bool has_row_names(const survey *s) {
  if (!s->header || !s->header->quoted || s->first.separator == ',') return false;
  for (size_t i = s->data; i < s->first.count; i++) {
    const row *r = &s->first.rows[i];
    if (!r->comment && (!r->quoted || r->cells != s->header->cells + 1)) return false;
  }
  return s->data < s->first.count;
}

/* A title may be the column's name too, so a later and wider match wins until numbers begin. */
static bool find_header_by_name(survey *s, const char *name) {
  size_t column = 0;
  for (size_t i = 0; i < s->first.count; i++) {
    const row *r = &s->first.rows[i];
    if (s->header && (s->header->filled > 1 || is_number(cell_at(r, column)))) break;
    if (!find_name(r, name, &column)) continue;
    s->header = r;
    s->data = i + 1;
  }
  return s->header;
}

/* A row such as "name,2023,2024": it has numbers, but also text or a gap above a column of numbers. */
static bool has_text_above_numbers(const survey *s, const row *top, size_t key_column) {
  if (top + 1 == s->first.rows + s->first.count) return false;
  const char *upper = top->text, *lower = top[1].text;
  for (size_t i = 0; i < top->cells && i < top[1].cells;
       i++, upper = next_cell(upper), lower = next_cell(lower))
    if (i != key_column && (*upper || i == 0) && !is_number(upper) && is_number(lower)) return true;
  return false;
}

/* Names that are numbers: pandas' default 0,1,2, perhaps after an index column, or years after a label. A
 * lone 0 counts only in a .csv or .tsv, and not behind the space that write_keys() puts there. */
static bool counts_columns(const survey *s, const row *r) {
  const size_t labels = !is_number(r->text), numbers = r->extent - labels;
  const char *cell = cell_at(r, labels);
  uint64_t first = 0, value = 0;
  if (r->indented || s->in->options->starts_at_zero || s->in->options->skip_lines) return false;
  if (!column_number(cell, &first) || (first && !(labels && first >= 1900 && first < 2100))) return false;
  for (size_t i = 0; i < numbers; i++, cell = next_cell(cell))
    if (!column_number(cell, &value) || value != first + i) return false;
  if (labels) return numbers > 1 || (!*r->text && !first);
  return s->named_as_table || (numbers > 1 && s->first.separator != ' ');
}

typedef struct name_list {
  char text[240];
} name_list;

static name_list list_cells(const row *r) {
  name_list list = {""};
  const char *cell = r->text;
  for (size_t i = 0, used = 0; i < r->extent; i++, cell = next_cell(cell)) {
    const bool room = used + sizeof(excerpt) + 16 < sizeof list.text;
    used += (size_t)snprintf(list.text + used, sizeof list.text - used, room ? "%s'%s'" : "%s...",
                             i ? ", " : "", excerpt_of(cell).text);
    if (!room) break;
  }
  return list;
}

/* The first row that is neither heading nor comment, or failing that the header or the first comment. */
static const row *first_keys(const survey *s) {
  for (size_t i = s->data; i < s->first.count; i++)
    if (!s->first.rows[i].comment) return &s->first.rows[i];
  return s->header ? s->header : s->first.rows;
}

static const row *top_row(const survey *s) { return s->header ? s->header : first_keys(s); }

static bool choose_only_column(const survey *s, table_layout *layout) {
  const row *top = s->row_names ? s->header : first_keys(s);
  const row *named = s->header && s->header->cells == top->cells ? s->header : top;
  layout->column = top->extent - 1;
  if (top->filled == 1 && named->filled == 1) return true;
  return refuse_line(s->in, named->line, "%zu columns (%s): choose one with --column%s", named->extent,
                     list_cells(named).text, comma_advice(layout->separator, top));
}

static bool choose_column(const survey *s, table_layout *layout) {
  const char *asked = s->in->options->column;
  if (!asked) return choose_only_column(s, layout);
  const row *top = top_row(s);
  uint64_t position = 0;
  const bool numeric = column_number(asked, &position),
             in_range = numeric && position && position <= top->cells;
  const size_t matches = s->header ? find_name(s->header, asked, &layout->column) : 0;
  if (matches > 1)
    return refuse_line(s->in, top->line, "%zu columns are named '%s': give --column a number, from 1",
                       matches, excerpt_of(asked).text);
  if (matches && in_range && position != layout->column + 1)
    return refuse_line(s->in, top->line,
                       "--column %s is a position, and also the name of column %zu: give --skip %" PRIu64
                       " --no-header and a position",
                       asked, layout->column + 1, top->last_line);
  if (matches) return true;
  layout->column = position - 1;
  if (in_range) return true;
  return refuse_line(s->in, top->line, "no column '%s' among %s; numbers count from 1%s",
                     excerpt_of(asked).text, list_cells(top).text,
                     numeric && !s->header ? ", and --header makes this line the names" : "");
}

/* What was worked out from the content alone must not be in doubt. */
static bool confirm_heading(const survey *s, const table_layout *layout) {
  const row *top = top_row(s);
  const char *name = layout->single ? first_filled(top) : cell_at(top, layout->column);
  if (s->header && is_spoiled_number(name))
    return refuse_line(s->in, top->line,
                       "'%s' is not a number; if it is a name, give --skip %" PRIu64
                       "; a line holds one number, unless --column chooses among several",
                       excerpt_of(name).text, top->last_line);
  if (s->header)
    remark(s->in, "the keys start below line %" PRIu64 ", '%s'", top->line, excerpt_of(name).text);
  else if (has_text_above_numbers(s, top, layout->column) || counts_columns(s, top))
    return refuse_line(s->in, top->line, "%s may be a header or the first keys: give --header or --no-header",
                       list_cells(top).text);
  return true;
}

static void measure_table(const survey *s, table_layout *layout) {
  const row *top = top_row(s), *keys = first_keys(s);
  layout->heading_end = s->data ? s->first.rows[s->data - 1].last_line : 0;
  layout->cells = keys->cells;
  layout->header_cells = s->header ? top->cells : 0;
  layout->header_names = s->header ? top->extent : 0;
  layout->single =
      !s->in->options->column || (top->filled == 1 && keys->filled == 1 && top->extent == layout->column + 1);
  for (size_t i = s->data; i < s->first.count; i++)
    layout->starts_with_numbers |= is_number(s->first.rows[i].text);
}

static bool survey_rows(survey *s, table_layout *layout) {
  const read_options *options = s->in->options;
  uint64_t position = 0;
  bool certain = options->header != HEADER_DETECT;
  if (options->header == HEADER_PRESENT) take_first_row_as_header(s);
  if (!certain && options->column && !column_number(options->column, &position))
    certain = find_header_by_name(s, options->column);
  if (!certain) find_header_by_content(s);
  if (s->first.commas_tie && (!s->header || memchr(s->header->text, ',', s->header->length)))
    return refuse_line(s->in, first_keys(s)->line,
                       "either '%c' or ',' may separate the columns: give --separator", layout->separator);
  s->row_names = has_row_names(s);
  if (!choose_column(s, layout)) return false;
  measure_table(s, layout);
  if (!certain && !confirm_heading(s, layout)) return false;
  /* Columns are chosen by the header's names and positions, and row names come before those. */
  layout->column += s->row_names;
  layout->header_cells += s->row_names;
  layout->header_names += s->row_names;
  layout->single &= !s->row_names;
  return true;
}

bool find_layout(source *in, const char *name, char separator, table_layout *layout) {
  survey s = {.in = in, .named_as_table = separator_of_name(name) != ' '};
  bool found = sample_take(in, separator, &s.first);
  *layout = (table_layout){.separator = s.first.separator, .single = true};
  if (found && s.first.count) found = survey_rows(&s, layout);
  sample_free(&s.first);
  return found;
}
