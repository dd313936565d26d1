/* Text: one number a line, or one column of a table. */
#include "key_list.h"
#include "layout.h"
#include "readers.h"
#include "sample.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct text_reader {
  source *in;
  table_layout layout;
  key_list keys;
  uint64_t first_line;             /* of the first row of keys */
  FILE *heading;                   /* null unless the lines that hold no keys are wanted */
  uint64_t blank_line;             /* of a blank row that was left out */
  uint64_t hash_line, plain_line;  /* of a row of keys that starts with #, and of one that does not */
  uint64_t total_line, total_rows; /* the latest keys, if they are labelled as totals */
  char mark;                       /* the decimal mark, by the first number that implies one */
  uint64_t mark_line;              /* and that number */
  excerpt mark_text;
  unsigned point_hints;
} text_reader;

static bool refuse_ambiguous(source *in, uint64_t line, const char *text) {
  const bool comma = strchr(text, ',');
  return refuse_line(in, line,
                     "'%s' is ambiguous: give --decimal %s, or --decimal %s if the mark groups thousands",
                     excerpt_of(text).text, comma ? "comma" : "point", comma ? "point" : "comma");
}

/* Without --decimal, every number must be plain on its own, and all must agree. */
static bool check_decimal_mark(text_reader *t, const number *parsed, const char *text, uint64_t line) {
  t->point_hints |= point_hint(parsed);
  if (!parsed->decimal) return true;
  const bool comma = parsed->decimal == ',';
  const bool integers = t->in->options->has_type && !type_is_float(t->keys.type);
  if (parsed->unsure && (comma || (integers && parsed->whole))) return refuse_ambiguous(t->in, line, text);
  if (!t->mark) {
    t->mark = parsed->decimal;
    t->mark_line = line;
    t->mark_text = excerpt_of(text);
  }
  if (t->mark == parsed->decimal) return true;
  return refuse_line(t->in, line, "'%s' and line %" PRIu64 "'s '%s' disagree about the mark: give --decimal",
                     excerpt_of(text).text, t->mark_line, t->mark_text.text);
}

static bool refuse_cell(const text_reader *t, const char *cell, uint64_t line) {
  if (strlen(cell) > NUMBER_LIMIT)
    return refuse_line(t->in, line, "'%s' is longer than the limit of %d characters a number",
                       excerpt_of(cell).text, NUMBER_LIMIT);
  number parsed;
  const bool spelled = parse_number(cell, 0, &parsed);
  const char *advice = "";
  if (spelled && t->in->options->decimal)
    advice = " with this --decimal mark";
  else if (spelled)
    advice = "; give --column if spaces separate columns, or --decimal if they group thousands";
  else if (t->layout.single && strpbrk(cell, " \t;|"))
    advice = "; a line holds one number, unless --column chooses one or --skip N passes over a title";
  else if (t->keys.count < 2)
    advice = "; if the keys start further down, --skip N passes over N lines";
  return refuse_line(t->in, line, "'%s' is not a number%s", excerpt_of(cell).text, advice);
}

/* A row of another length has lost or gained a separator, and its key may have moved. */
static bool check_cells(text_reader *t, const row *r) {
  const table_layout *layout = &t->layout;
  if (!t->first_line) t->first_line = r->line;
  if (t->first_line == r->line) t->layout.cells = r->cells;
  if (layout->single)
    return (r->filled == 1 && r->extent == layout->column + 1) ||
           refuse_line(t->in, r->line, "%zu cells in a file of one column%s", r->extent,
                       comma_advice(layout->separator, r));
  if (layout->header_cells && (r->extent > layout->header_cells || r->cells < layout->header_names))
    return refuse_line(t->in, r->line,
                       "%zu cells, but the header on line %" PRIu64
                       " has %zu: %sa row is truncated or lacks quotes, or that line is a title to --skip%s",
                       r->cells, layout->heading_end, layout->header_names,
                       r->cells == layout->header_cells + 1 && r->line == t->first_line
                           ? "the rows start with R's row names (write with row.names=FALSE), "
                           : "",
                       comma_advice(layout->separator, r));
  if (r->cells == layout->cells) return true;
  return refuse_line(t->in, r->line,
                     "%zu cell%s, but line %" PRIu64 " has %zu: a row is truncated or lacks quotes", r->cells,
                     r->cells == 1 ? "" : "s", t->first_line, layout->cells);
}

