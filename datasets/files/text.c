/* Text: one number a line, or one column of a table. */
#include "key_list.h"
#include "layout.h"
#include "readers.h"
#include <inttypes.h>
#include <stdlib.h>

/* The first number of some sort; line 0 until there is one. */
typedef struct sighting {
  uint64_t line;
  excerpt text;
} sighting;

typedef struct text_reader {
  source *in;
  table_layout layout;
  key_list keys;
  uint64_t first_line; /* of the first row of keys */
  size_t first_cells;
  uint64_t empty_cells;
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
  const bool integers = t->in->options->has_kind && !kind_is_float(t->keys.kind);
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
                       " has %zu: a row is truncated or lacks quotes, or that line is a title to --skip%s",
                       r->cells, layout->heading_end, layout->header_names,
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

static bool add_row(text_reader *t, const row *r) {
  const read_options *options = t->in->options;
  const bool could_be_keys = !t->layout.single && r->cells > 1 && t->layout.separator != ' ';
  if (r->line <= t->layout.heading_end || (is_comment(r) && !could_be_keys)) return true;
  if (!check_cells(t, r)) return false;
  const char *cell = cell_at(r, t->layout.column);
  t->total_line = *cell && !t->layout.single && has_total_label(r) ? r->line : 0;
  if (!*cell) {
    t->empty_cells++;
    return options->skip_empty ||
           refuse_line(t->in, r->line, "column %zu is empty; --skip-empty leaves such rows out",
                       t->layout.column + 1);
  }
  number parsed;
  if (!parse_number(cell, options->decimal, &parsed) ||
      (parsed.spaced && t->layout.single && !options->decimal))
    return refuse_cell(t, cell, r->line);
  return check_decimal_mark(t, &parsed, cell, r->line) && key_list_add(&t->keys, &parsed, cell, r->line);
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
  if (t->empty_cells) remark(t->in, "rows left out for an empty cell: %" PRIu64, t->empty_cells);
  if (t->total_line)
    remark(t->in, "line %" PRIu64 " looks like a total, and is read as a key", t->total_line);
  return true;
}

static bool skip_preamble(source *in) {
  static const char byte_order_mark[] = "\ufeff";
  const size_t mark_bytes = sizeof byte_order_mark - 1;
  if (in->end >= mark_bytes && memcmp(in->buffer, byte_order_mark, mark_bytes) == 0) in->start = mark_bytes;
  const char *line = NULL;
  size_t length = 0;
  while (in->line < in->options->skip_lines)
    if (!source_line(in, &line, &length))
      return refuse(in, "--skip %" PRIu64 ": it has only %" PRIu64 " lines", in->options->skip_lines,
                    in->line);
  return true;
}

bool read_text(source *in, key_file *file) {
  text_reader t = {.in = in, .keys = key_list_start(in)};
  if (!skip_preamble(in) || !find_layout(in, &t.layout)) return false;
  row_reader rows;
  rows_open(&rows, in, t.layout.separator);
  for (const row *next = rows_next(&rows); next && add_row(&t, next);) next = rows_next(&rows);
  rows_close(&rows);
  if (in->failed || !review_column(&t)) {
    free(t.keys.keys);
    return false;
  }
  key_list_finish(&t.keys, file);
  file->other_columns = !t.layout.single;
  return true;
}
