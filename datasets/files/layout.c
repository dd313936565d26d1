#include "layout.h"
#include "number.h"
#include "sample.h"
#include <ctype.h>
#include <inttypes.h>

typedef struct survey {
  source *in;
  sample first;
  const row *header; /* null if there is none */
  size_t data;       /* the first row of keys; first.count if there is none */
  bool row_names;    /* the rows have a first column that the header leaves out */
} survey;

const char *comma_advice(char separator, const row *r) {
  if (separator != ',' || r->filled < 2 || numbers_in(r) < r->cells) return "";
  return "; commas inside a number, as in 1,234, are ambiguous: give --decimal comma if they mark decimals, "
         "or "
         "--decimal point if they group thousands";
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

/* A mistyped or missing number, which must be reported rather than passed over as a header. "about 30" counts
 * only below another line, which can be the header in its place. */
static bool is_spoiled_number(const char *cell, bool below_another) {
  static const char *const missing[] = {"NA", "N/A", "null", "none", "-", "?"};
  for (size_t i = 0; i < sizeof missing / sizeof *missing; i++)
    if (strcasecmp(cell, missing[i]) == 0) return true;
  const char *start = cell + strspn(cell, "+-.($[<>~ "), *last_word = strrchr(cell, ' ');
  const bool spreadsheet_error = cell[0] == '#' && isupper((unsigned char)cell[1]);
  const bool wide_digit = strncmp(start, "\uff10", 3) >= 0 && strncmp(start, "\uff19", 3) <= 0;
  return isdigit((unsigned char)*start) || wide_digit || spreadsheet_error ||
         (below_another && last_word && is_number(last_word + 1));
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

/* Whether a row with no number, just above the numbers, is rather a row of keys gone wrong. In a table it is
 * if a full row stands directly above it to be the header. */
static bool is_spoiled_row(const row *rows, size_t index, size_t usual) {
  const row *r = &rows[index];
  const bool adjoins = index && r[-1].last_line + 1 == r->line && !r[-1].comment;
  if (r->comment) return false;
  return usual > 1 ? adjoins && r[-1].filled >= usual : is_spoiled_number(first_filled(r), adjoins);
}

/* The header is the row above the keys, unless that is a comment which does not name the columns. */
static void find_header_by_content(survey *s) {
  const row *rows = s->first.rows;
  const size_t usual = usual_filled(&s->first);
  while (s->data < s->first.count && !is_data(&rows[s->data], usual)) s->data++;
  while (s->data && is_spoiled_row(rows, s->data - 1, usual)) s->data--;
  if (s->data == 0 || s->data == s->first.count) return;
  const row *above = &rows[s->data - 1];
  if (!above->comment || above->extent == rows[s->data].extent) s->header = above;
}

/* For --header. A comment is the header only directly above a row of its width, where numpy.savetxt puts it.
 */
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
static bool may_be_header(const survey *s, size_t key_column) {
  if (s->data + 1 >= s->first.count) return false;
  const row *top = &s->first.rows[s->data], *below = top + 1;
  const char *upper = top->text, *lower = below->text;
  for (size_t i = 0; i < top->cells && i < below->cells; i++) {
    if (i != key_column && (*upper || i == 0) && !is_number(upper) && is_number(lower)) return true;
    upper = next_cell(upper);
    lower = next_cell(lower);
  }
  return false;
}

/* 0, 1, 2 and so on, which is how pandas heads columns that have no names. */
static bool counts_from_zero(const row *r) {
  const char *cell = r->text;
  uint64_t value = 0;
  for (size_t i = 0; i < r->extent; i++, cell = next_cell(cell))
    if (!column_number(cell, &value) || value != i) return false;
  return true;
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

static const row *top_row(const survey *s) {
  return s->header ? s->header : &s->first.rows[s->data < s->first.count ? s->data : 0];
}

/* The first row that is neither heading nor comment, or failing that the top row. */
static const row *first_keys(const survey *s) {
  for (size_t i = s->data; i < s->first.count; i++)
    if (!s->first.rows[i].comment) return &s->first.rows[i];
  return top_row(s);
}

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
    remark(s->in, "--column %s is taken as the name of column %zu, not as a position", asked,
           layout->column + 1);
  if (matches) return true;
  layout->column = position - 1;
  if (in_range) return true;
  return refuse_line(s->in, top->line, "no column '%s' among %s; numbers count from 1%s",
                     excerpt_of(asked).text, list_cells(top).text,
                     numeric && !s->header ? ", and --header makes this line the names" : "");
}

/* What was worked out from the content alone must not be in doubt, and is said aloud. */
static bool confirm_heading(const survey *s, const table_layout *layout) {
  const row *top = top_row(s);
  if (!s->header && may_be_header(s, layout->column))
    return refuse_line(s->in, top->line,
                       "this may be a header or the first keys: give --header or --no-header");
  if (s->header && !top->comment)
    remark(s->in, "the keys start below line %" PRIu64 ", '%s'", top->line,
           excerpt_of(layout->single ? first_filled(top) : cell_at(top, layout->column)).text);
  return true;
}

static void measure_table(const survey *s, table_layout *layout) {
  const row *top = top_row(s), *keys = first_keys(s);
  layout->heading_end = s->data ? s->first.rows[s->data - 1].last_line : 0;
  layout->header_cells = s->header ? top->cells : 0;
  layout->header_names = s->header ? top->extent : 0;
  layout->single =
      !s->in->options->column || (top->filled == 1 && keys->filled == 1 && top->extent == layout->column + 1);
  for (size_t i = s->data; i < s->first.count; i++)
    layout->starts_with_numbers |= is_number(s->first.rows[i].text);
}

/* Columns are chosen by the header's names and positions, and the rows have one more before those. */
static void make_room_for_row_names(table_layout *layout) {
  layout->column++;
  layout->header_cells++;
  layout->header_names++;
  layout->single = false;
}

static bool survey_rows(survey *s, table_layout *layout) {
  const read_options *options = s->in->options;
  uint64_t position = 0;
  bool certain = options->header != HEADER_DETECT;
  if (options->header == HEADER_PRESENT) take_first_row_as_header(s);
  if (!certain && options->column && !column_number(options->column, &position))
    certain = find_header_by_name(s, options->column);
  if (!certain) find_header_by_content(s);
  if (!certain && s->data == s->first.count)
    return refuse_line(s->in, s->first.rows[0].line,
                       "%s: no number here, or in the rows below (%d are searched)",
                       list_cells(&s->first.rows[0]).text, SAMPLE_ROWS);
  if (!certain && !s->header && !options->starts_at_zero && counts_from_zero(top_row(s)))
    remark(s->in, "line %" PRIu64 " is read as keys; if it is pandas' default header, give --header",
           top_row(s)->line);
  s->row_names = has_row_names(s);
  if (!choose_column(s, layout)) return false;
  measure_table(s, layout);
  if (!certain && !confirm_heading(s, layout)) return false;
  if (s->row_names) make_room_for_row_names(layout);
  return true;
}

bool find_layout(source *in, char separator, table_layout *layout) {
  survey s = {.in = in};
  bool found = sample_take(in, separator, &s.first);
  *layout = (table_layout){.separator = s.first.separator, .single = true};
  if (found && s.first.count) found = survey_rows(&s, layout);
  sample_free(&s.first);
  return found;
}
