#include "input.h"
#include "machine/memory.h"
#include "messages.h"
#include "options.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

const char *const format_names[] = {"npy", "raw", "sosd", "text", NULL};

enum {
  FORMAT = 0x600,
  COLUMN,
  SEPARATOR,
  DECIMAL,
  HEADER,
  NO_HEADER,
  SKIP,
  SKIP_EMPTY,
  EMPTY_AS_NAN,
  TOTALS,
  COMMENTS
};

static const struct argp_option input_options[] = {
    {"format", FORMAT, "F", 0, "npy, raw, sosd or text (also csv, tsv); by default from the name and content",
     0},
    {"column", COLUMN, "C", 0, "A table's column: its name, or its number from 1", 0},
    {"separator", SEPARATOR, "S", 0, "Between columns: comma, semicolon, tab, space or a character", 0},
    {"decimal", DECIMAL, "MARK", 0, "point or comma; the other may then group thousands", 0},
    {"header", HEADER, NULL, 0, "The first row names the columns, even if it holds numbers", 0},
    {"no-header", NO_HEADER, NULL, 0, "The first row holds keys", 0},
    {"skip", SKIP, "N", 0, "Pass over the first N lines", 0},
    {"skip-empty", SKIP_EMPTY, NULL, 0, "Leave out rows whose key cell is empty", 0},
    {"empty-as-nan", EMPTY_AS_NAN, NULL, 0, "Read an empty key cell as NaN", 0},
    {"totals", TOTALS, "RULE", 0, "skip or keep the rows that are labelled as totals", 0},
    {"comments", COMMENTS, "RULE", 0, "skip or keep the rows of keys that start with #", 0},
    {0}};

static file_format option_format(const char *text) {
  if (strcasecmp(text, "csv") == 0 || strcasecmp(text, "tsv") == 0) return FORMAT_TEXT;
  return (file_format)option_choice("--format", text, format_names);
}

static char option_separator(const char *text) {
  static const char *const names[] = {"comma", "semicolon", "tab", "space", NULL};
  if (strlen(text) == 1 && !strchr("\"\r\n", *text)) return *text;
  return ",;\t "[option_choice("--separator", text, names)];
}

static char option_decimal(const char *text) {
  static const char *const names[] = {"point", "comma", NULL};
  return ".,"[option_choice("--decimal", text, names)];
}

static row_rule option_rows(const char *option, const char *text) {
  static const char *const names[] = {"skip", "keep", NULL};
  return option_choice(option, text, names) ? ROWS_KEEP : ROWS_SKIP;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
  read_options *options = state->input;
  switch (key) {
  case FORMAT:
    options->has_format = true;
    options->format = option_format(text);
    return 0;
  case COLUMN:
    if (!*text) die(EXIT_USAGE, "--column: give a name, or a number from 1");
    if (options->column && strcmp(options->column, text) != 0)
      die(EXIT_USAGE, "--column is given twice, as '%s' and '%s': the keys come from one column",
          options->column, text);
    options->column = text;
    return 0;
  case SEPARATOR:
    options->separator = option_separator(text);
    return 0;
  case DECIMAL:
    options->decimal = option_decimal(text);
    return 0;
  case HEADER:
  case NO_HEADER:
    options->header = key == HEADER ? HEADER_PRESENT : HEADER_ABSENT;
    return 0;
  case SKIP:
    options->skip_lines = option_count("--skip", text, 0, UINT64_MAX);
    return 0;
  case SKIP_EMPTY:
    options->skip_empty = true;
    return 0;
  case EMPTY_AS_NAN:
    options->empty_as_nan = true;
    return 0;
  case TOTALS:
    options->totals = option_rows("--totals", text);
    return 0;
  case COMMENTS:
    options->comments = option_rows("--comments", text);
    return 0;
  case ARGP_KEY_END:
    if (options->skip_empty && options->empty_as_nan)
      die(EXIT_USAGE, "give --skip-empty or --empty-as-nan, not both");
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

const struct argp input_argp = {.options = input_options, .parser = parse_option};

bool describes_a_file(const read_options *options) {
  return options->has_format || options->column || has_text_options(options);
}

static void print_note(const char *text) { note("note: %s", text); }

int load_keys(const char *path, const read_options *options, key_file *file) {
  const bool piped = strcmp(path, "-") == 0;
  FILE *stream = piped ? stdin : fopen(path, "rb");
  if (!stream) return fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
  read_options full = *options;
  full.byte_limit = key_memory_limit();
  full.note = print_note;
  file_problem problem;
  const bool done = read_keys(stream, path, &full, file, &problem);
  if (!piped) fclose(stream);
  if (done) return EXIT_DONE;
  return fail(problem.machine ? EXIT_MACHINE : EXIT_USAGE, "%s: %s", piped ? "standard input" : path,
              problem.text);
}

/* An unsigned number that orders as the key does. */
static uint64_t rank_of(radixlab_key_type type, uint64_t bits) {
  const uint64_t sign = type_sign_bit(type);
  if (type_is_float(type)) return bits & sign ? sign - (bits ^ sign) : sign + bits;
  return type_is_signed(type) ? bits ^ sign : bits;
}

static void note_if_sorted(const char *name, const key_file *file) {
  bool rises = false, falls = false;
  for (size_t i = 1; i < file->count && !(rises && falls); i++) {
    const uint64_t before = rank_of(file->type, type_load(file->type, file->keys, i - 1));
    const uint64_t after = rank_of(file->type, type_load(file->type, file->keys, i));
    rises |= before < after;
    falls |= before > after;
  }
  if (rises != falls)
    note("note: %s is already sorted%s, which flatters some sorts; --shuffle times it in random order", name,
         falls ? " in descending order" : "");
}

int load_benchmark_input(const char *path, const read_options *options, bool shuffle, uint64_t seed,
                         benchmark_input *input) {
  read_options summed = *options;
  summed.want_checksum = true;
  key_file *file = &input->file;
  const int status = load_keys(path, &summed, file);
  if (status != EXIT_DONE) return status;
  input->name = strcmp(path, "-") == 0 ? "stdin" : basename(path);
  snprintf(input->checksum, sizeof input->checksum, "cksum:%" PRIu32, file->checksum);
  if (!file->count) {
    free(file->keys);
    file->keys = NULL;
    return fail(EXIT_USAGE, "%s: there are no keys to time", input->name);
  }
  if (shuffle)
    shuffle_keys(file->type, seed, file->keys, file->count);
  else
    note_if_sorted(input->name, file);
  return EXIT_DONE;
}
