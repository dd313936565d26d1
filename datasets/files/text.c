/* Text: one number a line, or one column of a table. */
#include "key_list.h"
#include "layout.h"
#include "readers.h"
#include "sample.h"
#include <inttypes.h>
#include <stdlib.h>

/* The first number of some sort; line 0 until there is one. */
typedef struct sighting {
  uint64_t line;
  excerpt text;
} sighting;

/* Rows of some sort: how many, and the line of the first. */
typedef struct tally {
  uint64_t count, line;
} tally;

static void tally_row(tally *rows, const row *r) {
  if (!rows->count++) rows->line = r->line;
}

typedef struct text_reader {
  source *in;
  table_layout layout;
  key_list keys;
  uint64_t first_line; /* of the first row of keys */
  size_t first_cells;
  FILE *heading; /* null unless the lines that hold no keys are wanted */
  tally empty_cells, empty_rows;
  tally comments;        /* those that would pass for rows of keys */
  tally hash_rows;       /* rows of keys that start with # */
  uint64_t total_line;   /* the latest row, if it is labelled as a total */
  bool has_integers;     /* numbers with no mark */
  sighting point, comma; /* numbers that imply each decimal mark */
  bool point_is_sure;    /* by a number unlike 1.234 */
} text_reader;

static bool refuse_ambiguous(source *in, uint64_t line, const char *text) {
  const bool comma = strchr(text, ',');
  return refuse_line(
      in, line,
      "'%s' is ambiguous: give --decimal %s if the mark is a decimal one, or --decimal %s if it groups "
      "thousands",
      excerpt_of(text).text, comma ? "comma" : "point", comma ? "point" : "comma");
}

/* Without --decimal, every number must be plain on its own, and all must agree. */
static bool check_decimal_mark(text_reader *t, const number *parsed, const char *text, uint64_t line) {
  t->has_integers |= parsed->form == FORM_DIGITS;
  if (!parsed->decimal) return true;
  const bool comma = parsed->decimal == ',';
  const bool integers = t->in->options->has_type && !type_is_float(t->keys.type);
  if (parsed->unsure && (comma || (integers && parsed->whole))) return refuse_ambiguous(t->in, line, text);
  sighting *own = comma ? &t->comma : &t->point;
  const sighting *other = comma ? &t->point : &t->comma;
  if (other->line)
    return refuse_line(t->in, line,
                       "'%s' and line %" PRIu64
                       "'s '%s' disagree about the decimal mark: correct one, or give "
                       "--decimal point or --decimal comma",
                       excerpt_of(text).text, other->line, other->text.text);
  if (!own->line) *own = (sighting){line, excerpt_of(text)};
  t->point_is_sure |= !comma && !parsed->unsure;
  return true;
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
    advice =
        "; a line holds one number, unless --column chooses among several or --skip N passes over a title";
  else if (t->keys.count < 2)
    advice = "; if the keys start further down, --skip N passes over N lines";
  return refuse_line(t->in, line, "'%s' is not a number%s", excerpt_of(cell).text, advice);
}

/* A row of another length has lost or gained a separator, and its key may have moved. */
static bool check_cells(text_reader *t, const row *r) {
  const table_layout *layout = &t->layout;
  if (!t->first_line) {
    t->first_line = r->line;
    t->first_cells = r->cells;
  }
  if (layout->single) {
    if (r->filled == 1 && r->extent == layout->column + 1) return true;
    return refuse_line(t->in, r->line, "%zu cells in a file of one column%s", r->extent,
                       comma_advice(layout->separator, r));
  }
  if (layout->header_cells && (r->extent > layout->header_cells || r->cells < layout->header_names))
    return refuse_line(t->in, r->line,
                       "%zu cells, but the header on line %" PRIu64
                       " has %zu: %sa row is truncated or lacks quotes, or that line is a title to --skip%s",
                       r->cells, layout->heading_end, layout->header_names,
                       r->cells == layout->header_cells + 1 && r->line == t->first_line
                           ? "the rows start with R's row names (write with row.names=FALSE), "
                           : "",
                       comma_advice(layout->separator, r));
  if (r->cells == t->first_cells) return true;
  return refuse_line(t->in, r->line,
                     "%zu cell%s, but line %" PRIu64 " has %zu: a row is truncated or lacks quotes", r->cells,
                     r->cells == 1 ? "" : "s", t->first_line, t->first_cells);
}

static bool has_total_label(const row *r) {
  const char *label = first_filled(r);
  return strncasecmp(label, "total", 5) == 0 || strcasecmp(label, "sum") == 0 ||
         strcasecmp(label, "grand total") == 0;
}

static void keep_line(const text_reader *t, const char *line, size_t length) {
  if (t->heading) fprintf(t->heading, "%.*s\n", (int)length, line);
}

