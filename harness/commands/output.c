#include "output.h"
#include "input.h"
#include "messages.h"
#include "options.h"
#include "output_file.h"
#include <errno.h>
#include <unistd.h>

enum { OUTPUT_FORMAT = 0x700 };

static const struct argp_option output_options[] = {
    {"output", 'o', "FILE", 0, "Write to FILE, whole or not at all, instead of standard output", 0},
    {"output-format", OUTPUT_FORMAT, "F", 0,
     "npy, raw, sosd or text; by default from the name (.npy; .bin or .raw; _uint32 or _uint64), else text",
     0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
  key_output *output = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    *output = (key_output){.format = FORMAT_UNKNOWN};
    return 0;
  case 'o':
    output->path = strcmp(text, "-") == 0 ? NULL : text;
    return 0;
  case OUTPUT_FORMAT:
    output->format = (file_format)option_choice("--output-format", text, format_names);
    output->format_given = true;
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

const struct argp output_argp = {.options = output_options, .parser = parse_option};

static int fail_to_write(const key_output *output, int status) {
  return fail(status, "cannot write %s: %s", output->path ? output->path : "to standard output",
              strerror(errno));
}

int open_key_output(key_output *output) {
  if (output->path && !output->format_given) {
    if (is_foreign_name(output->path))
      return fail(EXIT_USAGE, "cannot write %s: name it .npy, .bin or .txt, or give --output-format",
                  output->path);
    output->format = format_of_name(output->path);
  }
  output->stream = output->path ? output_open(output->path) : stdout;
  if (!output->stream) return fail_to_write(output, status_of_errno());
  if (output->format < FORMAT_TEXT && isatty(fileno(output->stream)))
    return fail(EXIT_USAGE, "%s output is binary: give -o FILE, or a pipe", format_names[output->format]);
  return EXIT_DONE;
}

int check_output_type(const key_output *output, radixlab_key_type type) {
  radixlab_key_type named;
  if (!output->path || !type_of_name(output->path, output->format, &named) || named == type) return EXIT_DONE;
  return fail(EXIT_USAGE, "cannot write %s: its name promises %s keys, and these are %s", output->path,
              type_name(named), type_name(type));
}

int finish_key_output(key_output *output, key_file file) {
  file.format = output->format == FORMAT_UNKNOWN ? FORMAT_TEXT : output->format;
  file.separator = separator_of_name(output->path ? output->path : "");
  const bool written = write_keys(output->stream, &file) &&
                       (output->path ? output_commit(output->stream) : fflush(stdout) == 0);
  return written ? EXIT_DONE : fail_to_write(output, EXIT_MACHINE);
}
