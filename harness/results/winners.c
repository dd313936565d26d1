#include "winners.h"
#include "messages.h"
#include "rows.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Those after `block` may be missing, as `bits` and `segments` are from the files of release 0.1. */
enum { IMPL, KEY_TYPE, VALUE_TYPE, N, BLOCK, TIES, OCCUPANCY, BITS, SEGMENTS, NEEDED_COLUMNS = BLOCK + 1 };
static const char *const columns[] = {"impl", "key_type",  "value_type", "n",        "block",
                                      "ties", "occupancy", "bits",       "segments", NULL};

void winners_put_header(FILE *to) {
  for (size_t i = 0; columns[i]; i++) put_text(to, columns[i], columns[i + 1] ? ',' : '\n');
}

void winners_put(FILE *to, const bench_case *best, const char *ties) {
  put_text(to, best->name, ',');
  fprintf(to, "%s,%s,%zu,%d,", best->key_name, radixlab_value_name(best->value_type), best->n, best->block);
  put_text(to, ties, ',');
  if (best->outcome->shape.occupancy > 0) fprintf(to, "%.4f", best->outcome->shape.occupancy);
  fprintf(to, ",%s,%s\n", axes[AXIS_BITS].field(best).text, axes[AXIS_SEGMENTS].field(best).text);
}

typedef struct loading {
  plan *plan;
  const char *path;
  size_t rows;
  size_t bits_at, segments_at; /* columns; past the last if the file has none */
} loading;

static void check_header(const row *r, const char *where) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  for (size_t i = 0; i < NEEDED_COLUMNS; i++) {
    const char *name = i < r->count ? r->fields[i] : "";
    if (strcasecmp(name + strspn(name, byte_order_mark), columns[i]) != 0)
      die(EXIT_USAGE,
          "%s: the header must start impl,key_type,value_type,n,block, with commas, and has '%.60s' for %s",
          where, name, columns[i]);
  }
}

static size_t find_column(const row *header, const char *name) {
  for (size_t i = 0; i < header->count; i++)
    if (strcasecmp(header->fields[i], name) == 0) return i;
  return MOST_FIELDS;
}

static bool has_field(const row *r, size_t column) { return column < r->count && *r->fields[column]; }

static winner read_winner(const row *r, const loading *job, const char *where) {
  if (r->count < NEEDED_COLUMNS) die(EXIT_USAGE, "%s: too few columns", where);
  winner w = {.impl = option_impl(where, r->fields[IMPL]),
              .key_type = option_key_type(where, r->fields[KEY_TYPE]),
              .value_type = option_value_type(where, r->fields[VALUE_TYPE]),
              .end_bit = RADIXLAB_ALL_BITS,
              .n = option_count(where, r->fields[N], 0, SIZE_MAX),
              .block = (int)option_count(where, r->fields[BLOCK], 1, 1024)};
  if (has_field(r, job->bits_at)) option_bits(where, r->fields[job->bits_at], &w.begin_bit, &w.end_bit);
  option_list layouts = {0};
  if (has_field(r, job->segments_at))
    option_layouts(where, r->fields[job->segments_at], TIMED_LAYOUT_KINDS, &layouts);
  w.segments = layouts.items[0];
  return w;
}

static bool take(const row *r, void *context) {
  loading *job = context;
  plan *p = job->plan;
  char *where = format_text("%s, row %zu", job->path, r->index + 1);
  if (r->index == 0) {
    check_header(r, where);
    job->bits_at = find_column(r, columns[BITS]);
    job->segments_at = find_column(r, columns[SEGMENTS]);
  } else {
    p->winners = or_die(realloc(p->winners, (p->winner_count + 1) * sizeof *p->winners));
    p->winners[p->winner_count++] = read_winner(r, job, where);
    job->rows++;
  }
  free(where);
  return true;
}

void winners_load(plan *p, const char *path) {
  struct stat about;
  const bool is_folder = !stat(path, &about) && S_ISDIR(about.st_mode);
  char *name = format_text("%s%s", path, is_folder ? "/winners.csv" : "");
  FILE *file = fopen(name, "re");
  if (!file) die(EXIT_USAGE, "--tuned: cannot open %s: %s", name, strerror(errno));
  loading job = {.plan = p, .path = name};
  read_rows(file, OPEN_ROW_IS_WHOLE, take, &job);
  if (!job.rows) die(EXIT_USAGE, "%s holds no winners", name);
  fclose(file);
  free(name);
}
