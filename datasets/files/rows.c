#include "rows.h"
#include <stdlib.h>

const char *cell_at(const row *r, size_t index) {
  if (index >= r->cells) return "";
  const char *cell = r->text;
  while (index--) cell = next_cell(cell);
  return cell;
}

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n'; }

/* Also inside quotes, and also the no-break spaces that come with text pasted from a web page. */
static void trim(const char **text, size_t *length) {
  static const char no_break[] = "\u00a0";
  while (*length) {
    const bool wide = *length >= 2 && memcmp(*text, no_break, 2) == 0;
    if (!wide && !is_blank(**text)) break;
    *text += 1 + wide;
    *length -= 1 + wide;
  }
  while (*length) {
    const bool wide = *length >= 2 && memcmp(*text + *length - 2, no_break, 2) == 0;
    if (!wide && !is_blank((*text)[*length - 1])) break;
    *length -= 1 + wide;
  }
}

static void add_cell(void *bytes, size_t length, void *context) {
  row_reader *reader = context;
  row *r = &reader->current;
  const char *text = bytes;
  trim(&text, &length);
  if (!length && reader->separator == ' ') return;
  if (reader->separator == ' ' && r->cells == 1 && strcmp(r->text, "#") == 0) {
    r->text[1] = ' '; /* "# a b" names two columns, not three */
    r->cells = r->filled = 0;
  }
  if (length) memcpy(r->text + r->length, text, length);
  r->length += length;
  r->text[r->length++] = '\0';
  r->cells++;
  if (!length) return;
  r->filled++;
  r->extent = r->cells;
}

static void end_row(int terminator, void *context) {
  (void)terminator;
  ((row_reader *)context)->complete = true;
}

bool rows_open(row_reader *reader, source *in, char separator) {
  /* A cell's zero byte replaces a separator or line end, so a row's text never outgrows its bytes. */
  *reader = (row_reader){.in = in, .separator = separator, .current.text = malloc(LINE_LIMIT + 1)};
  csv_init(&reader->parser, 0);
  csv_set_delim(&reader->parser, (unsigned char)separator);
  csv_set_blk_size(&reader->parser, LINE_LIMIT / 16);
  return reader->current.text || out_of_memory(in);
}

void rows_close(row_reader *reader) {
  csv_free(&reader->parser);
  free(reader->current.text);
}

static bool feed(row_reader *reader, const char *bytes, size_t length) {
  if (csv_parse(&reader->parser, bytes, length, add_cell, end_row, reader) == length) return true;
  if (csv_error(&reader->parser) != CSV_EPARSE) return out_of_memory(reader->in);
  return refuse_line(reader->in, reader->current.line, "a quote is not closed where its cell ends");
}

static bool starts_as_comment(const char *text, size_t length) {
  return length && text[0] == '#' && (length == 1 || is_blank(text[1]));
}

static void mark_row(row *r, const char *line, size_t length) {
  r->indented = length && *line == ' ';
  for (; length && *line == ' '; length--) line++;
  r->quoted = length && *line == '"';
  r->comment = starts_as_comment(line, length);
}

static bool read_row(row_reader *reader) {
  source *in = reader->in;
  row *r = &reader->current;
  *r = (row){.line = in->line + 1, .text = r->text};
  reader->complete = false;
  for (size_t bytes = 0; source_line(in, &reader->line, &reader->line_length);
       bytes += reader->line_length + 1) {
    if (bytes + reader->line_length > LINE_LIMIT)
      return refuse_line(in, r->line, "a quote is not closed within the limit of %d bytes a row", LINE_LIMIT);
    if (!bytes) mark_row(r, reader->line, reader->line_length);
    /* A stray quote inside one line, as in 5" disk, is harmless. Across lines it would swallow rows. */
    csv_set_opts(&reader->parser, CSV_REPALL_NL | (bytes ? CSV_STRICT : 0));
    if (!feed(reader, reader->line, reader->line_length)) return false;
    r->last_line = in->line;
    /* A comment ends with its line, whatever quotes it leaves open. */
    if (r->comment) return csv_fini(&reader->parser, add_cell, end_row, reader) == 0;
    if (!feed(reader, "\n", 1)) return false;
    if (!reader->complete) continue;
    /* A spreadsheet may have put a comment in quotes. */
    r->comment = !bytes && r->extent == 1 && starts_as_comment(r->text, strlen(r->text));
    return true;
  }
  if (r->last_line && in->exhausted)
    refuse_line(in, r->line, "a quote is never closed: is the file truncated?");
  return false;
}

const row *rows_next(row_reader *reader) {
  const row *r = &reader->current;
  while (read_row(reader))
    if (r->filled || r->cells > 1 || r->quoted) return r;
  return NULL;
}
