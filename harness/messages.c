#include "messages.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments) {
  fputs("radixlab: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

void note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
}

int fail(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
  return status;
}

void die(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
  exit(status);
}

int fail_library(radixlab_status status) {
  const int usage = status == RADIXLAB_INVALID || status == RADIXLAB_UNSUPPORTED;
  return fail(usage ? EXIT_USAGE : EXIT_MACHINE, "%s", radixlab_last_error());
}

int status_of_errno(void) { return errno == ENOSPC || errno == EDQUOT ? EXIT_MACHINE : EXIT_USAGE; }

void *or_die(void *allocated) {
  if (!allocated) die(EXIT_MACHINE, "out of memory");
  return allocated;
}

char *format_text(const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return or_die(length < 0 ? NULL : text);
}
