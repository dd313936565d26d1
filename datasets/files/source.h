/* A stream being read: its first bytes for a look ahead, then its lines or all of it, and its messages. */
#ifndef RADIXLAB_DATASETS_SOURCE_H
#define RADIXLAB_DATASETS_SOURCE_H

#include "key_file.h"

/* Bytes in a line, or in a row that spans lines. Fuzzing shrinks it, so that short inputs cross it. */
#ifndef LINE_LIMIT
#define LINE_LIMIT (1 << 20)
#endif

typedef struct source {
  FILE *stream; /* null in a preview */
  const read_options *options;
  file_problem *problem;
  bool failed;
  char *buffer;
  size_t start, end; /* the bytes not yet taken */
  bool exhausted;    /* nothing follows them in the stream */
  uint64_t line;     /* the latest line taken, from 1 */
  uint64_t bytes_read;
  uint32_t crc;
} source;

/* Reads the first bytes. Close the source whatever it returns. */
bool source_open(source *in, FILE *stream, const read_options *options, file_problem *problem);
void source_close(source *in);

/* A copy that gives the next lines, at least LINE_LIMIT bytes of them, and takes none from `in`. */
source source_preview(source *in);

/* The next line, without its LF, CRLF or CR. False at the end, or with `failed` set. */
bool source_line(source *in, const char **line, size_t *length);

/* The whole of an untouched source, for the caller to free; null on failure. */
char *source_whole(source *in, size_t *size);

/* What cksum(1) prints for the bytes read. */
uint32_t source_checksum(const source *in);

/* These keep the first problem, and return false. */
__attribute__((format(printf, 3, 4))) bool refuse_line(source *in, uint64_t line, const char *format, ...);
#define refuse(in, ...) refuse_line(in, 0, __VA_ARGS__)
bool out_of_memory(source *in);

/* Whether so many items stay inside the byte limit; refuses them if not. */
bool within_limit(source *in, uint64_t count, size_t item_bytes);

__attribute__((format(printf, 2, 3))) void remark(const source *in, const char *format, ...);

/* A file's text made fit for a message: short, and with no control characters. */
typedef struct excerpt {
  char text[48];
} excerpt;

excerpt excerpt_of(const char *text);

#endif
