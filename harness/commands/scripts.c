/* The report and compare commands, which are Python scripts that parse their own options. */
#include "commands.h"
#include "messages.h"
#include "script_folders.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where an installation keeps the script. It is found from the program, so that a prefix can be moved. */
static char *installed_script(const char *name) {
  char *program = realpath("/proc/self/exe", NULL);
  if (!program) return format_text("%s/%s", INSTALLED_SCRIPTS, name);
  *strrchr(program, '/') = '\0';
  char *script = format_text("%s/%s/%s", program, SCRIPTS_FROM_PROGRAM, name);
  free(program);
  return script;
}

static int exec_python(char *script, int argc, char **argv) {
  /* Ignore the user's Python settings and packages, write no caches, and print UTF-8 in any locale. */
  char *python[] = {"python3", "-EsB", "-Xutf8", script};
  const size_t first = sizeof python / sizeof *python;
  char **arguments = or_die(calloc(first + (size_t)argc, sizeof *arguments));
  memcpy(arguments, python, sizeof python);
  memcpy(arguments + first, argv + 1, (size_t)(argc - 1) * sizeof *arguments);
  fflush(NULL);
  /* Ctrl-C during Python's start-up would give status 1, so it waits until the script lets it through. */
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigprocmask(SIG_BLOCK, &interrupt, NULL);
  execvp(arguments[0], arguments);
  const int status =
      fail(EXIT_MACHINE, "cannot start python3 (3.10 or later is needed): %s", strerror(errno));
  free(arguments);
  return status;
}

static int run_script(const char *name, int argc, char **argv) {
  char *installed = installed_script(name);
  char *in_source = format_text("%s/%s", SOURCE_SCRIPTS, name);
  char *script = access(installed, R_OK) == 0 ? installed : in_source;
  const int status = access(script, R_OK) == 0
                         ? exec_python(script, argc, argv)
                         : fail(EXIT_MACHINE, "cannot read %s; install radixlab again", installed);
  free(installed);
  free(in_source);
  return status;
}

int command_report(int argc, char **argv) { return run_script("report.py", argc, argv); }

int command_compare(int argc, char **argv) { return run_script("compare.py", argc, argv); }
