/* Where a command writes its keys: -o and --output-format. */
#ifndef RADIXLAB_COMMANDS_OUTPUT_H
#define RADIXLAB_COMMANDS_OUTPUT_H

#include "key_file.h"
#include <argp.h>

typedef struct key_output {
  const char *path;   /* null for standard output */
  file_format format; /* FORMAT_UNKNOWN if neither an option nor the name says, which is written as text */
  bool format_given;  /* by an option */
  FILE *stream;
} key_output;

/* An argp child whose input is a key_output. */
extern const struct argp output_argp;

/* These print any problem and return an exit status. Open first, so that a bad path fails before the work. */
int open_key_output(key_output *output);
int check_output_type(const key_output *output, radixlab_key_type type);
int finish_key_output(key_output *output, key_file file); /* the output sets the format and separator */

#endif
