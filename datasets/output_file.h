/* A file that appears whole or not at all: it is written under another name, and renamed once it is on disk.
 * Pipes, devices and open descriptors such as /dev/stdout are written directly. One may be open at a time. */
#ifndef RADIXLAB_DATASETS_OUTPUT_FILE_H
#define RADIXLAB_DATASETS_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* Null, with errno set, on failure. Until output_commit() succeeds, an exit or a fatal signal that can be
 * caught leaves the path as it was. */
FILE *output_open(const char *path);

/* Closes the stream. False, with errno set, on failure. */
bool output_commit(FILE *stream);

#endif