/* A label such as "Total" or "East total" counts in any row, but "Total Recall" or "Sum" only at the end. */
static bool has_total_label(const text_reader *t, const row *r, bool at_end) {
  static const char *const words[] = {"total", "totals", "subtotal", "sum", "mean", "average"};
  if (t->layout.single || t->in->options->totals == ROWS_KEEP) return false;
  const char *label = r->text;
  for (size_t i = 1; i < r->extent && !isalpha((unsigned char)*label); i++) label = next_cell(label);
  if (!at_end && strchr(label, ' ')) label = strrchr(label, ' ') + 1;
  const size_t length = strcspn(label, " :");
  for (size_t i = 0; i < (at_end ? 6 : 3); i++)
    if (length == strlen(words[i]) && strncasecmp(label, words[i], length) == 0) return true;
  return false;
}

static bool leave_out_total(const text_reader *t, uint64_t line) {
  return t->in->options->totals == ROWS_SKIP ||
         refuse_line(t->in, line, "this looks like a total: give --totals skip or --totals keep");
}

static bool refuse_hash_row(const text_reader *t, uint64_t line) {
  return refuse_line(t->in, line, "this may be a comment or keys: give --comments skip or --comments keep");
}

static void keep_line(const text_reader *t, const char *line, size_t length) {
  if (t->heading) fprintf(t->heading, "%.*s\n", (int)length, line);
}

/* Among numbers, #12 is a row that was commented out. A comment that would pass for a row is in doubt. */
static bool is_comment(const text_reader *t, const row *r) {
  const table_layout *layout = &t->layout;
  const row_rule rule = t->in->options->comments;
  if (r->quoted || r->text[0] != '#' || r->line != r->last_line) return r->comment;
  if (rule == ROWS_SKIP || (layout->starts_with_numbers && is_number(r->text + strspn(r->text, "# "))))
    return true;
  if (!r->comment || layout->separator == ' ' || r->cells != layout->cells ||
      !is_number(cell_at(r, layout->column)))
    return r->comment;
  return rule != ROWS_KEEP && !refuse_hash_row(t, r->line);
}

static bool add_blank_row(text_reader *t, uint64_t line) {
  static const number nan = {.form = FORM_NAN};
  if (t->in->options->empty_as_nan) return key_list_add(&t->keys, &nan, "nan", line);
  if (!t->blank_line) t->blank_line = line;
  return true;
}

static bool add_empty_cell(text_reader *t, uint64_t line) {
  if (t->in->options->skip_empty || t->in->options->empty_as_nan) return add_blank_row(t, line);
  return refuse_line(t->in, line, "column %zu is empty; --skip-empty leaves it out, --empty-as-nan counts it",
                     t->layout.column + 1);
}

static bool add_row(text_reader *t, const row *r) {
  const read_options *options = t->in->options;
  /* Spreadsheets save a blank row as separators alone, but pandas writes a lone missing value as "". */
  if (!r->filled)
    return r->cells > 1 || !t->layout.single ? add_blank_row(t, r->line) : add_empty_cell(t, r->line);
  if (t->blank_line && options->counts_rows && !add_empty_cell(t, t->blank_line)) return false;
  if (has_total_label(t, r, false)) return leave_out_total(t, r->line);
  if (!check_cells(t, r)) return false;
  const char *cell = cell_at(r, t->layout.column);
  t->total_rows = *cell && has_total_label(t, r, true) ? t->total_rows + 1 : 0;
  if (t->total_rows == 1) t->total_line = r->line;
  if (!*cell) return add_empty_cell(t, r->line);
  *(r->text[0] == '#' && !r->quoted ? &t->hash_line : &t->plain_line) = r->line;
  number parsed;
  if (!parse_number(cell, options->decimal, &parsed) ||
      (parsed.spaced && t->layout.single && !options->decimal))
    return refuse_cell(t, cell, r->line);
  return check_decimal_mark(t, &parsed, cell, r->line) && key_list_add(&t->keys, &parsed, cell, r->line);
}

