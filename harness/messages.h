/* Exit statuses, and messages on standard error. Every message is one line that starts with "radixlab: ". */
#ifndef RADIXLAB_HARNESS_MESSAGES_H
#define RADIXLAB_HARNESS_MESSAGES_H

#include "radixlab.h"

enum {
  EXIT_DONE = 0,
  EXIT_WRONG = 1,  /* a wrong result or a regression */
  EXIT_USAGE = 2,  /* bad usage or input */
  EXIT_MACHINE = 3 /* the machine cannot do it */
};

__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

/* Prints the message and returns status. */
__attribute__((format(printf, 2, 3))) int fail(int status, const char *format, ...);

/* Prints the message and exits with status. */
__attribute__((format(printf, 2, 3), noreturn)) void die(int status, const char *format, ...);

/* Prints radixlab_last_error() and returns the exit status that fits a failed library call. */
int fail_library(radixlab_status status);

/* For a file that could not be made: a full disk is the machine's fault, and a bad path the user's. */
int status_of_errno(void);

/* Returns the result of a small allocation, or exits if it is null. */
__attribute__((returns_nonnull)) void *or_die(void *allocated);

/* A new string, printf-style, for the caller to free. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format_text(const char *format, ...);

#endif
