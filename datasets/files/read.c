/* Tells a file's format from its name and first bytes, and hands it to that format's reader. */
#include "readers.h"
#include "stored_array.h"

static bool starts_with(const source *in, const char *magic) {
  return in->end >= strlen(magic) && memcmp(in->buffer, magic, strlen(magic)) == 0;
}

/* Files that people often have and we do not read, with the way out. */
static const char *foreign_content(const source *in) {
  static const char utf16[] = "UTF-16 text: save it as UTF-8, or pipe it through 'iconv -f UTF-16 -t UTF-8'";
  static const char *const known[][2] = {
      {"\xff\xfe", utf16},
      {"\xfe\xff", utf16},
      {"PK\x03\x04", "a zip archive: pipe in one array of an .npz with 'unzip -p FILE NAME.npy', or save a "
                     "spreadsheet as CSV"},
      {"\xd0\xcf\x11\xe0", "an Excel workbook: save it as CSV"},
      {"\x1f\x8b\x08", "a compressed file: unpack it with gunzip, or pipe it through zcat"},
      {"\x28\xb5\x2f\xfd", "a compressed file: unpack it with unzstd"},
      {"\3757zXZ", "a compressed file: unpack it with unxz"},
      {"BZh9", "a compressed file: unpack it with bunzip2"},
      {"PAR1\x15", "Parquet: save the column with numpy.save"},
      {"\x89HDF", "HDF5: save the array with numpy.save"},
  };
  for (size_t i = 0; i < sizeof known / sizeof *known; i++)
    if (starts_with(in, known[i][0])) return known[i][1];
  return NULL;
}

typedef enum content { NUMBER_LINES, OTHER_TEXT, BINARY } content;

/* A few damaged bytes must not turn lines of numbers into raw keys. */
static content sniff(const source *in) {
  enum { SNIFFED_BYTES = 4096 };
  size_t bytes = 0, controls = 0, numeric = 0;
  for (; bytes < in->end && bytes < SNIFFED_BYTES; bytes++) {
    const unsigned char byte = (unsigned char)in->buffer[bytes];
    controls += byte < '\t' || (byte > '\r' && byte < ' ');
    numeric += byte && strchr("0123456789+-.,eE \r\n", byte);
  }
  if (memchr(in->buffer, '\n', bytes) && 5 * numeric > 4 * bytes) return NUMBER_LINES;
  return controls ? BINARY : OTHER_TEXT;
}

bool has_text_options(const read_options *options) {
  return options->separator || options->decimal || options->header || options->skip_lines ||
         options->skip_empty || options->empty_as_nan || options->totals || options->comments;
}

/* FORMAT_UNKNOWN once it has refused the source. */
static file_format detect_format(source *in, const char *name) {
  const file_format named = format_of_name(name);
  radixlab_key_type type;
  if (starts_with(in, NPY_MAGIC)) return FORMAT_NPY;
  if (named == FORMAT_RAW) {
    if (!in->options->has_type && type_of_name(name, FORMAT_SOSD, &type)) return FORMAT_SOSD;
    if (sniff(in) != NUMBER_LINES) return FORMAT_RAW;
    refuse(in, "the name says raw binary, but it looks like text: give --format text or --format raw");
    return FORMAT_UNKNOWN;
  }
  const char *foreign = foreign_content(in);
  if (foreign) {
    refuse(in, "this looks like %s (--format overrides this check)", foreign);
    return FORMAT_UNKNOWN;
  }
  if (named != FORMAT_UNKNOWN) return named;
  if (in->options->column || has_text_options(in->options)) return FORMAT_TEXT;
  return sniff(in) == BINARY ? FORMAT_RAW : FORMAT_TEXT;
}

static bool read_as(source *in, file_format format, const char *name, key_file *file) {
  if (format == FORMAT_UNKNOWN) return false;
  if (in->options->whole_matrix && format != FORMAT_NPY)
    return refuse(in, "--each-row takes a two-dimensional .npy file; for other files, give --offsets");
  if (format == FORMAT_TEXT) return read_text(in, name, file);
  if (has_text_options(in->options))
    return refuse(in, "this is a binary file: --separator, --header, --skip and the like are for text");
  if (format == FORMAT_NPY) return read_npy(in, file);
  if (in->options->column) return refuse(in, "a raw or SOSD file has no columns: leave out --column");
  return format == FORMAT_RAW ? read_raw(in, name, file) : read_sosd(in, name, file);
}

bool read_keys(FILE *stream, const char *name, const read_options *options, key_file *file,
               file_problem *problem) {
  source in;
  *file = (key_file){0};
  bool done = source_open(&in, stream, options, problem);
  if (done) {
    file->format = options->has_format ? options->format : detect_format(&in, name);
    done = read_as(&in, file->format, name, file);
  }
  if (done && options->want_checksum) file->checksum = source_checksum(&in);
  source_close(&in);
  return done;
}