/* What only the whole column can show. Semicolons go with a decimal comma, so there 1.234 is in doubt too. */
static bool review_column(text_reader *t) {
  if (t->point_hints == POINT_IN_DOUBT ||
      (t->layout.separator == ';' && t->mark == '.' && !(t->point_hints & POINT_SURE)))
    return refuse_ambiguous(t->in, t->mark_line, t->mark_text.text);
  if (t->hash_line && t->plain_line && !t->in->options->comments) return refuse_hash_row(t, t->hash_line);
  t->keys.count -= t->total_rows;
  return !t->total_rows || leave_out_total(t, t->total_line);
}

/* Takes the lines up to this one, which hold no keys. False if the file ends first. */
static bool pass_lines(const text_reader *t, uint64_t last) {
  const char *line = NULL;
  size_t length = 0;
  while (t->in->line < last && source_line(t->in, &line, &length)) keep_line(t, line, length);
  return t->in->line >= last;
}

/* The separator that a first line such as "sep=;" declares, as Excel understands it; else 0. */
static char declared_separator(source *in) {
  source preview = source_preview(in);
  const char *line = NULL;
  size_t length = 0;
  if (!source_line(&preview, &line, &length) || length < 5) return 0;
  const size_t quotes = line[0] == '"';
  if (length != 5 + 2 * quotes || strncasecmp(line + quotes, "sep=", 4) != 0) return 0;
  return line[4 + quotes];
}

static bool read_heading(text_reader *t, const char *name) {
  static const char byte_order_mark[] = "\ufeff";
  const size_t mark_bytes = sizeof byte_order_mark - 1;
  source *in = t->in;
  if (in->end >= mark_bytes && memcmp(in->buffer, byte_order_mark, mark_bytes) == 0) in->start = mark_bytes;
  if (in->start && t->heading) fputs(byte_order_mark, t->heading);
  char separator = declared_separator(in);
  if (separator) pass_lines(t, 1);
  if (in->options->separator) separator = in->options->separator;
  if (!pass_lines(t, in->options->skip_lines))
    return refuse(in, "--skip %" PRIu64 ": it has only %" PRIu64 " lines", in->options->skip_lines, in->line);
  return find_layout(in, name, separator, &t->layout) && pass_lines(t, t->layout.heading_end);
}

static bool read_rows(text_reader *t) {
  row_reader rows;
  rows_open(&rows, t->in, t->layout.separator);
  uint64_t line = t->in->line + 1;
  for (const row *next; !t->in->failed && (next = rows_next(&rows)); line = next->last_line + 1) {
    if (is_comment(t, next)) {
      keep_line(t, rows.line, rows.line_length);
      continue;
    }
    /* In a file of one column, a blank line is how a spreadsheet saves an empty cell. */
    while (t->layout.single && line < next->line && add_blank_row(t, line)) line++;
    add_row(t, next);
  }
  rows_close(&rows);
  return !t->in->failed;
}

bool read_text(source *in, const char *name, key_file *file) {
  text_reader t = {.in = in, .keys = key_list_start(in)};
  char *heading = NULL;
  size_t heading_bytes = 0;
  if (in->options->in_place && !(t.heading = open_memstream(&heading, &heading_bytes)))
    return out_of_memory(in);
  bool done = read_heading(&t, name) && read_rows(&t) && review_column(&t);
  if (t.heading && (ferror(t.heading) | fclose(t.heading))) done = out_of_memory(in);
  if (!done) {
    free(t.keys.keys);
    free(heading);
    return false;
  }
  key_list_finish(&t.keys, file);
  file->heading = heading;
  file->has_header = heading && (t.layout.heading_end || in->options->skip_lines);
  file->other_columns = !t.layout.single || (t.layout.header_cells && t.layout.column);
  return true;
}
