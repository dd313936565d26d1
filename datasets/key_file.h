/* Reading and writing files of keys. docs/files.md describes the formats and their rules. */
#ifndef RADIXLAB_DATASETS_KEY_FILE_H
#define RADIXLAB_DATASETS_KEY_FILE_H

#include "file_name.h"
#include <stdio.h>

typedef enum header_rule { HEADER_DETECT, HEADER_PRESENT, HEADER_ABSENT } header_rule;

/* What to do with rows that may or may not hold keys. */
typedef enum row_rule { ROWS_REFUSE, ROWS_SKIP, ROWS_KEEP } row_rule;

/* All zeros means: work everything out from the file. */
typedef struct read_options {
  bool has_format, has_type;
  file_format format;
  radixlab_key_type type;
  unsigned narrow_types; /* a bit for each type of 1 or 2 bytes that a .npy file keeps, instead of widening */
  const char *column;    /* a name, or a number from 1 */
  char separator;        /* between the columns of text */
  char decimal;          /* '.' or ',' */
  header_rule header;
  uint64_t skip_lines;
  row_rule totals, comments;
  bool skip_empty;     /* leave out rows whose key cell is empty */
  bool empty_as_nan;   /* or read them as NaN */
  bool counts_rows;    /* positions matter, so a blank row among the keys is in doubt */
  bool starts_at_zero; /* a first 0 is expected, so it is no sign of a header */
  bool whole_matrix;   /* read every column of a two-dimensional .npy file, row by row */
  bool in_place; /* the keys will replace the file: keep its heading, and refuse text that would be respelled
                  */
  bool want_checksum;             /* it costs a pass over the bytes */
  size_t byte_limit;              /* for a binary file, and for the keys in memory */
  void (*note)(const char *text); /* told of what was passed over or rounded */
} read_options;

/* A number as a binary file stores it. */
typedef struct item_type {
  char letter; /* NumPy's: b boolean, u unsigned, i signed, f float, V for bf16 */
  size_t bytes;
  bool swapped; /* not in this machine's byte order */
} item_type;

/* Keys, and how a file holds them. To write keys, the members after `format` may all be 0. */
typedef struct key_file {
  radixlab_key_type type;
  size_t count;
  void *keys; /* for the caller to free */
  file_format format;
  bool is_matrix; /* of rows x columns keys, row by row */
  size_t rows, columns;
  char separator;           /* between a matrix's columns in text */
  const int64_t *positions; /* null, or one for each key; text leaves the cell empty where it is -1 */
  item_type dtype;          /* of a .npy file. To be written, it must be one that widens to `type` */
  char *heading;      /* with in_place, a text file's titles, header and comments; for the caller to free */
  bool has_header;    /* that heading holds more than comments */
  bool other_columns; /* the file holds more than these keys */
  uint32_t checksum;  /* of the file's bytes, as cksum(1) prints it */
} key_file;

/* Why a call returned false. The text does not repeat the file's name. */
typedef struct file_problem {
  bool machine; /* memory or the disk is at fault, not the input */
  char text[640];
} file_problem;

/* Whether any option that only text takes is set. */
bool has_text_options(const read_options *options);

/* Reads a stream to its end. Its name, which may be empty, hints at the format. */
bool read_keys(FILE *stream, const char *name, const read_options *options, key_file *file,
               file_problem *problem);

/* False, with errno set, if the stream failed. */
bool write_keys(FILE *stream, const key_file *file);

#endif
