/* The radixlab program: finds the command and hands it the remaining arguments. */
#include "commands/commands.h"
#include "messages.h"
#include "radixlab.h"
#include <argp.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct command {
  const char *name;
  int (*run)(int argc, char **argv);
  const char *summary;
} command;

#ifdef RADIXLAB_EMULATED
static int refuse_to_time(const char *title) {
  return fail(EXIT_MACHINE, "the emulator runs kernels on the CPU, so '%s' would time nothing real", title);
}

int command_run(int argc, char **argv) { return refuse_to_time(argc ? argv[0] : ""); }
int command_tune(int argc, char **argv) { return refuse_to_time(argc ? argv[0] : ""); }

int command_explain(int argc, char **argv) {
  return fail(EXIT_MACHINE, "the emulator has no '%s': use the radixlab program, with --card",
              argc ? argv[0] : "");
}
#endif

static const command commands[] = {
    /* What there is. */
    {"list", command_list, "the implementations, the distributions and this machine"},

    /* Whether it is right. */
    {"check", command_check, "check sorts against an independent reference"},

    /* How fast it is. */
    {"run", command_run, "time sorts over sizes, types and distributions, and write CSV"},
    {"tune", command_tune, "find a sort's best block size on this card"},
    {"explain", command_explain, "print what a sort would run for a job, on this card or a named one"},

    /* What the results say. */
    {"report", command_report, "draw charts and write a report from results"},
    {"compare", command_compare, "say what got faster or slower between two runs"},

    /* Files of keys. */
    {"sort", command_sort, "sort the keys in a file"},
    {"gen", command_gen, "write a distribution's keys to a file"},

    {NULL, NULL, NULL}};

const char *argp_program_version = "radixlab " RADIXLAB_VERSION;

static void print_usage(FILE *to) {
  fputs("Usage: radixlab COMMAND [OPTION...]\n"
        "Benchmarks, checks and runs radix sorts on CPUs and NVIDIA GPUs.\n\n",
        to);
  for (const command *each = commands; each->name; each++)
    fprintf(to, "  %-9s %s\n", each->name, each->summary);
  fputs("\n'radixlab COMMAND --help' lists a command's options.\n"
        "Exit status: 0 done; 1 a wrong result, a crash or timeout, or a regression;\n"
        "2 bad usage or input; 3 the machine cannot do it.\n",
        to);
}

static int is_option(const char *argument, const char *brief, const char *full) {
  return strcmp(argument, brief) == 0 || strcmp(argument, full) == 0;
}

static int dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_usage(stderr);
    return EXIT_USAGE;
  }
  static char help[] = "--help";
  if (argc == 3 && strcmp(argv[1], "help") == 0) argv[1] = argv[2], argv[2] = help;
  if (argc > 2 && strcmp(argv[2], "-h") == 0) argv[2] = help; /* argp's own short form is -? */
  if (is_option(argv[1], "-h", "--help") || is_option(argv[1], "-?", "help")) {
    print_usage(stdout);
    return EXIT_DONE;
  }
  if (is_option(argv[1], "-V", "--version")) {
    puts(argp_program_version);
    return EXIT_DONE;
  }
  for (const command *each = commands; each->name; each++) {
    if (strcmp(each->name, argv[1]) != 0) continue;
    static char title[32]; /* argp shows it in the command's usage */
    snprintf(title, sizeof title, "radixlab %s", each->name);
    argv[1] = title;
    return each->run(argc - 1, argv + 1);
  }
  return fail(EXIT_USAGE, "'%s' is not a command; 'radixlab --help' lists them", argv[1]);
}

/* The next file opened would take a closed stream's descriptor, and with it the notes or the output.
 * /dev/null holds each place instead. For input and output it is opened the wrong way, so that using them
 * still fails. */
static void reserve_closed_streams(void) {
  static const int modes[] = {
      [STDIN_FILENO] = O_WRONLY, [STDOUT_FILENO] = O_RDONLY, [STDERR_FILENO] = O_WRONLY};
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", modes[descriptor]) != descriptor)
      die(EXIT_MACHINE, "a standard stream is closed, and /dev/null cannot take its place: %s",
          strerror(errno));
}

int main(int argc, char **argv) {
  reserve_closed_streams();
  argp_err_exit_status = EXIT_USAGE;
  const int status = dispatch(argc, argv);
  if ((fflush(stdout) || ferror(stdout)) && status == EXIT_DONE)
    return fail(EXIT_MACHINE, "cannot write to standard output: %s", strerror(errno));
  return status;
}
