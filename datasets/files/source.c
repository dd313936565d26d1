#include "source.h"
#include "checksum.h"
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { BUFFER_BYTES = 2 * LINE_LIMIT };

bool refuse_line(source *in, uint64_t line, const char *format, ...) {
  if (in->failed) return false;
  in->failed = true;
  in->problem->machine = false;
  const int used = line ? sprintf(in->problem->text, "line %" PRIu64 ": ", line) : 0;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(in->problem->text + used, sizeof in->problem->text - (size_t)used, format, arguments);
  va_end(arguments);
  return false;
}

bool out_of_memory(source *in) {
  refuse(in, "out of memory");
  in->problem->machine = true;
  return false;
}

static size_t byte_limit(const source *in) {
  return in->options->byte_limit ? in->options->byte_limit : SIZE_MAX / 4;
}

bool within_limit(source *in, uint64_t count, size_t item_bytes) {
  if (count <= byte_limit(in) / item_bytes) return true;
  refuse(in, "too large: the limit is %zu bytes, half of the memory available", byte_limit(in));
  in->problem->machine = true;
  return false;
}

void remark(const source *in, const char *format, ...) {
  if (!in->options->note) return;
  char text[sizeof in->problem->text];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  in->options->note(text);
}

excerpt excerpt_of(const char *text) {
  excerpt shown = {{0}};
  size_t length = strnlen(text, sizeof shown.text - sizeof "...");
  while (length && (text[length] & 0xc0) == 0x80) length--; /* never half of a UTF-8 character */
  memcpy(shown.text, text, length);
  for (size_t i = 0; i < length; i++)
    if ((unsigned char)text[i] < ' ' || text[i] == 0x7f) shown.text[i] = '?';
  if (text[length]) memcpy(shown.text + length, "...", sizeof "...");
  return shown;
}

/* Reads until the buffer holds `capacity` bytes or the stream ends. */
static bool fill(source *in, size_t capacity) {
  char *space = in->buffer + in->end;
  const size_t got = fread(space, 1, capacity - in->end, in->stream);
  if (ferror(in->stream)) return refuse(in, "cannot read: %s", strerror(errno));
  if (in->options->want_checksum) in->crc = checksum_add(in->crc, space, got);
  in->bytes_read += got;
  in->end += got;
  in->exhausted = in->end < capacity;
  return true;
}

static bool refill(source *in) {
  if (in->exhausted || !in->stream) return false;
  in->end -= in->start;
  memmove(in->buffer, in->buffer + in->start, in->end);
  in->start = 0;
  return fill(in, BUFFER_BYTES);
}

bool source_open(source *in, FILE *stream, const read_options *options, file_problem *problem) {
  *in = (source){.stream = stream, .options = options, .problem = problem, .buffer = malloc(BUFFER_BYTES)};
  return in->buffer ? fill(in, BUFFER_BYTES) : out_of_memory(in);
}

void source_close(source *in) {
  free(in->buffer);
  in->buffer = NULL;
}

source source_preview(source *in) {
  refill(in);
  source preview = *in;
  preview.stream = NULL;
  return preview;
}

bool source_line(source *in, const char **line, size_t *length) {
  while (!in->failed) {
    const char *text = in->buffer + in->start;
    const size_t held = in->end - in->start;
    size_t n = 0;
    while (n < held && text[n] != '\n' && text[n] != '\r' && text[n]) n++;
    if (n < held && !text[n])
      return refuse_line(in, in->line + 1, "a zero byte: this is binary, damaged or UTF-16, not UTF-8 text");
    if (n > LINE_LIMIT) return refuse_line(in, in->line + 1, "longer than the limit of %d bytes", LINE_LIMIT);
    /* The byte after a line's end must be in sight too: it may be the LF of a CRLF. */
    if (n + 1 < held || (in->exhausted && held)) {
      const size_t ending = n == held ? 0 : n + 1 < held && text[n] == '\r' && text[n + 1] == '\n' ? 2 : 1;
      in->start += n + ending;
      in->line++;
      *line = text;
      *length = n;
      return true;
    }
    if (!refill(in)) break;
  }
  return false;
}

char *source_whole(source *in, size_t *size) {
  struct stat status;
  const bool sized = fstat(fileno(in->stream), &status) == 0 && S_ISREG(status.st_mode);
  const size_t expected = sized ? (size_t)status.st_size : 0;
  while (within_limit(in, in->end > expected ? in->end : expected, 1) && !in->exhausted) {
    /* One byte more than is expected or allowed shows whether the stream ends there. */
    size_t capacity = expected >= in->end ? expected + 1 : 2 * in->end;
    if (capacity > byte_limit(in)) capacity = byte_limit(in) + 1;
    char *grown = realloc(in->buffer, capacity);
    if (grown) in->buffer = grown;
    if (!(grown ? fill(in, capacity) : out_of_memory(in))) break;
  }
  if (in->failed) return NULL;
  char *bytes = in->buffer;
  in->buffer = NULL;
  *size = in->end;
  return bytes;
}

uint32_t source_checksum(const source *in) { return checksum_finish(in->crc, in->bytes_read); }
