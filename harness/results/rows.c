#include "rows.h"
#include "messages.h"
#include <csv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void put_text(FILE *file, const char *text, char end) {
  char *field = format_text("%s%s", *text && strchr("=+-@'", *text) ? "'" : "", text);
  const size_t length = strlen(field);
  if (strpbrk(field, ",;\"\t\r\n") || (length && (field[0] == ' ' || field[length - 1] == ' ')))
    csv_fwrite(file, field, length);
  else
    fputs(field, file);
  fputc(end, file);
  free(field);
}

void put_number(FILE *file, bool known, uint64_t number, char end) {
  if (known) fprintf(file, "%" PRIu64, number);
  fputc(end, file);
}

typedef struct reader {
  row row;
  bool (*take)(const row *r, void *context);
  void *context;
  bool stopped;
} reader;

static void clear_fields(row *r) {
  for (size_t i = 0; i < r->count; i++) free(r->fields[i]);
  *r = (row){.index = r->index};
}

static void on_field(void *text, size_t length, void *context) {
  (void)length;
  row *r = &((reader *)context)->row;
  const char *field = text;
  if (r->count < MOST_FIELDS) r->fields[r->count++] = or_die(strdup(field + (*field == '\'')));
}

static void on_row(int terminator, void *context) {
  (void)terminator;
  reader *in = context;
  bool blank = true;
  for (size_t i = 0; i < in->row.count; i++) blank &= !*in->row.fields[i];
  in->stopped = in->stopped || (!blank && !in->take(&in->row, in->context));
  clear_fields(&in->row);
  in->row.index += !blank;
}

long read_rows(FILE *file, open_row last, bool (*take)(const row *r, void *context), void *context) {
  reader in = {.take = take, .context = context};
  struct csv_parser parser;
  csv_init(&parser, CSV_APPEND_NULL);
  rewind(file);
  char *line = NULL;
  size_t capacity = 0;
  long offset = 0, taken = 0;
  for (ssize_t length; !in.stopped && (length = getline(&line, &capacity, file)) > 0;) {
    const size_t before = in.row.index;
    csv_parse(&parser, line, (size_t)length, on_field, on_row, &in);
    offset += length;
    if (!in.stopped && in.row.index > before) taken = offset;
  }
  if (last == OPEN_ROW_IS_WHOLE) csv_fini(&parser, on_field, on_row, &in);
  clear_fields(&in.row);
  csv_free(&parser);
  free(line);
  return taken;
}
