/* A user's own keys: the options that describe a file, and loading it. */
#ifndef RADIXLAB_COMMANDS_INPUT_H
#define RADIXLAB_COMMANDS_INPUT_H

#include "key_file.h"
#include <argp.h>

/* An argp child for --format, --column and the options of text tables. Its input is a zeroed read_options.
 * --type belongs to the command, which sets has_type and type. */
extern const struct argp input_argp;

bool describes_a_file(const read_options *options); /* whether any of those options was given */

extern const char *const format_names[]; /* by file_format, ending with null */

/* Reads a file, or standard input for "-". Prints notes and problems, and returns an exit status. */
int load_keys(const char *path, const read_options *options, key_file *file);

typedef struct benchmark_input {
  key_file file;     /* the caller frees file.keys */
  const char *name;  /* the path's last part, or "stdin" */
  char checksum[24]; /* "cksum:" and the number that cksum(1) prints for the file */
} benchmark_input;

/* load_keys() for timing: it also refuses a file with no keys, shuffles if asked to, and otherwise notes
 * keys that are already in order. */
int load_benchmark_input(const char *path, const read_options *options, bool shuffle, uint64_t seed,
                         benchmark_input *input);

#endif