/* Among numbers, #12 is a row that was commented out. Among labels it might be one of them. */
static bool is_comment(const text_reader *t, const row *r) {
  return r->comment || (t->layout.starts_with_numbers && r->filled && !r->quoted && r->text[0] == '#' &&
                        r->line == r->last_line && is_number(r->text + 1));
}

static void skip_comment(text_reader *t, const row_reader *rows) {
  const row *r = &rows->current;
  keep_line(t, rows->line, rows->line_length);
  if (!t->layout.single && t->layout.separator != ' ' && is_number(cell_at(r, t->layout.column)))
    tally_row(&t->comments, r);
}

static bool add_empty_cell(text_reader *t, const row *r) {
  const read_options *options = t->in->options;
  static const number nan = {.form = FORM_NAN};
  if (options->empty_as_nan) return key_list_add(&t->keys, &nan, "nan", r->line);
  /* Spreadsheets save a blank row as separators alone, but pandas writes a lone missing value as "". */
  if (!r->filled && (r->cells > 1 || !t->layout.single)) {
    tally_row(&t->empty_rows, r);
    return true;
  }
  tally_row(&t->empty_cells, r);
  return options->skip_empty ||
         refuse_line(
             t->in, r->line,
             "column %zu is empty; --skip-empty leaves such rows out, and --empty-as-nan reads them as NaN",
             t->layout.column + 1);
}

static bool add_row(text_reader *t, const row *r) {
  const read_options *options = t->in->options;
  if (!r->filled) return add_empty_cell(t, r);
  if (!check_cells(t, r)) return false;
  const char *cell = cell_at(r, t->layout.column);
  t->total_line = *cell && !t->layout.single && has_total_label(r) ? r->line : 0;
  if (!*cell) return add_empty_cell(t, r);
  if (r->text[0] == '#' && !r->quoted) tally_row(&t->hash_rows, r);
  number parsed;
  if (!parse_number(cell, options->decimal, &parsed) ||
      (parsed.spaced && t->layout.single && !options->decimal))
    return refuse_cell(t, cell, r->line);
  return check_decimal_mark(t, &parsed, cell, r->line) && key_list_add(&t->keys, &parsed, cell, r->line);
}

static void remark_on(const text_reader *t, tally rows, const char *what) {
  if (rows.count) remark(t->in, "%s: %" PRIu64 ", from line %" PRIu64, what, rows.count, rows.line);
}

/* What only the whole column can show. */
static bool review_column(const text_reader *t) {
  if (t->point.line && !t->point_is_sure) {
    /* Semicolons go with a decimal comma, and there 1.234 is over a thousand. */
    if (t->layout.separator == ';') return refuse_ambiguous(t->in, t->point.line, t->point.text.text);
    if (t->has_integers)
      remark(t->in,
             "line %" PRIu64
             ": '%s' is read with a decimal point; if that groups thousands, give --decimal comma",
             t->point.line, t->point.text.text);
  }
  remark_on(t, t->empty_cells, "rows left out for an empty cell");
  remark_on(t, t->empty_rows, "rows of empty cells left out (--empty-as-nan keeps them)");
  remark_on(t, t->comments, "rows left out as comments");
  if (t->hash_rows.count < t->keys.count)
    remark_on(t, t->hash_rows, "rows read as keys, since a comment has a space after its #");
  if (t->heading && t->comma.line) remark(t->in, "decimal commas are written back as points");
  if (t->total_line)
    remark(t->in, "line %" PRIu64 " looks like a total, and is read as a key", t->total_line);
  return true;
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

static bool read_heading(text_reader *t) {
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
  return find_layout(in, separator, &t->layout) && pass_lines(t, t->layout.heading_end);
}

static bool read_rows(text_reader *t) {
  row_reader rows;
  rows_open(&rows, t->in, t->layout.separator);
  for (const row *next; !t->in->failed && (next = rows_next(&rows));)
    if (is_comment(t, next))
      skip_comment(t, &rows);
    else
      add_row(t, next);
  rows_close(&rows);
  return !t->in->failed;
}

bool read_text(source *in, key_file *file) {
  text_reader t = {.in = in, .keys = key_list_start(in)};
  char *heading = NULL;
  size_t heading_bytes = 0;
  if (in->options->want_heading && !(t.heading = open_memstream(&heading, &heading_bytes)))
    return out_of_memory(in);
  bool done = read_heading(&t) && read_rows(&t) && review_column(&t);
  if (t.heading && (ferror(t.heading) | fclose(t.heading))) done = out_of_memory(in);
  if (!done) {
    free(t.keys.keys);
    free(heading);
    return false;
  }
  key_list_finish(&t.keys, file);
  file->heading = heading;
  file->other_columns = !t.layout.single || (t.layout.header_cells && t.layout.column);
  return true;
}
